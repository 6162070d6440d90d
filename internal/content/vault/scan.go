package vault

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"orion/internal/content/obsidian"
)

// Scan lists a folder without opening a note. It leaves out names that start with a dot, and all that is Aside.
func Scan(ctx context.Context, root string) (*Listing, error) {
	return (&scanner{root: root}).scan(ctx)
}

// ScanAll lists the vault as Obsidian shows it to its owner: Scan with what is Aside, but for ignored caches such as node_modules.
func ScanAll(ctx context.Context, root string) (*Listing, error) {
	return (&scanner{root: root, all: true}).scan(ctx)
}

type scanner struct {
	root string
	all  bool
	// confined follows no symlink to a folder.
	confined bool
	// entering, if set, is told of each folder before it is read. It is called under mu.
	entering func(branch)
	settings *obsidian.Settings
	slots    chan struct{}
	pending  sync.WaitGroup

	mu      sync.Mutex
	listing Listing
	// links are the symlinks to folders that are still to be followed.
	links []branch
}

// branch is a folder, with what holds for the files in it.
type branch struct {
	// prefix starts the paths of those files.
	prefix string
	rules  IgnoreRules
	aside  bool
	// opensAside marks the outermost folder that is aside.
	opensAside bool
}

func (s *scanner) scan(ctx context.Context) (*Listing, error) {
	top, err := filepath.EvalSymlinks(s.root)
	if err != nil {
		return nil, fmt.Errorf("cannot read the vault: %w", err)
	}
	s.settings, s.slots = obsidian.Read(s.root), make(chan struct{}, 2*runtime.GOMAXPROCS(0))
	s.listing.Settings, s.listing.Problems = s.settings, slices.Clone(s.settings.Problems)
	s.walk(ctx, branch{})
	s.pending.Wait()
	s.followLinks(ctx, top)
	slices.SortFunc(s.listing.Files, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(s.listing.Problems, func(a, b Problem) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(s.listing.Folders)
	slices.Sort(s.listing.Aside)
	listing := s.listing
	s.listing = Listing{}
	listing.forgetResolver()
	return &listing, ctx.Err()
}

// followLinks walks each symlinked folder that overlaps neither the vault nor an earlier one, as Obsidian does. So no note counts twice.
func (s *scanner) followLinks(ctx context.Context, top string) {
	for walked := []string{top}; len(s.links) > 0; s.pending.Wait() {
		slices.SortFunc(s.links, func(a, b branch) int { return strings.Compare(a.prefix, b.prefix) })
		link := s.links[0]
		s.links = s.links[1:]
		target, err := filepath.EvalSymlinks(filepath.Join(s.root, link.prefix))
		if err == nil && !slices.ContainsFunc(walked, func(other string) bool { return Contains(other, target) || Contains(target, other) }) {
			walked = append(walked, target)
			s.walk(ctx, link)
		}
	}
}

// walk lists a folder, and hands its subfolders to other goroutines.
func (s *scanner) walk(ctx context.Context, b branch) {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	if ctx.Err() != nil {
		return
	}
	var found Listing
	var links []branch
	defer func() { s.add(b, &found, links) }()
	if _, err := os.Lstat(filepath.Join(s.root, b.prefix, ".gitignore")); err == nil {
		b.rules = b.rules.With(s.root, b.prefix)
	}
	if s.entering != nil {
		s.mu.Lock()
		s.entering(b)
		s.mu.Unlock()
	}
	dir, err := os.Open(filepath.Join(s.root, b.prefix))
	var entries []fs.DirEntry
	if err == nil {
		defer dir.Close()
		entries, err = dir.ReadDir(-1)
	}
	if err != nil {
		found.Problems = []Problem{{Path: path.Clean(b.prefix), Message: err.Error()}}
		return
	}
	names := make(map[string]bool, len(entries))
	for _, entry := range entries {
		names[entry.Name()] = true
	}
	beside := func(name string) bool { return names[name] }
	descriptor := int(dir.Fd())
	for _, entry := range entries {
		name, placeholder := PlaceholderFor(entry.Name())
		if name[0] == '.' || placeholder && names[name] {
			continue
		}
		var stat unix.Stat_t
		symlink := entry.Type()&fs.ModeSymlink != 0
		switch {
		case entry.IsDir():
			if below, wanted := s.below(b, name, false); wanted {
				s.pending.Go(func() { s.walk(ctx, below) })
			}
		case unix.Fstatat(descriptor, entry.Name(), &stat, 0) != nil:
			if _, err := os.Lstat(filepath.Join(dir.Name(), name)); symlink && s.all && err == nil && path.Ext(name) == "" {
				found.Problems = append(found.Problems, Problem{Path: b.prefix + name, Message: "this link leads nowhere; if it is to a folder on another disk, connect that"})
			}
		case stat.Mode&unix.S_IFMT == unix.S_IFDIR:
			if below, wanted := s.below(b, name, true); wanted {
				links = append(links, below)
			}
		case stat.Mode&unix.S_IFMT == unix.S_IFREG:
			if file := s.describe(b, entry.Name(), &stat, symlink, beside); s.all || !file.Aside {
				found.Files = append(found.Files, file)
			}
		}
	}
}

func (s *scanner) below(b branch, name string, symlink bool) (below branch, wanted bool) {
	if symlink && s.confined {
		return below, false
	}
	aside := b.aside || symlink || b.rules.Match(b.prefix+name, true)
	below = branch{b.prefix + name + "/", b.rules, aside, aside && !b.aside}
	return below, !aside || s.all && !isCache(filepath.Join(s.root, below.prefix))
}

// isCache knows the folders of packages and build products, which can hold more files than all of a vault.
func isCache(dir string) bool {
	if slices.Contains([]string{"node_modules", "site-packages", "__pycache__"}, filepath.Base(dir)) {
		return true
	}
	return slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg"}, func(sign string) bool {
		_, err := os.Lstat(filepath.Join(dir, sign))
		return err == nil
	})
}

// describe makes the entry of a regular file, or of the one that a placeholder stands for.
func (s *scanner) describe(b branch, name string, stat *unix.Stat_t, symlink bool, beside func(string) bool) Entry {
	name, placeholder := PlaceholderFor(name)
	file := Entry{Path: b.prefix + name, Size: stat.Size, ModTime: stat.Mtim.Nano(), Symlink: symlink}
	switch file.Aside = b.aside || b.rules.Match(file.Path, false); {
	case placeholder || isDataless(stat):
		file.State = NotDownloaded
	case isConflictCopy(name, beside):
		file.State = Conflict
	case s.settings.Excludes(file.Path):
		file.State = Excluded
	case s.settings.IsTemplate(file.Path):
		file.State = Template
	}
	return file
}

func (s *scanner) add(b branch, found *Listing, links []branch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if folder := strings.TrimSuffix(b.prefix, "/"); folder != "" {
		if s.listing.Folders = append(s.listing.Folders, folder); b.opensAside {
			s.listing.Aside = append(s.listing.Aside, folder)
		}
	}
	s.listing.Files = append(s.listing.Files, found.Files...)
	s.listing.Problems = append(s.listing.Problems, found.Problems...)
	s.links = append(s.links, links...)
}
