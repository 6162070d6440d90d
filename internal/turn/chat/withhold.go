package chat

import (
	"cmp"
	"context"
	"strings"
	"time"

	"orion/internal/base/event"
	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/base/transcript"
	"orion/internal/engine"
)

// withheldType holds the moment before which a session's history is no longer sent.
const withheldType = "orion.withheld"

const (
	withheldNotice = "This chat may draw on a note that is now kept from its model. What was said from then on stays on screen, and is no longer sent."
	withheldRemark = "[The rest of the conversation so far is left out, since it drew on notes that the user now keeps from you.]"
	// What came before is retold, within these bounds.
	retoldBytes, retoldToolBytes = 24 << 10, 500
)

// keepPrivate withholds what the model may no longer see, and has the turn stop if that grows while it runs.
func (s *Service) keepPrivate(ctx context.Context, plan *Plan) error {
	var since time.Time
	// A subagent's sources are its parent's, whose turn has been through this.
	if _, err := s.State(ctx, plan.Scope.SessionID, withheldType, &since); err != nil {
		return err
	}
	watch := s.deps.Visibility.Watch(plan.Scope.Reader(), plan.Quoted)
	seen, err := watch.HiddenSince(ctx, since, plan.Transcript.Context)
	if err == nil && !seen.IsZero() && plan.Request.Parent == nil {
		err = s.withhold(ctx, plan, since, seen)
		now := time.Now()
		if err = cmp.Or(err, watch.Retold(ctx, since, seen, now)); err == nil {
			// The mark is written last, so that a crash in between withholds again.
			since = now
			err = plan.Transcript.SetState(withheldType, since)
		}
	}
	localOnly := plan.LocalOnly
	plan.LocalOnly = func(ctx context.Context) (bool, error) {
		// With its own steps left out, a model that went on would take them again.
		if seen, err := watch.HiddenSince(ctx, since, plan.Transcript.Context); err != nil || !seen.IsZero() {
			return false, cmp.Or(err, fault.New(fault.Stopped, "stopped, because a note that this chat has seen is now kept from its model; send a message to go on without it"))
		}
		return localOnly(ctx)
	}
	return err
}

// withhold replaces the history from the turn on that saw what the model may no longer see.
// It does so as a compaction does, so the transcript keeps all, and either engine starts afresh.
func (s *Service) withhold(ctx context.Context, plan *Plan, since, seen time.Time) error {
	for _, forget := range s.withheld {
		if err := forget(ctx, plan.Session); err != nil {
			return err
		}
	}
	history := plan.Transcript.Context()
	if len(history) == 0 {
		return nil
	}
	// The turn that saw it is that of the first message since.
	clean := 0
	for i, entry := range history {
		if entry.Is(llm.RoleUser) {
			clean = i
		}
		if entry.Message != nil && entry.Message.Timestamp >= seen.UnixMilli() {
			break
		}
	}
	retold := history[:clean]
	if clean > 0 && history[0].Type == transcript.TypeCompaction {
		// A summary may be younger than the messages that it kept.
		if made, err := time.Parse(time.RFC3339, history[0].Timestamp); err != nil || !made.Before(seen) {
			retold = retold[1:]
		}
	}
	summary := engine.Narrate(retold, retoldToolBytes)
	summary = strings.ToValidUTF8(summary[max(0, len(summary)-retoldBytes):], "") + withheldRemark

	start, _ := transcript.Custom(withheldType, since) // a time always encodes
	kept, err := plan.Transcript.Append(start)
	if err == nil {
		_, err = plan.Transcript.Append(transcript.Entry{Type: transcript.TypeCompaction, Summary: summary, FirstKeptEntryID: kept})
	}
	if err != nil {
		return err
	}
	plan.Scope.Emit(event.Notice{Message: withheldNotice})
	return nil
}
