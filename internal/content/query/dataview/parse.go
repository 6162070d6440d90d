// Package dataview is the query language of the Dataview plugin. Its JavaScript is never run.
package dataview

import (
	"slices"
	"strings"
	"unicode"

	"orion/internal/content/query"
)

// Query is a parsed query.
type Query struct {
	// kind is table, list, task or calendar.
	kind    string
	showID  bool
	fields  []field
	from    source
	clauses []clause
	// unsupported is why a query that the plugin would parse cannot be run.
	unsupported error
	// named holds the fields that its expressions read, and made those that its clauses add.
	named, made []string
	typed       bool
}

// field is an expression with the name of its column.
type field struct {
	name  string
	value *query.Node
}

// clause is WHERE, SORT, LIMIT, FLATTEN or GROUP BY.
type clause func(r *query.Run, t *table)

type parser struct {
	*query.Scanner
	query *Query
	// parameters are those of the lambdas around the present place.
	parameters []string
}

// Parse reads a query.
func Parse(text *query.Source) (*Query, error) {
	q := &Query{showID: true}
	return q, query.Scan(text, func(s *query.Scanner) {
		p := &parser{Scanner: s, query: q}
		p.header()
		if p.keyword("from") {
			q.from = p.source()
		}
		for p.space(); p.Rest() != ""; p.space() {
			q.clauses = append(q.clauses, p.clause())
		}
	})
}

// refuse notes the first thing that Orion cannot run.
func (p *parser) refuse(at int, format string, args ...any) {
	if p.query.unsupported == nil {
		p.query.unsupported = p.Errorf(at, format, args...)
	}
}

// space passes blanks and comments.
func (p *parser) space() {
	for p.TakeWhile(unicode.IsSpace); p.Take("//"); p.TakeWhile(unicode.IsSpace) {
		p.TakeWhile(func(r rune) bool { return r != '\n' })
	}
}

// take passes a token and the space before it, or else nothing.
func (p *parser) take(token string) bool {
	before := p.At
	if p.space(); p.Take(token) {
		return true
	}
	p.At = before
	return false
}

func (p *parser) expect(token string) {
	if p.space(); !p.Take(token) {
		p.Expected(token)
	}
}

// keyword is take for whole words, in any letter case.
func (p *parser) keyword(words ...string) bool {
	before := p.At
	for _, word := range words {
		if p.space(); !strings.EqualFold(p.name(), word) {
			p.At = before
			return false
		}
	}
	return true
}

func (p *parser) header() {
	q := p.query
	for _, kind := range []string{"table", "list", "task", "calendar"} {
		if q.kind == "" && p.keyword(kind) {
			q.kind = kind
		}
	}
	switch q.kind {
	case "":
		p.space()
		if strings.Contains(p.Text, "dv.") {
			p.Fail(p.At, "this is JavaScript, which Orion never runs")
		}
		p.Expected("TABLE, LIST, TASK or CALENDAR")
	case "task":
		return
	}
	q.showID = !p.keyword("without", "id")
	for more := q.kind == "calendar" || !p.atClause(); more; more = q.kind == "table" && p.take(",") {
		q.fields = append(q.fields, p.field())
	}
}

// atClause reports whether the header has ended. SORT can also be the name of a field or a function.
func (p *parser) atClause() bool {
	before := p.At
	defer func() { p.At = before }()
	if p.keyword("sort") {
		called := p.Take("(")
		p.space()
		return !called && p.Rest() != "" && !strings.ContainsAny(p.Rest()[:1], ",.[+*/%=<>&|") && !p.keyword("as") && !isReserved(p.name())
	}
	p.space()
	return p.Rest() == "" || isReserved(p.name())
}

func isReserved(name string) bool {
	return slices.Contains([]string{"from", "where", "limit", "group", "flatten"}, strings.ToLower(name))
}

func (p *parser) field() field {
	p.space()
	start := p.At
	f := field{value: p.expression()}
	f.name = strings.Join(strings.Fields(p.Text[start:p.At]), " ")
	if p.keyword("as") {
		f.name = p.label()
	}
	return f
}

func (p *parser) madeField() field {
	f := p.field()
	// Without AS, a field is named after itself, and so would excuse a slip.
	if f.value.Kind != query.Variable || f.value.Name != f.name {
		p.query.made = append(p.query.made, f.name)
	}
	return f
}

// label is a name, or any text in quotes.
func (p *parser) label() string {
	if p.space(); strings.HasPrefix(p.Rest(), `"`) {
		return p.text()
	}
	name := p.name()
	if name == "" {
		p.Expected("a name")
	}
	return name
}

func (p *parser) clause() clause {
	switch at := p.At; {
	case p.keyword("where"):
		return where(p.expression())
	case p.keyword("limit"):
		return limit(p.expression())
	case p.keyword("flatten"):
		return flatten(p.madeField())
	case p.keyword("group", "by"):
		return groupBy(p.madeField())
	case p.keyword("from"):
		p.source()
		p.refuse(at, "FROM comes once, before the other clauses")
		return nil
	case !p.keyword("sort"):
		p.Expected("WHERE, SORT, GROUP BY, FLATTEN or LIMIT")
	}
	var keys []*query.Node
	var orders []query.Order
	for more := true; more; more = p.take(",") {
		keys = append(keys, p.expression())
		ascending := p.keyword("asc") || p.keyword("ascending")
		orders = append(orders, query.Order{Descending: !ascending && (p.keyword("desc") || p.keyword("descending"))})
	}
	return sortBy(keys, orders)
}
