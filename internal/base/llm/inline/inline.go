// Package inline finds the thinking and the tool calls that a server left in a
// reply's text, as local ones do when they do not know the model's template.
package inline

import (
	"slices"
	"strings"

	"orion/internal/base/llm"
)

const (
	thinkOpen, thinkClose = "<think>", "</think>"
	callOpen, callClose   = "<tool_call>", "</tool_call>"
)

type stage int

const (
	opening stage = iota
	thinking
	afterThinking
	answering
	// holding keeps back what may be calls, until the reply's end tells.
	holding
)

// Reader sorts one reply's text as it streams.
type Reader struct {
	// Bare also takes a call that has no tag around it. Only a local server leaves those in the text.
	Bare bool

	emit  func(llm.Delta)
	stage stage
	// pending may be the start of a tag.
	pending               string
	thought, answer, held strings.Builder
}

// NewReader makes a reader that passes the sorted pieces to emit.
func NewReader(emit func(llm.Delta)) *Reader { return &Reader{emit: emit} }

// Take reads the next piece.
func (r *Reader) Take(delta llm.Delta) {
	if delta.Kind != llm.DeltaText {
		r.emit(delta)
		return
	}
	r.pending += delta.Text
	for before := stage(-1); before != r.stage; r.advance() {
		before = r.stage
	}
}

func (r *Reader) advance() {
	switch visible := strings.TrimLeft(r.pending, " \t\r\n"); r.stage {
	case opening:
		if rest, opened := strings.CutPrefix(visible, thinkOpen); opened {
			r.pending, r.stage = rest, thinking
		} else if !strings.HasPrefix(thinkOpen, visible) || len(r.pending) > 64 {
			r.stage = answering
		}
	case thinking:
		if r.passUpTo(thinkClose, llm.DeltaThinking, &r.thought) {
			r.pending, r.stage = r.pending[len(thinkClose):], afterThinking
		}
	case afterThinking:
		if r.pending = visible; visible != "" {
			r.stage = answering
		}
	case answering:
		if at, begun := r.nextBare(); at >= 0 {
			r.pass(llm.DeltaText, r.pending[:at], &r.answer)
			if r.pending = r.pending[at:]; begun {
				r.stage = holding
			}
		} else if r.passUpTo(callOpen, llm.DeltaText, &r.answer) {
			r.stage = holding
		}
	case holding:
		r.held.WriteString(r.pending)
		r.pending = ""
	}
}

// passUpTo passes on what is surely before the tag, and reports whether the tag is next.
func (r *Reader) passUpTo(tag string, kind llm.DeltaKind, kept *strings.Builder) bool {
	end := strings.Index(r.pending, tag)
	found := end >= 0
	if !found {
		if end = strings.LastIndexByte(r.pending, '<'); end < 0 || !strings.HasPrefix(tag, r.pending[end:]) {
			end = len(r.pending)
		}
	}
	r.pass(kind, r.pending[:end], kept)
	r.pending = r.pending[end:]
	return found
}

func (r *Reader) pass(kind llm.DeltaKind, text string, kept *strings.Builder) {
	if text != "" {
		kept.WriteString(text)
		r.emit(llm.Delta{Kind: kind, Text: text})
	}
}

// Finish gives the reply to request with its text sorted.
func (r *Reader) Finish(reply llm.Message, request llm.Request) llm.Message {
	var calls []llm.Block
	var said string
	if reply.StopReason == llm.StopEnd && len(request.Tools) > 0 {
		calls, said = ownCalls(r.held.String(), r.answer.String(), request)
	}
	switch {
	case r.stage == thinking:
		r.pass(llm.DeltaThinking, r.pending, &r.thought)
	case len(calls) == 0:
		r.pass(llm.DeltaText, r.held.String()+r.pending, &r.answer)
	default:
		r.pass(llm.DeltaText, said, &r.answer)
		reply.StopReason = llm.StopToolUse
	}
	thought, answer := r.thought.String(), r.answer.String()
	// Some templates write the opening tag themselves, so that only the closing one comes.
	if before, after, closed := strings.Cut(answer, "\n"+thinkClose+"\n"); closed && thought == "" && !strings.Contains(before, thinkOpen) && !inFence(before) {
		thought, answer = before, strings.TrimSpace(after)
		for _, delta := range []llm.Delta{{Kind: llm.DeltaDiscard}, {Kind: llm.DeltaThinking, Text: thought}, {Kind: llm.DeltaText, Text: answer}} {
			r.emit(delta)
		}
	}
	if at := slices.IndexFunc(reply.Content, func(block llm.Block) bool { return block.Type == llm.BlockText }); at >= 0 {
		var sorted []llm.Block
		if thought = strings.TrimSpace(thought); thought != "" {
			sorted = append(sorted, llm.Block{Type: llm.BlockThinking, Thinking: thought})
		}
		if answer != "" {
			sorted = append(sorted, llm.Text(answer))
		}
		reply.Content = slices.Concat(reply.Content[:at], sorted, calls, reply.Content[at+1:])
	}
	return reply
}

func inFence(before string) bool {
	open := ""
	for line := range strings.Lines(before) {
		line = strings.TrimLeft(line, " \t>")
		switch fence := line[:len(line)-len(strings.TrimLeft(line, "`~"))]; {
		case len(fence) < 3:
		case open == "":
			open = fence
		case strings.HasPrefix(fence, open):
			open = ""
		}
	}
	// A model may also open one in the middle of a line.
	return open != "" || strings.Count(before, "```")%2 == 1
}
