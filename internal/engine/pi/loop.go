// Package pi is Orion's own tool loop, for every provider.
package pi

import (
	"context"
	"errors"
	"sync"

	"orion/internal/base/event"
	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/engine"
)

// Model streams replies.
type Model interface {
	Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Message, error)
}

// Engine runs turns in this process.
type Engine struct {
	model Model
	// windows holds, by model, the limits that providers have named in refusals.
	windows sync.Map
}

// New makes the engine.
func New(model Model) *Engine { return &Engine{model: model} }

// run is one turn in progress.
type run struct {
	*engine.Turn
	engine *Engine
	// request lacks only the messages.
	request llm.Request
	window  window
	// summaryFailed keeps a broken summariser from being tried at every step.
	summaryFailed bool
}

func (e *Engine) start(turn *engine.Turn) *run {
	r := &run{Turn: turn, engine: e, request: llm.Request{
		Model: turn.Route.Name(), Fallbacks: turn.Fallbacks, Thinking: turn.Thinking,
		System: turn.System(), Tools: turn.Specs(), CacheKey: string(turn.Transcript.ID()), Account: turn.Scope.Account,
	}}
	r.window = window{size: turn.Scope.Model.ContextWindow, fixed: textTokens(r.request.System) + toolTokens(r.request.Tools)}
	if known, ok := e.windows.Load(r.request.Model); ok {
		r.window.size = min(r.window.size, known.(int))
	}
	r.window.stated = r.window.size
	return r
}

// Run asks the model and runs its calls until it has no more.
func (e *Engine) Run(ctx context.Context, turn *engine.Turn) (llm.Message, error) {
	r := e.start(turn)
	brake := engine.Brake{MaxSteps: turn.MaxSteps}
	for {
		reply, err := r.reply(ctx)
		if err == nil && engine.Empty(reply) {
			r.Scope.Emit(event.Discard{})
			reply, err = r.reply(ctx, llm.UserMessage(llm.Text(engine.Nudge)))
		}
		if err != nil {
			return reply, err
		}
		calls := reply.ToolCalls()
		if len(calls) > 0 {
			results, err := r.callAll(ctx, calls, brake.Warning())
			if err = errors.Join(err, ctx.Err()); err != nil {
				return reply, err
			}
			if err := brake.Step(calls, results); err != nil {
				return reply, err
			}
		}
		steered, err := r.Steer()
		if err != nil {
			return reply, err
		}
		if len(calls) == 0 && !steered {
			return r.Conclude(ctx, reply)
		}
	}
}

// reply gets and records the next reply, making room for it first. An aside ends the request, and is not kept.
func (r *run) reply(ctx context.Context, aside ...llm.Message) (llm.Message, error) {
	for refusals := 0; ; refusals++ {
		messages, err := r.fit(ctx, refusals > 0)
		if err != nil {
			return llm.Message{}, err
		}
		request := r.request
		request.Messages = append(messages, aside...)
		reply, err := r.stream(ctx, request, r.Forward)
		if overflow, ok := errors.AsType[*llm.OverflowError](err); ok {
			if refusals == maxRefusals {
				return reply, r.windowFull(messages)
			}
			r.shrinkWindow(overflow, r.window.fixed+messageTokens(messages...))
			continue
		}
		if err != nil {
			return reply, errors.Join(err, r.recordBroken(reply, err))
		}
		r.Spell(&reply)
		return reply, r.Record(reply)
	}
}

// recordBroken keeps what had arrived of a reply that failed or was cancelled.
func (r *run) recordBroken(reply llm.Message, cause error) error {
	if len(reply.Content) == 0 {
		return nil
	}
	reply.ErrorMessage, reply.Remedy = cause.Error(), fault.RemedyOf(cause)
	return r.Record(reply)
}

func (r *run) stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Message, error) {
	var err error
	if request.LocalOnly, err = r.LocalOnly(ctx); err != nil {
		return llm.Message{}, err
	}
	return r.engine.model.Stream(ctx, request, onDelta)
}
