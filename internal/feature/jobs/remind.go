package jobs

import (
	"context"
	"crypto/rand"
	_ "embed"
	"strings"
	"time"
	"unicode"

	"orion/internal/feature/jobs/timing"
	"orion/internal/tool"
)

//go:embed remind.md
var remindDescription string

type remindInput struct {
	Text string `json:"text"`
	When string `json:"when"`
}

// remindTool is the short way to a job that calls no model.
func (s *Service) remindTool() tool.Tool {
	return tool.Define(tool.Tool{
		Name: tool.BridgedName("orion", "remind"), Server: "orion", Topic: "jobs", Description: remindDescription,
	}, func(ctx context.Context, scope *tool.Scope, input remindInput) (tool.Action, error) {
		// Only here is "20 minutes" no interval.
		if later := "in " + input.When; timing.Pinned(later, "", s.core.Now()) != later {
			input.When = later
		}
		return s.addAction(ctx, scope, Definition{Kind: KindReminder, Prompt: input.Text, Schedule: input.When})
	})
}

// shortestFreeRepeat is how often a reminder may come without the user's yes.
const shortestFreeRepeat = 15 * time.Minute

func (d Definition) nags(now time.Time) bool {
	when, _ := d.timing() // normalise has read it
	// Cron's minutes come round within so many times, unless two of them are too close.
	times := when.Upcoming(now, int(time.Hour/shortestFreeRepeat)+2)
	for i := 1; i < len(times); i++ {
		if times[i].Sub(times[i-1]) < shortestFreeRepeat {
			return true
		}
	}
	return false
}

// reminderName ends in a mark of its own, since the same reminder may be set again.
func reminderName(text string) string {
	words := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '/' }), " "))
	return string(words[:min(len(words), 20)]) + " " + strings.ToLower(rand.Text()[:4])
}
