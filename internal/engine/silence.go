package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"orion/internal/base/fault"
	"orion/internal/base/llm"
)

// Nudge is what a model is told, once, after an empty reply. A local server may have dropped a call that it could not place.
const Nudge = "Your reply was empty. If it was a call, give a listed tool's exact name. Go on with the request, or say what you did and what is left."

// CutOff is the notice that follows an unfinished answer.
const CutOff = `The reply was cut off at the model's output limit. Say "go on" for the rest.`

// ErrIdle ends a turn whose model neither answered nor did anything.
var ErrIdle = errors.New("did nothing")

const maxReportedFiles = 20

// Empty reports a finished reply with neither words nor calls.
func Empty(reply llm.Message) bool {
	return reply.ErrorMessage == "" && strings.TrimSpace(reply.Text()) == "" && len(reply.ToolCalls()) == 0
}

// Conclude ends a turn on its last reply. Where that is empty, a turn that did
// nothing has failed, and Orion reports on any other in the model's place.
func (t *Turn) Conclude(ctx context.Context, reply llm.Message) (llm.Message, error) {
	cutOff := reply.StopReason == llm.StopLength
	if !Empty(reply) {
		if cutOff {
			t.Notice(CutOff)
		}
		return reply, nil
	}
	silence := t.Route.Name() + " gave an empty reply, twice"
	if cutOff {
		silence = t.Route.Name() + " reached its output limit before it gave an answer"
	}
	changed, err := t.Changed(ctx)
	if err != nil {
		return reply, errors.Join(errors.New(silence), err)
	}
	report := ""
	switch used := t.toolsUsed(); {
	case len(changed) > maxReportedFiles:
		report = fmt.Sprintf("It changed %d files, among them:\n- %s", len(changed), strings.Join(changed[:maxReportedFiles], "\n- "))
	case len(changed) > 0:
		report = "It changed:\n- " + strings.Join(changed, "\n- ")
	case len(used) > 0:
		report = "It used " + strings.Join(used, ", ") + ", and changed no file."
	default:
		remedy := fault.Remedy{Advice: "Send the message again, or choose another model", Label: "Choose another model", Screen: fault.ModelsScreen}
		return reply, remedy.For(fmt.Errorf("%s, and %w", silence, ErrIdle))
	}
	reply = llm.Message{
		Role: llm.RoleAssistant, Provider: reply.Provider, Model: reply.Model, StopReason: llm.StopEnd, Timestamp: time.Now().UnixMilli(),
		Content: []llm.Block{llm.Text(silence + ", so the work may be unfinished. " + report)},
	}
	return reply, t.Record(reply)
}

// toolsUsed names those that ran since the user last spoke, and do more than read.
func (t *Turn) toolsUsed() (names []string) {
	succeeded := map[string]bool{}
	for _, entry := range slices.Backward(t.Transcript.Context()) {
		switch {
		case entry.Is(llm.RoleUser):
			return names
		case entry.Is(llm.RoleToolResult):
			succeeded[entry.Message.ToolCallID] = !entry.Message.IsError
		case entry.Is(llm.RoleAssistant):
			for _, call := range entry.Message.ToolCalls() {
				if used := t.Target(call); succeeded[call.ID] && !used.ReadOnly && !slices.Contains(names, used.BareName()) {
					names = append(names, used.BareName())
				}
			}
		}
	}
	return names
}
