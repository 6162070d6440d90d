package listing

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/guard/gate"
	"orion/internal/tool"
	"orion/internal/tool/meant"
)

//go:embed proxy.md
var proxyDescription string

const (
	proxyName = "mcp"
	maxHits   = 5
	// An outside server whose tools' names do not fit is given with a count, to keep each request small.
	maxOutsideBytes = 600
)

type proxy struct {
	all, unlisted []tool.Tool
}

type proxyInput struct {
	Action    string          `json:"action,omitempty" enum:"call,describe,search"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Query     string          `json:"query,omitempty"`
}

func (p proxy) tool() tool.Tool {
	return tool.Define(tool.Tool{Name: proxyName, Description: proxyDescription + p.menu(), Forward: p.forward, ReadOnly: true}, p.prepare)
}

// menu says what there is: a line for each topic of Orion's own, and for each outside server.
func (p proxy) menu() string {
	var topics []string
	names, outside := map[string][]string{}, map[string]bool{}
	for _, t := range p.unlisted {
		topic, name := cmp.Or(t.Topic, t.Server, "other"), t.BareName()
		if t.Outside {
			topic = tool.BridgedName(t.Server, "*")
		} else if required := t.Required(); len(required) == 2 { // one is easily guessed, and more need a description
			name += "(" + strings.Join(required, ",") + ")"
		}
		if names[topic] == nil {
			topics = append(topics, topic)
		}
		names[topic], outside[topic] = append(names[topic], name), t.Outside
	}
	lines, room := make([]string, len(topics)), maxOutsideBytes
	for i, topic := range topics {
		listed := strings.Join(names[topic], " ")
		if outside[topic] {
			if len(listed) > room {
				listed = fmt.Sprintf("%d tools", len(names[topic]))
			}
			room -= len(topic) + len(listed)
		}
		lines[i] = topic + ": " + listed
	}
	return strings.Join(lines, "\n")
}

// forward takes a call however its parts are placed, as long as it names one tool.
func (p proxy) forward(raw json.RawMessage) (tool.Tool, json.RawMessage, bool) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return tool.Tool{}, nil, false
	}
	take := func(keys ...string) gjson.Result {
		for _, key := range keys {
			if value := gjson.ParseBytes(given[key]); value.String() != "" {
				delete(given, key)
				return value
			}
		}
		return gjson.Result{}
	}
	action := strings.ToLower(gjson.ParseBytes(given["action"]).Str)
	if action == "search" || action == "describe" {
		return tool.Tool{}, nil, false
	}
	if action == "call" {
		delete(given, "action")
	}
	target, err := tool.Find(p.all, take("tool", "name", "action").Str)
	if arguments := take("arguments", "args", "input", "parameters"); arguments.Exists() {
		input, ok := withBeside(target, json.RawMessage(arguments.String()), given)
		return target, input, ok && err == nil
	}
	delete(given, "arguments")
	return target, meant.Encode(given), err == nil
}

// prepare answers all that forward does not take.
func (p proxy) prepare(_ context.Context, _ *tool.Scope, input proxyInput) (tool.Action, error) {
	answer := func(text string) (tool.Action, error) {
		return tool.Action{Effects: gate.OwnState(), Run: func(context.Context, tool.Clearance) (tool.Result, error) { return tool.Text(text), nil }}, nil
	}
	if input.Action == "search" || input.Tool == "" {
		query := strings.TrimSpace(cmp.Or(input.Query, input.Tool))
		if query == "" {
			return tool.Action{}, errors.New("search needs a query: say what you want to do, or name a tool")
		}
		return answer(p.search(query))
	}
	target, err := tool.Find(p.all, input.Tool)
	if fault.KindOf(err) == fault.NotFound {
		err = fmt.Errorf("%w. The nearest:\n%s", err, p.search(input.Tool))
	}
	if err != nil {
		return tool.Action{}, err
	}
	if input.Action != "describe" && len(input.Arguments) > 0 {
		return tool.Action{}, fmt.Errorf("nothing was done: give each argument of %s once, inside arguments, as JSON. Arguments: %.4000s", target.Name, target.InputSchema())
	}
	return answer(fmt.Sprintf("%s\n\n%s\n\nArguments: %s", target.Name, strings.TrimSpace(target.Description), target.InputSchema()))
}

func (p proxy) search(query string) string {
	hits := rank(p.unlisted, query)
	if len(hits) == 0 {
		return "No tool matches. There are:\n" + p.menu()
	}
	var lines []string
	for _, hit := range hits[:min(maxHits, len(hits))] {
		summary, _, _ := strings.Cut(strings.TrimSpace(hit.Description), "\n")
		lines = append(lines, fmt.Sprintf("%s: %.300s", hit.Name, summary))
	}
	return strings.Join(lines, "\n")
}

// Spelled is a call with its tool named in full, as screens and later readers of the transcript know it.
func Spelled(tools []tool.Tool, call llm.Block) llm.Block {
	found, err := tool.Find(tools, call.Name)
	if err != nil {
		return call
	}
	if call.Name = found.Name; found.Name != proxyName {
		return call
	}
	target, arguments, ok := found.Forward(call.Arguments)
	given := gjson.ParseBytes(call.Arguments)
	if ok && (given.Get("action").Str != "call" || given.Get("tool").Str != target.Name || !given.Get("arguments").IsObject()) {
		call.Arguments = meant.Encode(proxyInput{Action: "call", Tool: target.Name, Arguments: arguments})
	}
	return call
}
