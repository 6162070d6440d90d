package memory

import (
	"context"
	"errors"
	"slices"

	"orion/internal/base/event"
	"orion/internal/core"
	"orion/internal/guard/visibility"
	"orion/internal/tool"
	"orion/internal/turn/chat"
)

// Service is one profile's memory.
type Service struct{ core *core.Core }

// New adds the memory tools, and puts what is remembered in each prompt.
func New(c *core.Core) *Service {
	s := &Service{c}
	c.AddTools(s.tools)
	c.Chat.AddStep(chat.Admit, func(ctx context.Context, plan *chat.Plan) error {
		hosted := c.HostedView(ctx, plan.Scope.Vault)
		plan.Quoted.JudgedBy(hosted)
		return s.sortFacts(ctx, plan.Scope.Vault, hosted, maxRounds, func(doubt string) { plan.Scope.Emit(event.Notice{Message: doubt}) })
	})
	c.Chat.AddStep(chat.Prepare, s.instruct)
	c.Chat.OnDeleted(s.holdSources)
	return s
}

func (s *Service) instruct(ctx context.Context, plan *chat.Plan) error {
	if plan.Scope.Depth > 0 {
		return nil
	}
	section, shown, unseen := Prompt(plan.Scope.Vault, plan.Quoted.Withholds(s.core.View(ctx, plan.Scope)))
	if section != "" {
		plan.Instruct("memory", section)
		plan.Quoted.Holds(func(*visibility.View) bool {
			hosted := s.core.HostedView(ctx, plan.Scope.Vault)
			return slices.ContainsFunc(shown, func(fact Fact) bool { return hosted.HidesFact(fact.Text, fact.SessionID) })
		})
	}
	if len(unseen) > 0 {
		plan.Scope.Emit(event.Notice{Message: ProfileFile + " is too long: shorten it. " + searchedOnly(unseen)})
	}
	return nil
}

// Facts lists every remembered fact.
func (s *Service) Facts(ctx context.Context) ([]Fact, error) {
	vault, err := s.core.VaultDir(ctx)
	if err == nil {
		err = s.sortFacts(ctx, vault, s.core.HostedView(ctx, vault), maxRounds, s.core.Notify)
	}
	if err != nil {
		return nil, err
	}
	return List(vault)
}

// Change makes a change of the user's own, which can be undone.
func (s *Service) Change(ctx context.Context, change Change) (Outcome, error) {
	result, err := s.core.Do(ctx, core.ByUser("change memory"), func(scope *tool.Scope) (tool.Action, error) {
		return s.noting(change.Prepare(scope, func(string) bool { return false }))
	})
	outcome, _ := result.Details.(Outcome)
	return outcome, err
}

// noting tells Visibility when a fact is saved, and when one is forgotten rather than corrected.
func (s *Service) noting(action tool.Action, err error) (tool.Action, error) {
	change := action.Run
	action.Run = func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
		result, err := change(ctx, cleared)
		switch outcome, _ := result.Details.(Outcome); {
		case err != nil:
		case outcome.Saved != nil:
			err = s.core.Visibility.Learn(ctx, outcome.Saved.Text, outcome.Saved.SessionID)
		default:
			for _, fact := range outcome.allRemoved() {
				err = errors.Join(err, s.core.Visibility.Forget(ctx, fact.Text, fact.SessionID))
			}
		}
		return result, err
	}
	return action, err
}
