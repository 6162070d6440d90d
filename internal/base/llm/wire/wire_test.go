package wire_test

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
	"orion/internal/base/llm/anthropic"
	"orion/internal/base/llm/completions"
	"orion/internal/base/llm/gemini"
	"orion/internal/base/llm/ollama"
	"orion/internal/base/llm/responses"
	"orion/internal/base/llm/wire"
)

func TestOverflowsAreKnownByTheirWords(t *testing.T) {
	for body, window := range map[string]int{
		`{"code":400,"message":"input length and max_tokens exceed context limit: 190000 + 64000 > 200000"}`:                        200000,
		`{"code":400,"message":"the request exceeds the available context size, try increasing it","n_ctx":4096}`:                   4096,
		`{"code":400,"message":"request (9000 tokens) exceeds the available context size (8192 tokens)"}`:                           8192,
		`{"code":400,"message":"This endpoint's maximum context length is 32,768 tokens. However, you requested about 40000"}`:      32768,
		`{"code":400,"message":"Input length 9000 exceeds the maximum allowed input length of 8,192 tokens."}`:                      8192,
		`"The model is loaded with context length of only 4096 tokens, which is not enough"`:                                        4096,
		`{"code":"context_length_exceeded","message":"Your input exceeds the context window of this model."}`:                       0,
		`{"code":"rate_limit_exceeded","message":"Request too large for m on tokens per min (TPM): Limit 30000, Requested 41000."}`: 30000,
	} {
		failure := wire.StreamError(gjson.Parse(body))
		assert.Equal(t, wire.Overflow, failure.Kind, body)
		assert.Equal(t, window, failure.Window(), body)
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	for body, kind := range map[string]wire.Kind{
		`{"code":429,"type":"rate_limit_error","message":"Paused.","details":{"error_code":"enforced_spend_limit_reached"}}`:    wire.NoCredit,
		`{"code":400,"message":"You have reached your specified API usage limits."}`:                                            wire.NoCredit,
		`{"code":"project_spend_limit_exceeded","message":"Paused."}`:                                                           wire.NoCredit,
		`{"code":429,"details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}],"message":"Quota"}`:    wire.NoCredit,
		`{"code":429,"details":[{"violations":[{"quotaId":"GenerateRequestsPerMinutePerProjectPerModel"}]}],"message":"Quota"}`: wire.Transient,
		`{"code":400,"message":"API key expired.","details":[{"reason":"API_KEY_INVALID"}]}`:                                    wire.BadKey,
		`{"code":403,"message":"This key may not use the model."}`:                                                              wire.BadKey,
		`{"code":403,"message":"The model requires moderation, and the input was flagged."}`:                                    wire.Refused,
		`{"code":"bio_policy","message":"Declined."}`:                                                                           wire.Refused,
		`{"type":"billing_error","message":"Unpaid."}`:                                                                          wire.NoCredit,
		`{"type":"authentication_error","message":"Revoked."}`:                                                                  wire.BadKey,
		`{"type":"overloaded_error","message":"Overloaded"}`:                                                                    wire.Transient,
		`{"code":"server_error","message":"Failed."}`:                                                                           wire.Transient,
		`{"code":400,"message":"Invalid signature in thinking block. An image before it has changed."}`:                         wire.BadSignature,
	} {
		assert.Equal(t, kind, wire.StreamError(gjson.Parse(body)).Kind, body)
	}
}

func TestAQuotedNoteDoesNotHideARefusedHistory(t *testing.T) {
	for _, note := range []string{"Milk", "the insurance policy", "my credit balance", "a context window", "an image", "Mum's signature"} {
		for _, body := range []string{
			`{"code":400,"message":"[{'type': 'literal_error', 'loc': ('body', 'messages', 3), 'msg': \"Input should be 'user'\", 'input': {'content': 'NOTE'}}]"}`,
			`{"code":422,"message":{"detail":[{"loc":["body","messages",3],"msg":"Extra inputs are not permitted","input":"NOTE"}]}}`,
		} {
			failure := wire.StreamError(gjson.Parse(strings.Replace(body, "NOTE", note, 1)))
			assert.Equal(t, []any{wire.Refused, true}, []any{failure.Kind, failure.Invalid}, failure.Message)
		}
	}
	option := `{"code":422,"detail":[{"loc":["body","reasoning_effort"],"msg":"Extra inputs are not permitted","input":"low"}]}`
	assert.Equal(t, wire.BadOption, wire.StreamError(gjson.Parse(option)).Kind)
}

func TestAReplysLimitIsReadFromTheBody(t *testing.T) {
	for message, limit := range map[string]int{
		"max_tokens is too large: 32000. This model supports at most 4096 completion tokens": 4096,
		"max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens":     8192,
		"`max_completion_tokens` must be less than or equal to `16384`":                      16384,
		"Invalid max_tokens value, the valid range of max_tokens is [1, 8192]":               8192,
		"input length and max_tokens exceed context limit: 190000 + 64000 > 200000":          0,
		"A request may have at most 1000 messages":                                           0,
	} {
		assert.Equal(t, limit, wire.StreamError(gjson.Parse(`{"code":400,"message":"`+message+`"}`)).ReplyLimit(), message)
	}
}

func TestAWaitIsReadFromTheBody(t *testing.T) {
	for body, wait := range map[string]time.Duration{
		`{"code":429,"message":"Quota on input token count","details":[{},{"retryDelay":"34s"}]}`:    34 * time.Second,
		`{"code":"rate_limit_exceeded","message":"Rate limit reached. Please try again in 1m2.5s."}`: 62500 * time.Millisecond,
		`{"code":"rate_limit_exceeded","message":"Please try again in 20ms."}`:                       20 * time.Millisecond,
		`{"type":"too_many_requests","message":"Please retry after 20 seconds."}`:                    20 * time.Second,
		`{"code":429,"message":"Try again in a while."}`:                                             0,
	} {
		failure := wire.StreamError(gjson.Parse(body))
		assert.Equal(t, wire.Transient, failure.Kind, body)
		assert.Equal(t, wait, failure.RetryAfter, body)
	}
}

type answer string

func (a answer) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(a)))}, nil
}

func exchange(t *testing.T, format wire.Format, body string) (llm.Message, error) {
	reply := wire.NewReply(func(llm.Delta) {})
	err := wire.Exchange(t.Context(), &http.Client{Transport: answer(body)}, format, wire.Request{BaseURL: "http://127.0.0.1"}, time.Minute, reply)
	return reply.Message(), err
}

func TestAnUnfinishedReplyIsNotTakenForAWholeOne(t *testing.T) {
	for _, row := range []struct {
		format      wire.Format
		body, words string
		kind        wire.Kind
	}{
		{anthropic.Format{}, `{"type":"message_delta","delta":{"stop_reason":"refusal","stop_details":{"explanation":"No plums."}}}`, "No plums", wire.Refused},
		{responses.Format{}, `{"type":"response.failed","response":{"status":"failed","error":null}}`, "failed", wire.Transient},
		{responses.Format{}, `{"object":"response","status":"incomplete","incomplete_details":{"reason":"content_filter"}}`, "content_filter", wire.Refused},
		{completions.Format{}, `{"choices":[{"finish_reason":"insufficient_system_resource"}]}`, "insufficient", wire.Transient},
		{completions.Format{}, `{"choices":[{"finish_reason":"sensitive"}]}`, "sensitive", wire.Refused},
		{completions.Format{}, `{"choices":[{"finish_reason":"error","error":{"code":402,"message":"No credit."}}]}`, "No credit", wire.NoCredit},
		{gemini.Format{}, `{"promptFeedback":{"blockReason":"SAFETY"}}`, "SAFETY", wire.Refused},
	} {
		_, err := exchange(t, row.format, row.body)
		var failure *wire.Error
		require.ErrorAs(t, err, &failure, row.body)
		assert.Equal(t, row.kind, failure.Kind, row.body)
		assert.Contains(t, failure.Message, row.words)
	}
}

func TestMistralsChunksAndItsWordForAFullWindowAreRead(t *testing.T) {
	message, err := exchange(t, completions.Format{}, `{"choices":[{"delta":{"content":[{"thinking":[{"text":"Hm."}]},{"text":"Ripe"}]}}]}
		{"choices":[{"delta":{"content":" plums"},"finish_reason":"model_length"}]}`)
	require.NoError(t, err)
	assert.Equal(t, []llm.Block{{Type: llm.BlockThinking, Thinking: "Hm."}, llm.Text("Ripe plums")}, message.Content)
	assert.Equal(t, llm.StopLength, message.StopReason)
}

// Whatever a server sends, the reply can be stored and its calls are well formed.
func FuzzDecode(f *testing.F) {
	f.Add(`data: {"type":"content_block_start","index":0,"content_block":{"type":"tool_use","name":"a"}}` + "\n\n" + `data: {"type":"message_stop"}`)
	f.Add(`{"choices":[{"finish_reason":"stop","delta":{"reasoning_details":[{"data":"x"}],"tool_calls":[{"function":{"name":"a","arguments":"[1"}}]}}]}`)
	f.Add(`{"object":"response","output":[{"type":"reasoning"},{"type":"function_call","name":"a","arguments":"{}"}]}`)
	f.Add(`[{"candidates":[{"content":{"parts":[{"functionCall":{"name":"a","args":7}}]},"finishReason":"STOP"}]}]`)
	f.Add(`{"message":{"tool_calls":[{"function":{"name":"a"}}]},"done":true}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, format := range []wire.Format{anthropic.Format{}, responses.Format{}, completions.Format{}, gemini.Format{}, ollama.Format{}} {
			message, err := exchange(t, format, body)
			assert.True(t, err != nil || message.StopReason != "")
			_, err = json.Marshal(message)
			require.NoError(t, err)
			for _, call := range message.ToolCalls() {
				assert.True(t, call.ID != "" && call.Name != "" && gjson.ParseBytes(call.Arguments).IsObject())
			}
		}
	})
}
