package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"orion/internal/app"
	"orion/internal/base/budget"
	"orion/internal/base/fault"
	"orion/internal/feature/jobs"
	"orion/internal/feature/jobs/timing"
)

const maxUpcoming = 10_000

func (c *console) cronCommand() *cobra.Command {
	onJob := func(name, short string, act func(*jobs.Service, context.Context, string) (jobs.Job, error), say func(jobs.Job) string) *cobra.Command {
		return &cobra.Command{
			Use: name + " NAME", Short: short, Args: cobra.ExactArgs(1),
			RunE: with(c, jobsOf, func(ctx context.Context, scheduler *jobs.Service, args []string) error {
				job, err := act(scheduler, ctx, args[0])
				if err != nil {
					return err
				}
				return c.show(job, job.Name+": "+say(job))
			}),
		}
	}
	return group("cron", "Schedule jobs and reminders; they run while `orion serve` does",
		c.cronAddCommand(), c.cronRunsCommand(), c.cronNextCommand(),
		&cobra.Command{Use: "list", Short: "List jobs", Args: cobra.NoArgs, RunE: with(c, jobsOf, c.listJobs)},
		&cobra.Command{Use: "run NAME", Short: "Fire a job now, and wait", Args: cobra.ExactArgs(1), RunE: with(c, jobsOf, c.runJob)},
		onJob("pause", "Keep a job from running", (*jobs.Service).Pause, jobs.Job.Standing),
		onJob("resume", "Let a paused job run again", (*jobs.Service).Resume, jobs.Job.Standing),
		onJob("remove", "Delete a job", (*jobs.Service).Remove, func(jobs.Job) string { return "removed" }),
	)
}

func (c *console) cronAddCommand() *cobra.Command {
	var (
		job                       jobs.Definition
		recipe, reminder, replace bool
		parameters                []string
		timeLimit                 time.Duration
	)
	command := &cobra.Command{
		Use: "add NAME", Short: "Add a job", Args: cobra.ExactArgs(1),
		RunE: c.withApp(func(ctx context.Context, a *app.App, args []string) (err error) {
			job.Name, job.Model, job.TimeLimitSeconds, job.Parameters = args[0], a.Options.Model, timeLimit.Seconds(), map[string]string{}
			a.Options.Model = "" // here the flag is not the chat model, which the job may fall back to
			trimEach(job.Tools)
			if recipe {
				job.ExecutionMode = jobs.ModeRecipe
			}
			if reminder {
				job.Kind = jobs.KindReminder
			}
			for _, parameter := range parameters {
				name, value, found := strings.Cut(parameter, "=")
				if !found {
					return fault.New(fault.Invalid, "--param takes NAME=VALUE, not %q", parameter)
				}
				job.Parameters[name] = value
			}
			if job.Cwd != "" {
				if job.Cwd, err = filepath.Abs(job.Cwd); err != nil {
					return err
				}
			}
			saved, err := a.Jobs.Save(ctx, job, replace)
			if err != nil {
				return err
			}
			return c.show(saved, strings.TrimSpace(fmt.Sprintf("Added %s. %s\n%s", saved.Name, saved.Upcoming(time.Now()), saved.Notice)))
		}),
	}
	flags := command.Flags()
	flags.StringVar(&job.Schedule, "schedule", "", `when: "0 7 * * mon-fri", "@every 30m" or "@at 2027-01-05 09:00"`)
	flags.StringVar(&job.Zone, "tz", "", "time zone, such as Europe/Berlin (default: this machine's)")
	flags.StringVar(&job.Prompt, "prompt", "", "what to do")
	flags.StringVar(&job.Agent, "agent", "", "agent that does it")
	flags.StringVar(&job.Cwd, "cwd", "", "a folder to work in besides the vault")
	flags.BoolVar(&reminder, "reminder", false, "only put the prompt in the inbox, with no model")
	flags.BoolVar(&recipe, "recipe", false, "run on the Claude engine")
	flags.StringArrayVar(&parameters, "param", nil, "NAME=VALUE for {{NAME}} in the prompt (repeatable)")
	flags.StringSliceVar(&job.Tools, "tools", nil, "the only tools that it may use")
	flags.StringArrayVar(&job.Hosts, "allow-host", nil, "a host that it may reach (repeatable)")
	flags.BoolVar(&job.Research, "research", false, "let it read any public web page")
	flags.BoolVar(&job.SkipMissed, "skip-missed", false, "after sleep or downtime, record a miss instead of catching up")
	flags.DurationVar(&timeLimit, "max-time", 0, "the longest that a run may take (default 30m)")
	flags.BoolVar(&replace, "replace", false, "take the place of a job of that name")
	return command
}

func (c *console) listJobs(ctx context.Context, scheduler *jobs.Service, _ []string) error {
	list, err := scheduler.List(ctx)
	if err != nil {
		return err
	}
	return showList(c, list, "No jobs yet.", []string{"NAME", "SCHEDULE", "NEXT", "LAST"}, func(job jobs.Job) []string {
		return []string{job.Name, job.Schedule + " " + job.Zone, excerpt(job.Standing(), 60), string(cmp.Or(job.LastRun, &jobs.Run{}).Status)}
	})
}

func (c *console) runJob(ctx context.Context, scheduler *jobs.Service, args []string) error {
	return c.showRun(scheduler.RunNow(ctx, args[0]))
}

func (c *console) showRun(run jobs.Run, err error) error {
	if run.Notice != "" {
		fmt.Fprintln(c.errOut, "!", printable(run.Notice))
	}
	if err != nil && (run.ID == 0 || !c.json) {
		return err
	}
	if run.Status == jobs.Waiting {
		err = fault.New(fault.Stopped, "a call needs your approval: see `orion inbox list`")
	}
	return cmp.Or(c.show(run, cmp.Or(run.Text, string(run.Status))), err)
}

func (c *console) cronRunsCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use: "runs [NAME]", Short: "List runs, latest first", Args: cobra.MaximumNArgs(1),
		RunE: with(c, jobsOf, func(ctx context.Context, scheduler *jobs.Service, args []string) error {
			runs, err := scheduler.Runs(ctx, cmp.Or(args...), limit)
			if err == nil && len(runs) == 0 && len(args) > 0 {
				_, err = scheduler.Get(ctx, args[0])
			}
			if err != nil {
				return err
			}
			return showList(c, runs, "No runs yet.", []string{"JOB", "DUE", "STATUS", "COST", "SESSION", "RESULT"}, func(run jobs.Run) []string {
				if run.Status == jobs.Missed {
					run.Text = fmt.Sprintf("%d due time(s)", run.Times)
				}
				return []string{run.Job, run.DueAt.Format(time.DateTime), string(run.Status), budget.Dollars(run.CostUSD), run.SessionID, excerpt(run.Text, 60)}
			})
		}),
	}
	command.Flags().IntVar(&limit, "limit", 50, "the most runs to list")
	return command
}

func (c *console) cronNextCommand() *cobra.Command {
	var zone, from string
	var count int
	command := &cobra.Command{
		Use: "next EXPR", Short: "List a schedule's next times", Args: cobra.ExactArgs(1),
		RunE: c.withApp(func(_ context.Context, _ *app.App, args []string) error {
			after, err := time.Parse(time.RFC3339, cmp.Or(from, time.Now().Format(time.RFC3339)))
			if err != nil || count < 1 || count > maxUpcoming {
				return fault.New(fault.Invalid, "--from takes a time such as 2027-01-05T09:00:00Z, and --count a number from 1 to %d", maxUpcoming)
			}
			when, err := timing.Parse(timing.Pinned(args[0], zone, after), zone)
			if err != nil {
				return err
			}
			times := []string{}
			for _, due := range when.Upcoming(after, count) {
				times = append(times, due.Format(time.RFC3339))
			}
			return c.show(times, strings.Join(times, "\n"))
		}),
	}
	command.Flags().StringVar(&zone, "tz", "", "time zone (default: this machine's)")
	command.Flags().StringVar(&from, "from", "", "list the times after this one, in RFC 3339 (default: now)")
	command.Flags().IntVar(&count, "count", 3, "how many")
	return command
}

// trimEach takes away the spaces in a list that was typed as "read, grep".
func trimEach(items []string) {
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
}

func jobsOf(a *app.App) *jobs.Service { return a.Jobs }
