package builtin

import (
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/document"
	"orion/internal/content/export"
	"orion/internal/tool"
)

//go:embed write.md
var writeDescription string

type writeInput struct {
	Path      string            `json:"path" path:"new"`
	Content   string            `json:"content"`
	Overwrite *bool             `json:"overwrite,omitempty" rare:"true" jsonschema:"false keeps a file that is there"`
	Formulas  document.Formulas `json:"formulas,omitempty" rare:"true"`
	Styles    string            `json:"styles,omitempty" rare:"true" jsonschema:"A .docx whose looks a new one takes"`
}

func (f Files) writeTool() tool.Tool {
	return tool.Define(tool.Tool{
		Name: "write", Everyday: true, Description: writeDescription,
	}, func(_ context.Context, scope *tool.Scope, input writeInput) (tool.Action, error) {
		if input.Path == "" || strings.HasSuffix(input.Path, "/") {
			return tool.Action{}, fault.New(fault.Invalid, "path must name a file")
		}
		path := f.locate(scope, input.Path)
		r := rewrite{
			path: path, whole: true, onlyNew: input.Overwrite != nil && !*input.Overwrite, formulas: input.Formulas,
			edit: func(old []byte, _ bool) ([]byte, error) {
				if f.masksAKey(string(old), input.Content) {
					return nil, fault.New(fault.Invalid, "nothing was written: %s holds a key that you see as [redacted …], and would lose it. Use edit, and leave that part as it is", input.Path)
				}
				return written(old, input)
			},
			report: func(before, after []byte, existed bool) string {
				if existed {
					return fmt.Sprintf("Replaced %s (%d bytes, was %d).", shown(scope, path), len(after), len(before))
				}
				return fmt.Sprintf("Created %s (%d bytes).", shown(scope, path), len(after))
			},
		}
		if format := export.FormatOf(path); format == "" || format == ".html" && !isMarkdown(input.Content) {
			return f.rewriting(scope, r)
		}
		job := Export{To: path, Markdown: input.Content}
		if input.Styles != "" {
			job.Styles = f.locate(scope, input.Styles)
		}
		return f.exporting(scope, r, job)
	})
}

// masksAKey reports a new text that has the marker which the model was shown where the old one has a key.
func (f Files) masksAKey(old, text string) bool {
	const marker = "[redacted "
	return strings.Count(text, marker) > strings.Count(old, marker) && f.Redact != nil && f.Redact(old) != old
}

// isMarkdown tells a note from a page's source or template.
func isMarkdown(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "![[") || strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " ")
}

// mayReplace refuses a document that another program saved.
func mayReplace(name string, old []byte) error {
	if document.IsBinary(old) && !document.IsOwn(old) {
		return fault.New(fault.Invalid, "%s is a document whose layout or formulas would be lost: write to a new name", name)
	}
	return nil
}

// written is the content of a file with that name and text.
func written(old []byte, input writeInput) ([]byte, error) {
	if err := mayReplace(input.Path, old); err != nil {
		return nil, err
	} else if strings.EqualFold(filepath.Ext(input.Path), ".xlsx") {
		return document.NewWorkbook(input.Content, input.Formulas)
	} else if err := document.CheckName(input.Path, nil); err != nil {
		return nil, err
	}
	return savedLike(old, input.Content)
}

// savedLike gives text the byte order mark and line ends of the file that it
// replaces, since the model was shown neither.
func savedLike(old []byte, text string) ([]byte, error) {
	file, binary := document.OpenText(old, "")
	if binary != nil {
		return []byte(text), nil
	}
	if file.BOM != "" {
		text = strings.TrimPrefix(text, utf8BOM)
	}
	if !strings.Contains(text, "\r") && strings.Count(file.Text, "\r")*2 > strings.Count(file.Text, "\n") {
		text = strings.ReplaceAll(text, "\n", lineEndAt(file.Text, strings.IndexByte(file.Text, '\r')))
	}
	return file.Encode(text)
}
