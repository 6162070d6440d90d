package vault

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"orion/internal/content/obsidian"
)

const (
	// trustFor ends the life of a listing, since no event tells of a write through a hard link or a memory map.
	trustFor = 10 * time.Minute
	// recentFor is how long a listing that cannot be watched still serves Recent.
	recentFor = 5 * time.Second
	// maxPatches is where a scan becomes cheaper than mending a listing file by file.
	maxPatches = 500
)

// Watcher lists a vault for its owner. Once started, it keeps the listing, and asks the kernel what has changed each time
// that it is asked itself, so it runs no goroutine and is never behind. Until then, and where that cannot be done, it scans.
type Watcher struct {
	// Confined keeps symlinks from leading out of the vault, for someone who may see nothing else of the machine.
	Confined bool

	started atomic.Bool
	mu      sync.Mutex
	scanner *scanner
	listing *Listing
	scanned time.Time
	// events is nil if not every folder is watched.
	events *events
	// unwatched are the paths that no event tells of, and stamp is how they last looked.
	unwatched []string
	stamp     string
}

// change is a name that came, went or was written in a folder.
type change struct {
	in   branch
	name string
}

// Start is for a process that will ask again and again.
func (w *Watcher) Start() { w.started.Store(true) }

// Reach is the package's Reach, unless the watcher is Confined.
func (w *Watcher) Reach(root, name string) (File, error) {
	if w != nil && w.Confined {
		return Within(root, name)
	}
	return Reach(root, name)
}

// Listing is what ScanAll would give now. It is the same pointer for as long as nothing changes.
func (w *Watcher) Listing(ctx context.Context, root string) (*Listing, error) {
	if w == nil || !w.started.Load() {
		return (&scanner{root: root, all: true, confined: w != nil && w.Confined}).scan(ctx)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events != nil && w.scanner.root == root && time.Since(w.scanned) < trustFor && stampOf(w.unwatched) == w.stamp {
		if changes, complete := w.events.drain(); complete && w.patch(changes) {
			return w.listing, nil
		}
	}
	return w.scan(ctx, root)
}

// Recent is Listing, but may be a few seconds old where that saves a scan.
func (w *Watcher) Recent(ctx context.Context, root string) (*Listing, error) {
	w.mu.Lock()
	listing, recent := w.listing, w.listing != nil && w.events == nil && w.scanner.root == root && time.Since(w.scanned) < recentFor
	w.mu.Unlock()
	if recent {
		return listing, nil
	}
	return w.Listing(ctx, root)
}

// Close stops watching.
func (w *Watcher) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.started.Store(false)
	w.stop()
	return nil
}

func (w *Watcher) stop() {
	if w.events != nil {
		w.events.close()
	}
	w.events = nil
}

func (w *Watcher) scan(ctx context.Context, root string) (*Listing, error) {
	w.stop()
	w.events, w.listing, w.unwatched = newEvents(), nil, nil
	for _, file := range obsidian.Files() {
		w.unwatched = append(w.unwatched, filepath.Join(root, file))
	}
	w.stamp = stampOf(w.unwatched)
	w.scanner = &scanner{root: root, all: true, confined: w.Confined, entering: func(b branch) {
		if w.events != nil && !w.events.watch(filepath.Join(root, b.prefix), b) {
			w.stop()
		}
	}}
	listing, err := w.scanner.scan(ctx)
	if err != nil {
		w.stop()
		return nil, err
	}
	// What a symlink leads to can change, and so can the disk that is mounted at a path.
	more := []string{root + "/"}
	for _, folder := range listing.Aside {
		more = append(more, filepath.Join(root, folder)+"/")
	}
	for _, problem := range listing.Problems {
		more = append(more, filepath.Join(root, problem.Path))
	}
	for _, file := range listing.Files {
		if file.Symlink {
			more = append(more, filepath.Join(root, file.Path))
		}
	}
	w.unwatched, w.stamp = append(w.unwatched, more...), w.stamp+stampOf(more)
	w.listing, w.scanned = listing, time.Now()
	return listing, nil
}

// stampOf changes when a file at one of the paths does, or when another folder takes the place of one that ends in a slash.
func stampOf(paths []string) string {
	var stamp []byte
	for _, path := range paths {
		var stat unix.Stat_t
		_ = unix.Stat(path, &stat) // an absent file has a stamp too
		if stamp = fmt.Append(stamp, stat.Dev, stat.Ino, ";"); !strings.HasSuffix(path, "/") {
			stamp = fmt.Append(stamp, stat.Size, stat.Ctim.Nano(), ";")
		}
	}
	return string(stamp)
}

// patch brings the listing up to date with changes to ordinary files, or reports that it takes a scan.
func (w *Watcher) patch(changes []change) bool {
	if len(changes) > maxPatches {
		return false
	}
	next, copied, renamed := *w.listing, false, false
	for _, c := range changes {
		name, _ := PlaceholderFor(c.name)
		file := c.in.prefix + name
		_, wasFolder := slices.BinarySearch(next.Folders, file)
		if c.name == ".gitignore" || c.name == obsidian.Dir || wasFolder {
			return false
		}
		if name[0] == '.' {
			continue
		}
		entry, exists, ordinary := w.look(c.in, name)
		at, listed := next.position(file)
		// Whether a name is that of a conflict copy can depend on the file beside it.
		cameOrWent := exists != listed || listed && next.Files[at].State != entry.State
		if !ordinary || cameOrWent && slices.ContainsFunc(next.Files, func(other Entry) bool { return mayConflictWith(other.Path, file) }) {
			return false
		}
		if !exists && !listed || listed && next.Files[at] == entry {
			continue
		}
		if !copied {
			next.Files, copied = append(make([]Entry, 0, len(next.Files)+len(changes)), next.Files...), true
		}
		switch renamed = renamed || exists != listed; {
		case !exists:
			next.Files = slices.Delete(next.Files, at, at+1)
		case listed:
			next.Files[at] = entry
		default:
			next.Files = slices.Insert(next.Files, at, entry)
		}
	}
	if renamed {
		next.forgetResolver()
	}
	// A file can be written twice within one tick of its clock, so a write always makes a new listing.
	if copied || slices.ContainsFunc(changes, func(c change) bool { return c.name[0] != '.' }) {
		w.listing = &next
	}
	return true
}

// look describes what has a name now. ordinary is false for a folder or a symlink.
func (w *Watcher) look(b branch, name string) (entry Entry, exists, ordinary bool) {
	dir := filepath.Join(w.scanner.root, b.prefix)
	beside := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for _, written := range []string{name, "." + name + ".icloud"} {
		var stat unix.Stat_t
		if unix.Lstat(filepath.Join(dir, written), &stat) == nil {
			return w.scanner.describe(b, written, &stat, false, beside), true, stat.Mode&unix.S_IFMT == unix.S_IFREG
		}
	}
	return Entry{}, false, true
}
