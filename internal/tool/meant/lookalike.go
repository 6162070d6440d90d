package meant

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/vault"
)

const maxNamed = 8

// lookAlikes lists what is at path, or else at the paths that a person could not tell from it.
func (p Places) lookAlikes(path string) []string {
	return slices.DeleteFunc(p.spellings(path), p.Hidden)
}

func (p Places) spellings(path string) (found []string) {
	if _, err := os.Lstat(path); !vault.IsAbsent(err) {
		return []string{path}
	}
	for _, dir := range p.spellings(filepath.Dir(path)) {
		entries, _ := os.ReadDir(dir) // what cannot be listed holds no look-alike
		wanted := p.key(dir, filepath.Base(path))
		for _, entry := range entries {
			if name, _ := vault.PlaceholderFor(entry.Name()); p.key(dir, name) == wanted {
				found = append(found, filepath.Join(dir, name))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found) // a file may stand beside its placeholder
}

// key ignores letter case in the vault, as Obsidian and sync tools do.
func (p Places) key(dir, name string) string {
	if name = AsTyped(name).Text; vault.Contains(p.Vault, dir) {
		return strings.ToLower(name)
	}
	return name
}

// titled lists the vault's files that a link could mean.
func (p Places) titled(ctx context.Context, target string) (found []string, err error) {
	listing, err := vault.Scan(ctx, p.Vault)
	if err != nil {
		return nil, err
	}
	wanted := "/" + p.key(p.Vault, target)
	for _, file := range listing.Files {
		path, key := filepath.Join(p.Vault, file.Path), "/"+p.key(p.Vault, file.Path)
		if (strings.HasSuffix(key, wanted) || strings.HasSuffix(key, wanted+".md")) && !p.Hidden(path) {
			found = append(found, path)
		}
	}
	return found, nil
}

// respelled gives each part of a path the spelling of its sole look-alike. It tells nothing of what a hidden folder holds.
func (p Places) respelled(path string) string {
	if p.IsPlain(path) {
		return path
	}
	dir := p.respelled(filepath.Dir(path))
	if path = filepath.Join(dir, filepath.Base(path)); p.Hidden(dir) {
		return path
	}
	if open := p.lookAlikes(path); len(open) == 1 {
		return open[0]
	} else if all := p.spellings(path); len(open) == 0 && len(all) > 0 {
		return all[0]
	}
	return path
}

func (p Places) sole(name string, found []string) (string, error) {
	if len(found) == 1 {
		return found[0], nil
	}
	advice := "search for it to find their paths"
	if names := p.listed(found); names != "" {
		advice = "give the path of one:\n" + names
	}
	return "", fault.New(fault.Conflict, "%s could mean %d files; %s", name, len(found), advice)
}

// Namesakes lists the vault's files that have the name of one which is not there. Its folder may have been a guess, or may matter.
func (p Places) Namesakes(ctx context.Context, name string) string {
	if p.Dir != p.Vault || p.IsPlain(name) || !vault.Contains(p.Vault, within(p.Dir, name)) {
		return ""
	}
	found, _ := p.titled(ctx, filepath.Base(name)) // the call fails without them too
	return p.listed(found)
}

func (p Places) listed(paths []string) string {
	paths = slices.DeleteFunc(paths, p.Unnamed)
	names := make([]string, min(len(paths), maxNamed))
	for i := range names {
		names[i] = p.Short(paths[i])
	}
	return strings.Join(names, "\n")
}
