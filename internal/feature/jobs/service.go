package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"sync"
	"time"

	"orion/internal/base/fault"
	"orion/internal/base/store"
	"orion/internal/core"
	"orion/internal/feature/agents"
	"orion/internal/feature/home"
	"orion/internal/feature/inbox"
	"orion/internal/feature/jobs/timing"
	"orion/internal/tool"
	"orion/internal/turn/chat"
)

// Executor does one run of a kind of job. It fills in the run's text, session
// and cost, and may set its status to Skipped or Waiting. A run with text is reported in the inbox.
type Executor func(ctx context.Context, job Job, run *Run) error

// Service is one profile's jobs, and its one scheduler.
type Service struct {
	core   *core.Core
	inbox  *inbox.Service
	home   *home.Service
	agents *agents.Service

	executors map[string]Executor
	sources   []Source
	running   sync.WaitGroup
	slots     chan struct{}
}

// maxRunning bounds the jobs that run at once, as after a long sleep.
const maxRunning = 4

// New adds the schedule tool, and runs the scheduler while Orion serves.
func New(c *core.Core, waiting *inbox.Service, machine *home.Service, library *agents.Service) *Service {
	s := &Service{core: c, inbox: waiting, home: machine, agents: library, slots: make(chan struct{}, maxRunning)}
	s.executors = map[string]Executor{KindPrompt: s.runPrompt, KindReminder: remind}
	s.AddSource(s.dueJobs)
	c.Config.Declare(Settings()...)
	c.AddWorker(s.serve)
	c.NameTools(func() []tool.Tool { return []tool.Tool{s.tool(nil), s.remindTool()} })
	c.OnMoved(s.relocate)
	c.Chat.OnDeleted(s.forgetRuns)
	c.Chat.OnDeleted(s.holdSources)
	c.Chat.AddStep(chat.Prepare, func(_ context.Context, plan *chat.Plan) error {
		plan.Tools = append(plan.Tools, s.tool(plan), s.remindTool())
		return nil
	})
	c.Chat.AddStep(chat.Narrow, bind)
	c.Chat.AfterTurn(s.afterApproval)
	return s
}

// AddKind lets jobs of a kind be saved and run.
func (s *Service) AddKind(kind string, execute Executor) { s.executors[kind] = execute }

// Add saves a new job. With replace, it takes the place of one of that name, and a new prompt makes it the user's own.
func (s *Service) Add(ctx context.Context, definition Definition, replace bool) (Job, error) {
	definition.Schedule = timing.Pinned(definition.Schedule, definition.Zone, s.core.Now())
	if err := definition.normalise(); err != nil {
		return Job{}, err
	}
	if s.executors[definition.Kind] == nil {
		return Job{}, fault.New(fault.Invalid, "%q is not a kind of job", definition.Kind)
	}
	next, err := s.firstDue(ctx, definition)
	if err != nil {
		return Job{}, err
	}
	body, err := json.Marshal(definition)
	if err != nil {
		return Job{}, err
	}
	saved, err := store.All(ctx, s.core.DB, store.Column[string], `
		INSERT INTO jobs (name, definition, next_at, author, written_at) VALUES (?1, ?2, ?3, ?5, ?6)
		ON CONFLICT DO UPDATE SET definition = ?2, next_at = ?3, retry_at = 0, failures = 0, paused_reason = '',
			author = iif(definition ->> 'prompt' = ?2 ->> 'prompt', author, '') WHERE ?4
		RETURNING name`, definition.Name, string(body), next, replace, definition.author.SessionID, definition.author.At)
	if err != nil || len(saved) == 0 {
		return Job{}, cmp.Or(err, fault.New(fault.Conflict, "there is a job named %q already: remove it first, or choose another name", definition.Name))
	}
	s.core.Bus.Changed(Topic)
	return s.Get(ctx, definition.Name)
}

func (s *Service) firstDue(ctx context.Context, definition Definition) (int64, error) {
	when, err := definition.timing()
	if err != nil {
		return 0, err
	}
	earlier, err := s.jobs(ctx, "name = ? AND next_at + paused_next_at > 0", definition.Name)
	if err != nil {
		return 0, err
	}
	next := when.Next(s.core.Now())
	for _, job := range earlier {
		if was, err := job.timing(); err == nil {
			next = when.Continuing(was, time.UnixMilli(cmp.Or(job.nextAt, job.pausedNextAt)), s.core.Now())
		}
	}
	if next.IsZero() {
		return 0, fault.New(fault.Invalid, "%q has passed: it is now %s", definition.Schedule, s.core.Now().Format(time.RFC3339))
	}
	return timing.Millis(next), nil
}

// List returns the jobs by name.
func (s *Service) List(ctx context.Context) ([]Job, error) { return s.described(ctx, "1") }

// Get returns one job.
func (s *Service) Get(ctx context.Context, name string) (Job, error) {
	jobs, err := s.described(ctx, "name = ?", name)
	if err != nil || len(jobs) == 0 {
		return Job{}, cmp.Or(err, fault.New(fault.NotFound, "there is no job %q: `orion cron list` shows them", name))
	}
	return jobs[0], nil
}

func (s *Service) described(ctx context.Context, where string, args ...any) ([]Job, error) {
	jobs, err := s.jobs(ctx, where, args...)
	for i := range jobs {
		runs, runsErr := s.Runs(ctx, jobs[i].Name, 1)
		if err = cmp.Or(err, runsErr); len(runs) > 0 {
			jobs[i].LastRun = &runs[0]
		}
	}
	return jobs, err
}

func (s *Service) jobs(ctx context.Context, where string, args ...any) ([]Job, error) {
	type row struct {
		Job
		body []byte
	}
	rows, err := store.All(ctx, s.core.DB, func(r *row) []any {
		return []any{&r.body, &r.nextAt, &r.retryAt, &r.pausedNextAt, &r.Failures, &r.PausedReason, &r.author.SessionID, &r.author.At}
	},
		"SELECT definition, next_at, retry_at, paused_next_at, failures, paused_reason, author, written_at FROM jobs WHERE "+where+" ORDER BY name", args...)
	jobs := make([]Job, len(rows))
	for i, r := range rows {
		err = cmp.Or(err, json.Unmarshal(r.body, &r.Definition))
		if r.NextRunAt = timing.Moment(r.nextAt); r.retryAt > 0 && (r.nextAt == 0 || r.retryAt < r.nextAt) {
			r.NextRunAt = timing.Moment(r.retryAt)
		}
		jobs[i] = r.Job
	}
	return jobs, err
}

// Remove deletes a job with its list of runs, and stops one in progress. The runs' sessions stay.
func (s *Service) Remove(ctx context.Context, name string) (Job, error) {
	job, err := s.Get(ctx, name)
	if err != nil {
		return job, err
	}
	defer s.core.Bus.Changed(Topic)
	err = store.Transact(ctx, s.core.DB, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM jobs WHERE name = ?1; DELETE FROM job_runs WHERE job = ?1", name)
		return err
	})
	if err == nil && job.LastRun != nil && job.LastRun.Status == Running {
		s.awaitEnd(ctx, name)
	}
	return job, err
}

// PausedByUser is the PausedReason of a job that did not fail.
const PausedByUser = "you paused it"

// pausing is the SQL that takes a job off the clock.
const pausing = "paused_next_at = coalesce(nullif(next_at, 0), paused_next_at), next_at = 0"

// Pause keeps a job from running until it is resumed.
func (s *Service) Pause(ctx context.Context, name string) (Job, error) {
	return s.set(ctx, name, pausing+", retry_at = 0, paused_reason = ?", PausedByUser)
}

// Resume lets a job run again, from its next due time on.
func (s *Service) Resume(ctx context.Context, name string) (Job, error) {
	job, err := s.Get(ctx, name)
	if err != nil || job.PausedReason == "" {
		return job, err
	}
	next, err := s.firstDue(ctx, job.Definition)
	if err != nil {
		return job, err
	}
	return s.set(ctx, name, "next_at = ?, failures = 0, paused_reason = ''", next)
}

func (s *Service) set(ctx context.Context, name, assignments string, args ...any) (Job, error) {
	if _, err := s.core.DB.ExecContext(ctx, "UPDATE jobs SET "+assignments+" WHERE name = ?", append(args, name)...); err != nil {
		return Job{}, err
	}
	s.core.Bus.Changed(Topic)
	return s.Get(ctx, name)
}
