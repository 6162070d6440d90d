// Package commandpolicy applies the gate's table to a command, whose inside the gate
// cannot see: beforehand as a sandbox policy, afterwards to what it changed.
package commandpolicy

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"

	"orion/internal/guard/checkpoint"
	"orion/internal/guard/diskfacts"
	"orion/internal/guard/gate"
	"orion/internal/guard/private"
	"orion/internal/guard/sandbox"
)

// ignoredDepth is how far into ignored build output protected files are looked for.
const ignoredDepth = 2

// Confinement is the limits of one allowed call that starts a process.
type Confinement struct {
	Sandbox sandbox.Policy
	// SeesLocalOnly is set if the command can read a local-only folder.
	SeesLocalOnly bool

	policy  gate.Policy
	call    gate.Call
	survey  *diskfacts.Survey
	notable func(name string) bool
	// named holds the paths that the call declares, or that its text shows.
	named []string
	// opened holds those that it declares; steerable and expendable, the ones
	// where the user's yes covered steering files and what undo leaves out.
	opened, steerable, expendable []string
	// uncopied holds what is read-only because undo could not bring it back.
	uncopied []string
	// outside holds the writable folders that no checkpoint covers.
	outside []string
	// existed holds the notable paths that were there beforehand.
	existed map[string]bool
	// hiddenFolders and seenFolders hold the private folders that are masked, and those that are not.
	hiddenFolders, seenFolders []string
	// leave is set while the call hears a standing process.
	leave func()
}

// New works out the limits of a call that the gate let through. dir is where
// it runs, and store has just looked at the workspace.
func New(policy gate.Policy, call gate.Call, dir string, s *diskfacts.Survey, store *checkpoint.Store) (*Confinement, error) {
	c := &Confinement{policy: policy, call: call, survey: s, notable: policy.NameFilter(), existed: map[string]bool{}}
	c.readCall(dir)
	for _, root := range policy.Workspace {
		c.grant(root, policy.Mode != gate.Plan)
	}
	key, err := json.Marshal(policy)
	if err != nil {
		return nil, err
	}
	for _, entry := range store.Entries(policy.Workspace, string(key), mayNeedGuarding(policy)) {
		c.considerEntry(entry)
	}
	c.guardMarksAndBackups()
	if err := c.widen(); err != nil {
		return nil, err
	}
	c.guardFixedPlaces()
	c.maskHistory()
	c.keepLocalOnlyIn()
	c.Sandbox.Masked, c.Sandbox.ReadOnly = existing(outermost(c.Sandbox.Masked)), existing(outermost(c.Sandbox.ReadOnly))
	c.Sandbox.Readable = append(c.Sandbox.Readable, policy.Readable...)
	return c, nil
}

// mayNeedGuarding picks the entries that considerEntry could act on, whatever a call was allowed by name.
func mayNeedGuarding(policy gate.Policy) func(checkpoint.Entry) bool {
	notable := policy.NameFilter()
	return func(entry checkpoint.Entry) bool {
		if isZip(entry.Name) {
			return true
		}
		switch {
		case entry.Oversize || entry.Skipped && entry.Folder:
			return true
		case !entry.Folder:
			return notable(entry.Name)
		}
		strictest := &Confinement{policy: policy}
		strictest.consider(filepath.Join(entry.Dir, entry.Name))
		return entry.Name == ".git" || len(strictest.Sandbox.Masked)+len(strictest.Sandbox.ReadOnly) > 0
	}
}

func (c *Confinement) readCall(dir string) {
	for _, effect := range c.call.Effects {
		if effect.Kind == gate.Run {
			folders, _ := c.survey.Displaced(effect.Target, dir)
			c.Sandbox.Movable = append(c.Sandbox.Movable, folders...)
			c.named = append(c.named, c.survey.Named(effect.Target, dir)...)
		}
		if !effect.Kind.HasPath() {
			continue
		}
		file := c.call.Files[effect.Target]
		c.opened, c.named = append(c.opened, file.Real), append(c.named, file.Real)
		if effect.Kind == gate.Write && (file.HoldsSteering || c.policy.Steers(effect.Target) || c.policy.Steers(file.Real)) {
			c.steerable = append(c.steerable, file.Real)
		}
		if effect.Kind == gate.Write && file.Hazard != "" {
			c.expendable = append(c.expendable, file.Real)
		}
	}
	c.Sandbox.Movable = slices.Concat(c.Sandbox.Movable, c.expendable, c.steerable)
}

// grant opens a file or folder to the command, less what it is itself guarded as.
func (c *Confinement) grant(path string, writable bool) {
	if writable {
		c.Sandbox.Writable = append(c.Sandbox.Writable, path)
	} else {
		c.Sandbox.Readable = append(c.Sandbox.Readable, path)
	}
	c.considerPrivate(path, c.survey.Privacy(path))
	c.consider(path)
}

func (c *Confinement) considerEntry(entry checkpoint.Entry) {
	if !entry.Folder && !entry.Oversize && !c.notable(entry.Name) && !isZip(entry.Name) {
		return
	}
	path := filepath.Join(entry.Dir, entry.Name)
	switch {
	case entry.Name == gate.PrivateMarker:
		c.considerPrivate(entry.Dir, private.MarkOf(entry.Dir))
	case isZip(entry.Name) && c.survey.IsBackup(path):
		c.Sandbox.Masked = append(c.Sandbox.Masked, path)
	case entry.Name == ".git":
		for _, name := range []string{"config", "config.worktree", "commondir", "hooks"} {
			c.consider(filepath.Join(path, name))
		}
	case entry.Skipped && entry.Folder && !gate.DependencyFolder(entry.Name):
		_ = diskfacts.Walk(path, ignoredDepth, c.considerFound) // build output may be of any size
	}
	// A yes to a path in a folder that is not copied was a yes to the folder.
	allowed := func(open string) bool { return gate.Within(open, path) || gate.Within(path, open) }
	if entry.Oversize && !slices.ContainsFunc(c.expendable, allowed) {
		c.Sandbox.ReadOnly, c.uncopied = append(c.Sandbox.ReadOnly, path), append(c.uncopied, path)
	}
	c.consider(path)
}

func (c *Confinement) considerFound(dir string, entry fs.DirEntry) {
	if c.notable(entry.Name()) {
		c.existed[filepath.Join(dir, entry.Name())] = true
	}
	c.considerEntry(checkpoint.Entry{Dir: dir, Name: entry.Name(), Folder: entry.IsDir()})
}

// consider guards one path as the table says.
func (c *Confinement) consider(path string) {
	switch {
	case path == c.policy.AppData || path == c.policy.Vaults:
		c.Sandbox.Masked = append(c.Sandbox.Masked, around(path, c.policy.Workspace)...)
	case c.policy.DeniesRead(path) != "":
		c.Sandbox.Masked = append(c.Sandbox.Masked, c.maskOf(path)...)
	case c.policy.Withholds(path, c.opened):
		c.Sandbox.Masked = append(c.Sandbox.Masked, around(path, c.opened)...)
	case c.policy.DeniesWrite(path) != "":
		c.Sandbox.ReadOnly = append(c.Sandbox.ReadOnly, path)
	case c.steers(path):
		c.Sandbox.ReadOnly = append(c.Sandbox.ReadOnly, around(path, c.steerable)...)
	}
}

// maskOf spares a workspace that lies in Orion's own folders.
func (c *Confinement) maskOf(path string) []string {
	if gate.Within(c.policy.AppData, path) && !c.policy.InWorkspace(path) {
		return around(path, c.policy.Workspace)
	}
	return []string{path}
}

func (c *Confinement) steers(path string) bool {
	return c.policy.Mode != gate.Bypass && !c.policy.ByUser && !gate.WithinAny(c.steerable, path) && c.policy.Steers(path)
}
