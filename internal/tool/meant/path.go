package meant

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/vault"
)

// Use says what a path is wanted for.
type Use string

// The uses of a path.
const (
	// File must be there, so a note may be named by its title alone.
	File Use = "file"
	// Any is a file or folder that must be there.
	Any Use = "any"
	// New may be a file to make, so that little else is taken for it.
	New Use = "new"
	// Note is a File if it is there, and else is made.
	Note Use = "note"
	// Destination is a folder, or a file's next name.
	Destination Use = "destination"
	// Named is looked up by its tool, which needs only to know where it starts.
	Named Use = "named"
)

// Places says where paths start.
type Places struct {
	// Dir is the working folder, or the vault.
	Dir, Vault, Home string
	// Hidden reports what must be neither found nor named.
	Hidden func(path string) bool
	// Unnamed reports what may be found, but must not be offered in a list.
	Unnamed func(path string) bool
}

// IsPlain reports a name that is there as it stands.
func (p Places) IsPlain(name string) bool {
	_, err := os.Lstat(within(p.Dir, name))
	return !vault.IsAbsent(err)
}

// Expanded spells out a leading ~/.
func (p Places) Expanded(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok && p.Home != "" {
		return filepath.Join(p.Home, rest)
	}
	return name
}

// Path gives the absolute path that a model meant by name, or "" if it is to be taken as it stands.
// A Note that was named by its title is given by its name alone, for its tool to find or place.
func (p Places) Path(ctx context.Context, name string, use Use) (string, error) {
	if (use == Note || use == Destination) && strings.HasSuffix(name, "/") {
		use = New // a folder, which need not be there
	}
	if p.IsPlain(name) {
		return "", nil
	}
	if path, ok := p.fromTop(name); ok {
		if name = p.Short(path); use == Note {
			name = path
		}
		found, err := p.Path(ctx, name, use)
		return cmp.Or(found, path), err
	}
	if use != Named && use != Destination {
		if found, err := p.existing(ctx, name, use); found != "" || err != nil {
			return found, err
		}
	}
	return p.unmade(ctx, name, use)
}

// fromTop reads /Notes/a.md and /vault/Notes/a.md from the top of the workspace, unless the disk has such a first folder.
func (p Places) fromTop(name string) (path string, ok bool) {
	relative, rooted := strings.CutPrefix(filepath.Clean(name), "/")
	first, rest, _ := strings.Cut(relative, "/")
	if !rooted || p.IsPlain("/"+first) {
		return "", false
	}
	for _, base := range []string{p.Dir, p.Vault} {
		if len(p.spellings(within(base, first))) > 0 {
			return within(base, relative), true
		} else if first == filepath.Base(base) || strings.EqualFold(first, "vault") && base == p.Vault {
			return within(base, rest), true
		}
	}
	// A longer path is more likely another machine's, and beside code any path may be.
	return within(p.Vault, relative), p.Dir == p.Vault && !strings.Contains(rest, "/")
}

// existing takes the first reading of a name that reaches anything.
func (p Places) existing(ctx context.Context, name string, use Use) (string, error) {
	linked := ParseLink(name).Bracketed
	bases := slices.Compact([]string{p.Dir, p.Vault})
	switch {
	case linked:
		bases = []string{p.Vault}
	// A new file is for the working folder, unless it names a folder that only the vault has.
	case use == New && isFolder(filepath.Dir(within(p.Dir, name))):
		bases = bases[:1]
	}
	all := readings(name, use)
	if rest, ok := strings.CutPrefix(name, "vault/"); ok && use != New && len(p.spellings(within(p.Dir, "vault"))) == 0 {
		all = append(all, within(p.Vault, "./"+rest))
	}
	for _, reading := range all {
		spellings := []string{reading, reading + ".md"}
		if linked || use == Note {
			slices.Reverse(spellings)
		} else if use == New {
			spellings = spellings[:1]
		}
		for _, base := range bases {
			for _, spelling := range spellings {
				found := slices.DeleteFunc(p.lookAlikes(within(base, spelling)), func(path string) bool { return use == Note && isFolder(path) })
				if len(found) > 0 {
					return p.sole(reading, found)
				}
			}
		}
		if linked || (use == File || use == Note) && p.Dir == p.Vault && !strings.Contains(reading, "/") {
			found, err := p.titled(ctx, reading)
			if err != nil {
				return "", err
			}
			if len(found) == 1 && use == Note && !strings.Contains(reading, "/") {
				return filepath.Base(found[0]), nil
			} else if len(found) > 0 {
				return p.sole(reading, found)
			}
		}
	}
	return "", nil
}

// unmade is where a file that is not there belongs.
func (p Places) unmade(ctx context.Context, name string, use Use) (string, error) {
	path, fallback := within(p.Dir, name), ""
	if link := ParseLink(name); link.Bracketed && use != Named {
		if (use == New || use == Destination) && link.Part != "" {
			return "", fault.New(fault.Invalid, "%s names a part of a note; give a whole file's path", name)
		}
		if path = within(p.Vault, link.Target); use != Destination {
			path = strings.TrimSuffix(path, ".md") + ".md"
		}
		if fallback = path; use == Note && !strings.Contains(link.Target, "/") {
			fallback = link.Target
		}
	}
	if use == Note && filepath.IsAbs(name) && filepath.Dir(path) == p.Vault {
		if others := p.Namesakes(ctx, name); others != "" {
			return "", fault.New(fault.Conflict, "that could mean a new note, or one of the same name; give ./%s or the path of that one:\n%s", filepath.Base(path), others)
		}
	}
	if twin := p.twin(path, use); twin != path {
		return twin, nil
	}
	return fallback, nil
}

// twin spells a path like what it would otherwise stand beside. What is hidden is then for the gate to refuse.
func (p Places) twin(path string, use Use) string {
	dir, whole := p.respelled(filepath.Dir(path)), p.respelled(path)
	inFolder := filepath.Join(dir, filepath.Base(path))
	switch use {
	case New:
		return whole
	case Note:
		if note := p.respelled(path + ".md"); p.IsPlain(note) {
			return note
		} else if p.Hidden(whole) {
			return whole
		}
		return inFolder
	case Destination:
		// A move may be for the sake of the spelling.
		if p.Hidden(whole) || isFolder(whole) && !strings.EqualFold(whole, inFolder) {
			return whole
		}
		return inFolder
	}
	if p.Hidden(dir) {
		return inFolder
	}
	return path
}

func within(base, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(base, name)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Short is a path as a model should give it.
func (p Places) Short(path string) string {
	if relative, err := filepath.Rel(p.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}
