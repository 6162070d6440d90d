package notes

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/content/obsidian"
	"orion/internal/content/task"
	"orion/internal/guard/gate"
	"orion/internal/tool"
)

// Addition is text and properties for a note. With no place, they make a new note in the Inbox.
type Addition struct {
	Text string `json:"text,omitempty" prose:"true"`
	// Path names the note, which is made if need be. A new one with a name alone goes where the vault keeps new notes.
	Path  string `json:"path,omitempty" path:"note,vault"`
	Daily bool   `json:"daily,omitempty"`
	// Period names the note of this week, month, quarter or year.
	Period string `json:"period,omitempty" rare:"true" enum:"day,week,month,quarter,year"`
	// Heading is the one that the text goes under, which is made if need be, or a board's lane.
	Heading string `json:"heading,omitempty"`
	// Template starts the note, which must be new.
	Template string `json:"template,omitempty"`
	// Properties are set. A list gains the values, and keeps those that it has.
	Properties map[string]any `json:"properties,omitempty"`
}

// Save is the action that makes a note or adds to one.
func (v Vault) Save(ctx context.Context, add Addition) (tool.Action, error) {
	if strings.TrimSpace(add.Text) == "" && add.Template == "" && len(add.Properties) == 0 || note.CheckText(add.Text) != nil {
		return tool.Action{}, errNothingToSave()
	}
	file, err := v.placeFor(ctx, add)
	if err != nil {
		return tool.Action{}, err
	}
	if add.Template == "" {
		return v.extend(file, v.startOf(file), v.adding(file, add)), nil
	}
	template, err := v.findTemplate(ctx, add.Template)
	if err != nil {
		return tool.Action{}, err
	}
	begin, err := v.filled(template, obsidian.Page{Path: file, Now: v.Now})
	if err != nil {
		return tool.Action{}, fmt.Errorf("cannot use the template %s: %w", template, err)
	}
	action := v.extend(file, begin, func(source string, exists bool) (string, Outcome, error) {
		if exists {
			return "", Outcome{}, fault.New(fault.Conflict, "it already exists, and a template only starts a new note; choose another name")
		}
		source, outcome, err := v.adding(file, add)(source, exists)
		outcome.Summary = fmt.Sprintf("Created %s from %s.%s", note.Cite(file), note.Cite(template), unfilled(note.Parse(source)))
		return source, outcome, err
	})
	action.Effects = append(action.Effects, gate.Effect{Kind: gate.Read, Target: v.Abs(template)})
	return action, nil
}

func errNothingToSave() error {
	return fault.New(fault.Invalid, "there is nothing to save; give some text, in UTF-8")
}

func (v Vault) placeFor(ctx context.Context, add Addition) (string, error) {
	switch {
	case add.Daily || add.Period != "":
		file, err := v.periodicPath(cmp.Or(add.Period, string(obsidian.Day)))
		if named, _ := v.PlaceNote(add.Path); err == nil && add.Path != "" && path.Base(named) != path.Base(file) {
			return "", fault.New(fault.Invalid, "that could mean %s or %s; name a note or a period, not both", add.Path, file)
		}
		return file, err
	case add.Path == "":
		return v.capturePath(cmp.Or(strings.TrimSpace(add.Text), templateName(add.Template))), nil
	}
	return v.findOrPlace(ctx, add.Path, v.newNoteFolder())
}

// findOrPlace finds a note, or else places a new one: in a folder, if only its name is given.
func (v Vault) findOrPlace(ctx context.Context, name, folder string) (string, error) {
	if strings.HasSuffix(name, "/") {
		return "", fault.New(fault.Invalid, "%s is a folder's path; add the name of a note", name)
	}
	file, err := v.FindFile(ctx, name)
	// A template is added to only by its path, since its title is what notes made from it are called.
	namesake := err == nil && !strings.Contains(name, "/") && path.Dir(file) != "." && isTemplate(v.Obsidian(), file)
	if !namesake && !strings.HasPrefix(name, "./") && fault.KindOf(err) != fault.NotFound {
		return file, err
	}
	if name = unbracketed(name); !strings.Contains(name, "/") {
		name = path.Join(folder, name)
	} else if own, err := v.PlaceNote(path.Join(name, path.Base(name))); err == nil && !strings.HasPrefix(name, "./") && v.Exists(own) && !v.Exists(path.Dir(own)+".md") {
		return own, nil // a folder stands for the note that bears its name
	}
	return v.PlaceNote(name)
}

// Append is the action that adds lines to the end of a note, which it makes if need be.
func (b Book) Append(file, text string) (tool.Action, error) {
	if strings.TrimSpace(text) == "" || note.CheckText(text) != nil {
		return tool.Action{}, errNothingToSave()
	}
	return b.extend(file, b.startOf(file), b.adding(file, Addition{Text: text})), nil
}

func (b Book) adding(file string, add Addition) Rewriter {
	settings := b.Obsidian()
	return func(source string, exists bool) (_ string, _ Outcome, err error) {
		if strings.TrimSpace(add.Text) != "" {
			source, err = addUnder(settings.Tasks, note.Parse(source), add.Heading, add.Text)
		}
		if err == nil && len(add.Properties) > 0 {
			source, _, err = WithProperties(file, merged(note.Parse(source), add.Properties, settings.Types))(source, exists)
		}
		return source, Outcome{Summary: fmt.Sprintf("Saved to %s.", note.Cite(file))}, err
	}
}

// addUnder adds text under a heading, or with none at the end of the user's text. On a board, the text becomes a card.
func addUnder(rules task.Rules, n *note.Note, heading, text string) (string, error) {
	if n.IsBoard() {
		if items := note.Parse(text).Items; len(items) == 0 || items[0].Line > 1 {
			text = "- [ ] " + strings.TrimSpace(text)
		}
		return rules.AddCard(n, heading, text)
	}
	whole := note.Span{Start: n.Body, End: n.End()}
	if heading == "" {
		return n.AddTo(whole, text), nil
	}
	if section, found, err := n.Section(heading); found || err != nil {
		return n.AddTo(section, text), err
	}
	if heading = strings.Join(strings.Fields(heading), " "); !strings.HasPrefix(heading, "#") {
		heading = "## " + heading
	}
	if own := n.Source[whole.Start:whole.End]; strings.TrimSpace(own) != "" && !strings.HasSuffix(strings.ReplaceAll(own, "\r", ""), "\n\n") {
		heading = "\n" + heading
	}
	return n.AddTo(whole, heading+"\n\n"+text), nil
}

// unfilled names the properties and headings that a template left to fill in.
func unfilled(n *note.Note) (text string) {
	empty := slices.DeleteFunc(slices.Sorted(maps.Keys(n.Properties)), func(key string) bool { return len(n.List(key)) > 0 })
	if len(empty) > 0 {
		text += " Empty properties: " + clip(strings.Join(empty, ", "), maxLine) + "."
	}
	var headings []string
	for _, heading := range n.Headings {
		headings = append(headings, heading.Text)
	}
	if len(headings) > 0 {
		text += " Headings: " + clip(strings.Join(headings, ", "), maxLine) + "."
	}
	return text
}
