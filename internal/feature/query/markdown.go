package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"orion/internal/content/note"
	"orion/internal/content/query"
	"orion/internal/content/task"
)

// Style is how an answer is written out. The zero value is all of it, for a reader.
type Style struct {
	// Paths adds where each row is, so that a model can act on it.
	Paths bool
	// Tabs parts a table's cells by tabs, for a terminal.
	Tabs bool
	// Uncounted leaves out a last line that would only count the rows above it, for a document.
	Uncounted bool
	// MaxBytes, if set, bounds the rows; long cells are then cut too.
	MaxBytes int
	// Offset is how many rows came before these.
	Offset int
}

const maxCell = 400

// Markdown writes an answer as a table or a list. What it leaves out, it counts.
func Markdown(result *Result, style Style) string {
	var out strings.Builder
	if result.Layout == "table" && len(result.Rows) > 0 {
		header := style.withPath(result.Columns, "path")
		if out.WriteString(style.tableRow(header)); !style.Tabs {
			out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
		}
	}
	shown, group := 0, ""
	for _, row := range result.Rows {
		line := style.row(result.Layout, row)
		if row.Group != group {
			line = style.heading(result, row.Group) + line
		}
		if style.MaxBytes > 0 && shown > 0 && out.Len()+len(line) > style.MaxBytes {
			break
		}
		out.WriteString(line)
		shown, group = shown+1, row.Group
	}
	noun := "row"
	if result.Layout == "tasks" {
		noun = "task"
	}
	closing := query.Count(result.Total, noun)
	if shown == 0 && result.Total > 0 {
		closing = "None of " + closing
	} else if shown < result.Total {
		closing = fmt.Sprintf("%d-%d of %s", style.Offset+1, style.Offset+shown, closing)
	}
	closing += summaries(result.Summaries) + "."
	if style.Uncounted && shown > 0 && shown == result.Total && len(result.Summaries) == 0 {
		closing = ""
	}
	if len(result.Views) > 1 && style.Paths {
		closing += fmt.Sprintf(" This is the view %s, of: %s.", result.View, strings.Join(result.Views, ", "))
	}
	return strings.TrimSpace(out.String() + "\n" + strings.Join(append([]string{closing}, result.Notices...), "\n"))
}

func summaries(all []query.Summary) (text string) {
	for _, s := range all {
		text += fmt.Sprintf("; %s of %s: %s", s.Name, s.Column, query.Clip(s.Cell, maxCell))
	}
	return text
}

func (s Style) heading(result *Result, name string) string {
	heading := "**" + s.cell(name) + "**"
	if at := slices.IndexFunc(result.Groups, func(g query.Group) bool { return g.Name == name }); at >= 0 {
		heading += fmt.Sprintf(" (%d%s)", result.Groups[at].Total, summaries(result.Groups[at].Summaries))
	}
	if result.Layout == "table" {
		return s.tableRow(append([]string{heading}, make([]string, len(result.Columns)-1)...))
	}
	return "\n" + heading + "\n"
}

func (s Style) row(layout string, row query.Row) string {
	switch {
	case row.Task != nil:
		return s.task(row.Task)
	case layout == "table":
		return s.tableRow(s.withPath(row.Cells, row.Path))
	}
	line := s.cell(strings.Join(slices.DeleteFunc(slices.Clone(row.Cells), func(cell string) bool { return cell == "" }), ": "))
	if s.Paths && row.Path != "" {
		line += " (" + row.Path + ")"
	}
	return "- " + line + "\n"
}

func (s Style) task(t *task.Task) string {
	line := fmt.Sprintf("- [%s] %s", cmp.Or(t.Mark, " "), s.cell(t.Text))
	for _, field := range [][2]string{{"priority", t.Priority}, {"starts", t.Start}, {"scheduled", t.Scheduled}, {"due", t.Due}, {"done", t.Done}} {
		if field[1] != "" {
			line += ", " + field[0] + " " + field[1]
		}
	}
	if s.Paths {
		return fmt.Sprintf("%s (%s:%d)\n", line, t.Path, t.Line)
	}
	return line + " (" + note.Title(t.Path) + ")\n"
}

func (s Style) withPath(cells []string, path string) []string {
	if s.Paths {
		return append(slices.Clone(cells), path)
	}
	return cells
}

func (s Style) cell(text string) string {
	if s.MaxBytes > 0 {
		text = query.Clip(text, maxCell)
	}
	return strings.Join(strings.Fields(text), " ")
}

func (s Style) tableRow(cells []string) string {
	written := make([]string, len(cells))
	for i, cell := range cells {
		written[i] = s.cell(cell)
	}
	line := strings.Join(written, "\t")
	if s.Tabs {
		return line + "\n"
	}
	return "| " + strings.ReplaceAll(strings.ReplaceAll(line, "|", `\|`), "\t", " | ") + " |\n"
}
