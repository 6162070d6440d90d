package vault

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"orion/internal/base/fault"
)

// PlaceholderFor turns iCloud's ".Note.md.icloud" into the name that it stands for.
func PlaceholderFor(name string) (original string, ok bool) {
	if inner, ok := strings.CutSuffix(name, ".icloud"); ok && len(inner) > 1 && inner[0] == '.' {
		return inner[1:], true
	}
	return name, false
}

// HasPlaceholder reports that iCloud has left a placeholder for the file.
func (f File) HasPlaceholder() bool {
	_, err := os.Lstat(filepath.Join(f.Dir(), "."+f.Name()+".icloud"))
	return err == nil
}

// NotDownloadedError says why a file that has a placeholder can be neither read nor made.
func NotDownloadedError(name string) error {
	return fault.New(fault.Conflict, "%s is in iCloud and not downloaded, so writing it would make a twin: download it first, with Download Now in Finder", name)
}

// isConflictCopy knows the names that Syncthing, Dropbox, Nextcloud, Obsidian
// Sync and others give. Where a person might choose the name too, the original
// must lie beside it. iCloud's "Note 2.md" cannot be told from a real title.
func isConflictCopy(name string, beside func(name string) bool) bool {
	if !strings.Contains(name, "onflict") {
		return false
	}
	lower := strings.ToLower(name)
	if strings.Contains(lower, ".sync-conflict-") || strings.Contains(lower, "conflicted copy") && strings.Contains(lower, "(") {
		return true
	}
	for _, mark := range []string{" (conflict", " (Conflict", " [conflict", " [Conflict", "_conflict-", ".conflict", " (SFConflict"} {
		if original, _, found := strings.Cut(name, mark); found && beside(original+path.Ext(name)) {
			return true
		}
	}
	return false
}

// mayConflictWith reports a path that could be a conflict copy of file.
func mayConflictWith(other, file string) bool {
	return strings.HasPrefix(other, strings.TrimSuffix(file, path.Ext(file))) && other != file && strings.Contains(other, "onflict")
}

// InCloud reports a file whose content a sync service would first have to download.
func (f File) InCloud() bool {
	var stat unix.Stat_t
	return unix.Lstat(string(f), &stat) == nil && isDataless(&stat)
}
