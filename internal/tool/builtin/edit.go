package builtin

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"orion/internal/base/fault"
	"orion/internal/content/document"
	"orion/internal/tool"
)

//go:embed edit.md
var editDescription string

type editInput struct {
	Path  string        `json:"path" path:"file"`
	Edits []replacement `json:"edits" min:"1" strict:"true"`
}

type replacement struct {
	OldText string `json:"oldText"`
	NewText string `json:"newText"`
}

func (f Files) editTool() tool.Tool {
	return tool.Define(tool.Tool{
		Name: "edit", Everyday: true, Description: editDescription,
	}, func(_ context.Context, scope *tool.Scope, input editInput) (tool.Action, error) {
		path := f.locate(scope, input.Path)
		name := shown(scope, path)
		return f.rewriting(scope, rewrite{
			path: path,
			edit: func(old []byte, exists bool) ([]byte, error) {
				if !exists {
					return nil, missingFile(name)
				}
				edited, err := applyEdits(old, input.Edits)
				if err != nil {
					return nil, fault.New(fault.Invalid, "%s was not changed: %w", name, err)
				}
				return edited, nil
			},
			report: func(before, after []byte, _ bool) string {
				if slices.Equal(before, after) {
					return fmt.Sprintf("%s is unchanged: newText is the same as oldText.", name)
				}
				return fmt.Sprintf("Edited %s.", name)
			},
		})
	})
}

// splice puts text in place of the bytes from start to end of a file's LF form.
type splice struct {
	number, start, end int
	text               string
}

// applyEdits matches on the text as the model saw it, and changes only the matched bytes.
func applyEdits(content []byte, edits []replacement) ([]byte, error) {
	file, err := document.OpenText(content, "")
	if err != nil {
		return nil, err
	}
	plain := document.WithLF(file.Text)
	splices, err := findSplices(plain, edits)
	if err != nil {
		return nil, err
	}
	// copyUpTo passes the original's bytes on, and skipUpTo drops them, as far as an offset in plain.
	var edited strings.Builder
	at, atPlain := 0, 0
	add := func(text string) {
		// A lone CR that comes to stand before an LF would make one line end of two.
		if strings.HasPrefix(text, "\n") && strings.HasSuffix(edited.String(), "\r") {
			edited.WriteByte('\n')
		}
		edited.WriteString(text)
	}
	skipUpTo := func(offset int) {
		for ; atPlain < offset; at, atPlain = at+1, atPlain+1 {
			if strings.HasPrefix(file.Text[at:], "\r\n") {
				at++
			}
		}
	}
	copyUpTo := func(offset int) {
		from := at
		skipUpTo(offset)
		add(file.Text[from:at])
	}
	for _, s := range splices {
		s = s.narrowed(plain)
		copyUpTo(s.start)
		add(strings.ReplaceAll(s.text, "\n", lineEndAt(file.Text, at)))
		skipUpTo(s.end)
	}
	add(file.Text[at:])
	return file.Encode(edited.String())
}

// narrowed leaves out the context that the old and new text share, whose line ends must stay as they are.
func (s splice) narrowed(plain string) splice {
	for s.start < s.end && s.text != "" && plain[s.start] == s.text[0] {
		s.start, s.text = s.start+1, s.text[1:]
	}
	for s.start < s.end && s.text != "" && plain[s.end-1] == s.text[len(s.text)-1] {
		s.end, s.text = s.end-1, s.text[:len(s.text)-1]
	}
	return s
}

// findSplices returns the edits in the order of the file.
func findSplices(plain string, edits []replacement) ([]splice, error) {
	isUnicode := utf8.ValidString(plain)
	splices := make([]splice, len(edits))
	for i, edit := range edits {
		old, text := document.WithLF(edit.OldText), document.WithLF(edit.NewText)
		if rest, marked := strings.CutPrefix(old, utf8BOM); marked && !strings.Contains(plain, old) {
			old, text = rest, strings.TrimPrefix(text, utf8BOM)
		}
		if !isUnicode && utf8.RuneCountInString(old+text) != len(old+text) {
			return nil, errors.New("it is not Unicode text, so an edit can only hold ASCII; read it with `charset` and write it whole to make it UTF-8")
		}
		start, err := findOnce(plain, old)
		splices[i] = splice{i + 1, start, start + len(old), text}
		if err != nil && isUnicode && old != "" && !strings.Contains(plain, old) {
			splices[i], err = findAsTyped(plain, old, text)
			splices[i].number = i + 1
		}
		if err != nil {
			return nil, fmt.Errorf("the oldText of edit %d %w", i+1, err)
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	for i := 1; i < len(splices); i++ {
		if splices[i].start < splices[i-1].end {
			return nil, fmt.Errorf("edits %d and %d overlap: join them into one", splices[i-1].number, splices[i].number)
		}
	}
	return splices, nil
}

func findOnce(plain, old string) (int, error) {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	lineOf := func(offset int) int { return strings.Count(plain[:offset], "\n") + 1 }
	first := strings.Index(plain, old)
	switch {
	case old == "" && plain != "":
		return 0, errors.New("is empty: give the text next to which the new text goes")
	case old == "":
		return 0, nil
	case first < 0 && strings.Contains(squeezed(plain), squeezed(old)):
		return 0, errors.New("was not found, but would be with other spacing: read the file and copy the text exactly")
	case first < 0:
		return 0, errNotFound
	}
	if next := strings.Index(plain[first+1:], old); next >= 0 {
		return 0, fmt.Errorf("occurs %d times (first on lines %d and %d): add nearby text to make it unique",
			max(strings.Count(plain, old), 2), lineOf(first), lineOf(first+1+next))
	}
	return first, nil
}
