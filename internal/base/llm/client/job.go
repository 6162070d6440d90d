package client

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"orion/internal/base/budget"
	"orion/internal/base/config"
	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/base/llm/catalog"
	"orion/internal/base/llm/completions"
	"orion/internal/base/llm/inline"
	"orion/internal/base/llm/repair"
	"orion/internal/base/llm/wire"
)

// job is one request to one model, over however many tries.
type job struct {
	client   *Client
	settings config.Values
	request  llm.Request
	out      *output

	provider provider
	model    catalog.Entry
	key      string
	tools    repair.Toolset

	hasFallback bool
	webSearch   bool
	// plain leaves out the optional parameters.
	plain bool
	// refused fingerprints what the model refused during this job.
	refused []string
	// sentFlat is set if the latest history was as plain as one can be.
	sentFlat bool
	// affordable is the longest reply that the balance covers, once the provider has said.
	affordable int
	// continuation asks for the rest of a reply.
	continuation string
	// latest is the latest reply.
	latest *wire.Reply
	// paused is what earlier replies have made of a turn that the provider paused.
	paused []*wire.Part
}

// meterError is the budget's refusal, which no other try or model may get round.
type meterError struct{ error }

func (e meterError) Unwrap() error { return e.error }

func (c *Client) prepare(ctx context.Context, settings config.Values, request llm.Request, name string, out *output) (*job, error) {
	p, model, err := c.resolve(settings, name)
	if err != nil {
		return nil, err
	}
	if request.LocalOnly && !model.Local {
		return nil, fault.New(fault.Denied, "this conversation may only use local models, and %s is not one: choose one such as ollama/qwen3", name)
	}
	key, err := c.key(ctx, &p)
	if err != nil {
		return nil, err
	}
	known := c.recall(model.Name())
	model.MaxOutput = min(model.MaxOutput, cmp.Or(known.replyLimit, model.MaxOutput))
	return &job{
		client: c, settings: settings, request: request, out: out,
		provider: p, model: model, key: key, tools: repair.Tools(request.Tools),
		plain: slices.Contains(known.plainAt, request.Thinking),
	}, nil
}

// try makes one metered call.
func (j *job) try(ctx context.Context) (llm.Message, error) {
	call := budget.Call{Account: j.request.Account, Model: j.model.Name(), Priced: j.model.Price != nil}
	if err := j.client.options.Meter.Check(ctx, call); err != nil {
		return llm.Message{}, meterError{err}
	}
	format := j.chooseFormat(ctx)
	request := j.wireRequest(format)
	size := estimateTokens(request)
	if err := j.fitWindow(format, &request, size); err != nil {
		return llm.Message{}, err
	}
	if !j.model.Local {
		var err error
		if call, err = j.client.options.Meter.Open(ctx, call, *j.price(llm.Usage{Input: size, Cost: llm.Cost{Estimated: true}})); err != nil {
			return llm.Message{}, meterError{err}
		}
	}

	reply, message, err := j.exchange(ctx, format, request)
	message.API, message.Provider, message.Model = format.API(), j.model.Provider, j.model.ID
	message.Refused, j.latest = j.refused, reply
	for i := range message.Content {
		message.Content[i].Name = j.tools.Original(message.Content[i].Name)
	}
	switch {
	case err != nil:
	// OpenRouter answers so while a model is starting up.
	case format == (completions.Format{OpenRouter: true}) && reply.Stop == llm.StopEnd && len(message.Content)+reply.Usage.Output == 0:
		err = &wire.Error{Kind: wire.Transient, Message: "the reply was empty"}
	default:
		j.checkUncut(request, size, reply.Usage)
	}
	call.Priced = call.Priced || reply.Usage.Cost.Total > 0
	message.Usage = j.price(counted(reply, size, err))
	j.record(ctx, call, *message.Usage)
	return message, err
}

func (j *job) exchange(ctx context.Context, format wire.Format, request wire.Request) (*wire.Reply, llm.Message, error) {
	emit := func(delta llm.Delta) {
		delta.ToolName = j.tools.Original(delta.ToolName)
		j.out.emit(delta)
	}
	var text *inline.Reader
	if _, open := j.provider.format.(completions.Format); open {
		text = inline.NewReader(emit)
		text.Bare, emit = j.model.Local, text.Take
	}
	reply := wire.NewReply(emit)
	reply.Slow = func(silence time.Duration) {
		j.out.waiting("%s has sent nothing for %s. Still waiting; you can stop the turn or choose another model.", j.model.Name(), silence.Round(time.Second))
	}
	err := wire.Exchange(ctx, j.client.http, format, request, j.idleTimeout(), reply)
	if text != nil {
		return reply, text.Finish(reply.Message(), j.request), err
	}
	return reply, reply.Message(), err
}

func (j *job) wrote(m *llm.Message) bool {
	return m.Provider == j.model.Provider && m.Model == j.model.ID
}

func (j *job) target(format wire.Format) repair.Target {
	target := repair.Target{Model: j.model.Model, API: format.API(), Refused: map[string]bool{}}
	add := func(fingerprints []string) {
		for _, fingerprint := range fingerprints {
			target.Refused[fingerprint] = true
		}
	}
	add(j.refused)
	for i := range j.request.Messages {
		if m := &j.request.Messages[i]; j.wrote(m) {
			add(m.Refused)
		}
	}
	return target
}

func (j *job) wireRequest(format wire.Format) wire.Request {
	for _, warning := range j.tools.Warnings {
		j.warnOnce(warning, warning)
	}
	target := j.target(format)
	messages := repair.History(j.history(), target)
	j.client.images.Fit(messages, target)
	j.sentFlat = repair.IsFlat(messages)
	request := wire.Request{
		BaseURL: j.provider.baseURL, Key: j.key, Model: j.model,
		Messages: messages, Tools: j.tools.Specs, WebSearch: j.webSearch, Paused: j.paused, Continuation: j.continuation,
		Thinking: j.request.Thinking, CacheKey: j.request.CacheKey, Plain: j.plain,
	}
	if strings.TrimSpace(j.request.System) != "" {
		request.System = j.request.System
	}
	if j.request.MaxTokens > 0 || j.settings.Saved(j.setting("max_output")) {
		request.MaxTokens = min(cmp.Or(j.request.MaxTokens, j.model.MaxOutput), j.model.MaxOutput)
	}
	if j.affordable > 0 {
		request.MaxTokens = min(cmp.Or(request.MaxTokens, j.affordable), j.affordable)
	}
	return request
}

func (j *job) setting(name string) string { return "models." + j.model.Name() + "." + name }

func (j *job) idleTimeout() time.Duration {
	// A local model can take many minutes to load, and to read a long prompt.
	if j.model.Local && !j.settings.Saved("stream_idle_timeout") {
		return 15 * time.Minute
	}
	return cmp.Or(j.settings.Duration("stream_idle_timeout"), math.MaxInt64)
}

// warnOnce warns of a subject once in each session.
func (j *job) warnOnce(subject, warning string) {
	if _, warned := j.client.warned.LoadOrStore([2]string{j.request.Account.SessionID, subject}, true); !warned {
		j.out.notice("%s", warning)
	}
}
