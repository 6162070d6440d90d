package bases

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"orion/internal/content/query"
)

// Query is one view, ready to run.
type Query struct {
	layout, view string
	views        []string
	filter       *query.Node
	columns      []column
	// keys are what rows are sorted by. If grouped, the first is what they are grouped by.
	keys    []*query.Node
	orders  []query.Order
	grouped bool
	// groupOrder, if set, lists the groups to show; nil stands for the rows without a value.
	groupOrder *[]*string
	limit      int
	formulas   int
	// base is what a view was compiled by.
	base *compiler
	// strict refuses a column that fails on every row. A base shows it empty, with a notice.
	strict bool
	// typed holds the expressions that came with the request and not from a base, whose names may be slips.
	typed []*query.Node
}

type column struct {
	name  string
	value *query.Node
	// property is the one that the column shows as it is, if any.
	property string
	// namesFile shows the column as a link to the row's file.
	namesFile     bool
	summary       string
	customSummary *query.Node
}

// SortFirstBy puts a column before the view's own sort, within each group. One that the view lacks changes nothing.
func (q *Query) SortFirstBy(column int, descending bool) {
	if column < 0 || column >= len(q.columns) {
		return
	}
	at := q.groupKeys()
	q.keys = slices.Insert(q.keys, at, q.columns[column].value)
	q.orders = slices.Insert(q.orders, at, query.Order{Descending: descending, NullsLast: true})
}

func (q *Query) groupKeys() int {
	if q.grouped {
		return 1
	}
	return 0
}

// Run evaluates the view.
func (q *Query) Run(ctx context.Context, v *query.Vault, options query.Options) (*query.Result, error) {
	return v.Run(ctx, options, &dialect{make([]computed, q.formulas)}, func(r *query.Run) *query.Result {
		files := r.Files(false)
		r.NoticeUnread(files)
		all := files
		files = query.Filter(r, all, func(*query.File) bool { return query.Truthy(r.Eval(q.filter)) })
		q.noticeSlips(r, all)
		if q.groupOrder != nil {
			files = query.Filter(r, files, func(*query.File) bool { return q.groupPlace(r, r.Eval(q.keys[0])) >= 0 })
		}
		result := &query.Result{Layout: q.layout, View: q.view, Views: q.views, Total: len(files), Rows: []query.Row{}}
		if q.limit > 0 {
			result.Total = min(result.Total, q.limit)
		}
		for _, f := range files {
			r.Use(f)
		}
		start, end := r.Page(result.Total)
		needed := end
		if q.grouped || slices.ContainsFunc(q.columns, func(c column) bool { return c.summary != "" }) {
			needed = result.Total
		}
		rows := q.sorted(r, files, needed)
		q.fill(r, result, rows[start:end])
		if needed == result.Total {
			result.Summaries = q.summaries(r, rows)
		}
		if q.grouped {
			q.group(r, result, rows, start, end)
		}
		return result
	})
}

type row = query.Keyed[*query.File]

// valueOf evaluates a cell. One that fails is null.
func valueOf(r *query.Run, node *query.Node, f *query.File, failures *query.Failures) (value query.Value) {
	r.Row = f
	failures.Add(r.Try(func() { value = r.Eval(node) }), f)
	return value
}

// sorted gives the first rows in order. A limit keeps the first by the view's sort, whatever their groups.
func (q *Query) sorted(r *query.Run, files []*query.File, needed int) []row {
	var failures query.Failures
	width := len(q.keys)
	keys := make([]query.Value, 0, width*len(files))
	for _, f := range files {
		r.Earn()
		for _, key := range q.keys {
			value := valueOf(r, key, f, &failures)
			if isEmpty(value) {
				value = nil
			}
			keys = append(keys, value)
		}
	}
	failures.Report(r, q.refusedAt(len(keys)), "sorted last")
	skip := q.groupKeys()
	places := query.First(r, len(files), needed, func(a, b int) int {
		return r.CompareKeys(keys[a*width+skip:], keys[b*width+skip:], q.orders[skip:])
	})
	rows := make([]row, len(places))
	for i, place := range places {
		rows[i] = row{Row: files[place], Keys: keys[place*width:][:width]}
	}
	if q.grouped {
		rows = query.Sort(r, rows, q.orders[:1])
	}
	if q.groupOrder == nil {
		return rows
	}
	groups := make([][]row, len(*q.groupOrder))
	for _, each := range rows {
		r.Row = each.Row
		r.Earn()
		at := max(q.groupPlace(r, each.Keys[0]), 0) // a key such as random() may have changed since the filter
		groups[at] = append(groups[at], each)
	}
	return slices.Concat(groups...)
}

// groupPlace is where the view's groupOrder names a value, or -1.
func (q *Query) groupPlace(r *query.Run, value query.Value) int {
	return slices.IndexFunc(*q.groupOrder, func(name *string) bool {
		if r.Spend(1); name == nil || isEmpty(value) {
			return name == nil && isEmpty(value)
		}
		return equal(r, value, *name) || r.Text(value) == *name
	})
}

func (q *Query) refusedAt(rows int) int {
	if q.strict {
		return rows
	}
	return -1
}

func (q *Query) fill(r *query.Run, result *query.Result, rows []row) {
	failures := make([]query.Failures, len(q.columns))
	editable := make([]query.Property, len(q.columns))
	values := make(query.List, len(q.columns))
	for _, each := range rows {
		f := each.Row
		r.Earn()
		for i, c := range q.columns {
			values[i] = valueOf(r, c.value, f, &failures[i])
		}
		made := r.NewRow(f, values)
		for i, c := range q.columns {
			if c.namesFile {
				made.Cells[i] = r.Markdown(f)
			} else if c.property != "" && f.IsNote() {
				if made.Stored == nil {
					made.Stored = make([]any, len(q.columns))
				}
				made.Stored[i] = f.Stored(c.property)
				editable[i].Type = cmp.Or(editable[i].Type, typeOf(values[i]))
			}
		}
		result.Rows = append(result.Rows, made)
	}
	for i, c := range q.columns {
		result.Columns = append(result.Columns, c.name)
		failures[i].Report(r, q.refusedAt(len(rows)), "without "+c.name)
		if c.property != "" {
			editable[i] = query.Property{Name: c.property, Type: cmp.Or(r.Vault.TypeOf(c.property), editable[i].Type, "text")}
			result.Editable = editable
		}
	}
}

// typeOf tells a property's type from a value, for one whose type the user never chose.
func typeOf(v query.Value) string {
	switch v := v.(type) {
	case nil:
		return ""
	case bool:
		return "checkbox"
	case float64:
		return "number"
	case query.List:
		return "multitext"
	case query.Date:
		if v.Timed {
			return "datetime"
		}
		return "date"
	}
	return "text"
}

func (q *Query) summaries(r *query.Run, rows []row) (summaries []query.Summary) {
	for _, c := range q.columns {
		if c.summary == "" {
			continue
		}
		var failures query.Failures
		values := make(query.List, len(rows))
		for i, each := range rows {
			r.Earn()
			values[i] = valueOf(r, c.value, each.Row, &failures)
		}
		failures.Report(r, -1, "left out of the summary of "+c.name)
		var value query.Value
		if r.Row = nil; c.customSummary == nil {
			value = summarize(r, strings.ToLower(c.summary), values)
		} else if err := r.Try(func() { value = r.EvalWith(c.customSummary, []string{"values"}, values) }); err != nil {
			r.Notice("%s has no %s: %v", c.name, c.summary, err)
		}
		summaries = append(summaries, query.Summary{Column: c.name, Name: c.summary, Value: r.Plain(value), Cell: r.Markdown(value)})
	}
	return summaries
}

// group names the groups that reach into a page, and counts them whole.
func (q *Query) group(r *query.Run, result *query.Result, rows []row, start, end int) {
	for first, next := 0, 0; first < end; first = next {
		for next = first + 1; next < len(rows) && r.Compare(rows[first].Keys[0], rows[next].Keys[0]) == 0; {
			next++
		}
		if next <= start {
			continue
		}
		name := cmp.Or(r.Markdown(rows[first].Keys[0]), "None")
		result.Groups = append(result.Groups, query.Group{Name: name, Total: next - first, Summaries: q.summaries(r, rows[first:next])})
		for i := max(first, start); i < min(next, end); i++ {
			result.Rows[i-start].Group = name
		}
	}
}
