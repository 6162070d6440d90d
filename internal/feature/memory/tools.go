package memory

import (
	"cmp"
	"context"
	_ "embed"
	"path/filepath"
	"strings"

	"orion/internal/base/llm"
	"orion/internal/content/vault"
	"orion/internal/guard/gate"
	"orion/internal/guard/visibility"
	"orion/internal/tool"
)

var (
	//go:embed remember.md
	rememberDescription string
	//go:embed forget.md
	forgetDescription string
	//go:embed user_profile.md
	profileDescription string
)

type rememberInput struct {
	Text     string `json:"text"`
	Replaces string `json:"replaces,omitempty"`
	Topic    string `json:"topic,omitempty"`
}

type forgetInput struct {
	Text string `json:"text"`
}

type profileInput struct {
	Text     string `json:"text,omitempty"`
	Replaces string `json:"replaces,omitempty"`
}

func (s *Service) tools() []tool.Tool {
	return []tool.Tool{
		define(s, "remember", rememberDescription, func(in rememberInput) Change {
			return Change{Text: in.Text, Replaces: in.Replaces, File: TopicFile(in.Topic)}
		}),
		define(s, "forget", forgetDescription, func(in forgetInput) Change { return Change{Replaces: in.Text} }),
		define(s, "user_profile", profileDescription, func(in profileInput) Change {
			return Change{Text: in.Text, Replaces: in.Replaces, File: ProfileFile}
		}),
	}
}

func define[Input any](s *Service, name, description string, change func(Input) Change) tool.Tool {
	return tool.Define(tool.Tool{
		Name: tool.BridgedName("orion", name), Server: "orion", Topic: "memory", Everyday: name == "remember", Description: strings.TrimSpace(description),
	}, func(ctx context.Context, scope *tool.Scope, in Input) (tool.Action, error) {
		if change(in) == (Change{File: ProfileFile}) {
			return showProfile(scope), nil
		}
		return s.quoting(ctx, scope, change(in))
	})
}

// quoting is a model's change. Its answer, or its refusal, may name other facts, whose sources then become the session's.
func (s *Service) quoting(ctx context.Context, scope *tool.Scope, change Change) (tool.Action, error) {
	before := visibility.FactsOf(scope.Vault)
	quote := func(told string) error {
		return s.core.Visibility.QuoteFacts(ctx, scope.SessionID, before, func(fact string) bool {
			return strings.Contains(told, fact) && !strings.Contains(change.Text, fact)
		})
	}
	action, err := s.noting(change.Prepare(scope, s.core.View(ctx, scope).Withholds))
	if err != nil {
		return action, cmp.Or(quote(err.Error()), err)
	}
	run := action.Run
	action.Run = func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
		result, err := run(ctx, cleared)
		if err = cmp.Or(err, quote(llm.JoinText(result.Content))); err != nil {
			return tool.Result{}, err
		}
		return result, nil
	}
	return action, nil
}

func showProfile(scope *tool.Scope) tool.Action {
	return tool.Action{
		Effects: []gate.Effect{{Kind: gate.Read, Target: filepath.Join(scope.Vault, ProfileFile)}},
		Run: func(context.Context, tool.Clearance) (tool.Result, error) {
			content, err := vault.ReadFile(scope.Vault, ProfileFile)
			if vault.IsAbsent(err) {
				err = nil
			}
			return tool.Text(cmp.Or(string(content), "The profile is empty.")), err
		},
	}
}
