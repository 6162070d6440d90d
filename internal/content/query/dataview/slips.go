package dataview

import (
	"slices"

	"orion/internal/content/query"
)

// maxSlips bounds the names that are looked for, since one that is missing costs a pass over the rows.
const maxSlips = 20

// NoticeSlips has the run tell of each field that the query names and none of its rows has.
// That is for a query that was just typed: one in a note may wait for its field.
func (q *Query) NoticeSlips() { q.typed = true }

func (q *Query) noticeSlips(r *query.Run, rows []*row) {
	if !q.typed || len(rows) == 0 {
		return
	}
	passed := slices.Concat(q.made, []string{"file", "this", "row", "rows", "key"})
	most, noun := len(passed)+maxSlips, "note"
	if q.kind == "task" {
		noun = "task"
	}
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
	if w.item != nil {
		if _, has := w.item.field(r, name); has {
			return true
		}
	}
	_, has := pageFields(w.file).Get(name)
	return has
}
