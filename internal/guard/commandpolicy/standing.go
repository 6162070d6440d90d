package commandpolicy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"orion/internal/guard/egress"
	"orion/internal/guard/gate"
	"orion/internal/guard/sandbox"
	"orion/internal/guard/witness"
)

// Standing is the limits of a process that outlives the call that started it.
// They cannot be narrowed, so each later call is checked against them.
type Standing struct {
	Sandbox sandbox.Policy
	mode    gate.Mode
	// guarded holds what was at each masked or read-only path. A file that replaces it is not guarded.
	guarded map[string]fs.FileInfo
	relay   witness.Relay
}

// Standing fixes the limits for a process that is about to start.
func (c *Confinement) Standing() *Standing {
	s := &Standing{Sandbox: c.Sandbox, mode: c.policy.Mode, guarded: map[string]fs.FileInfo{}}
	s.Sandbox.Movable = nil // a yes to one move does not last
	s.Sandbox.Witness = s.relay.Saw
	c.leave = s.relay.Join(c.Sandbox.Witness)
	for _, path := range slices.Concat(c.Sandbox.Masked, c.Sandbox.ReadOnly) {
		s.guarded[path], _ = os.Lstat(path) // one that is gone matches nothing later
	}
	return s
}

// Adopt makes these the limits of a call that lets a standing process go on.
// It fails if that process can do what the call may not.
func (c *Confinement) Adopt(s *Standing) error {
	masked, readOnly := s.intact(s.Sandbox.Masked), s.intact(s.Sandbox.ReadOnly)
	if err := c.covers(s); err != nil {
		return err
	}
	for _, path := range c.Sandbox.Masked {
		if !gate.WithinAny(masked, path) {
			return errors.New("it can read a file or folder that is now protected")
		}
	}
	// Review takes back a change to any other, provided that checkpoints keep the file.
	for _, path := range c.uncopied {
		if !gate.WithinAny(slices.Concat(masked, readOnly), path) {
			return fmt.Errorf("it can change %s, which is too large to undo", c.policy.Show(path))
		}
	}
	c.Sandbox.Masked, c.Sandbox.ReadOnly, c.Sandbox.Movable = masked, readOnly, nil
	c.leave = s.relay.Join(c.Sandbox.Witness)
	return nil
}

// End is called once the call's changes are recorded, so that it hears no more of a standing process.
func (c *Confinement) End() {
	if c != nil && c.leave != nil {
		c.leave()
	}
}

func (c *Confinement) covers(s *Standing) error {
	held, now := s.Sandbox, c.Sandbox
	switch {
	case s.mode == gate.Bypass && c.policy.Mode != gate.Bypass:
		return errors.New("it was started in bypassPermissions mode")
	case held.Local != now.Local:
		return errors.New("it is on the other side of a local-only note")
	case held.Unconfined && c.policy.Mode == gate.Plan:
		return errors.New("it runs without a sandbox")
	}
	for _, host := range held.Hosts {
		if !slices.Contains(now.Hosts, host) && !egress.Hosts(now.Hosts).Allows(host) {
			return fmt.Errorf("it can connect to %s", host)
		}
	}
	for _, path := range held.Writable {
		switch {
		case gate.WithinAny(now.Writable, path):
		case c.policy.Mode != gate.Bypass || c.open(path, true) != nil: // in that mode, naming it would have done
			return fmt.Errorf("it can change %s", path)
		}
	}
	for _, path := range held.Readable {
		if !gate.WithinAny(slices.Concat(now.Readable, c.Sandbox.Writable), path) {
			return fmt.Errorf("it can read %s", path)
		}
	}
	return nil
}

func (s *Standing) intact(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		now, err := os.Lstat(path)
		return err != nil || !os.SameFile(s.guarded[path], now)
	})
}
