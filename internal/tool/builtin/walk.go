package builtin

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"orion/internal/content/vault"
	"orion/internal/tool"
	"orion/internal/tool/meant"
)

// walkInput holds the arguments that grep, find and ls share.
type walkInput struct {
	Path   string `json:"path,omitempty" path:"any"`
	All    bool   `json:"all,omitempty" rare:"true"`
	Limit  int    `json:"limit,omitempty" rare:"true"`
	Offset int    `json:"offset,omitempty" rare:"true"`
}

// walker goes through a cleared folder in order of name. It follows no symlink and enters no hidden folder.
type walker struct {
	scope   *tool.Scope
	cleared tool.Clearance
	start   string
	all     bool
	// shallow stops at the start folder's own entries.
	shallow bool

	// top is where the ignore rules begin.
	top string
	// ignored and unreadable count what was passed over.
	ignored, unreadable int
}

// walk calls visit until it returns false. Checking each file is slow, so a
// visited file may be hidden: the caller asks show before it shows one.
func (w *walker) walk(ctx context.Context, visit func(path string, kind fs.FileMode) bool) error {
	info, err := describe(w.scope, w.start)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		visit(w.start, info.Mode().Type())
		return nil
	}
	entries, err := readFolder(w.start)
	if err == nil {
		w.enter(ctx, w.start, entries, w.inheritedRules(), visit)
		err = ctx.Err()
	}
	return err
}

// show reports whether a path may be returned and, if so, tells the clearance.
func (w *walker) show(path string, tell func(string)) bool {
	if w.cleared.Hidden(path) {
		return false
	}
	tell(path)
	return true
}

// inheritedRules are those of the workspace folders above the start. An ignored folder that was asked for by name has none.
func (w *walker) inheritedRules() (rules vault.IgnoreRules) {
	w.top = w.start
	for _, root := range w.scope.Workspace() {
		if vault.Contains(root, w.start) {
			w.top = root
		}
	}
	prefix := ""
	for name := range strings.SplitSeq(w.fromTop(w.start), "/") {
		if name == "" {
			break
		}
		if rules = w.withRulesOf(rules, prefix); rules.Match(prefix+name, true) {
			return nil
		}
		prefix += name + "/"
	}
	return rules
}

func (w *walker) withRulesOf(rules vault.IgnoreRules, prefix string) vault.IgnoreRules {
	if info, err := describe(w.scope, filepath.Join(w.top, prefix, ".gitignore")); w.all || err != nil || !info.Mode().IsRegular() {
		return rules
	}
	return rules.With(w.top, prefix)
}

func (w *walker) fromTop(path string) string { return strings.TrimPrefix(path[len(w.top):], "/") }

func (w *walker) enter(ctx context.Context, dir string, entries []fs.DirEntry, rules vault.IgnoreRules, visit func(string, fs.FileMode) bool) bool {
	rules = w.withRulesOf(rules, w.fromTop(strings.TrimSuffix(dir, "/")+"/"))
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if entry.Name() == ".git" || vault.IsTemp(entry.Name()) || entry.IsDir() && w.cleared.Hidden(path) {
			continue
		}
		if rules.Match(w.fromTop(path), entry.IsDir()) {
			if !w.cleared.Hidden(path) {
				w.ignored++
			}
			continue
		}
		if ctx.Err() != nil || !visit(path, entry.Type()) {
			return false
		}
		if !entry.IsDir() || w.shallow {
			continue
		}
		if inside, err := readFolder(path); err != nil {
			w.unreadable++
		} else if !w.enter(ctx, path, inside, rules, visit) {
			return false
		}
	}
	return true
}

func readFolder(path string) ([]fs.DirEntry, error) {
	dir, err := vault.OpenDir(path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// results is a page of what a walk found, from an offset on.
type results struct {
	page
	offset, limit int
	// count includes the results that were skipped.
	count int
	more  bool
}

func newResults(input walkInput, defaultLimit int) *results {
	r := &results{offset: max(input.Offset, 0), limit: defaultLimit}
	if input.Limit > 0 {
		r.limit = min(input.Limit, tool.MaxLines)
	}
	return r
}

// take reports whether there may be room for more.
func (r *results) take(text string) bool {
	if r.count >= r.offset && (r.count-r.offset == r.limit || !r.add(text)) {
		r.more = true
		return false
	}
	r.count++
	return true
}

func (r *results) finish(w *walker, none string) tool.Result {
	switch {
	case r.more:
		r.note("There are more: continue with offset=%d", r.count)
	case r.count == 0:
		r.add(none)
	case r.lines == 0:
		r.note("There are only %d results", r.count)
	}
	if w.ignored > 0 && (r.count == 0 || w.shallow) {
		r.note("Left out by .gitignore: %d; all=true includes them", w.ignored)
	}
	if w.unreadable > 0 {
		r.note("Could not be read: %d", w.unreadable)
	}
	return tool.Text(r.String())
}

// globMatcher ignores case and the kinds of quotes and dashes. A glob with no slash is matched with the name, any other with the path below start.
func globMatcher(scope *tool.Scope, start, glob string) (func(file string) bool, error) {
	fold := func(text string) string { return strings.ToLower(meant.PlainMarks(norm.NFC.String(text))) }
	glob = fold(strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/"))
	if err := vault.CheckGlob(glob); err != nil {
		return nil, err
	}
	globs := map[string][]string{glob: {start + "/", scope.Dir() + "/"}} // with where each may start
	if path.IsAbs(glob) {
		// A model may mean the top of the workspace or of the vault, and may name the latter.
		globs[glob] = []string{"", scope.Dir(), scope.Vault}
		if first, rest, _ := strings.Cut(glob[1:], "/"); first == "vault" || first == fold(path.Base(scope.Vault)) {
			globs["/"+rest] = []string{scope.Vault}
		}
	}
	return func(file string) bool {
		if !strings.Contains(glob, "/") {
			return glob == "" || doublestar.MatchUnvalidated(glob, fold(path.Base(file)))
		}
		for glob, bases := range globs {
			if slices.ContainsFunc(bases, func(base string) bool {
				below, ok := strings.CutPrefix(file, base)
				return ok && doublestar.MatchUnvalidated(glob, fold(below))
			}) {
				return true
			}
		}
		return false
	}, nil
}
