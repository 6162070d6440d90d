package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/content/task"
	"orion/internal/tool"
)

const settingDoneDate = "tasks.done_date"

func (b Book) taskRules() task.Rules {
	rules := b.Obsidian().Tasks
	rules.DoneDate = rules.DoneDate || b.Settings.Bool(settingDoneDate)
	return rules
}

// TaskFields describe a task to add. Only its text is needed.
type TaskFields struct {
	Text string `json:"text" prose:"true"`
	Due  string `json:"due,omitempty"`
	// Heading is the one that the task goes under, or a board's lane.
	Heading string `json:"heading,omitempty" rare:"true"`
	// BlockID makes the addition safe to repeat: a note that has the id is left as it is.
	BlockID string `json:"blockId,omitempty" rare:"true"`
}

// AddTask is the action that adds a task to a note, which it makes if need be.
func (b Book) AddTask(file string, add TaskFields) (tool.Action, error) {
	due, err := b.Date(add.Due)
	if err != nil {
		return tool.Action{}, err
	}
	rules, fields := b.taskRules(), task.New{Text: add.Text, Due: due, BlockID: add.BlockID, Today: b.Today()}
	if _, err := rules.Line(note.Parse(""), fields); err != nil {
		return tool.Action{}, fault.New(fault.Invalid, "%w", err)
	}
	return b.extend(file, b.startOf(file), func(source string, _ bool) (string, Outcome, error) {
		n := note.Parse(source)
		before := rules.InNote(file, n)
		if at := slices.IndexFunc(before, func(t task.Task) bool { return add.BlockID != "" && t.BlockID == add.BlockID }); at >= 0 {
			return source, Outcome{Task: &before[at], Summary: "Already there: " + Describe(before[at])}, nil
		}
		line, err := rules.Line(n, fields)
		switch {
		case err != nil:
		case add.Heading == "" && n.End() == len(source) && !n.IsBoard():
			source = note.Append(source, line)
		default:
			source, err = addUnder(rules, n, add.Heading, line)
		}
		if err != nil {
			return "", Outcome{}, err
		}
		added, err := firstNew(before, rules.InNote(file, note.Parse(source)))
		return source, Outcome{Task: &added, Summary: "Added: " + Describe(added)}, err
	}), nil
}

// firstNew finds the task that a note has gained.
func firstNew(before, after []task.Task) (task.Task, error) {
	switch {
	case len(after) > 0 && after[len(after)-1].Unread():
		return task.Task{}, errors.New(after[len(after)-1].Problem)
	case len(after) <= len(before):
		return task.Task{}, errors.New("the task would land inside a code block or a comment, where it would not count; close that first")
	}
	for i, was := range before {
		if was.Line != after[i].Line || was.Text != after[i].Text {
			return after[i], nil
		}
	}
	return after[len(before)], nil
}

// TaskChange names a task, by its version or by its line or text or both, and what to change in it.
type TaskChange struct {
	Path string `json:"path" path:"file,vault"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text,omitempty"`
	// Version is the task's as it was seen. If no task has it any more, nothing is changed.
	Version   string      `json:"version,omitempty" rare:"true"`
	Status    task.Status `json:"status,omitempty" enum:"todo,inProgress,done,cancelled"`
	Due       string      `json:"due,omitempty"`
	Scheduled string      `json:"scheduled,omitempty" rare:"true"`
	Priority  string      `json:"priority,omitempty" rare:"true" enum:"highest,high,medium,none,low,lowest"`
	// Heading moves the task under that heading of its note, or to that lane of its board.
	Heading string `json:"heading,omitempty" rare:"true"`
}

// UpdateTask is the action that ticks, reopens, reschedules or moves a task.
func (b Book) UpdateTask(ctx context.Context, change TaskChange) (tool.Action, error) {
	file, err := b.FindFile(ctx, change.Path)
	if err != nil {
		return tool.Action{}, err
	}
	return b.updateTask(file, change, func(tasks []task.Task) (task.Task, error) { return change.choose(tasks, b.Today()) })
}

func (b Book) updateTask(file string, change TaskChange, choose func([]task.Task) (task.Task, error)) (tool.Action, error) {
	due, dueErr := b.Date(change.Due)
	scheduled, err := b.Date(change.Scheduled)
	if err = cmp.Or(dueErr, err); err != nil {
		return tool.Action{}, err
	}
	if string(change.Status)+due+scheduled+change.Priority+change.Heading == "" {
		return tool.Action{}, fault.New(fault.Invalid, "give the task a status or a due date")
	}
	rules := b.taskRules()
	return b.Edit(file, func(source string, _ bool) (string, Outcome, error) {
		update := task.Update{Status: change.Status, Due: due, Scheduled: scheduled, Priority: change.Priority, Today: b.Today()}
		n := note.Parse(source)
		chosen, err := choose(rules.InNote(file, n))
		if err == nil && change.Heading != "" && change.Heading != chosen.Heading {
			if was, now := task.Completes(n, chosen.Heading), task.Completes(n, change.Heading); was != now {
				update.Status = cmp.Or(update.Status, map[bool]task.Status{true: task.Done, false: task.Todo}[now])
			}
			source, chosen.Line, err = rules.MoveUnder(n, chosen.Line, change.Heading)
			n = note.Parse(source)
		}
		if err != nil {
			return "", Outcome{}, err
		}
		changed, err := rules.Apply(file, n, chosen.Line, update)
		outcome := Outcome{Task: &changed.Task, Next: changed.Next, Summary: Describe(changed.Task)}
		if changed.Deleted {
			outcome.Summary += "\nIts line is deleted, as its 🏁 asks."
		}
		if changed.Next != nil {
			outcome.Summary += "\nNext: " + Describe(*changed.Next)
		}
		return changed.Source, outcome, err
	}), nil
}

// Describe writes a task on one line that cites its note.
func Describe(t task.Task) string {
	facts := []string{fmt.Sprintf("%s line %d", note.Cite(t.Path), t.Line)}
	for _, fact := range [][2]string{
		{"due ", t.Due}, {"scheduled ", t.Scheduled}, {"done ", t.Done}, {"cancelled ", t.Cancelled}, {"priority ", t.Priority}, {"", t.Recurrence}, {"", t.Problem},
	} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+fact[1])
		}
	}
	return fmt.Sprintf("[%s] %s (%s)", t.Mark, t.Text, strings.Join(facts, ", "))
}
