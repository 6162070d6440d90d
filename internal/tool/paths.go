package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/guard/diskfacts"
	"orion/internal/guard/gate"
	"orion/internal/guard/private"
	"orion/internal/tool/meant"
)

// errOutsideVault tells nothing of a file and no approval would lift it, so it need not pass the gate.
var errOutsideVault = errors.New("outside the vault")

// withPaths puts the paths that were meant in place of those that were given, so that
// hooks, the gate and the audit log see the call as it will run. remark tells the model.
func (r *Runner) withPaths(ctx context.Context, scope *Scope, t Tool, arguments json.RawMessage) (_ json.RawMessage, remark string, err error) {
	var given map[string]json.RawMessage
	if t.input == nil || json.Unmarshal(arguments, &given) != nil {
		return arguments, "", nil
	}
	var previous string
	for _, field := range reflect.VisibleFields(t.input) {
		use, inVault := strings.CutSuffix(field.Tag.Get("path"), ",vault")
		var name string
		if use == "" || json.Unmarshal(given[nameOf(field)], &name) != nil || name == "" {
			continue
		}
		places := meant.Places{Dir: scope.Dir(), Vault: scope.Vault}
		if inVault {
			places.Dir = scope.Vault
		}
		// Most paths are plain, and need no policy.
		if !places.IsPlain(name) || name == "/" {
			if err := r.guard(ctx, scope, &places); err != nil {
				return arguments, "", err
			}
		}
		taken, said, err := takenPath(ctx, places, name, meant.Use(use), inVault)
		// To spell a destination like its source would undo a rename.
		if meant.Use(use) == meant.Destination && taken == strings.TrimSuffix(previous, "/") {
			taken, said = filepath.Join(filepath.Dir(taken), filepath.Base(name)), ""
		}
		if previous = taken; taken != name {
			heading := meant.ParseLink(name).Heading()
			if meant.Use(use) == meant.Note && heading != "" && !strings.Contains(taken, "#") && gjson.ParseBytes(given["heading"]).Str == "" {
				given["heading"], said = meant.Encode(heading), fmt.Sprintf("[%s was taken for the heading.]", heading)
			}
			given[nameOf(field)] = meant.Encode(taken)
			arguments = meant.Encode(given)
		}
		if err != nil {
			return arguments, "", err
		}
		remark += said
	}
	return arguments, remark, nil
}

// guard says what a guess may find, and what it may name.
func (r *Runner) guard(ctx context.Context, scope *Scope, places *meant.Places) error {
	policy, err := r.policyOf(ctx, scope)
	if err != nil {
		return err
	}
	survey := diskfacts.New(policy)
	places.Home, places.Hidden = policy.Home, func(path string) bool { return survey.Hidden(path, nil) }
	// To name a local-only note would bind the chat to local models.
	places.Unnamed = func(path string) bool { return !policy.LocalSession && survey.Privacy(path) == private.LocalOnly }
	return nil
}

// takenPath is one path as its tool will get it, with a remark on that, or on the namesakes of a file that is not there.
func takenPath(ctx context.Context, places meant.Places, name string, use meant.Use, inVault bool) (taken, remark string, err error) {
	full := places.Expanded(name)
	if filepath.IsAbs(full) && !gate.Within(places.Vault, full) && !places.IsPlain(full) && gate.Within(places.Vault, diskfacts.Real(full)) {
		full = diskfacts.Real(full) // the vault is reached through a link
	}
	path, err := places.Path(ctx, full, use)
	if inVault && name == "/" {
		path = places.Vault
	} else if inVault && path == "" && full != name {
		path = full
	}
	whole := cmp.Or(path, name)
	if inVault && filepath.IsAbs(whole) && !gate.Within(places.Vault, whole) && !gate.Within(places.Vault, diskfacts.Real(whole)) {
		return name, "", fmt.Errorf("%s is %w; give a path from its top, such as Projects/Plan.md", name, errOutsideVault)
	}
	switch taken = places.Short(path); {
	case path == "" || taken == name:
		taken = name
	case strings.HasSuffix(name, "/") || taken == ".":
		taken += "/"
	// By its name alone, a new note would go to the folder for new notes.
	case use == meant.Note && filepath.Dir(path) == places.Vault && !places.IsPlain(path):
		taken = "./" + taken
	}
	// The tools that take a Note cite it themselves.
	if taken != name && use != meant.Note && !places.Unnamed(path) {
		remark = fmt.Sprintf("[%s was taken to mean %s.]", name, taken)
	}
	if err == nil && use == meant.File {
		if others := places.Namesakes(ctx, whole); others != "" {
			remark += "[The vault has that name elsewhere:\n" + others + "]"
		}
	}
	return taken, remark, err
}
