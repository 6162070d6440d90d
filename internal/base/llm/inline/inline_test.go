package inline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"orion/internal/base/llm"
)

type sorted struct{ thought, answer, calls string }

// read streams text in pieces of a size, and checks that the screen got what was kept.
func read(t *testing.T, text string, size int, history ...llm.Message) sorted {
	var shown strings.Builder
	reader := NewReader(func(delta llm.Delta) {
		switch delta.Kind {
		case llm.DeltaDiscard:
			shown.Reset()
		case llm.DeltaText:
			shown.WriteString(delta.Text)
		}
	})
	reader.Bare = true
	for at := 0; at < len(text); at += size {
		reader.Take(llm.Delta{Kind: llm.DeltaText, Text: text[at:min(at+size, len(text))]})
	}
	reply := reader.Finish(llm.Message{Content: []llm.Block{llm.Text(text)}, StopReason: llm.StopEnd}, llm.Request{Tools: []llm.ToolSpec{{Name: "read", Description: "See also recall."}}, Messages: history})
	got := sorted{answer: reply.Text()}
	for _, block := range reply.Content {
		got.thought += block.Thinking
		got.calls += block.Name + string(block.Arguments)
	}
	assert.Equal(t, got.answer, shown.String())
	return got
}

const (
	bare = `{"name":"read","arguments":{"path":"a"}}`
	call = "<tool_call>" + bare + "</tool_call>"
)

func TestThinkingAndCallsAreFoundHoweverTheTextIsSplit(t *testing.T) {
	const ran = `read{"path":"a"}`
	for text, want := range map[string]sorted{
		"\n<think>\n1 < 2\n</think>\n\nYes.":      {thought: "1 < 2", answer: "Yes."},
		"<think>Never ends":                       {thought: "Never ends"},
		"Hm.\n</think>\n\nYes.":                   {thought: "Hm.", answer: "Yes."},
		"<think>" + call + "</think>No.":          {thought: call, answer: "No."},
		"<think>Hm.</think>I will look.\n" + call: {thought: "Hm.", answer: "I will look.\n", calls: ran},
		bare: {calls: ran},
		"<think>Hm.</think>\n{\n  \"name\": \"read\", \"parameters\": {\"path\":\"a\"}}\n" + bare: {thought: "Hm.", calls: ran + ran},
		"I will look.\n\n" + bare:                      {answer: "I will look.\n\n", calls: ran},
		`{"name":"Ada"}` + "\n" + call:                 {answer: `{"name":"Ada"}` + "\n", calls: ran},
		"{a}\n" + call:                                 {answer: "{a}\n", calls: ran},
		bare + " \n\nIt has 256 pages.":                {calls: ran},
		`{"name":"recall","arguments":{}}</tool_call>`: {calls: "recall{}"},
		call + "\n" + call:                             {calls: ran + ran},
		strings.TrimSuffix(call, "</tool_call>"):       {calls: ran},
		`<tool_call>[{"name":"ls"}]</tool_call>`:       {calls: "ls{}"},
		"<tool_call>\n<function=read>\n<parameter=path>\na\n</parameter>\n</function>\n</tool_call>": {calls: ran},
	} {
		for size := 1; size <= len(text); size++ {
			assert.Equal(t, want, read(t, text, size), text)
		}
	}
}

func TestAQuotationStaysText(t *testing.T) {
	for _, text := range []string{
		"Use <think> tags.", "<thin", "a <tool_", call + " is the form.", "```\n" + call, "> " + call, "`" + call, "<tool_call>{broken",
		"{", " {}", bare + " is the form.", "Like so: " + bare, "Like so:\n\n" + bare, "Here it is.\n" + bare + "\nI have not run it.",
		"````\n```\n" + bare + "\n```\n````", `{"name":"read","description":"Reads.","parameters":{}}`,
		"```json\n" + bare + "\n```", `{"name":"read"}`, `{"name":"weather","arguments":{}}`, `{"name":"read","arguments":{`,
	} {
		assert.Equal(t, sorted{answer: text}, read(t, text, 3))
	}
	note := llm.ToolResult(llm.Block{}, false, llm.Text("<tool_call>\n{\"name\": \"read\", \"arguments\": {\"path\": \"a\"}}\n</tool_call>"))
	assert.Equal(t, sorted{answer: call}, read(t, call, 3, note))
	assert.Equal(t, sorted{answer: call}, read(t, call, 3, llm.UserMessage(llm.Text("Show me a tool_call block."))))
	for _, shown := range []string{call, "{'name': 'Read', 'arguments': {}}", `{\"arguments\":{},\"name\":\"read\"}`, "{“name”: “mcp__orion__read”, “parameters”: {}}"} {
		assert.Equal(t, sorted{answer: bare}, read(t, bare, 3, llm.ToolResult(llm.Block{}, false, llm.Text(shown))), shown)
	}
	assert.NotEmpty(t, read(t, bare, 3, llm.UserMessage(llm.Text(`"read" the "arguments" in package.json`))).calls)
	assert.Equal(t, sorted{answer: bare}, read(t, bare, 3, llm.UserMessage(llm.Text("Give me that as JSON."))))
}

func FuzzReader(f *testing.F) {
	f.Add("<think>a</think>b"+call, uint8(2))
	f.Add(bare+"\nDone.", uint8(1))
	f.Add("<tool_call><function=a><parameter=b>c</parameter></function>", uint8(0))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		got := read(t, text, int(size)+1)
		if !strings.Contains(text, "think>") && !strings.Contains(text, callOpen) && !strings.Contains(text, `"name"`) {
			assert.Equal(t, sorted{answer: text}, got)
		}
	})
}
