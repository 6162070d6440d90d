// Package jobs runs jobs on time, once each, with no more power than a chat.
package jobs

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"orion/internal/base/fault"
	"orion/internal/engine"
	"orion/internal/feature/jobs/timing"
	"orion/internal/guard/visibility"
)

// Topic is the topic of the changed event.
const Topic = "jobs"

// The kinds of job that users add. Orion's own routines each have a kind of their own.
const (
	// KindPrompt sends its prompt to a model.
	KindPrompt = "prompt"
	// KindReminder puts its prompt in the inbox, with no model.
	KindReminder = "reminder"
)

// The execution modes of a job with a prompt.
const (
	ModePrompt = "prompt"
	ModeRecipe = "recipe"
)

// DefaultTimeLimit bounds a run that names no limit of its own.
const DefaultTimeLimit = 30 * time.Minute

const (
	maxNameBytes   = 100
	maxPromptBytes = 64 << 10
)

// Definition is a job as the user gave it.
type Definition struct {
	Name     string `json:"name"`
	Kind     string `json:"kind,omitempty"`
	Schedule string `json:"schedule"`
	// Zone is empty for the machine's own.
	Zone   string `json:"tz,omitempty"`
	Prompt string `json:"prompt,omitempty"`
	Model  string `json:"model,omitempty"`
	Agent  string `json:"agent,omitempty"`
	Cwd    string `json:"cwd,omitempty"`

	// A recipe runs on the Claude engine, with its Parameters filled in where the prompt says {{name}}.
	ExecutionMode string            `json:"executionMode,omitempty"`
	Parameters    map[string]string `json:"parameters,omitempty"`

	// SkipMissed records a due time that has long passed as missed. Otherwise the job catches up once.
	SkipMissed       bool    `json:"skipMissed,omitempty"`
	TimeLimitSeconds float64 `json:"timeLimitSeconds,omitempty"`
	Rights

	author visibility.Author
}

// Rights are what a job's turns may do, within default mode.
type Rights struct {
	// Tools, unless empty, are the only ones that it gets. A name may end in *.
	Tools     []string `json:"tools,omitempty"`
	Hosts     []string `json:"hosts,omitempty"`
	Research  bool     `json:"research,omitempty"`
	AskBefore []string `json:"askBefore,omitempty"`
	Protect   []string `json:"protect,omitempty"`
}

// Job is a job with where it stands.
type Job struct {
	Definition
	// NextRunAt is null for a job that is paused or has no time left.
	NextRunAt *time.Time `json:"nextRunAt"`
	// PausedReason is empty unless the job is paused.
	PausedReason string `json:"pausedReason"`
	// Failures counts the tries that have failed in a row.
	Failures int  `json:"failures"`
	LastRun  *Run `json:"lastRun"`

	nextAt, retryAt, pausedNextAt int64
}

func (d Definition) timing() (timing.Timing, error) { return timing.Parse(d.Schedule, d.Zone) }

// Local gives a moment in the job's zone, which says what "today" is for it.
func (d Definition) Local(moment time.Time) time.Time {
	if zone, err := time.LoadLocation(d.Zone); d.Zone != "" && err == nil {
		return moment.In(zone)
	}
	return moment
}

func (d Definition) timeLimit() time.Duration {
	return cmp.Or(time.Duration(d.TimeLimitSeconds*float64(time.Second)), DefaultTimeLimit)
}

// CheckName refuses a name that would not fit a list or a command line.
func CheckName(name string) error {
	if strings.Trim(name, " .") == "" || len(name) > maxNameBytes || strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || r == '/' }) {
		return fault.New(fault.Invalid, "%q is not a name: give one line of up to %d bytes, without a slash", name, maxNameBytes)
	}
	return nil
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{([\pL\pN_-]+)\}\}`) })

// normalise fills in defaults, and refuses a job that could never run.
func (d *Definition) normalise() error {
	d.Name, d.Kind, d.ExecutionMode = strings.TrimSpace(d.Name), cmp.Or(d.Kind, KindPrompt), cmp.Or(d.ExecutionMode, ModePrompt)
	if err := CheckName(d.Name); err != nil {
		return err
	}
	needsPrompt := d.Kind == KindPrompt || d.Kind == KindReminder
	switch {
	case needsPrompt && strings.TrimSpace(d.Prompt) == "", len(d.Prompt) > maxPromptBytes:
		return fault.New(fault.Invalid, "a job needs a prompt, of up to %d KiB", maxPromptBytes>>10)
	case d.ExecutionMode != ModePrompt && d.ExecutionMode != ModeRecipe:
		return fault.New(fault.Invalid, "%q is not an execution mode: use %s or %s", d.ExecutionMode, ModePrompt, ModeRecipe)
	case !(d.TimeLimitSeconds >= 0):
		return fault.New(fault.Invalid, "a job's time limit cannot be below 0")
	}
	for name := range d.Parameters {
		if !strings.Contains(d.Prompt, "{{"+name+"}}") {
			return fault.New(fault.Invalid, "the prompt has no {{%s}} for the parameter of that name", name)
		}
	}
	for _, found := range placeholder().FindAllStringSubmatch(d.Prompt, -1) {
		if _, given := d.Parameters[found[1]]; !given && d.ExecutionMode == ModeRecipe {
			return fault.New(fault.Invalid, "the recipe's %s has no value: give one, as with --param %s=VALUE", found[0], found[1])
		}
	}
	if d.Model != "" {
		if _, err := engine.RouteModel(d.Model); err != nil {
			return err
		}
	}
	if _, err := timing.Parse(d.Schedule, ""); err != nil {
		return fmt.Errorf(`%w. A job also takes "in 20 minutes" or "friday at 3pm"`, err)
	}
	_, err := d.timing()
	return err
}

// filledPrompt replaces each parameter once, so a value is never read as a template.
func (d Definition) filledPrompt() string {
	var pairs []string
	for name, value := range d.Parameters {
		pairs = append(pairs, fmt.Sprintf("{{%s}}", name), value)
	}
	return strings.NewReplacer(pairs...).Replace(d.Prompt)
}
