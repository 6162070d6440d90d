package bases

import (
	"errors"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/query"
)

// Select is a query that is no base: a filter, expressions to show, and
// expressions to sort by, each of which may end in DESC.
func Select(where string, selects, sorts []string) (*Query, error) {
	return selectWith(where, selects, sorts, func(string) (*query.Node, error) { return nil, errors.New("only a base has formulas") })
}

func selectWith(where string, selects, sorts []string, formula func(name string) (*query.Node, error)) (*Query, error) {
	var errs []error
	var typed []*query.Node
	compile := func(name, text string) *query.Node {
		node, err := parse(&query.Source{Name: name, Text: text}, formula)
		errs, typed = append(errs, err), append(typed, node)
		return node
	}
	if len(selects)+len(sorts) > maxColumns {
		return nil, fault.New(fault.Invalid, "a query may have %d columns", maxColumns)
	}
	q := &Query{layout: "table", filter: joined(query.And, nil), strict: true}
	if strings.TrimSpace(where) != "" {
		q.filter = compile("where", where)
	}
	if len(selects) == 0 {
		selects = []string{"file.name"}
	}
	for _, text := range selects {
		node := compile("select "+query.Clip(text, 40), text)
		q.columns = append(q.columns, column{name: text, value: node, property: propertyOf(node), namesFile: text == "file.name"})
	}
	for _, text := range sorts {
		order := query.Order{NullsLast: true}
		if at := strings.LastIndexByte(text, ' '); at > 0 {
			if direction := strings.ToUpper(text[at+1:]); direction == "ASC" || direction == "DESC" {
				text, order.Descending = text[:at], direction == "DESC"
			}
		}
		q.keys, q.orders = append(q.keys, compile("sort "+query.Clip(text, 40), text)), append(q.orders, order)
	}
	q.typed = typed
	return q, errors.Join(errs...)
}

// Refine narrows a view by a filter, shows other columns, and sorts it before its own sort. Each may be left out.
func (q *Query) Refine(where string, selects, sorts []string) error {
	by, err := selectWith(where, selects, sorts, q.base.formula)
	if err != nil {
		return err
	}
	q.formulas, q.typed = len(q.base.compiled), by.typed
	if where != "" {
		q.filter = joined(query.And, []*query.Node{q.filter, by.filter})
	}
	if len(selects) > 0 {
		q.columns = by.columns
	}
	q.keys, q.orders = slices.Insert(q.keys, q.groupKeys(), by.keys...), slices.Insert(q.orders, q.groupKeys(), by.orders...)
	return nil
}

const maxColumns = 100

// propertyOf names the property that an expression is, if it is no more than that.
func propertyOf(node *query.Node) string {
	switch {
	case node == nil:
	case node.Kind == query.Variable && node.Name != "file" && node.Name != "note" && node.Name != "this":
		return node.Name
	case node.Kind == query.Index && node.Args[0].Kind == query.Variable && node.Args[0].Name == "note":
		name, _ := node.Args[1].Value.(string)
		return name
	}
	return ""
}

// noticeSlips looks for the cause of an empty column, or of the wrong rows or order.
func (q *Query) noticeSlips(r *query.Run, files []*query.File) {
	passed := map[string]bool{"value": true, "index": true, "acc": true, "": true}
	for _, node := range q.typed {
		noticeUnknown(r, files, node, passed)
	}
}

// noticeUnknown tells of each property in an expression that no note has.
func noticeUnknown(r *query.Run, files []*query.File, node *query.Node, passed map[string]bool) {
	const mostNames = 20
	if name := propertyOf(node); !passed[name] && len(passed) < mostNames {
		passed[name] = true
		if !slices.ContainsFunc(files, func(f *query.File) bool {
			_, has := properties(f).Find(name)
			return has
		}) {
			r.Notice("No note has a property %q.", name)
		}
	}
	for _, arg := range node.Args {
		noticeUnknown(r, files, arg, passed)
	}
}
