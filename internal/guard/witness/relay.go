package witness

import (
	"slices"
	"sync"
)

// maxHeld bounds the files that a relay remembers.
const maxHeld = 10_000

// Relay passes the intents of a process that outlasts a call to the calls that may let it run.
type Relay struct {
	mu           sync.Mutex
	to           []*Func
	begun, blind bool
	opened       map[string]bool
}

// Saw is the Func to start the process with.
func (r *Relay) Saw(intent Intent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun = r.begun || intent.Op == Begin
	r.blind = r.blind || intent.Op == Blind || len(r.opened) == maxHeld
	switch {
	case r.blind:
	case intent.Op == Open:
		r.hold(intent.Path)
	case intent.Op == Rename && r.opened[intent.Path]:
		delete(r.opened, intent.Path)
		r.hold(intent.To)
	}
	for _, to := range r.to {
		(*to)(intent)
	}
}

func (r *Relay) hold(path string) {
	if r.opened == nil {
		r.opened = map[string]bool{}
	}
	r.opened[path] = true
}

// Join sends intents to a call until it leaves, and first tells it what it has missed.
// It displaces no other, since it may yet find the process busy.
func (r *Relay) Join(to Func) (leave func()) {
	if to == nil {
		return func() {}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch r.to = append(r.to, &to); {
	case r.blind:
		to(Intent{Op: Blind})
	case r.begun:
		to(Intent{Op: Begin})
		for path := range r.opened {
			to(Intent{Op: Held, Path: path})
		}
	}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.to = slices.DeleteFunc(r.to, func(other *Func) bool { return other == &to })
	}
}
