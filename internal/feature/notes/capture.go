package notes

import (
	"context"
	"path"
	"strings"
	"unicode"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/tool"
)

const maxTitleRunes = 50

// Capture is the action that saves text as a new note in the Inbox.
func (v Vault) Capture(text string) (tool.Action, error) { return v.Append(v.capturePath(text), text) }

// capturePath starts a name with the time, so that it never takes over the links to another note.
func (v Vault) capturePath(text string) string {
	return path.Join(v.Landing(), strings.TrimSpace(v.Now.Format("2006-01-02 1504 ")+titleOf(text))+".md")
}

// titleOf makes the start of a text fit for a file name.
func titleOf(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text[note.Parse(text).Body:]), "\n")
	words := strings.FieldsFunc(first, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(unsafeInNames, r)
	})
	title := strings.Join(words, " ")
	if runes := []rune(title); len(runes) > maxTitleRunes {
		title = string(runes[:maxTitleRunes])
		if space := strings.LastIndexByte(title, ' '); space > 0 {
			title = title[:space]
		}
	}
	return strings.Trim(title, " .,;-")
}

// NewTask is a task and its place: a note, a project's main note, today's note or else Tasks.md in the Inbox.
type NewTask struct {
	TaskFields
	Path    string `json:"path,omitempty" path:"note,vault"`
	Project string `json:"project,omitempty" path:"named,vault"`
	Daily   bool   `json:"daily,omitempty"`
}

// AddTask is the action that adds a task to its place.
func (v Vault) AddTask(ctx context.Context, add NewTask) (tool.Action, error) {
	file, err := v.placeOf(ctx, add)
	if err != nil {
		return tool.Action{}, err
	}
	return v.Book.AddTask(file, add.TaskFields)
}

func (v Vault) placeOf(ctx context.Context, add NewTask) (string, error) {
	switch {
	case add.Daily && add.Project != "":
		return "", fault.New(fault.Invalid, "that could mean the project %s or %s; name one place", add.Project, v.DailyPath())
	case add.Daily || add.Path != "":
		file, err := v.placeFor(ctx, Addition{Path: add.Path, Daily: add.Daily})
		if err != nil || add.Project == "" {
			return file, err
		}
		if item, unknown := v.Project(ctx, add.Project); unknown == nil && !item.holds(file) {
			return "", fault.New(fault.Invalid, "that could mean the project %s or %s; name one place", add.Project, add.Path)
		}
		return file, nil
	case add.Project != "":
		item, err := v.Project(ctx, add.Project)
		return item.MainNote(), err
	}
	return v.taskList()
}

// taskList is the note for tasks that have no other place.
func (v Vault) taskList() (string, error) { return v.PlaceNote(path.Join(v.Landing(), "Tasks")) }
