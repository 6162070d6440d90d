package inline

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
)

// ownCalls reads the calls in held text, which follows the answer so far. said is the part of it before them.
func ownCalls(held, before string, request llm.Request) (calls []llm.Block, said string) {
	if begun, _ := beginsBare(held); begun {
		if calls = bareCalls(held, before, request); calls != nil {
			return calls, ""
		}
	}
	said, _, _ = strings.Cut(held, callOpen)
	if calls = parseCalls(held[len(said):]); quoted(calls, before+said, request) {
		return nil, ""
	}
	return calls, said
}

// parseCalls reads text that is nothing but calls. Any other text gives none.
func parseCalls(text string) (calls []llm.Block) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		rest, opened := strings.CutPrefix(text, callOpen)
		var body string
		body, text, _ = strings.Cut(rest, callClose) // a server may take the last tag for the stop word
		found := parseBody(strings.TrimSpace(body))
		if !opened || len(found) == 0 {
			return nil
		}
		calls = append(calls, found...)
	}
	return calls
}

func parseBody(body string) (calls []llm.Block) {
	if rest, tagged := strings.CutPrefix(body, "<function="); tagged {
		return parseTagged(rest)
	}
	if !json.Valid([]byte(body)) {
		return nil
	}
	for _, item := range gjson.Parse(body).Array() {
		name, arguments := item.Get("name").Str, cmp.Or(item.Get("arguments").String(), item.Get("parameters").String(), "{}")
		if name == "" || !strings.HasPrefix(arguments, "{") || !json.Valid([]byte(arguments)) {
			return nil
		}
		calls = append(calls, newCall(name, []byte(arguments)))
	}
	return calls
}

// parseTagged reads Qwen's form, in which each argument is text in a tag of its own.
func parseTagged(body string) []llm.Block {
	name, rest, _ := strings.Cut(body, ">")
	arguments := map[string]string{}
	for {
		parameter, more := strings.CutPrefix(strings.TrimSpace(rest), "<parameter=")
		if !more {
			break
		}
		key, value, _ := strings.Cut(parameter, ">")
		value, rest, _ = strings.Cut(value, "</parameter>")
		arguments[key] = strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
	}
	if name == "" || strings.TrimSpace(rest) != "</function>" {
		return nil
	}
	encoded, _ := json.Marshal(arguments) // text always encodes
	return []llm.Block{newCall(name, encoded)}
}

func newCall(name string, arguments []byte) llm.Block {
	return llm.Block{Type: llm.BlockToolCall, ID: "call_" + rand.Text(), Name: name, Arguments: arguments}
}

// quoted reports calls that the model may only be showing: they stand in code or a
// quotation, the user asked about the form, or a note or a page held a call of that tool.
func quoted(calls []llm.Block, before string, request llm.Request) bool {
	if len(calls) == 0 {
		return false
	}
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if inFence(before) || strings.HasPrefix(strings.TrimSpace(line), ">") || strings.Count(line, "`")%2 == 1 {
		return true
	}
	holdsOne := func(text string) bool {
		_, after, tagged := strings.Cut(text, callOpen)
		return tagged && slices.ContainsFunc(calls, func(call llm.Block) bool { return strings.Contains(after, call.Name) })
	}
	asked, shown := heard(request, holdsOne)
	return shown || strings.Contains(asked, "tool_call")
}

// heard gives the user's last message, and whether any message but the model's own holds a call.
func heard(request llm.Request, holdsOne func(text string) bool) (asked string, shown bool) {
	for _, m := range request.Messages {
		if m.Role == llm.RoleUser {
			asked = m.Text()
		}
		shown = shown || m.Role != llm.RoleAssistant && holdsOne(m.Text())
	}
	return asked, shown
}
