package visibility

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"orion/internal/base/fault"
	"orion/internal/content/vault"
	"orion/internal/guard/checkpoint"
	"orion/internal/guard/diskfacts"
	"orion/internal/guard/gate"
	"orion/internal/guard/private"
)

// View answers for one reader. Paths are absolute, and any error counts as no.
type View struct {
	visibility *Visibility
	ctx        context.Context
	reader     Reader
	load       func() (terms, error)
	asides     *vault.Asides

	division       func() (division, error)
	index          func() map[string][]string
	hiddenFiles    func() map[string]bool
	forgotten      func() ([]forgottenFact, error)
	hidesAnAccount func() bool
	traced         func() error
	// sessions and moments hold the answers for those that were asked about, and common the lines that stand in open notes too.
	sessions, moments, common sync.Map
}

type terms struct {
	policy gate.Policy
	files  *diskfacts.Survey
	// folders changes when a name comes or goes in a protected folder.
	folders int64
}

// Hides reports a file that must be left out of whatever is listed or searched for the reader.
func (w *View) Hides(path string) bool {
	t, err := w.load()
	return err != nil || t.files.Hidden(path, nil)
}

// Conceals reports a file that a private mark keeps from the reader. Unlike a rule, a mark must not even be named in a refusal.
func (w *View) Conceals(path string) bool {
	t, err := w.load()
	return err != nil || t.files.Conceals(t.files.Privacy(path))
}

// Withholds is Hides for a file that is about to be quoted with no tool call
// behind it, as an instruction file is. Quoting a local-only note keeps the session local.
func (w *View) Withholds(path string) bool {
	path = diskfacts.Real(path)
	return w.Hides(path) || w.quoted(path) != nil
}

// Attach is Withholds for a file that the user named, which answers an ask rule. It says why not.
func (w *View) Attach(path string) error {
	t, err := w.load()
	if err != nil {
		return err
	}
	refuse := func(why string) error {
		return fault.New(fault.Denied, "nothing was sent: %s is %s", t.policy.Show(path), why)
	}
	names := []string{path, diskfacts.Real(path)}
	for _, name := range names {
		switch level, denied := t.files.Privacy(name), t.policy.DeniesRead(name); {
		case denied != "":
			return refuse(denied + ", which no model may read; attach a copy without the secrets")
		case t.policy.Withholds(name, []string{name}):
			return refuse("blocked by a rule; `orion permissions list` shows it")
		case t.files.IsBackup(name):
			return refuse("a backup of Orion's, which holds private notes and past chats")
		case level == private.Hidden:
			return refuse("in a folder that is hidden from all models; `orion private remove` lifts the mark")
		case t.files.Conceals(level):
			return refuse("in a folder for local models only; choose a local model")
		}
	}
	return errors.Join(w.quoted(names...), w.visibility.Record(w.ctx, w.reader.SessionID, names[1]))
}

// quoted keeps the reader's session local if one of the files is local-only.
func (w *View) quoted(paths ...string) error {
	t, err := w.load()
	if err != nil || !slices.ContainsFunc(paths, func(path string) bool { return t.files.Privacy(path) == private.LocalOnly }) {
		return err
	}
	return w.visibility.KeepLocal(w.ctx, w.reader.SessionID)
}

// Changes leaves out those that the reader must not see. A change set can have
// them, since the user may edit a private note during a command, or let one be moved.
func (w *View) Changes(changes []checkpoint.Change) []checkpoint.Change {
	var oncePrivate []string
	for _, change := range changes {
		if filepath.Base(change.Path) == gate.PrivateMarker {
			oncePrivate = append(oncePrivate, filepath.Dir(change.Path))
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change checkpoint.Change) bool {
		return gate.WithinAny(oncePrivate, change.Path) || w.Hides(change.Path)
	})
}
