package routine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"orion/internal/content/document"
	"orion/internal/content/note"
	"orion/internal/content/task"
	"orion/internal/core"
	"orion/internal/feature/agenda"
	"orion/internal/feature/inbox"
)

const (
	briefHeading  = "Morning brief"
	maxBriefLines = 20
)

// briefed is what the brief has done.
type briefed struct {
	// Seq is that of the last inbox item that it has told of, before Day and by the end of it.
	Day       string `json:"day"`
	SeqBefore int64  `json:"seqBefore"`
	Seq       int64  `json:"seq"`
	// Written holds, by path, the text of recent daily notes that is not the user's.
	Written map[string]writing `json:"written"`
}

type writing struct {
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

func (p *pass) brief(ctx context.Context) error {
	done := briefed{Written: map[string]writing{}}
	if err := p.recall(ctx, Brief, &done); err != nil {
		return err
	}
	if done.Day != p.book.Today() {
		done.Day, done.SeqBefore = p.book.Today(), done.Seq
	}
	maps.DeleteFunc(done.Written, func(_ string, w writing) bool { return p.book.Now.Sub(w.At) > 2*recent })
	meetings, meetingsErr := p.meetingsSection(ctx)
	tasks, tasksErr := p.tasksSections(ctx)
	mails, mailErr := p.mailSection(ctx)
	waiting, err := p.inboxSections(ctx, &done)
	if err = errors.Join(meetingsErr, tasksErr, mailErr, err); err != nil {
		return err
	}
	text := strings.TrimSpace(meetings + tasks + mails + waiting)
	if text == "" {
		return p.skip("No meeting, no task due and nothing waiting.")
	}
	body := text
	if err := p.addToDailyNote(ctx, text, &done); err != nil {
		p.run.Notice = "It is not in the daily note: " + err.Error()
		body += "\n\n" + literal(p.run.Notice)
	}
	p.conclude("%s", text)
	item := inbox.Item{ID: inbox.IDFor("brief " + done.Day + body), Kind: inbox.Result, Title: briefHeading + p.book.Now.Format(", Monday 2 January"), Body: body, Source: Brief}
	return errors.Join(p.inbox.Add(ctx, item), p.keep(ctx, done))
}

// section is "" without lines. They are plain bullets, since a checkbox would be a second task.
func section(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	if more := len(lines) - maxBriefLines; more > 1 {
		lines = append(lines[:maxBriefLines], fmt.Sprintf("And %d more.", more))
	}
	return "**" + title + "**\n\n- " + strings.Join(lines, "\n- ") + "\n\n"
}

func (p *pass) meetingsSection(ctx context.Context) (string, error) {
	day, err := p.agenda.Attending(ctx, nil, p.book.Now)
	var lines []string
	for _, problem := range day.Problems {
		lines = append(lines, literal(problem))
	}
	for _, meeting := range day.Meetings {
		lines, p.drawnOn = append(lines, meetingLine(meeting)), append(p.drawnOn, meeting.Calendar)
	}
	return section("Meetings", lines), err
}

func meetingLine(meeting agenda.Meeting) string {
	line := meeting.When + " · " + literal(meeting.Title)
	if meeting.Location != "" {
		line += " · " + literal(meeting.Location)
	}
	return line
}

// tasksSections only count the tasks of private folders, since models can read the daily note.
func (p *pass) tasksSections(ctx context.Context) (string, error) {
	whole := p.book
	whole.Hidden = nil
	day, err := whole.Day(ctx)
	lines := func(tasks []task.Task) (lines []string) {
		for _, t := range tasks {
			if p.book.Hides(t.Path) {
				continue
			}
			line := t.Text + " · " + note.Cite(t.Path)
			if t.Due != "" && t.Due < day.Date {
				line += " · since " + t.Due
			}
			lines = append(lines, line)
		}
		if hidden := len(tasks) - len(lines); hidden > 0 {
			lines = append(lines, fmt.Sprintf("%d in private folders", hidden))
		}
		return lines
	}
	return section("Due today", lines(day.Due)) + section("Overdue", lines(day.Overdue)), err
}

// inboxSections quote only the dream, which has seen nothing private. Other work is named by its job.
func (p *pass) inboxSections(ctx context.Context, done *briefed) (string, error) {
	items, err := p.inbox.List(ctx, inbox.Filter{})
	var overnight, dreamt, waiting []string
	var approvals, proposals, reminders int
	hosted := p.core.HostedView(ctx, p.book.Root)
	for _, item := range slices.Backward(items) {
		isNew := item.Seq > done.SeqBefore
		switch done.Seq = max(done.Seq, item.Seq); {
		case item.Kind == inbox.Approval:
			approvals++
		case item.Source == Dream && item.Kind == inbox.Proposal && isNew:
			dreamt = append(dreamt, literal(item.Title))
		case item.Kind == inbox.Proposal:
			proposals++
		// A reminder is named by its first words, which may come from a note that is made private later.
		case item.Kind == inbox.Reminder && isNew:
			reminders++
		case item.Source != Brief && item.Source != "" && isNew:
			if item.SessionID != "" && hosted.HidesSession(item.SessionID) {
				item.Source = "Private work"
			}
			if line := fmt.Sprintf("%s: a %s", literal(item.Source), item.Kind); !slices.Contains(overnight, line) {
				overnight = append(overnight, line)
			}
		}
	}
	if reminders > 0 {
		overnight = append(overnight, fmt.Sprintf("%d reminder(s)", reminders))
	}
	if approvals > 0 {
		waiting = append(waiting, fmt.Sprintf("%d approval(s)", approvals))
	}
	if proposals > 0 {
		waiting = append(waiting, fmt.Sprintf("%d proposal(s)", proposals))
	}
	return section("New to review", overnight) + section("From the dream", dreamt) + section("Waiting for you", waiting), err
}

func hasBrief(n *note.Note) bool {
	return slices.ContainsFunc(n.Headings, func(heading note.Heading) bool { return heading.Text == briefHeading })
}

// addToDailyNote adds one brief a day, and never rewrites it: the user may have.
func (p *pass) addToDailyNote(ctx context.Context, text string, done *briefed) error {
	path, section := p.book.DailyPath(), "## "+briefHeading+"\n\n"+text
	before, absent := p.book.Parse(path)
	if _, added := done.Written[path]; added && absent == nil || absent == nil && hasBrief(before) || !p.book.Settings.Bool(settingDailyNote) {
		return nil
	}
	if absent == nil && before.Source != "" && !strings.HasSuffix(document.WithLF(before.Source), "\n\n") {
		section = "\n" + section
	}
	action, err := p.book.AppendDaily(section)
	if err != nil {
		return err
	}
	if _, err := p.core.Do(ctx, p.change(briefHeading), core.Ready(action, nil)); err != nil {
		return err
	}
	if made, err := p.book.Parse(path); absent != nil && err == nil {
		section = document.WithLF(made.Source) // with its template
	}
	done.Written[path] = writing{p.book.Now, strings.TrimSpace(section)}
	return p.derive(ctx, path)
}
