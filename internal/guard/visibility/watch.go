package visibility

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"orion/internal/base/fault"
	"orion/internal/base/transcript"
	"orion/internal/guard/gate"
)

// Watch follows, through one turn, whether a session may still see all that it has seen.
type Watch struct {
	visibility *Visibility
	reader     Reader
	prompt     *Prompt

	mu sync.Mutex
	// cleared sums up what was protected, and which sources were in doubt, when nothing was found.
	cleared string
	// protected is what was so at the last look. The turn began with its facts traced.
	protected string
}

// Watch starts one for the reader's own session.
func (v *Visibility) Watch(reader Reader, prompt *Prompt) *Watch {
	return &Watch{visibility: v, reader: reader, prompt: prompt}
}

// HiddenSince says when the session first saw something that it may no longer see, among what it has
// seen since a moment. history is what it still sends. The time is zero if there is nothing.
// It fails once the prompt quotes such a thing, since only a new turn makes a new prompt.
func (w *Watch) HiddenSince(ctx context.Context, since time.Time, history func() []transcript.Entry) (time.Time, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	view := w.visibility.For(ctx, w.reader)
	t, err := view.load() // first, since the sources follow the moves that it finds
	if err != nil {
		return time.Time{}, err
	}
	if w.prompt.outdated(view) {
		return time.Time{}, fault.New(fault.Stopped, "stopped, because this turn's prompt draws on something that is now kept from its model; send a message to go on without it")
	}
	now := view.protected()
	if w.protected != "" && w.protected != now {
		if err := view.TraceFacts(); err != nil {
			return time.Time{}, err
		}
	}
	w.protected = now
	sources, err := w.visibility.sourcesOf(ctx, w.reader.SessionID, since.UnixMilli())
	if err != nil {
		return time.Time{}, err
	}
	doubted := map[string]bool{}
	for _, s := range sources {
		if s.isChat() {
			doubted[s.path] = view.barsSource(ctx, s)
		} else if s.path != Unknown && view.Conceals(s.path) || view.Protects() && !s.traced() {
			doubted[s.path] = true
		}
	}
	state := fmt.Sprint(Protections(t.policy), doubted)
	if state == w.cleared {
		return time.Time{}, nil
	}
	compared := false
	for _, s := range sources {
		hidden := view.barsSource(ctx, s)
		if !hidden && !compared && doubted[s.path] {
			hidden, compared = view.quotes(w.reader.SessionID, history()), true
		}
		if hidden {
			return time.UnixMilli(s.first), nil
		}
	}
	w.cleared = state
	return time.Time{}, nil
}

// Retold takes what the session saw between two moments as seen again at a third, since a summary of that part goes on being sent.
func (w *Watch) Retold(ctx context.Context, since, before, now time.Time) error {
	_, err := w.visibility.db.ExecContext(ctx, `UPDATE session_sources SET last_at = max(last_at, ?4) WHERE session_id = ?1 AND last_at >= ?2 AND first_at < ?3`,
		w.reader.SessionID, since.UnixMilli(), before.UnixMilli(), now.UnixMilli())
	return err
}

// Protections lists, in order, the marks, globs and rules by which the user keeps files from models.
func Protections(policy gate.Policy) []string {
	all := slices.Clone(policy.DenyRead)
	for path, level := range policy.Marks {
		all = append(all, level+" "+path)
	}
	for _, rule := range policy.Rules {
		if rule.Path != "" && rule.Permission == gate.Blocked {
			all = append(all, fmt.Sprint(rule))
		}
	}
	slices.Sort(all)
	return all
}
