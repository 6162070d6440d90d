package memory

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"orion/internal/base/event"
	"orion/internal/base/fault"
	"orion/internal/content/factfile"
	"orion/internal/content/note"
	"orion/internal/content/searchindex"
	"orion/internal/content/vault"
	"orion/internal/guard/gate"
	"orion/internal/tool"
)

// maxFactBytes keeps any one fact small beside the prompt's share for memory.
const maxFactBytes = 1000

// Change saves a fact, removes one, or does both to correct it.
type Change struct {
	// Text is the fact to save, if any.
	Text string
	// Replaces is part of the text of the one fact to remove, if any.
	Replaces string
	// SeenIn is the file in which the user saw the fact to remove. Replaces is then its whole text.
	SeenIn string
	// File is where Text goes: by default that of the replaced fact, else MainFile.
	File string
}

// Outcome is what a change did. It is the Details of the result.
type Outcome struct {
	Saved   *Fact `json:"saved,omitempty"`
	Removed *Fact `json:"removed,omitempty"`
	// Displaced are the facts that no longer fit in the prompt, and are now found only by search.
	Displaced []Fact `json:"displaced,omitempty"`
	// copies are the removed fact as it stands elsewhere. They go with it.
	copies []Fact
}

func (o Outcome) allRemoved() []Fact {
	if o.Removed == nil {
		return nil
	}
	return append([]Fact{*o.Removed}, o.copies...)
}

// TopicFile names the file for facts on a topic; none for no topic.
func TopicFile(topic string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(topic, ".md")), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
	name := []rune(strings.Join(words, "-"))
	switch name := string(name[:min(len(name), 60)]); name {
	case "":
		return ""
	case "memory":
		return MainFile
	case "user":
		return ProfileFile
	default:
		return searchindex.MemoryFolder + "/" + name + ".md"
	}
}

// Prepare makes the action that carries the change out. hidden reports the files that the caller must not see.
func (c Change) Prepare(scope *tool.Scope, hidden func(path string) bool) (tool.Action, error) {
	c.Text, c.Replaces = factfile.OneLine(c.Text), factfile.OneLine(c.Replaces)
	switch {
	case c.Text == "" && c.Replaces == "":
		return tool.Action{}, fault.New(fault.Invalid, "give the text of the fact")
	case len(c.Text) > maxFactBytes:
		return tool.Action{}, fault.New(fault.Invalid, "a fact holds at most %d bytes and this has %d: save it as several, or as a note", maxFactBytes, len(c.Text))
	}
	known, err := visible(scope.Vault, hidden)
	if err != nil {
		return tool.Action{}, err
	}
	var planned Outcome
	if c.Replaces != "" {
		if planned.Removed, err = c.replaced(known, scope.ByUser); err != nil {
			return tool.Action{}, err
		}
		// The user can mean one copy alone. Any other correction must leave none behind to contradict it.
		if c.SeenIn == "" && (!scope.ByUser || c.File != planned.Removed.Path) {
			planned.copies = slices.DeleteFunc(slices.Clone(known), func(f Fact) bool { return f == *planned.Removed || !Same(f.Text, planned.Removed.Text) })
		}
		// A model's topic does not take a corrected fact out of the prompt. To move one, it gives the same text.
		removed := planned.allRemoved()
		if i := slices.IndexFunc(removed, func(f Fact) bool { return inPrompt(f.Path) }); i >= 0 && !scope.ByUser && !inPrompt(c.File) && !Same(c.Text, removed[i].Text) {
			c.File = removed[i].Path
		}
		c.File = cmp.Or(c.File, planned.Removed.Path)
	}
	if c.Text != "" {
		planned.Saved = &Fact{Path: cmp.Or(c.File, MainFile), Text: c.Text, Date: time.Now().Format(time.DateOnly), SessionID: scope.SessionID}
	}
	displaced, err := planned.displaces(known)
	if err != nil {
		return tool.Action{}, err
	}

	action := tool.Action{Preview: planned.String()}
	for _, file := range planned.files() {
		action.Effects = append(action.Effects, gate.Effect{Kind: gate.Remember, Target: filepath.Join(scope.Vault, file)})
	}
	action.Run = func(context.Context, tool.Clearance) (tool.Result, error) {
		if err := planned.write(scope.Vault); err != nil {
			return tool.Result{}, err
		}
		planned.Displaced = displaced
		scope.Emit(event.Notice{Message: planned.String()})
		result := tool.Text(planned.String() + planned.mayContradict(known))
		result.Details = planned
		return result, nil
	}
	return action, nil
}

func (c Change) replaced(known []Fact, byUser bool) (*Fact, error) {
	if c.SeenIn != "" {
		if i := slices.IndexFunc(known, func(f Fact) bool { return f.Path == c.SeenIn && factfile.OneLine(f.Text) == c.Replaces }); i >= 0 {
			return &known[i], nil
		}
		return nil, fault.New(fault.Conflict, "that fact has changed since it was shown, so nothing was done")
	}
	found, err := find(known, c.Replaces, byUser)
	// Of a fact that stands under several topics, the one under the topic named is meant.
	if i := slices.IndexFunc(known, func(f Fact) bool { return err == nil && f.Path == c.File && Same(f.Text, found.Text) }); i >= 0 {
		return &known[i], nil
	}
	return found, err
}

func inPrompt(file string) bool { return file == ProfileFile || file == MainFile }

func visible(root string, hidden func(string) bool) ([]Fact, error) {
	facts, err := List(root)
	concealed := map[string]bool{}
	return slices.DeleteFunc(facts, func(f Fact) bool {
		if _, asked := concealed[f.Path]; !asked {
			concealed[f.Path] = hidden(filepath.Join(root, f.Path))
		}
		return concealed[f.Path]
	}), err
}

// files lists those that change, the new fact's first so that a failure loses nothing.
func (o Outcome) files() []string {
	var files []string
	if o.Saved != nil {
		files = append(files, o.Saved.Path)
	}
	for _, fact := range o.allRemoved() {
		if !slices.Contains(files, fact.Path) {
			files = append(files, fact.Path)
		}
	}
	return files
}

func (o Outcome) write(root string) error {
	for _, file := range o.files() {
		if err := vault.Update(root, file, func(old []byte, _ bool) ([]byte, error) { return o.edit(file, string(old)) }); err != nil {
			return err
		}
	}
	return nil
}

// String is what the user is shown.
func (o Outcome) String() string {
	if o.Saved == nil {
		return "Forgot: " + o.Removed.Text
	}
	text := "Remembered: " + o.Saved.Text
	if o.Removed != nil {
		text += " (in place of: " + o.Removed.Text + ")"
	}
	if len(o.Displaced) > 0 {
		text += "\n" + searchedOnly(o.Displaced) + "\nA fact that must always be known belongs under the topic \"user\"."
	}
	return text
}

// edit changes the lines concerned in one file, and no other byte.
func (o Outcome) edit(file, content string) ([]byte, error) {
	if err := note.CheckText(content); err != nil {
		return nil, fault.New(fault.Conflict, "%s: %w", file, err)
	}
	if content == "" {
		content = "# " + headingOf(file) + "\n\n"
	}
	newline := "\n"
	if strings.Contains(content, "\r\n") {
		newline = "\r\n"
	}
	facts, lines := parse(file, content), note.SplitLines(content)
	at := len(lines)
	for _, removed := range o.allRemoved() {
		if removed.Path != file {
			continue
		}
		i := slices.IndexFunc(facts, func(f Fact) bool { return f.Text == removed.Text })
		if i < 0 {
			return nil, fault.New(fault.Conflict, "%s has changed meanwhile; try again", file)
		}
		at = facts[i].Line - 1
		lines = slices.Delete(lines, at, at+1)
		facts = parse(file, strings.Join(lines, ""))
	}
	if o.Saved == nil || o.Saved.Path != file {
		return []byte(strings.Join(lines, "")), nil
	}
	if i := slices.IndexFunc(facts, func(f Fact) bool { return plain(f.Text) == plain(o.Saved.Text) }); i >= 0 {
		*o.Saved = facts[i]
		return []byte(strings.Join(lines, "")), nil
	}
	if at > 0 && !strings.ContainsAny(lines[at-1], "\r\n") {
		lines[at-1] += newline
	}
	o.Saved.Line = at + 1
	return []byte(strings.Join(slices.Insert(lines, at, o.Saved.line()+newline), "")), nil
}

func headingOf(file string) string {
	switch file {
	case MainFile:
		return "Memory"
	case ProfileFile:
		return "About the user"
	}
	return note.Title(file)
}
