package dataview

import (
	"cmp"
	"context"
	"slices"

	"orion/internal/content/query"
)

// table is the rows between two clauses.
type table struct {
	rows []*row
	// groupings names each GROUP BY whose groups the rows are, the latest last.
	groupings []string
}

// Run evaluates the query. A Query is for one run.
func (q *Query) Run(ctx context.Context, v *query.Vault, options query.Options) (*query.Result, error) {
	if q.unsupported != nil {
		return nil, q.unsupported
	}
	return v.Run(ctx, options, dialect{}, func(r *query.Run) *query.Result {
		files := r.Files(true)
		if q.from != nil {
			files = query.Filter(r, files, func(f *query.File) bool { return q.from(r, f) })
		}
		r.NoticeUnread(files)
		t := &table{rows: q.rowsOf(r, files)}
		q.noticeSlips(r, t.rows)
		for _, apply := range q.clauses {
			apply(r, t)
		}
		use(r, t.rows)
		if q.kind == "task" {
			return r.TaskResult(taskGroups(r, t.rows, ""))
		}
		return q.columns(r, t)
	})
}

func (q *Query) rowsOf(r *query.Run, files []*query.File) (rows []*row) {
	if q.kind != "task" {
		pages := make([]row, len(files))
		rows = make([]*row, 0, len(files))
		for i, f := range files {
			pages[i].file = f
			rows = append(rows, &pages[i])
		}
		return rows
	}
	files = slices.DeleteFunc(files, func(f *query.File) bool { return !f.HasTasks })
	query.FromTexts(r, files, query.DataviewItems, readItems)
	for _, f := range files {
		for _, each := range itemsOf(f) {
			if each.task != nil {
				rows = append(rows, &row{file: f, item: each})
			}
		}
	}
	return rows
}

func use(r *query.Run, rows []*row) {
	for _, each := range rows {
		if r.Use(each.file); each.group != nil {
			r.Spend(len(each.group.rows))
			use(r, each.group.rows)
		}
	}
}

func where(test *query.Node) clause {
	return func(r *query.Run, t *table) {
		t.rows = query.Filter(r, t.rows, func(*row) bool { return query.Truthy(r.Eval(test)) })
	}
}

func limit(amount *query.Node) clause {
	return func(r *query.Run, t *table) {
		r.Row = &row{}
		most, ok := r.Eval(amount).(float64)
		if !ok {
			r.Refuse("LIMIT needs a number")
		}
		t.rows = query.Slice(t.rows, 0, query.Call{Run: r}.Int(most, 0))
	}
}

func sorted(r *query.Run, rows []*row, keys []*query.Node, orders []query.Order) []query.Keyed[*row] {
	keyed := make([]query.Keyed[*row], 0, len(rows))
	query.Each(r, rows, func(each *row) {
		values := make([]query.Value, len(keys))
		for i, key := range keys {
			values[i] = r.Eval(key)
		}
		keyed = append(keyed, query.Keyed[*row]{Row: each, Keys: values})
	})
	return query.Sort(r, keyed, orders)
}

func sortBy(keys []*query.Node, orders []query.Order) clause {
	return func(r *query.Run, t *table) {
		keyed := sorted(r, t.rows, keys, orders)
		t.rows = t.rows[:0]
		for _, each := range keyed {
			t.rows = append(t.rows, each.Row)
		}
	}
}

func groupBy(f field) clause {
	return func(r *query.Run, t *table) {
		keyed := sorted(r, t.rows, []*query.Node{f.value}, []query.Order{{}})
		t.rows, t.groupings = nil, append(t.groupings, f.name)
		var last *group
		for _, each := range keyed {
			if last == nil || r.Compare(last.key, each.Keys[0]) != 0 {
				last = &group{name: f.name, key: each.Keys[0]}
				t.rows = append(t.rows, &row{group: last})
			}
			last.rows = append(last.rows, each.Row)
		}
	}
}

func flatten(f field) clause {
	return func(r *query.Run, t *table) {
		var flat []*row
		query.Each(r, t.rows, func(each *row) {
			value := r.Eval(f.value)
			items, isList := value.(query.List)
			if !isList {
				items = query.List{value}
			}
			r.Spend(12 * len(items))
			for _, item := range items {
				flat = append(flat, &row{file: each.file, item: each.item, group: each.group, added: &added{f.name, item, each.added}})
			}
		})
		t.rows = flat
	}
}

func taskGroups(r *query.Run, rows []*row, heading string) (groups []query.TaskGroup) {
	plain := query.TaskGroup{Name: heading}
	for _, each := range rows {
		if each.group == nil {
			plain.Tasks = append(plain.Tasks, each.item.task)
			continue
		}
		name := cmp.Or(r.Markdown(each.group.key), "None")
		if heading != "" {
			name = heading + " › " + name
		}
		groups = append(groups, taskGroups(r, each.group.rows, name)...)
	}
	return append(groups, plain)
}

func (q *Query) columns(r *query.Run, t *table) *query.Result {
	result := &query.Result{Layout: "table", Columns: []string{}, Rows: []query.Row{}, Total: len(t.rows)}
	switch q.kind {
	case "list":
		result.Layout = "list"
	case "calendar":
		r.Notice("A CALENDAR is shown as a table of its dates.")
	}
	showID := q.showID || len(q.fields) == 0
	if showID {
		result.Columns = append(result.Columns, slices.Concat([]string{"File"}, t.groupings)[len(t.groupings)])
	}
	for _, f := range q.fields {
		result.Columns = append(result.Columns, f.name)
	}
	start, end := r.Page(len(t.rows))
	failures := make([]query.Failures, len(q.fields))
	for _, each := range t.rows[start:end] {
		var values query.List
		if r.Row = each; showID && each.group != nil {
			values = query.List{each.group.key}
		} else if showID {
			values = query.List{each.file}
		}
		r.Earn()
		for i, f := range q.fields {
			var value query.Value
			failures[i].Add(r.Try(func() { value = r.Eval(f.value) }), each.file)
			values = append(values, value)
		}
		result.Rows = append(result.Rows, r.NewRow(each.file, values))
	}
	for i, f := range q.fields {
		failures[i].Report(r, end-start, "without "+f.name)
	}
	return result
}
