package dataview

import (
	"slices"
	"strings"

	"orion/internal/content/query"
)

// maxSlips bounds the names that are looked for, since one that is missing costs a pass over the rows.
const maxSlips = 20

// NoticeSlips has the run tell of each field that the query names and none of its rows has.
// That is for a query that was just typed: one in a note may wait for its field.
func (q *Query) NoticeSlips() { q.typed = true }

// noteMember counts row.rating and rows.rating as rating, and file.tags as a field of that name.
func (p *parser) noteMember(of *query.Node, name string) {
	switch {
	case of.Kind != query.Variable || slices.Contains(p.parameters, of.Name) || slices.Contains(p.query.made, of.Name):
	case of.Name == "row" || of.Name == "rows":
		p.query.named = append(p.query.named, name)
	case of.Name == "file":
		p.query.named = append(p.query.named, "file."+name)
	}
}

func (q *Query) noticeSlips(r *query.Run, rows []*row) {
	if !q.typed || len(rows) == 0 {
		return
	}
	passed := slices.Concat(q.made, []string{"file", "this", "row", "rows", "key", "file.day"})
	noun := "note"
	if q.kind == "task" {
		// The plugin has these, though a task need not.
		passed, noun = append(passed, "parent", "blockId", "due", "completion", "created", "start", "scheduled"), "task"
	}
	most := len(passed) + maxSlips
	for _, name := range q.named {
		if len(passed) == most || slices.Contains(passed, name) {
			continue
		}
		if passed = append(passed, name); !slices.ContainsFunc(rows, func(each *row) bool { return each.has(r, name) }) {
			r.Notice("No %s that the query reads has a field %q.", noun, name)
		}
	}
}

func (w *row) has(r *query.Run, name string) bool {
	if member, ofFile := strings.CutPrefix(name, "file."); ofFile {
		return fileFields{w.file}.field(r, member) != nil
	}
	if w.item != nil {
		if _, has := w.item.field(r, name); has {
			return true
		}
	}
	_, has := pageFields(w.file).Get(name)
	return has
}
