package dataview

import (
	"slices"
	"strings"
	"unicode"

	"orion/internal/content/query"
)

// expression gives AND and OR one rank, from left to right, as the plugin does.
func (p *parser) expression() *query.Node {
	left := p.binary(0)
	for {
		at := p.At
		kind, found := p.connective()
		if !found {
			return left
		}
		left = p.Node(kind, at, "", left, p.binary(0))
	}
}

func (p *parser) connective() (kind query.Kind, found bool) {
	if p.keyword("and") || p.take("&") {
		return query.And, true
	}
	return query.Or, p.keyword("or") || p.take("|")
}

func (p *parser) binary(level int) *query.Node {
	levels := [...][]string{{">=", "<=", "!=", ">", "<", "="}, {"+", "-"}, {"*", "/", "%"}}
	if level == len(levels) {
		return p.postfixed()
	}
	left := p.binary(level + 1)
	for {
		found := slices.IndexFunc(levels[level], p.take)
		if found < 0 {
			return left
		}
		left = p.Node(query.Binary, p.At-len(levels[level][found]), levels[level][found], left, p.binary(level+1))
	}
}

func (p *parser) postfixed() *query.Node {
	defer p.Nest()()
	p.space()
	start := p.At
	node := p.atom()
	for {
		switch at := p.At; {
		case p.Take("."):
			name := p.name()
			if name == "" {
				p.Expected("a name")
			}
			p.noteMember(node, name)
			node = p.Node(query.Index, at, "", node, p.Literal(at, name))
		case p.Take("["):
			node = p.Node(query.Index, at, "", node, p.expression())
			p.expect("]")
		case p.Take("("):
			node = p.call(start, node, p.items(")"))
		default:
			return node
		}
	}
}

func (p *parser) call(at int, callee *query.Node, args []*query.Node) *query.Node {
	if callee.Kind != query.Variable || slices.Contains(p.parameters, callee.Name) {
		node := p.Node(query.Calls, at, "a call", append([]*query.Node{callee}, args...)...)
		node.Function = func(c query.Call) query.Value { return c.Apply(query.As[*query.Lambda](c, c.Arg(0)), c.From(1)...) }
		return node
	}
	f := functionNamed(callee.Name)
	switch {
	case f.run == nil:
		p.refuse(at, "there is no function %q in Dataview", callee.Name)
	case len(args) < f.least:
		p.refuse(at, "%s() needs %s", callee.Name, query.Count(f.least, "argument"))
	case len(args) > f.most:
		p.refuse(at, "%s() takes at most %s", callee.Name, query.Count(f.most, "argument"))
	}
	node := p.Node(query.Calls, at, callee.Name, args...)
	node.Function = func(c query.Call) query.Value { return f.call(c, arguments(c.From(0))) }
	return node
}

func (p *parser) items(closer string) (items []*query.Node) {
	for !p.take(closer) {
		if len(items) > 0 && !p.take(",") {
			p.space()
			p.Expected("a comma or " + closer)
		}
		items = append(items, p.expression())
	}
	return items
}

func (p *parser) atom() *query.Node {
	at := p.At
	if link, ok := p.link(); ok {
		return p.computed(at, func(r *query.Run) query.Value {
			if link.Target == "" && link.From == nil {
				r.NeedThis()
			}
			link.From = r.ThisFile()
			return link
		})
	}
	if n, ok := p.number(); ok {
		return p.Literal(at, n)
	}
	if node := p.lambda(); node != nil {
		return node
	}
	if node := p.timeLiteral(); node != nil {
		return node
	}
	switch {
	case strings.HasPrefix(p.Rest(), `"`):
		return p.Literal(at, p.text())
	case p.Take("!"):
		return p.Node(query.Not, at, "!", p.postfixed())
	case p.Take("-"):
		return p.Node(query.Binary, at, "*", p.postfixed(), p.Literal(at, -1.0))
	case p.Take("["):
		return p.Node(query.ListOfArgs, at, "", p.items("]")...)
	case p.Take("{"):
		return p.object(at)
	case p.Take("("):
		inner := p.expression()
		p.expect(")")
		return inner
	}
	name := p.name()
	switch word := strings.TrimRight(name, "-"); {
	case word == "true", word == "True", word == "false", word == "False":
		p.At = at + len(word)
		return p.Literal(at, word[1] == 'r')
	case word == "null":
		p.At = at + len(word)
		return p.Literal(at, nil)
	case name != "" && !isReserved(name):
		if !slices.Contains(p.parameters, name) && !strings.HasPrefix(strings.TrimSpace(p.Rest()), "(") {
			p.query.named = append(p.query.named, name)
		}
		return p.Node(query.Variable, at, name)
	}
	p.At = at
	p.Expected("a value")
	return nil
}

// computed is a literal that depends on when or where the query runs.
func (p *parser) computed(at int, value func(*query.Run) query.Value) *query.Node {
	node := p.Node(query.Calls, at, "")
	node.Function = func(c query.Call) query.Value { return value(c.Run) }
	return node
}

// timeLiteral reads date(2026-01-31), date(today) or dur(2 days), whose insides are no expressions.
func (p *parser) timeLiteral() *query.Node {
	at := p.At
	isDate := p.Take("date(")
	if !isDate && !p.Take("dur(") {
		return nil
	}
	inside, _, _ := strings.Cut(p.Rest()[:min(len(p.Rest()), maxLiteral)], ")")
	p.At += len(inside)
	if inside = strings.TrimSpace(inside); p.Take(")") {
		if length, ok := parseDuration(inside); ok && !isDate {
			return p.Literal(at, length)
		}
		if isDate && isDateLiteral(inside) {
			var date query.Value
			return p.computed(at, func(r *query.Run) query.Value {
				if date == nil {
					date, _ = dateLiteral(inside, r.Now)
				}
				return date
			})
		}
	}
	p.At = at
	return nil
}

func (p *parser) lambda() *query.Node {
	at := p.At
	if !p.Take("(") {
		return nil
	}
	var names []string
	for more := true; more; more = p.take(",") {
		p.space()
		names = append(names, p.name())
	}
	if !p.take(")") || !p.take("=>") {
		p.At = at
		return nil
	}
	outer := len(p.parameters)
	p.parameters = append(p.parameters, names...)
	node := p.Node(query.Closure, at, "", p.expression())
	node.Keys, p.parameters = names, p.parameters[:outer]
	return node
}

func (p *parser) object(at int) *query.Node {
	node := p.Node(query.ObjectOfArgs, at, "")
	for !p.take("}") {
		if len(node.Args) > 0 {
			p.expect(",")
		}
		node.Keys = append(node.Keys, p.label())
		p.expect(":")
		node.Args = append(node.Args, p.expression())
	}
	return node
}

func isEmoji(r rune) bool {
	return r > unicode.MaxLatin1 && (r == '\u200d' || unicode.In(r, unicode.So, unicode.Sk, unicode.Mark))
}

func inName(r rune) bool {
	return unicode.IsLetter(r) || r >= '0' && r <= '9' || r == '_' || r == '-' || isEmoji(r)
}

// name may hold hyphens, so a minus needs spaces around it.
func (p *parser) name() string {
	if rest := p.Rest(); rest == "" || rest[0] == '-' || isDigit(rune(rest[0])) {
		return ""
	}
	return p.TakeWhile(inName)
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

func (p *parser) number() (float64, bool) {
	length := numberLength(p.Rest())
	n, ok := query.ParseNumber(p.Rest()[:length])
	if ok {
		p.At += length
	}
	return n, ok
}

// numberLength measures the number that a text starts with.
func numberLength(text string) int {
	digits := strings.TrimPrefix(text, "-")
	rest := strings.TrimLeftFunc(digits, isDigit)
	if len(rest) == len(digits) {
		return 0
	}
	if len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1])) {
		rest = strings.TrimLeftFunc(rest[1:], isDigit)
	}
	return len(text) - len(rest)
}

func (p *parser) text() string {
	text, length := quoted(p.Rest())
	if length == 0 {
		p.Fail(p.At, `this text has no closing "`)
	}
	p.At += length
	return text
}

// quoted reads the text in quotes that a source starts with. Only \" and \\ are escapes.
func quoted(source string) (text string, length int) {
	var out strings.Builder
	for at := 1; at < len(source) && source[0] == '"'; at++ {
		if source[at] == '"' {
			return out.String(), at + 1
		}
		if strings.HasPrefix(source[at:], `\"`) || strings.HasPrefix(source[at:], `\\`) {
			at++
		}
		out.WriteByte(source[at])
	}
	return "", 0
}

func (p *parser) link() (*query.Link, bool) {
	length := linkLength(p.Rest())
	link, ok := query.ParseLink(p.Rest()[:length], nil)
	p.At += length
	return link, ok
}

// linkLength measures the wikilink that a text starts with.
func linkLength(text string) int {
	inside, opens := strings.CutPrefix(strings.TrimPrefix(text, "!"), "[[")
	if !opens {
		return 0
	}
	if end := strings.IndexAny(inside, "[]"); end >= 0 && strings.HasPrefix(inside[end:], "]]") {
		return len(text) - len(inside) + end + 2
	}
	return 0
}
