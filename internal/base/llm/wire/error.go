package wire

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Kind is what can be done about a failed exchange.
type Kind int

// The kinds of failure.
const (
	// Refused is any failure that another try would only repeat.
	Refused Kind = iota
	Transient
	Stalled
	Unreachable
	BadKey
	NoCredit
	NotFound
	Overflow
	BadImage
	BadSignature
	// BadOption is the refusal of a parameter that the request can do without.
	BadOption
)

// Error is a failed exchange.
type Error struct {
	Kind Kind
	// Status is 0 for a failure before or after the HTTP status.
	Status  int
	Message string
	// RetryAfter is how long the provider asked to be left alone.
	RetryAfter time.Duration
	// Invalid marks the refusal of a request for its form, which another form may escape.
	Invalid bool
	// BrokeOff marks a request that the provider had taken, and so charges for.
	BrokeOff bool
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s (HTTP %d)", e.Message, e.Status)
}

// Window is the limit that an overflow's message names, or 0.
func (e *Error) Window() int {
	limit := regexp.MustCompile(`(?i)(?:tokens > |\(TPM\): Limit |\+ \d+ > |(?:length|window|size|allowed|max limit)(?: is| of)?(?: only)?:? \(?)(\d[\d,]{3,})`)
	sent := regexp.MustCompile(`(?i)input length \(?\d`)
	match := limit.FindStringSubmatch(sent.ReplaceAllString(e.Message, ""))
	if match == nil {
		return 0
	}
	window, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", ""))
	return window
}

// Affordable is the longest reply that OpenRouter says the balance would cover, or 0.
func (e *Error) Affordable() int {
	_, rest, _ := strings.Cut(e.Message, "can only afford ")
	var tokens int
	_, _ = fmt.Sscanf(strings.ReplaceAll(rest, ",", ""), "%d", &tokens) // without a number it stays 0
	return tokens
}

// ReplyLimit is the longest reply that the model can give, where the request asked for more, or 0.
func (e *Error) ReplyLimit() int {
	match := regexp.MustCompile(`max_(?:completion_|output_)?tokens\b.*?(?:at most|\d >|or equal to|\[1,) \W?(\d+)`).FindStringSubmatch(e.Message)
	if match == nil || !e.Invalid {
		return 0
	}
	limit, _ := strconv.Atoi(match[1])
	return limit
}

func responseError(response *http.Response) *Error {
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	failure := gjson.Result{Type: gjson.String, Str: string(data)}
	if gjson.ValidBytes(data) {
		failure = gjson.ParseBytes(data)
	}
	for _, path := range []string{"0.error", "error"} {
		if inner := failure.Get(path); inner.Exists() {
			failure = inner
		}
	}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		failure = gjson.Result{}
	}
	err := classify(response.StatusCode, failure)
	err.Status, err.Message = response.StatusCode, cmp.Or(err.Message, http.StatusText(response.StatusCode))
	asked := RetryAfter(response.Header)
	err.RetryAfter = cmp.Or(asked, err.RetryAfter)
	// This is how OpenRouter says that the credit is only held by calls in flight.
	if err.Status == http.StatusPaymentRequired && asked > 0 {
		err.Kind = Transient
	}
	// Anthropic and OpenAI say so where the status misleads.
	switch again := response.Header.Get("X-Should-Retry"); {
	case again == "true" && err.Kind == Refused:
		err.Kind = Transient
	case again == "false" && err.Kind == Transient:
		err.Kind = Refused
	}
	return err
}

// StreamError reads an error object that came inside a 200 reply.
func StreamError(failure gjson.Result) *Error {
	status := int(failure.Get("code").Int())
	if status < 400 || status > 599 {
		switch name := failure.Get("type").Str + " " + failure.Get("code").Str; {
		case mentions(name, "rate_limit", "too_many_requests"):
			status = http.StatusTooManyRequests
		case mentions(name, "billing_error"):
			status = http.StatusPaymentRequired
		case mentions(name, "authentication_error", "permission_error", "invalid_api_key"):
			status = http.StatusUnauthorized
		case mentions(name, "not_found"):
			status = http.StatusNotFound
		case mentions(name, "request_too_large"):
			status = http.StatusRequestEntityTooLarge
		case mentions(name, "invalid", "context_length", "_policy", "content_filter", "data_residency"):
			status = http.StatusBadRequest
		default:
			status = http.StatusInternalServerError
		}
	}
	return classify(status, failure)
}

func classify(status int, failure gjson.Result) *Error {
	message := cmp.Or(failure.Get("message").Str, failure.Get("detail").String(), failure.String())
	// OpenRouter wraps the words of the provider behind it.
	message = strings.Join(strings.Fields(message+" "+failure.Get("metadata.raw").String()), " ")
	if window := failure.Get("n_ctx"); window.Exists() {
		message += " (context size " + window.Raw + ")"
	}
	codes := failure.Get("[code,type,param,details.error_code,details.#.reason,details.#.violations.#.quotaId]").Raw
	delay, _ := time.ParseDuration(failure.Get("details.#.retryDelay|0").Str)
	words := withoutEcho(message) + " " + codes
	// llama.cpp and LM Studio report a history that the model's template refuses as a fault of their own.
	if status == http.StatusInternalServerError && mentions(words, "jinja", "raise_exception", "roles must alternate", "chat template") {
		status = http.StatusBadRequest
	}
	kind := kindOf(status, words)
	// What a filter refused is not sent again in other words.
	invalid := (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) &&
		slices.Contains([]Kind{Refused, BadImage, BadSignature, BadOption}, kind) && !mentions(words, "policy", "content_filter", "flagged", "moderation", "data_residency")
	return &Error{Kind: kind, Message: message, RetryAfter: cmp.Or(delay, waitNamedIn(message)), Invalid: invalid}
}

// withoutEcho keeps only the verdicts and places of a list of Pydantic's errors, as Mistral and vLLM give.
// Each also quotes its input, and a note may speak of a policy or a context window.
func withoutEcho(message string) string {
	if !mentions(message, `"input":`, `'input':`) {
		return message
	}
	verdicts := regexp.MustCompile(`["'](?:msg|loc)["']: ?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[(\[][^)\]]*)`).FindAllString(message, -1)
	return cmp.Or(strings.Join(verdicts, " "), message)
}

// waitNamedIn reads a rate limit's wait from its words, since inside a stream it has no header.
func waitNamedIn(message string) time.Duration {
	match := regexp.MustCompile(`(?:try again in|retry after) ((?:[\d.]+(?:ms|h|m| ?s))+)(?:econds?)?\b`).FindStringSubmatch(strings.ToLower(message))
	if match == nil {
		return 0
	}
	wait, _ := time.ParseDuration(strings.ReplaceAll(match[1], " ", ""))
	return wait
}

func kindOf(status int, words string) Kind {
	switch {
	case status == http.StatusPaymentRequired || mentions(words, "insufficient_quota", "credit balance", "credit_balance",
		"usage_limit", "spend_limit", "api usage limits", "PerDayPer"):
		return NoCredit
	// One request that is over the limit for a whole minute never passes, however long the wait.
	case mentions(words, "request too large for") && mentions(words, "(TPM)"):
		return Overflow
	// Groq refuses a call that its own model wrote badly.
	case status == http.StatusTooManyRequests || mentions(words, "tool_use_failed", "output_parse_failed"):
		return Transient
	case status == http.StatusForbidden && mentions(words, "flagged", "moderation", "guardrail", "blocked", "region"):
		return Refused
	case status == http.StatusUnauthorized || status == http.StatusForbidden || mentions(words, "api key not valid", "api_key_invalid", "incorrect api key"):
		return BadKey
	// The refusal of a signature goes on to name what changed before it, which may be an image.
	case status < http.StatusInternalServerError &&
		mentions(words, "signature", "encrypted content", "encrypted_content", "cannot be modified", "required following item"):
		return BadSignature
	case mentions(words, "context length", "context_length", "context window", "context size", "context limit",
		"prompt is too long", "input is too long", "input token count", "maximum prompt length", "reduce the length",
		"prompt too long", "allowed input length", "range of input length", "model token limit",
		"too_many_prompt_tokens", "requested_too_many_tokens", "all messages is too long"):
		return Overflow
	case mentions(words, "image"):
		return BadImage
	case status >= 500 || status == http.StatusRequestTimeout || status == http.StatusConflict:
		return Transient
	case status == http.StatusRequestEntityTooLarge:
		return Overflow
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status < 400:
		return NotFound
	case mentions(words, "reasoning", "thinking", "stream_options", "prompt_cache_key", "effort", "eager_input"):
		return BadOption
	}
	return Refused
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, strings.ToLower(phrase)) })
}

// RetryAfter is how long a response asks to be left alone; 0 if it does not say.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date))
	}
	seconds, _ := time.ParseDuration(value + "s")
	millis, _ := time.ParseDuration(header.Get("Retry-After-Ms") + "ms")
	return max(0, cmp.Or(millis, seconds))
}

// Interrupted is a reply that the provider gave up on, with no more than a word for why.
func Interrupted(reason string) *Error {
	return &Error{Kind: Transient, Message: "the provider failed in the middle of the reply (" + reason + ")"}
}

// Declined is a reply that the provider ended for a reason of its own, such as a filter.
func Declined(reason string) *Error {
	return &Error{Message: "the provider declined to go on (" + reason + ")"}
}
