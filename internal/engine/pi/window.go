package pi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/base/transcript"
)

// maxRefusals bounds the tries to make one request fit.
const maxRefusals = 3

// window is a model's context window, in tokens.
type window struct {
	size int
	// fixed is taken by the system prompt and the tools.
	fixed int
	// stated is the size as the catalog or the server gives it, where that is known. A refusal can make size smaller.
	stated int
}

// threshold is where compaction starts; the rest is left for the reply.
func (w window) threshold() int { return w.size - min(w.size/5, 20_000) }

// room is what the history may take.
func (w window) room() int { return w.threshold() - w.fixed }

// messages renders entries for a request. No one result may crowd out the rest.
func (w window) messages(entries []transcript.Entry) []llm.Message {
	messages := make([]llm.Message, len(entries))
	for i, entry := range entries {
		messages[i], _ = entry.Timed()
		if messages[i].Role == llm.RoleToolResult {
			messages[i] = clipResult(messages[i], w.size/4*bytesPerToken)
		}
	}
	return messages
}

// fit returns the history for the next request, compacted first if it has
// passed the threshold or the provider has just refused it.
func (r *run) fit(ctx context.Context, refused bool) ([]llm.Message, error) {
	entries := r.Transcript.Context()
	messages := r.window.messages(entries)
	if r.window.room() <= 0 {
		return nil, r.windowFull(messages)
	}
	used := r.tokensUsed(entries, messages)
	// Where the fixed part leaves little room, a summary of next to nothing would follow each message.
	littleToGain := used-r.window.fixed < r.window.size/10
	if !refused && (used <= r.window.threshold() || littleToGain || r.summaryFailed) {
		return messages, nil
	}

	err := r.compact(ctx, "", used)
	switch {
	case err == nil:
		return r.window.messages(r.Transcript.Context()), nil
	case errors.Is(err, errNothingToCompact):
		if refused || r.window.fixed+messageTokens(messages...) > r.window.size {
			return nil, r.windowFull(messages)
		}
		return messages, nil
	case refused || ctx.Err() != nil || fault.KindOf(err) == fault.Stopped:
		return nil, err
	}
	r.summaryFailed = true
	r.Notice(err.Error())
	return messages, nil
}

// tokensUsed trusts the provider's count for the latest reply where that is above the estimate.
func (r *run) tokensUsed(entries []transcript.Entry, messages []llm.Message) int {
	estimate := r.window.fixed + messageTokens(messages...)
	for i, entry := range slices.Backward(entries) {
		if !entry.Is(llm.RoleAssistant) || entry.Message.Usage == nil {
			continue
		}
		countedBeforeCompaction := entries[0].Type == transcript.TypeCompaction && entry.Timestamp <= entries[0].Timestamp
		if countedBeforeCompaction || entry.Message.Model != r.Route.Model {
			break
		}
		usage := entry.Message.Usage
		return max(estimate, usage.Input+usage.CacheRead+usage.CacheWrite+messageTokens(messages[i:]...))
	}
	return estimate
}

// shrinkWindow learns from the refusal of a request that was estimated at sent tokens.
func (r *run) shrinkWindow(refusal *llm.OverflowError, sent int) {
	if r.window.stated = refusal.Window; refusal.Window > 0 {
		r.engine.windows.Store(refusal.Model, refusal.Window)
		r.window.size = min(r.window.size, refusal.Window, sent)
		return
	}
	r.window.size = min(r.window.size, max(sent/2, min(sent, r.window.fixed*2)))
}

// windowFull names what fills a window that compaction cannot clear.
func (r *run) windowFull(messages []llm.Message) error {
	type part struct {
		name   string
		tokens int
	}
	parts := []part{{"the tool definitions", toolTokens(r.request.Tools)}}
	for _, section := range r.Sections {
		parts = append(parts, part{section.Name + " in the system prompt", textTokens(section.Text)})
	}
	if last := len(messages) - 1; last >= 0 {
		parts = append(parts, part{"the latest message", messageTokens(messages[last])}, part{"the earlier history", messageTokens(messages[:last]...)})
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.tokens, a.tokens) })
	var largest []string
	for _, p := range parts[:min(3, len(parts))] {
		largest = append(largest, fmt.Sprintf("%s (about %d tokens)", p.name, p.tokens))
	}
	advice := "Shorten the largest of these, or use a model with a larger window"
	if r.Scope.Model.Local {
		advice = r.Scope.Model.WindowAdvice() + "; or shorten the largest of these"
	}
	size := ""
	if r.window.stated > 0 {
		size = fmt.Sprintf("%d-token ", r.window.stated)
	}
	return fault.New(fault.Stopped, "the %scontext window of %s is full, and compaction cannot clear it. It is filled by %s. %s",
		size, r.request.Model, strings.Join(largest, ", "), advice)
}
