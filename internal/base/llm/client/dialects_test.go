package client_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/base/llm"
	"orion/internal/base/llm/chatgpt"
	"orion/internal/testkit/modelserver"
)

// onServer is a chat with a hosted service that the user has named.
func onServer(t *testing.T, model string, replies ...modelserver.Reply) *chat {
	c := newChat(t, model, replies...)
	c.name(model)
	return c
}

func (c *chat) name(model string) {
	provider, _, _ := strings.Cut(model, "/")
	c.saved["providers."+provider+".base_url"], c.saved["providers."+provider+".local"] = c.server.URL, "false"
}

func TestASessionIsSwitchedBetweenAllProvidersAtRandom(t *testing.T) {
	t.Parallel()
	models := []string{"azure-openai-responses/gpt-5", "google/gemini-3.7-flash", "anthropic/claude-sonnet-5", "ollama/qwen3", "openai-codex/gpt-5.5", "deepseek/deepseek-flash", "mistral/mistral-small"}
	for _, format := range modelserver.Formats() {
		models = append(models, format.Model())
	}
	picture := noise(t, 4, 4)
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		c := onServer(t, "deepseek/deepseek-flash")
		c.name("mistral/")
		c.env["OPENAI_CODEX_TOKEN"], c.env["OPENAI_CODEX_BASE_URL"], c.saved["max_retries"] = "token", c.server.URL, "0"
		some := func() (blocks []llm.Block) {
			for range random.IntN(3) {
				blocks = append(blocks, []llm.Block{llm.Text("words"), llm.Text(""), llm.Text(" \n"), picture}[random.IntN(4)])
			}
			return blocks
		}
		for range 30 {
			c.Model = models[random.IntN(len(models))]
			reply := modelserver.Reply{Text: []string{"", " ", "Yes."}[random.IntN(3)], Thinking: []string{"", "Hm."}[random.IntN(2)], Drop: random.IntN(8) == 0}
			for range random.IntN(3) {
				reply.Calls = append(reply.Calls, readCall("a.md"))
			}
			c.server.Queue(reply)
			if random.IntN(2) == 0 {
				c.add(some()...)
			}
			got, _ := c.step(t.Context(), nil) // a dropped stream fails, and the session goes on
			for _, call := range got.ToolCalls() {
				if random.IntN(6) > 0 {
					c.Messages = append(c.Messages, llm.ToolResult(call, random.IntN(2) == 0, some()...))
				}
			}
			if random.IntN(5) == 0 {
				c.restart()
			}
		}
		require.Empty(t, c.server.Refusals(), "seed %d", seed)
		require.Len(t, c.server.Requests(), 30)
	}
}

func TestARefusedHistoryIsSentAsPlainText(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *chat) {
		c.server.Queue(modelserver.Reply{Thinking: "Hm.", Calls: []modelserver.Call{readCall("a.md")}}, modelserver.Fail(400, "a rule of our own"), modelserver.Use("read", nil), modelserver.Say("Two."))
		c.say("Read.")
		c.answer(llm.Text("plums"), noise(t, 4, 4))
		assert.Contains(t, c.shown(llm.DeltaNotice), "once more as plain text")
		flat := c.server.Last().Messages
		require.Len(t, flat, 1)
		assert.Regexp(t, `(?s)^Read\..*read with \{"path":"a.md"\}.*plums`, flat[0].Text)
		assert.Empty(t, flat[0].Images)

		c.restart()
		c.answer(llm.Text("pears"))
		assert.Equal(t, flat[0], c.server.Last().Messages[0], "what was refused stays plain, so the cache holds")
		assert.Equal(t, []string{"pears"}, c.server.Last().Results())
		assert.Empty(t, c.server.Refusals())

		c.server.Queue(modelserver.Fail(400, "flagged by our usage policy"))
		_, err := c.try("Again.")
		require.ErrorContains(t, err, "usage policy")
		assert.Len(t, c.server.Requests(), 5, "what a filter refused is not sent again")
	})
}

func TestAHistoryThatATemplateRefusesIsSentAsPlainText(t *testing.T) {
	for _, refusal := range []modelserver.Reply{
		modelserver.Fail(500, "Error: Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/..."),
		{Raw: `data: {"error":{"message":"Error rendering prompt with jinja template: Only user and assistant roles are supported!"}}` + "\n\n"},
	} {
		c := newChat(t, "lmstudio/any", modelserver.Use("read", nil), refusal, modelserver.Say("Plums."))
		c.saved["providers.lmstudio.base_url"] = c.server.URL + "/v1"
		c.say("Read.")
		c.answer(llm.Text("plums"))
		assert.Len(t, c.server.Last().Messages, 1)
	}
}

func TestPlainTextThatDidNotHelpCostsNoImage(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *chat) {
		c.server.Queue(modelserver.Fail(400, "Out of order."), modelserver.Fail(400, "Out of order."), modelserver.Say("Seen."))
		c.add(noise(t, 4, 4))
		_, err := c.try("Look.")
		require.ErrorContains(t, err, "Out of order")
		c.say("Again.")
		assert.Len(t, imagesSent(c.server.Last()), 1)
	})
}

func TestAReplyLimitThatIsRefusedIsLearnt(t *testing.T) {
	c := newChat(t, "openrouter/new/model", modelserver.Fail(400, "max_tokens is too large: 8192. This model supports at most 2048 completion tokens"),
		modelserver.Say("One."), modelserver.Say("Two."))
	c.say("Hi")
	c.say("Again")
	for _, request := range c.server.Requests()[1:] {
		assert.Contains(t, request.Body, `"max_tokens":2048`)
	}
}

func TestASmallBalanceAtOpenRouterGetsAShorterReply(t *testing.T) {
	c := newChat(t, "openrouter/anthropic/claude-sonnet-4.6", modelserver.Say("One."), modelserver.Say("Two."))
	c.server.Limit(modelserver.Limits{Affordable: 40_000})
	c.say("Hi")
	assert.Empty(t, c.server.Refusals())
	c.server.Limit(modelserver.Limits{Affordable: 2000})
	c.say("Hi")
	assert.Contains(t, c.shown(llm.DeltaNotice), "is low")
	c.server.Limit(modelserver.Limits{Affordable: 20})
	_, err := c.try("Hi")
	require.ErrorContains(t, err, "Add credit")
}

func TestRepliesAreReadInEachProvidersWords(t *testing.T) {
	const hi = `"choices":[{"finish_reason":"stop","message":{"content":"Hi."}}]`
	for _, test := range []struct {
		model, raw, thinking string
		cost                 float64
	}{
		{"openrouter/a/b", `{` + hi + `,"usage":{"cost":0.016,"is_byok":true,"cost_details":{"upstream_inference_cost":0.314}}}`, "", 0.33},
		{"openrouter/a/b", `{` + hi + `,"usage":{"cost":0.2,"is_byok":false,"cost_details":{"upstream_inference_cost":0.2}}}`, "", 0.2},
		{"perplexity/sonar", `{"choices":[{"finish_reason":"stop","delta":{"content":""},"message":{"content":"Hi."}}],"usage":{"cost":{"total_cost":0.006}}}`, "", 0.006},
		{"perplexity/sonar", `{"choices":[{"delta":{"content":"Hi."},"message":{"content":"Hi."}}]} {"choices":[{"finish_reason":"stop","delta":{},"message":{"content":"Hi."}}]}`, "", 0},
		{"mine/qwen", `{"choices":[{"finish_reason":"stop","message":{"content":"<think>Hm.</think>\nHi."}}]}`, "Hm.", 0},
		{"openai-codex/gpt-5.5", `{"object":"response","output":[{"type":"reasoning","content":[{"type":"reasoning_text","text":"Hm."}]},{"type":"message","content":[{"text":"Hi."}]}]}`, "Hm.", 0},
	} {
		c := onServer(t, test.model, modelserver.Reply{Raw: test.raw})
		c.env["OPENAI_CODEX_TOKEN"] = "token"
		reply := c.say("Hi")
		assert.Equal(t, []string{"Hi.", "Hi.", test.thinking}, []string{reply.Text(), c.shown(llm.DeltaText), c.shown(llm.DeltaThinking)}, test.raw)
		assert.InDelta(t, test.cost, reply.Usage.Cost.Total, 1e-9, test.raw)
	}
}

func TestFailuresAreReadInEachProvidersWords(t *testing.T) {
	for want, reply := range map[string]modelserver.Reply{
		"Check the key":  {Status: 400, Raw: `{"code":"Client specified an invalid argument","error":"Incorrect API key provided: xa***ey."}`},
		"does not fit":   {Status: 400, Raw: `{"error":{"message":"The total length of all messages is too long.","type":"too_many_prompt_tokens","code":400}}`},
		"the slot broke": {Raw: "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\nerror: {\"code\":400,\"message\":\"the slot broke\"}\n\ndata: [DONE]\n\n"},
		"out of memory":  {Raw: "event: error\ndata: {\"code\":400,\"message\":\"out of memory\"}\n\n"},
	} {
		_, err := onServer(t, "mine/m", reply).try("Hi")
		require.ErrorContains(t, err, want)
	}
	c := onServer(t, "groq/m", modelserver.Reply{Status: 400, Raw: `{"error":{"message":"Failed to call a function.","type":"invalid_request_error","code":"tool_use_failed"}}`}, modelserver.Say("Hi."))
	assert.Equal(t, "Hi.", c.say("Hi").Text())
}

func TestGeminiIsAskedForTheRestOfAReply(t *testing.T) {
	start := modelserver.Reply{Raw: `{"candidates":[{"finishReason":"CONTINUATION","continuationToken":"dG9rZW4=","content":{"parts":[{"text":"Ripe"}]}}]}`}
	c := newChat(t, modelserver.Gemini.Model(), start, modelserver.Say(" in August."))
	reply := c.say("When?")
	assert.Equal(t, "Ripe in August.", reply.Text())
	assert.Equal(t, llm.StopEnd, reply.StopReason)
	assert.Equal(t, "dG9rZW4=", c.server.Last().Get("continuationToken").Str)
	assert.Len(t, c.recorded, 2)
}

func TestOpenAIsKeepalivesHoldOffAStall(t *testing.T) {
	t.Parallel()
	c := newChat(t, modelserver.Responses.Model())
	c.saved["stream_idle_timeout"], c.saved["max_retries"] = "2s", "0"
	c.server.Mux.HandleFunc("POST /", func(w http.ResponseWriter, _ *http.Request) {
		for range 30 {
			fmt.Fprint(w, "event: keepalive\ndata: {\"type\":\"keepalive\"}\n\n")
			_ = http.NewResponseController(w).Flush()
			time.Sleep(100 * time.Millisecond)
		}
		fmt.Fprint(w, `data: {"object":"response","output":[{"type":"message","content":[{"text":"Hi."}]}]}`)
	})
	assert.Equal(t, "Hi.", c.say("Think.").Text())
}

func TestAHungProviderIsReportedAndCounted(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *chat) {
		c.saved["stream_idle_timeout"] = "6s"
		c.server.Queue(modelserver.Reply{Wait: t.Context().Done()})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		c.add(llm.Text(tokens(1000)))
		_, err := c.step(ctx, func(llm.Delta) { stop() })
		require.ErrorIs(t, err, context.Canceled)
		assert.Contains(t, c.shown(llm.DeltaNotice), "has sent nothing for 1s")
		require.Len(t, c.recorded, 1)
		assert.Greater(t, c.recorded[0].Input, 1000)
		assert.True(t, c.recorded[0].Cost.Estimated)
	})
}

func TestAReplyThatBrokeOffIsCountedByItsLength(t *testing.T) {
	eachFormat(t, func(t *testing.T, c *chat) {
		c.saved["max_retries"] = "0"
		c.server.Queue(modelserver.Reply{Thinking: tokens(300), Text: tokens(200), Drop: true, Usage: &modelserver.Usage{Input: 10}})
		_, err := c.try("Hi")
		require.Error(t, err)
		assert.Equal(t, 500, c.recorded[0].Output)
	})
}

func TestASignedInPlanGetsItsToolsInANamespace(t *testing.T) {
	c := newChat(t, "openai-codex/gpt-5.5", modelserver.Use("read", nil), modelserver.Say("Hi."))
	grant := chatgpt.Grant{ClientID: "client", Access: "access", Expires: time.Now().Add(time.Hour)}
	c.env["OPENAI_CODEX_TOKEN"], c.env["OPENAI_CODEX_BASE_URL"], c.MaxTokens = grant.String(), c.server.URL, 100
	c.say("Hi")
	c.answer(llm.Text("text"))
	assert.Equal(t, "Bearer access", c.server.Last().Header.Get("Authorization"))
	assert.JSONEq(t, `["namespace","read","orion"]`, c.server.Last().Get("[tools.0.type,tools.0.tools.0.name,input.1.namespace,max_output_tokens]").Raw)
}

func TestAPauseEndsWithAChangeOfKey(t *testing.T) {
	c := newChat(t, modelserver.Anthropic.Model(), modelserver.Reply{Status: 429, Text: "slow down", Header: map[string]string{"Retry-After": "3600"}}, modelserver.Say("Hi."))
	for range 2 {
		_, err := c.try("Hi")
		require.ErrorContains(t, err, "tried again in")
	}
	c.env["ANTHROPIC_API_KEY"] = "another-key"
	c.say("Hi")
}
