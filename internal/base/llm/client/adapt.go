package client

import (
	"slices"

	"orion/internal/base/llm"
	"orion/internal/base/llm/ollama"
	"orion/internal/base/llm/repair"
	"orion/internal/base/llm/wire"
)

// adapt changes the job so as to avoid a refusal, and reports whether it could.
// Each change is made once, so the tries end.
func (j *job) adapt(failure *wire.Error, reply llm.Message) bool {
	return j.shorten(failure) || j.avoid(failure, reply) || j.flatten(failure)
}

// shorten learns the limit of a model that the catalog does not know.
func (j *job) shorten(failure *wire.Error) bool {
	limit := failure.ReplyLimit()
	if limit < shortestUsefulReply || limit >= j.model.MaxOutput {
		return false
	}
	j.model.MaxOutput = limit
	j.client.learn(j.model.Name(), func(l *lesson) { l.replyLimit = limit })
	return true
}

// flatten is the last resort, for a rule about histories that Orion does not know.
func (j *job) flatten(failure *wire.Error) bool {
	if !failure.Invalid || j.sentFlat || slices.Contains(j.refused, repair.WholeHistory) {
		return false
	}
	j.refused = append(j.refused, repair.WholeHistory)
	j.out.notice("%s: %v. Sending the conversation once more as plain text. If that works, this model goes on without the images and thinking so far.", j.model.Name(), failure)
	return true
}

// history is the stored one, with all that the model has refused for its form as plain text.
func (j *job) history() []llm.Message {
	stored := j.request.Messages
	if slices.Contains(j.refused, repair.WholeHistory) {
		return repair.Flatten(stored)
	}
	for i, m := range slices.Backward(stored) {
		// Where plain text did not help, the cause was another.
		if j.wrote(&m) && len(m.Content) > 0 && slices.Contains(m.Refused, repair.WholeHistory) {
			return append(repair.Flatten(stored[:i]), stored[i:]...)
		}
	}
	return stored
}

// shortestUsefulReply is in tokens.
const shortestUsefulReply = 500

func (j *job) avoid(failure *wire.Error, reply llm.Message) bool {
	switch failure.Kind {
	case wire.NoCredit:
		affordable := failure.Affordable() * 9 / 10
		if affordable >= shortestUsefulReply && j.affordable == 0 {
			j.affordable = affordable
			j.warnOnce("balance "+j.provider.name, "The balance at "+j.provider.name+" is low, so replies are kept short enough for it.")
			return true
		}
	case wire.BadImage:
		// The images that the model has not yet accepted are the likely ones.
		history := j.request.Messages
		adapted := j.leaveOut(history[j.accepted():], imageData) || j.leaveOut(history, imageData)
		if adapted {
			j.out.notice("%s: %v. Going on without the images that it may mean.", j.model.Name(), failure)
		}
		return adapted
	case wire.BadSignature:
		return j.leaveOut(j.request.Messages, repair.Signature) || j.goPlain(failure)
	case wire.BadOption:
		return j.goPlain(failure)
	case wire.NotFound:
		// A proxy in front of Ollama may pass only Chat Completions.
		if reply.API == (ollama.Format{}).API() {
			j.client.learn(j.model.Name(), func(l *lesson) { l.ollama = &ollama.Facts{} })
			return true
		}
	}
	return false
}

func imageData(block llm.Block) string { return block.Data }

// accepted is the length of the history that the model has answered.
func (j *job) accepted() int {
	for i, m := range slices.Backward(j.request.Messages) {
		if j.wrote(&m) && len(m.Content) > 0 {
			return i
		}
	}
	return 0
}

// leaveOut refuses the values in messages, and reports whether any was still being sent.
func (j *job) leaveOut(messages []llm.Message, value func(llm.Block) string) bool {
	known, before := j.target(j.provider.format).Refused, len(j.refused)
	for _, m := range messages {
		for _, block := range m.Content {
			if value(block) == "" {
				continue
			}
			if fingerprint := repair.Fingerprint(value(block)); !known[fingerprint] {
				j.refused, known[fingerprint] = append(j.refused, fingerprint), true
			}
		}
	}
	return len(j.refused) > before
}

func (j *job) goPlain(failure *wire.Error) bool {
	if j.plain {
		return false
	}
	j.plain = true
	j.client.learn(j.model.Name(), func(l *lesson) { l.plainAt = append(slices.Clip(l.plainAt), j.request.Thinking) })
	j.out.notice("%s: %v. Going on with the model's own defaults.", j.model.Name(), failure)
	return true
}
