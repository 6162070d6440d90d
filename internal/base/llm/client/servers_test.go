package client_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
	"orion/internal/base/llm/client"
	"orion/internal/testkit/modelserver"
)

func advertise128k(server *modelserver.Server) {
	server.Mux.HandleFunc("POST /api/show", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"model_info":{"llama.context_length":131072},"capabilities":["completion","tools"],"thinking":{"values":["low","high"]}}`)
	})
}

func tokens(n int) string { return strings.Repeat("abc ", n) }

func TestOllamaIsAskedForAWindow(t *testing.T) {
	c := newChat(t, "ollama/llama3")
	advertise128k(c.server)
	bodies := make(chan gjson.Result, 2)
	c.server.Mux.HandleFunc("POST /api/chat", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- gjson.ParseBytes(body)
		fmt.Fprintln(w, `{"message":{"thinking":"Hm.","content":"Reading.","tool_calls":[{"function":{"name":"read","arguments":{"path":"a.md"}}}]}}`)
		fmt.Fprintln(w, `{"done":true,"done_reason":"stop","prompt_eval_count":6030,"eval_count":9}`)
	})
	reply := c.say(tokens(6000))
	assert.EqualValues(t, 16384, (<-bodies).Get("options.num_ctx").Int())
	assert.Equal(t, 6039, reply.Usage.TotalTokens)
	assert.Empty(t, c.shown(llm.DeltaNotice))
	c.Thinking = "low"
	c.answer(llm.Text("a note"))
	assert.JSONEq(t, `["low","Hm.","a.md","a note"]`, (<-bodies).Get("[think,messages.2.thinking,messages.2.tool_calls.0.function.arguments.path,messages.3.content]").Raw)

	_, err := c.try(tokens(40_000))
	var overflow *llm.OverflowError
	require.ErrorAs(t, err, &overflow)
	assert.Contains(t, overflow.Detail, "models.ollama/llama3.context_window")
}

func TestOllamaGetsShortNamesAndRoomToGrow(t *testing.T) {
	c := newChat(t, "ollama/llama3")
	c.Tools = []llm.ToolSpec{{Name: "mcp__orion__capture"}, {Name: "mcp__other__capture"}}
	advertise128k(c.server)
	bodies := make(chan gjson.Result, 2)
	c.server.Mux.HandleFunc("POST /api/chat", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- gjson.ParseBytes(body)
		fmt.Fprintln(w, `{"message":{"tool_calls":[{"function":{"name":"capture","arguments":{}}}]},"done":true}`)
	})
	assert.Equal(t, "mcp__orion__capture", c.say("Hi.").ToolCalls()[0].Name)
	assert.JSONEq(t, `[16384,["capture","mcp__other__capture"]]`, (<-bodies).Get("[options.num_ctx,tools.#.function.name]").Raw)
	c.answer(llm.Text(tokens(3000)))
	assert.JSONEq(t, `[16384,"capture","capture"]`, (<-bodies).Get("[options.num_ctx,messages.2.tool_calls.0.function.name,messages.3.tool_name]").Raw)
}

func TestAServerThatCutsThePromptIsNoticed(t *testing.T) {
	for _, model := range []string{"ollama/llama3", "lmstudio/llama3"} {
		c := newChat(t, model, modelserver.Reply{Text: "Hi.", Usage: &modelserver.Usage{Input: 4096, Output: 2}})
		c.saved["providers.lmstudio.base_url"] = c.server.URL
		advertise128k(c.server)
		c.say(tokens(6000))
		assert.Regexp(t, `about 60\d\d tokens but read only 4096.*models\.`+model+`\.context_window`, c.shown(llm.DeltaNotice))
	}
}

func TestAddressesAreReadAsPeopleWriteThem(t *testing.T) {
	for _, test := range []struct{ model, name, value, path string }{
		{"anthropic/m", "ANTHROPIC_BASE_URL", "http://HOST/proxy/", "/proxy/v1/messages"},
		{"anthropic/m", "ANTHROPIC_BASE_URL", "http://HOST/v1", "/v1/messages"},
		{"azure-openai-responses/m", "AZURE_OPENAI_ENDPOINT", "http://HOST/", "/openai/v1/responses"},
		{"azure-openai-responses/m", "AZURE_OPENAI_ENDPOINT", "http://HOST/openai/v1", "/openai/v1/responses"},
		{"google/m", "GOOGLE_GEMINI_BASE_URL", "http://HOST/v1beta/", "/v1beta/models/m:streamGenerateContent"},
		{"ollama/m", "OLLAMA_HOST", "HOST", "/v1/chat/completions"},
		{"ollama/m", "OLLAMA_HOST", " http://HOST/v1/", "/v1/chat/completions"},
		{"mine/org/m", "providers.mine.base_url", "http://HOST", "/v1/chat/completions"},
		{"mine/m", "providers.mine.base_url", "http://HOST/v4/chat/completions", "/v4/chat/completions"},
	} {
		c := newChat(t, test.model, modelserver.Say("Hi."))
		value := strings.Replace(test.value, "HOST", strings.TrimPrefix(c.server.URL, "http://"), 1)
		c.env[test.name], c.saved[test.name] = value, value
		c.say("Hi")
		assert.Equal(t, test.path, c.server.Last().Path, test.value)
	}
}

func TestCodexGetsItsAccountAndNoLimit(t *testing.T) {
	c := newChat(t, "openai-codex/gpt-5.5", modelserver.Say("Hi."))
	claims := base64.RawURLEncoding.EncodeToString([]byte(`{"https://api.openai.com/auth":{"chatgpt_account_id":"account-1"}}`))
	c.env["OPENAI_CODEX_TOKEN"], c.env["OPENAI_CODEX_BASE_URL"], c.MaxTokens = "head."+claims+".mark", c.server.URL+"/codex", 100
	assert.Zero(t, c.say("Hi").Usage.Cost.Total)
	assert.Equal(t, "account-1", c.server.Last().Header.Get("Chatgpt-Account-Id"))
	assert.False(t, c.server.Last().Get("max_output_tokens").Exists())
}

func TestThinkingIsAskedInEachModelsTerms(t *testing.T) {
	for _, test := range []struct{ model, level, path, want string }{
		{"anthropic/claude-sonnet-4-5", "low", "thinking.budget_tokens", "2048"},
		{"anthropic/claude-sonnet-5", "high", "output_config.effort", "high"},
		{"anthropic/claude-sonnet-5", "", "thinking.display", "summarized"},
		{"anthropic/claude-sonnet-5", "off", "output_config.effort", "low"},
		{"anthropic/claude-opus-9-1", "medium", "[thinking.type,output_config.effort]", `["adaptive","medium"]`},
		{"anthropic/claude-opus-4-7", "high", "thinking.display", "summarized"},
		{"anthropic/claude-opus-4-7", "", "thinking", ""},
		{"anthropic/claude-sonnet-4-20250514", "off", "[thinking,output_config]", "[]"},
		{"openai/gpt-5.1", "off", "reasoning.effort", "none"},
		{"openai/gpt-5.3-codex", "off", "reasoning.effort", "low"},
		{"openai/gpt-5", "off", "reasoning.effort", "minimal"},
		{"openai/gpt-4o", "high", "reasoning", ""},
		{"google/gemini-2.5-flash", "off", "generationConfig.thinkingConfig.thinkingBudget", "0"},
		{"google/gemini-3-pro-preview", "medium", "generationConfig.thinkingConfig.thinkingLevel", "HIGH"},
		{"openrouter/openai/gpt-5", "low", "reasoning.effort", "low"},
	} {
		c := newChat(t, test.model, modelserver.Say("Hi."))
		c.Thinking = test.level
		c.say("Hi")
		assert.Equal(t, test.want, c.server.Last().Get(test.path).String(), test)
	}
}

func TestAnthropicIsAskedToStreamLongArguments(t *testing.T) {
	c := newChat(t, modelserver.Anthropic.Model(), modelserver.Fail(400, "tools.0.custom.eager_input_streaming: Extra inputs are not permitted"), modelserver.Say("Hi."))
	c.say("Hi")
	assert.True(t, c.server.Requests()[0].Get("tools.0.eager_input_streaming").Bool())
	assert.NotContains(t, c.server.Last().Body, "eager_input_streaming", "a proxy that refuses it does without")
}

func TestOpenRouterGetsItsReasoningBack(t *testing.T) {
	for want, deltas := range map[string][]string{
		`{"reasoning_content":"Plain."}`: {`"reasoning":"Plain.","reasoning_details":[{"type":"reasoning.text","text":"Plain."}]`},
		`{"reasoning_details":[{"type":"reasoning.text","index":0,"text":"One.","signature":"a"},{"type":"reasoning.text","index":1,"text":"Two.","signature":"b"}]}`: {
			`"reasoning":"On","reasoning_details":[{"type":"reasoning.text","index":0,"text":"On","signature":""}]`,
			`"reasoning":"e.","reasoning_details":[{"type":"reasoning.text","index":0,"text":"e."},{"type":"reasoning.text","index":0,"signature":"a"}]`,
			`"reasoning":"Two.","reasoning_details":[{"type":"reasoning.text","index":1,"text":"Two.","signature":"b"}]`,
		},
		`{"reasoning_details":[{"type":"reasoning.summary","summary":"In short."},{"type":"reasoning.encrypted","data":"x"}]}`: {
			`"reasoning_details":[{"type":"reasoning.summary","summary":"In "}]`,
			`"reasoning_details":[{"type":"reasoning.summary","summary":"short."},{"type":"reasoning.encrypted","data":"x"}]`,
		},
	} {
		c := newChat(t, modelserver.Chat.Model())
		bodies := make(chan gjson.Result, 2)
		c.server.Mux.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			bodies <- gjson.ParseBytes(body)
			for _, delta := range append(deltas, `"content":"Hi."`) {
				fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{%s}}]}\n\n", delta)
			}
			fmt.Fprint(w, "data: [DONE]\n\n")
		})
		c.say("One.")
		c.restart()
		c.say("Two.")
		<-bodies
		assert.JSONEq(t, want, (<-bodies).Get("messages.2.{reasoning_content,reasoning_details}").Raw)
	}
}

func TestSettingsOverrideLimitsAndPrices(t *testing.T) {
	c := newChat(t, "openai/new-1.5", modelserver.Reply{Text: "Hi.", Usage: &modelserver.Usage{Input: 1e6, Output: 1e6}})
	c.saved = map[string]string{"models.openai/new-1.5.context_window": "9000", "models.openai/new-1.5.input_price": "2", "models.openai/new-1.5.output_price": "5"}
	model, err := c.client.Model(t.Context(), c.Model)
	require.NoError(t, err)
	assert.Equal(t, llm.Model{Provider: "openai", ID: "new-1.5", ContextWindow: 9000, MaxOutput: 4500, Images: true}, model)
	assert.InDelta(t, 7, c.say("Hi").Usage.Cost.Total, 1e-9)
}

func TestTheDefaultIsInTheCatalogOrOnTheUsersServer(t *testing.T) {
	c := newChat(t, "")
	for _, key := range []string{"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY", "AZURE_OPENAI_API_KEY"} {
		name, err := c.client.DefaultModel(t.Context())
		require.NoError(t, err)
		require.NoError(t, c.client.Check(t.Context(), name), "the catalog knows the default")
		delete(c.env, key)
	}
	name, _ := c.client.DefaultModel(t.Context())
	assert.Equal(t, "ollama/scripted", name)
	delete(c.env, "OLLAMA_HOST")
	_, err := c.client.DefaultModel(t.Context())
	require.ErrorIs(t, err, client.ErrNoModel)
}

func TestWebSearchGivesTheDigestAndItsSources(t *testing.T) {
	const page = `"title":"Plums","url":"https://example.com/p"`
	for format, test := range map[modelserver.Format]struct{ asked, body string }{
		modelserver.Anthropic: {"tools.0.max_uses", `{"type":"message","stop_reason":"end_turn","content":[{"type":"server_tool_use","name":"web_search"},
			{"type":"web_search_tool_result","content":[{` + page + `}]},{"type":"text","text":"Ripe."}]}`},
		modelserver.Responses: {`tools.#(type=="web_search")`, `{"object":"response","output":[{"type":"web_search_call"},
			{"type":"message","content":[{"text":"Ripe.","annotations":[{` + page + `}]}]}]}`},
		modelserver.Chat: {"plugins.0.id", `{"choices":[{"finish_reason":"stop","message":{"content":"Ripe.","annotations":[{"url_citation":{` + page + `}}]}}]}`},
		modelserver.Gemini: {"tools.0.googleSearch", `{"candidates":[{"finishReason":"STOP","content":{"parts":[{"text":"Ripe."}]},
			"groundingMetadata":{"groundingChunks":[{"web":{"title":"Plums","uri":"https://example.com/p"}}]}}]}`},
	} {
		c := newChat(t, "", modelserver.Reply{Raw: test.body})
		text, err := c.client.WebSearch(t.Context(), format.Model(), "plums", llm.Account{})
		require.NoError(t, err)
		assert.Equal(t, "Ripe.\n\nSources:\n- Plums <https://example.com/p>", text)
		assert.True(t, c.server.Last().Get(test.asked).Exists(), format)
		assert.GreaterOrEqual(t, c.recorded[0].Cost.Total, 0.01)
	}
	_, err := newChat(t, "").client.WebSearch(t.Context(), "ollama/qwen3", "plums", llm.Account{})
	require.ErrorIs(t, err, client.ErrNoWebSearch)
}

func TestAPausedSearchIsSentBackAsItCame(t *testing.T) {
	const found = `{"type":"web_search_tool_result","tool_use_id":"s1","content":[{"title":"Plums","url":"https://example.com/p","encrypted_content":"x"}]}`
	paused := modelserver.Reply{Raw: `{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"s1","input":{}}}
		{"type":"content_block_delta","index":0,"delta":{"type":"input_json_delta","partial_json":"{\"query\":\"plums\"}"}}
		{"type":"content_block_start","index":1,"content_block":` + found + `}
		{"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}
		{"type":"content_block_delta","index":2,"delta":{"type":"citations_delta","citation":{"encrypted_index":"y"}}}
		{"type":"content_block_delta","index":2,"delta":{"type":"text_delta","text":"Ripe"}}
		{"type":"message_delta","delta":{"stop_reason":"pause_turn"}} {"type":"message_stop"}`}
	c := newChat(t, modelserver.Anthropic.Model(), paused, modelserver.Say(" in August."), paused, paused, paused, paused)

	text, err := c.client.WebSearch(t.Context(), c.Model, "plums", llm.Account{})
	require.NoError(t, err)
	assert.Equal(t, "Ripe in August.\n\nSources:\n- Plums <https://example.com/p>", text)
	assert.JSONEq(t, `{"role":"assistant","content":[{"type":"server_tool_use","id":"s1","input":{"query":"plums"}},`+found+
		`,{"type":"text","text":"Ripe","citations":[{"encrypted_index":"y"}]}]}`, c.server.Last().Get("messages.1").Raw)
	assert.Len(t, c.recorded, 2)

	text, err = c.client.WebSearch(t.Context(), c.Model, "plums", llm.Account{})
	require.NoError(t, err)
	assert.Contains(t, text, "did not finish")
}

func TestAListOfModelsNeedsNoEnvelope(t *testing.T) {
	c := newChat(t, "")
	c.server.Mux.HandleFunc("/bare/models", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`[{"id":"plum"}]`)) })
	c.saved["providers.together.base_url"] = c.server.URL + "/bare"
	require.NoError(t, c.client.Check(t.Context(), "together/plum"))
}
