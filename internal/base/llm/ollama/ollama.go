// Package ollama is the adapter of Ollama's own chat API. Its Chat Completions
// API has no way to ask for a window, and silently cuts what does not fit.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
	"orion/internal/base/llm/repair"
	"orion/internal/base/llm/wire"
)

// Format implements wire.Format.
type Format struct{}

// API implements wire.Format.
func (Format) API() string { return "ollama-chat" }

type message struct {
	Role       string        `json:"role"`
	Content    string        `json:"content"`
	Thinking   string        `json:"thinking,omitempty"`
	Images     []string      `json:"images,omitempty"`
	ToolCalls  []wire.Object `json:"tool_calls,omitempty"`
	ToolName   string        `json:"tool_name,omitempty"`
	ToolCallID string        `json:"tool_call_id,omitempty"`
}

func root(baseURL string) string { return strings.TrimSuffix(baseURL, "/v1") }

// Encode implements wire.Format.
func (Format) Encode(r wire.Request) wire.Post {
	messages := make([]message, 0, len(r.Messages)+1)
	if r.System != "" {
		messages = append(messages, message{Role: "system", Content: r.System})
	}
	for _, m := range r.Messages {
		messages = append(messages, encodeMessage(m))
	}
	options := wire.Object{"num_ctx": r.Window}
	if r.MaxTokens > 0 {
		options["num_predict"] = r.MaxTokens
	}
	// Recent versions can be told to fail rather than cut.
	body := wire.Object{"model": r.Model.ID, "stream": true, "messages": messages, "options": options, "truncate": false}
	if len(r.Tools) > 0 {
		// Ollama drops a call in which it finds no listed name, or gives it to a tool whose name it does find:
		// ls, in "false". The short name is found in the full one too.
		tools := slices.Clone(r.Tools)
		for i := range tools {
			tools[i].Name = repair.ShortName(tools[i].Name)
		}
		body["tools"] = wire.FunctionTools(tools)
	}
	switch {
	case r.Thinking == "" || r.Plain:
	case r.Thinking != "off" && r.Effort() != "":
		body["think"] = r.Effort()
	default:
		body["think"] = r.Thinking != "off"
	}
	return wire.Post{URL: root(r.BaseURL) + "/api/chat", Header: wire.Bearer(r.Key), Body: body}
}

func encodeMessage(m llm.Message) message {
	encoded := message{Role: string(m.Role), Content: m.Text(), ToolName: repair.ShortName(m.ToolName), ToolCallID: m.ToolCallID}
	if m.Role == llm.RoleToolResult {
		encoded.Role = "tool"
	}
	for _, block := range m.Content {
		encoded.Thinking += block.Thinking
	}
	for _, image := range wire.Images(m.Content) {
		encoded.Images = append(encoded.Images, image.Data)
	}
	for _, call := range m.ToolCalls() {
		encoded.ToolCalls = append(encoded.ToolCalls, wire.Object{"id": call.ID, "function": struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		}{repair.ShortName(call.Name), call.Arguments}})
	}
	return encoded
}

// Decode implements wire.Format.
func (Format) Decode(event gjson.Result, reply *wire.Reply) error {
	if thinking := event.Get("message.thinking").Str; thinking != "" {
		part := reply.Part("thinking", llm.BlockThinking)
		// Only signed thinking goes back, and Ollama wants its own with the results of the calls.
		part.ThinkingSignature = "thinking"
		part.Add(thinking)
	}
	if text := event.Get("message.content").Str; text != "" {
		reply.Part("text", llm.BlockText).Add(text)
	}
	for _, call := range event.Get("message.tool_calls").Array() {
		part := reply.Open("call", llm.BlockToolCall)
		part.ID, part.Name = call.Get("id").Str, call.Get("function.name").Str
		part.Add(cmp.Or(call.Get("function.arguments").String(), "{}"))
	}
	if event.Get("done").Bool() {
		reply.Usage = llm.Usage{Input: int(event.Get("prompt_eval_count").Int()), Output: int(event.Get("eval_count").Int())}
		reply.Closed = true
		reply.End(event.Get("done_reason").Str == "length")
	}
	return nil
}

// Facts are what Ollama says of an installed model.
type Facts struct {
	// Window is the most that the model can be given, or 0 if the server does not say.
	Window int
	Blind  bool
	// Efforts are its named levels of thinking, if it has any.
	Efforts []string
}

// Show asks about a model.
func Show(ctx context.Context, client *http.Client, baseURL, key, model string) (Facts, error) {
	shown, err := wire.Fetch(ctx, client, wire.Post{URL: root(baseURL) + "/api/show", Header: wire.Bearer(key), Body: wire.Object{"model": model}})
	var facts Facts
	for name, value := range shown.Get("model_info").Map() {
		if strings.HasSuffix(name, ".context_length") {
			facts.Window = max(facts.Window, int(value.Int()))
		}
	}
	for _, level := range shown.Get("thinking.values").Array() {
		if level.Type == gjson.String {
			facts.Efforts = append(facts.Efforts, level.Str)
		}
	}
	can := shown.Get("capabilities").Array()
	facts.Blind = len(can) > 0 && !slices.ContainsFunc(can, func(c gjson.Result) bool { return c.Str == "vision" })
	return facts, err
}

// Installed lists the models that have been pulled.
func Installed(ctx context.Context, client *http.Client, baseURL, key string) ([]string, error) {
	tags, err := wire.Fetch(ctx, client, wire.Post{URL: root(baseURL) + "/api/tags", Header: wire.Bearer(key)})
	var names []string
	for _, name := range tags.Get("models.#.name").Array() {
		names = append(names, name.Str)
	}
	return names, err
}
