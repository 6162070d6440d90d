package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"orion/internal/base/event"
	"orion/internal/base/fault"
	"orion/internal/base/transcript"
	"orion/internal/engine"
	"orion/internal/guard/approval"
	"orion/internal/guard/gate"
	"orion/internal/guard/visibility"
	"orion/internal/tool"
	"orion/internal/turn/chat"
)

// stateType holds a job's rights in its session, so that they also bind the turn that an approval starts later.
const stateType = "orion.job"

// origin marks the message that starts a run.
const origin chat.Origin = "job"

const unattended = "You are running as a scheduled job, and nobody is watching. Do the work, and end with the result as the user should read it."

var errPrivatePrompt = fault.New(fault.Stopped, "its prompt was written in a chat that had seen a note which is now private. Reword the prompt to make it your own, or remove the job")

func (s *Service) runPrompt(ctx context.Context, job Job, run *Run) error {
	err := s.RunTurn(ctx, job.Definition, CronDefaultModel, run, nil)
	if strings.Contains(run.Notice, engine.CutOff) {
		run.Text += "\n\n" + engine.CutOff
	}
	return err
}

// RunTurn sends a job's prompt in a session of its own, on the model that the
// setting names, and fills in the run. adjust, which may be nil, has the last word on the turn.
func (s *Service) RunTurn(ctx context.Context, job Definition, modelSetting string, run *Run, adjust func(*chat.Plan)) error {
	if job.ExecutionMode == ModeRecipe {
		if err := s.ClaudeUsable(ctx); err != nil {
			return fmt.Errorf("a recipe needs the Claude engine: %w", err)
		}
	}
	choice, err := s.Choose(ctx, job, modelSetting)
	if err != nil {
		return err
	}
	text, err := s.open(ctx, job, choice, run)
	if err != nil {
		return err
	}
	run.Notice = choice.Notice
	outcome := s.core.Chat.Run(ctx, chat.Request{
		SessionID: run.SessionID, Text: text, Model: choice.Model, Mode: gate.Default, Origin: origin, Background: true,
		Adjust: func(ctx context.Context, plan *chat.Plan) error {
			if s.core.HostedView(ctx, plan.Scope.Vault).HidesAuthor(job.author) {
				return errPrivatePrompt
			}
			if plan.Fallbacks = choice.Fallbacks; choice.Notice != "" {
				plan.Scope.Emit(event.Notice{Message: choice.Notice})
			}
			plan.EngineRequired = job.ExecutionMode == ModeRecipe
			if adjust != nil {
				adjust(plan)
			}
			return nil
		},
		OnEvent: run.observe,
	})
	run.Text = outcome.Text
	return outcome.Err
}

// open makes the run's session, and returns the message to send. A retry goes on where the last try ended.
func (s *Service) open(ctx context.Context, job Definition, choice Choice, run *Run) (string, error) {
	if run.SessionID != "" {
		if earlier, err := s.core.Chat.Get(ctx, run.SessionID); err == nil && earlier.MessageCount > 0 {
			return "The last try failed. Go on with the job, and do not repeat what is done:\n\n" + job.filledPrompt(), nil
		}
	}
	session, err := s.core.Chat.Create(ctx, chat.Options{
		Title: &job.Name, Kind: new(chat.KindJob), Agent: &job.Agent, Cwd: &job.Cwd, Model: &choice.Model, Mode: new(string(gate.Default)),
	})
	if err != nil {
		return "", err
	}
	err = s.core.Chat.Edit(ctx, session.SessionID, func(history *transcript.Transcript) error { return history.SetState(stateType, job.Rights) })
	err = cmp.Or(err, s.core.Visibility.QuoteAuthor(ctx, job.author, session.SessionID))
	// A prompt may quote notes, as a routine's does.
	return job.filledPrompt(), cmp.Or(err, s.core.Visibility.Record(ctx, session.SessionID, visibility.Unknown), s.Link(ctx, run, session.SessionID))
}

func (r *Run) observe(e event.Event) {
	switch payload := e.Payload.(type) {
	case event.UsageUpdate:
		r.CostUSD += payload.CostUSD
	case event.Notice:
		if payload.Message == engine.CutOff && e.ParentToolUseID == "" {
			r.Notice = strings.TrimSpace(r.Notice + " " + payload.Message)
		}
	case approval.PermissionRequest:
		r.Status = Waiting
	}
}

// bind holds a job's session to the job's rights, in every turn that the user did not type.
func bind(_ context.Context, plan *chat.Plan) error {
	var rights Rights
	if found, err := plan.Transcript.State(stateType, &rights); !found || err != nil || !plan.Request.Automatic() {
		return err
	}
	scope := plan.Scope
	scope.Account.Background, scope.ChangeSet.Background = true, true
	scope.Hosts, scope.Research = append(scope.Hosts, rights.Hosts...), rights.Research
	scope.AskBefore, scope.Protect = append(scope.AskBefore, rights.AskBefore...), append(scope.Protect, rights.Protect...)
	if plan.Request.Adjust == nil {
		plan.Fallbacks = nil // the chat's fallbacks were never named as recipients of this job's data
	}
	if len(rights.Tools) > 0 {
		plan.Tools = slices.DeleteFunc(plan.Tools, func(offered tool.Tool) bool { return !rights.allows(offered.Name) })
	}
	plan.Instruct("the job", unattended)
	return nil
}

func (r Rights) allows(name string) bool {
	return slices.ContainsFunc(r.Tools, func(entry string) bool { return namesTool(entry, name) })
}
