package memory

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"orion/internal/base/fault"
	"orion/internal/content/searchindex"
	"orion/internal/core"
	"orion/internal/guard/gate"
	"orion/internal/guard/visibility"
	"orion/internal/tool"
	"orion/internal/turn/chat"
)

// withheldFolder keeps the facts that came from a chat which has seen what is now private. It is on the
// deny list, so one move puts a fact out of reach of the prompt, every tool and the index alike.
const withheldFolder = searchindex.MemoryFolder + "/withheld"

// maxRounds bounds how far one fact is followed into the facts that were made from it.
const maxRounds = 8

// sortFacts sets aside the facts that a hosted model may no longer see, and brings back those that it may.
func (s *Service) sortFacts(ctx context.Context, root string, hosted *visibility.View, rounds int, tell func(doubt string)) error {
	facts := sync.OnceValue(func() []Fact {
		all, _ := List(root) // what cannot be read reaches no model, and is no reason to fail a turn
		return all
	})
	err := s.core.Visibility.Remember(ctx, func() (texts []string) {
		for _, fact := range facts() {
			texts = append(texts, fact.Text)
		}
		return texts
	})
	if err == nil && !hosted.Protects() {
		var synced bool
		if synced, err = s.core.Visibility.NoticeMarkersSeen(ctx, root, sessionsOf(facts())); synced {
			hosted = s.core.HostedView(ctx, root)
		}
	}
	if err == nil {
		err = hosted.TraceFacts()
	}
	if _, absent := os.Stat(filepath.Join(root, withheldFolder)); absent != nil && !hosted.Protects() {
		return err
	}
	misplaced := slices.DeleteFunc(slices.Clone(facts()), func(fact Fact) bool { return fact.Private == hosted.HidesFact(fact.Text, fact.SessionID) })
	if err != nil || len(misplaced) == 0 {
		return err
	}
	change := core.ByUser("keep memory as private as its sources")
	change.Set.Background = true // so that a plain undo takes back what the user did last
	_, err = s.core.Do(ctx, change, core.Ready(transfer(root, misplaced), nil))
	s.core.Notify(fmt.Sprintf("%d remembered fact(s) were set aside or brought back, since the privacy of the notes that they came from changed.", len(misplaced)))
	if doubt := outdated(misplaced, facts()); err == nil && doubt != "" {
		tell(doubt)
	}
	// A chat that had looked one of them up is now hidden too, and so are its own.
	if err == nil && slices.ContainsFunc(misplaced, func(fact Fact) bool { return !fact.Private }) && rounds > 1 {
		return s.sortFacts(ctx, root, s.core.HostedView(ctx, root), rounds-1, tell)
	}
	return err
}

// outdated names the returning facts that a model may have corrected while it could not see them.
func outdated(moving, all []Fact) string {
	doubted := slices.DeleteFunc(slices.Clone(moving), func(old Fact) bool {
		alike := resembling(old.Text)
		return !old.Private || !slices.ContainsFunc(all, func(f Fact) bool { return !f.Private && f.Date >= old.Date && alike(f.Text) })
	})
	if len(doubted) == 0 {
		return ""
	}
	return "These facts are no longer private, but a newer one is like each. Forget any that is out of date:" + listed(doubted)
}

// holdSources keeps the facts from a deleted chat as private as the notes that it saw, wherever those go.
func (s *Service) holdSources(ctx context.Context, session chat.Session) error {
	root, err := s.core.VaultPath(ctx)
	if err != nil || session.MessageCount == 0 {
		return err
	}
	facts, _ := List(root) // what cannot be read reaches no model
	if !slices.Contains(sessionsOf(facts), session.SessionID) {
		return nil
	}
	return s.core.Visibility.HoldSources(ctx, session.SessionID)
}

func sessionsOf(facts []Fact) (ids []string) {
	for _, fact := range facts {
		if fact.SessionID != "" {
			ids = append(ids, fact.SessionID)
		}
	}
	return ids
}

// transfer moves each fact to the file of the same name on the other side, writing before it removes.
func transfer(root string, facts []Fact) tool.Action {
	var action tool.Action
	var steps []Outcome
	for _, fact := range facts {
		moved, folder := fact, withheldFolder
		if fact.Private {
			folder = searchindex.MemoryFolder
		}
		moved.Path = path.Join(folder, path.Base(fact.Path))
		steps = append(steps, Outcome{Saved: &moved, Removed: &fact})
		for _, file := range []string{moved.Path, fact.Path} {
			if effect := (gate.Effect{Kind: gate.Remember, Target: filepath.Join(root, file)}); !slices.Contains(action.Effects, effect) {
				action.Effects = append(action.Effects, effect)
			}
		}
	}
	action.Run = func(context.Context, tool.Clearance) (tool.Result, error) {
		for _, step := range steps {
			// A conflict means that another turn has moved it already.
			if err := step.write(root); err != nil && fault.KindOf(err) != fault.Conflict {
				return tool.Result{}, err
			}
		}
		return tool.Result{}, nil
	}
	return action
}
