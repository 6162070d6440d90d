package bases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"orion/internal/base/fault"
	"orion/internal/content/query"
)

// document is the YAML of a base. Keys that only style a view are passed over.
type document struct {
	Filters    yaml.Node
	Formulas   map[string]yaml.Node
	Summaries  map[string]yaml.Node
	Properties map[string]struct {
		DisplayName string `yaml:"displayName"`
	}
	// Display is where the first release kept display names.
	Display map[string]string
	Views   []view
}

type view struct {
	Type, Name string
	Limit      int
	Filters    yaml.Node
	Order      []yaml.Node
	Sort       []sorting
	GroupBy    *sorting `yaml:"groupBy"`
	// GroupOrder, if it is there, names the groups that are shown.
	GroupOrder *[]*string `yaml:"groupOrder"`
	Summaries  map[string]yaml.Node
}

type sorting struct {
	// Column is the first release's word for Property.
	Property, Column yaml.Node
	Direction        string
}

// UnmarshalYAML also takes a property's name alone.
func (s *sorting) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		s.Property = *node
		return nil
	}
	type fields sorting
	return node.Decode((*fields)(s))
}

// compiler turns one view of a base into a Query.
type compiler struct {
	document
	source *query.Source
	// compiled holds the formulas so far, and nil for those under way.
	compiled map[string]*query.Node
	filters  int
}

const maxFilters = 2000

// Parse reads one view of a base; the first, if none is named.
func Parse(source *query.Source, viewName string) (q *Query, err error) {
	err = query.Scan(source, func(*query.Scanner) {
		c := &compiler{source: source, compiled: map[string]*query.Node{}}
		// Blank lines before it make YAML's line numbers those of the note.
		text := strings.Repeat("\n", source.LinesBefore) + strings.TrimPrefix(source.Text, "\ufeff")
		if err := yaml.Unmarshal([]byte(text), &c.document); err != nil {
			cause := strings.NewReplacer("yaml: ", "", "unmarshal errors:\n  ", "", "bases.", "").Replace(err.Error())
			query.Abort(fault.New(fault.Invalid, "%s is not a valid base: %s", source.Name, cause))
		}
		q = c.view(viewName)
	})
	return q, err
}

func (c *compiler) place(node *yaml.Node) string {
	return fmt.Sprintf("%s, line %d", c.source.Name, node.Line)
}

func (c *compiler) fail(node *yaml.Node, format string, args ...any) {
	query.Abort(fault.New(fault.Invalid, "%s: %s", c.place(node), fmt.Sprintf(format, args...)))
}

func (c *compiler) view(name string) *Query {
	if len(c.Views) == 0 {
		c.Views = []view{{}}
	}
	q := &Query{layout: "table", base: c}
	for _, v := range c.Views {
		q.views = append(q.views, cmp.Or(v.Name, "Table"))
	}
	at := slices.Index(q.views, name)
	if at < 0 {
		at = slices.IndexFunc(q.views, func(other string) bool { return name == "" || strings.EqualFold(other, name) })
	}
	if at < 0 {
		query.Abort(fault.New(fault.NotFound, "%s has no view %q; it has %s", c.source.Name, name, strings.Join(q.views, ", ")))
	}
	v := c.Views[at]
	if q.view, q.limit = q.views[at], v.Limit; v.Type == "list" {
		q.layout = "list"
	}
	q.filter = joined(query.And, []*query.Node{c.filter(&c.Filters), c.filter(&v.Filters)})
	if len(v.Order) == 0 {
		v.Order = []yaml.Node{{Value: "file.name"}}
	}
	for i := range v.Order {
		q.columns = append(q.columns, c.column(&v.Order[i], v.Summaries))
	}
	if q.grouped = v.GroupBy != nil; q.grouped {
		v.Sort, q.groupOrder = slices.Insert(v.Sort, 0, *v.GroupBy), v.GroupOrder
	}
	for _, s := range v.Sort {
		if s.Property.IsZero() {
			s.Property = s.Column
		}
		descending := strings.EqualFold(s.Direction, "DESC")
		if !descending && s.Direction != "" && !strings.EqualFold(s.Direction, "ASC") {
			c.fail(&s.Property, "a direction is ASC or DESC, not %q", s.Direction)
		}
		q.keys, q.orders = append(q.keys, c.property(&s.Property)), append(q.orders, query.Order{Descending: descending, NullsLast: true})
	}
	q.formulas = len(c.compiled)
	return q
}

// joined puts And or Or between nodes, in a tree that is only as deep as it must be.
func joined(kind query.Kind, nodes []*query.Node) *query.Node {
	switch half := len(nodes) / 2; len(nodes) {
	case 0:
		return &query.Node{Value: true}
	case 1:
		return nodes[0]
	default:
		return &query.Node{Kind: kind, Args: []*query.Node{joined(kind, nodes[:half]), joined(kind, nodes[half:])}}
	}
}

func (c *compiler) filter(node *yaml.Node) *query.Node {
	if c.filters++; c.filters > maxFilters {
		c.fail(node, "a view may have %d filters", maxFilters)
	}
	switch {
	case node.IsZero(), node.Tag == "!!null":
		return joined(query.And, nil)
	case node.Kind == yaml.AliasNode:
		return c.filter(node.Alias)
	case node.Kind == yaml.ScalarNode:
		return c.expression(node)
	case node.Kind == yaml.SequenceNode:
		return joined(query.And, c.eachFilter(node))
	}
	var all []*query.Node
	for pair := range slices.Chunk(node.Content, 2) {
		switch parts := c.eachFilter(pair[1]); pair[0].Value {
		case "and":
			all = append(all, parts...)
		case "or":
			all = append(all, joined(query.Or, parts))
		case "not":
			if len(parts) > 0 {
				all = append(all, &query.Node{Kind: query.Not, Args: []*query.Node{joined(query.Or, parts)}})
			}
		default:
			c.fail(pair[0], "filters are joined by and, or or not, and not by %q; put an expression that holds a colon in quotes", pair[0].Value)
		}
	}
	return joined(query.And, all)
}

func (c *compiler) eachFilter(node *yaml.Node) (filters []*query.Node) {
	if node.Kind != yaml.SequenceNode {
		return []*query.Node{c.filter(node)}
	}
	for _, child := range node.Content {
		filters = append(filters, c.filter(child))
	}
	return filters
}

func (c *compiler) expression(node *yaml.Node) *query.Node {
	if strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!") {
		c.fail(node, "put an expression that starts with ! in quotes")
	}
	parsed, err := parse(&query.Source{Name: c.place(node), Text: node.Value}, c.formula)
	if err != nil {
		query.Abort(err)
	}
	return parsed
}

// formula gives a node that evaluates a formula at most once for each row.
func (c *compiler) formula(name string) (*query.Node, error) {
	written, exists := c.Formulas[name]
	if node, seen := c.compiled[name]; node != nil {
		return node, nil
	} else if seen {
		return nil, fmt.Errorf("the formula %q depends on itself", name)
	} else if !exists {
		return nil, fmt.Errorf("there is no formula %q", name)
	}
	slot, body := len(c.compiled), &query.Node{}
	if c.compiled[name] = nil; strings.TrimSpace(written.Value) != "" {
		body = c.expression(&written)
	}
	c.compiled[name] = &query.Node{Kind: query.Calls, Function: func(call query.Call) query.Value {
		kept, row := &call.Dialect.(*dialect).formulas[slot], rowOf(call.Run)
		if kept.of != row {
			*kept = computed{row, call.EvalAlone(body)}
		}
		return kept.value
	}}
	return c.compiled[name], nil
}

// splitID parts a property's id into file, formula or note, and its name.
func splitID(id string) (kind, name string) {
	if kind, name, _ = strings.Cut(id, "."); name != "" && (kind == "file" || kind == "formula" || kind == "note") {
		return kind, name
	}
	return "note", id
}

func (c *compiler) property(id *yaml.Node) *query.Node {
	kind, name := splitID(id.Value)
	if kind == "formula" {
		// Obsidian leaves the id of a deleted formula in a view, and shows it empty.
		if _, exists := c.Formulas[name]; !exists {
			return &query.Node{}
		}
	}
	return c.expression(&yaml.Node{Line: id.Line, Value: fmt.Sprintf("%s[%q]", kind, name)})
}

// byID finds what a map holds for a property, whose id may be written with or without "note.".
func byID[T any](values map[string]T, id string) T {
	kind, name := splitID(id)
	value, ok := values[kind+"."+name]
	if !ok && kind == "note" {
		return values[name]
	}
	return value
}

func (c *compiler) column(id *yaml.Node, summaries map[string]yaml.Node) column {
	kind, name := splitID(id.Value)
	col := column{name: name, value: c.property(id), namesFile: id.Value == "file.name"}
	switch kind {
	case "file":
		col.name = id.Value
	case "note":
		col.property = name
	}
	col.name = cmp.Or(byID(c.Properties, id.Value).DisplayName, byID(c.Display, id.Value), col.name)
	summary := byID(summaries, id.Value)
	col.summary = summary.Value
	if custom, ok := c.Summaries[summary.Value]; ok {
		col.customSummary = c.expression(&custom)
	} else if summary.Value != "" && !slices.Contains(summaryNames(), strings.ToLower(summary.Value)) {
		c.fail(&summary, "there is no summary %q; there are %s", summary.Value, strings.Join(summaryNames(), ", "))
	}
	return col
}
