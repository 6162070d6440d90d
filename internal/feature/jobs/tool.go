package jobs

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"orion/internal/feature/jobs/timing"
	"orion/internal/guard/gate"
	"orion/internal/tool"
	"orion/internal/turn/chat"
)

//go:embed tool.md
var toolDescription string

// timeLayout is how a due time is shown to a person.
const timeLayout = "Mon 2 Jan 2006 15:04 MST"

type toolInput struct {
	Action   string `json:"action" enum:"list,add,remove"`
	Name     string `json:"name,omitempty"`
	Schedule string `json:"schedule,omitempty"`
	TZ       string `json:"tz,omitempty"`
	Prompt   string `json:"prompt,omitempty"`
	Reminder bool   `json:"reminder,omitempty"`
}

// tool lets the model of a turn manage jobs. A job that it adds has no more rights than that turn.
func (s *Service) tool(plan *chat.Plan) tool.Tool {
	prepare := func(ctx context.Context, scope *tool.Scope, input toolInput) (tool.Action, error) {
		switch input.Action {
		case "add":
			return s.addAction(ctx, scope, input.definition(plan))
		case "remove":
			return s.removeAction(ctx, scope, input.Name), nil
		}
		return tool.Action{Run: func(ctx context.Context, _ tool.Clearance) (tool.Result, error) { return s.listForModel(ctx, scope) }}, nil
	}
	return tool.Define(tool.Tool{
		Name: tool.BridgedName("orion", "schedule"), Server: "orion", Description: toolDescription, Topic: "jobs",
	}, prepare)
}

func (input toolInput) definition(plan *chat.Plan) Definition {
	scope := plan.Scope
	job := Definition{
		Name: input.Name, Schedule: input.Schedule, Zone: input.TZ, Prompt: input.Prompt, Cwd: scope.Cwd,
		Rights: Rights{AskBefore: scope.AskBefore, Protect: scope.Protect},
	}
	if input.Reminder {
		job.Kind = KindReminder
	}
	if mayBeNarrowed := plan.Session.Agent != "" || scope.Depth > 0 || plan.Session.Kind == chat.KindJob; mayBeNarrowed {
		for _, offered := range plan.Tools {
			job.Tools = append(job.Tools, offered.Name)
		}
	}
	return job
}

func (s *Service) addAction(ctx context.Context, scope *tool.Scope, job Definition) (tool.Action, error) {
	job.Schedule = timing.Pinned(job.Schedule, job.Zone, s.core.Now())
	if job.Kind == KindReminder && job.Name == "" {
		job.Name = reminderName(job.Prompt)
	}
	if err := job.normalise(); err != nil {
		return tool.Action{}, err
	}
	if _, err := s.firstDue(ctx, job); err != nil {
		return tool.Action{}, err
	}
	preview := fmt.Sprintf("Add the job %s: %s\n\n%s", job.Name, job.Prompt, job.Upcoming(s.core.Now()))
	if job.Kind == KindPrompt {
		choice, err := s.Choose(ctx, job, CronDefaultModel)
		if err != nil {
			return tool.Action{}, err
		}
		preview += "\n" + choice.Recipients()
	}
	action := change(job.Name, preview, func(ctx context.Context) (Job, error) {
		var err error
		if job.author, err = s.core.View(ctx, scope).AuthorOf(job.Prompt); err != nil {
			return Job{}, err
		}
		return s.Add(ctx, job, false)
	})
	if job.Kind == KindReminder && !job.nags(s.core.Now()) {
		action.Effects = []gate.Effect{{Kind: gate.Remind, Target: job.Name}}
	}
	return action, nil
}

// removeAction lets a chat take back its own reminder as freely as it set it.
func (s *Service) removeAction(ctx context.Context, scope *tool.Scope, name string) tool.Action {
	action := change(name, "Remove the job "+name+".", func(ctx context.Context) (Job, error) { return s.Remove(ctx, name) })
	if job, err := s.Get(ctx, name); err == nil && job.Kind == KindReminder && job.author.SessionID == scope.SessionID {
		action.Effects = []gate.Effect{{Kind: gate.Remind, Target: name}}
	}
	return action
}

func change(name, preview string, do func(context.Context) (Job, error)) tool.Action {
	return tool.Action{
		Effects: []gate.Effect{{Kind: gate.Automate, Target: name}}, Preview: preview,
		Run: func(ctx context.Context, _ tool.Clearance) (tool.Result, error) {
			if _, err := do(ctx); err != nil {
				return tool.Result{}, err
			}
			return tool.Text("Done. Jobs run while `orion serve` does.\n\n" + preview), nil
		},
	}
}

// Upcoming names the next three times, for the user to confirm.
func (d Definition) Upcoming(now time.Time) string {
	when, err := d.timing()
	if err != nil {
		return err.Error()
	}
	var times []string
	for _, due := range when.Upcoming(now, 3) {
		times = append(times, due.Format(timeLayout))
	}
	return "Next: " + strings.Join(times, "; ") + "."
}

func (s *Service) listForModel(ctx context.Context, scope *tool.Scope) (tool.Result, error) {
	jobs, err := s.List(ctx)
	// As with facts, a local model gets no more than a hosted one: it could pass the text on.
	hosted := s.core.HostedView(ctx, scope.Vault)
	lines := []string{"It is now " + s.core.Now().Format(timeLayout) + "."}
	for _, job := range jobs {
		if !hosted.HidesAuthor(job.author) {
			err = errors.Join(err, s.core.Visibility.QuoteAuthor(ctx, job.author, scope.SessionID))
			lines = append(lines, fmt.Sprintf("- %s (%s; %s): %.200s", job.Name, job.Schedule, job.Standing(), job.Prompt))
		}
	}
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Text(strings.Join(lines, "\n")), nil
}

// Standing says when the job runs next, or why it does not.
func (j Job) Standing() string {
	switch {
	case j.PausedReason != "":
		return "paused: " + j.PausedReason
	case j.NextRunAt == nil:
		return "finished"
	}
	return j.NextRunAt.Format(timeLayout)
}
