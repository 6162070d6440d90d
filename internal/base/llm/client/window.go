package client

import (
	"context"
	"fmt"
	"math/bits"

	"orion/internal/base/llm"
	"orion/internal/base/llm/ollama"
	"orion/internal/base/llm/wire"
)

const (
	// ollamaDefaultWindow is what Ollama keeps of a prompt unless it is asked for more.
	ollamaDefaultWindow = 4096
	// ollamaFirstWindow holds a chat of some length. Each new size has Ollama load the model again, and read the whole prompt anew.
	ollamaFirstWindow = 16_384
	imageTokens       = 1200
	// Asking Anthropic for more only uses up the rate limit.
	usualReplyLimit = 32_000
)

// estimateTokens is rough, at four bytes a token.
func estimateTokens(r wire.Request) int {
	size := len(r.System)
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	for i := range r.Messages {
		for _, block := range r.Messages[i].Content {
			size += len(block.Text) + len(block.Name) + len(block.Arguments)
			if block.Type == llm.BlockImage {
				size += 4 * imageTokens
			}
		}
	}
	return size/4 + 1
}

// chooseFormat prefers Ollama's own API, where the server has it.
func (j *job) chooseFormat(ctx context.Context) wire.Format {
	if j.provider.name != ollamaProvider {
		return j.provider.format
	}
	facts := j.client.recall(j.model.Name()).ollama
	if facts == nil {
		ctx, cancel := context.WithTimeout(ctx, j.idleTimeout())
		defer cancel()
		// Only an answer is kept: the server may yet be started, or the model pulled.
		shown, err := ollama.Show(ctx, j.client.http, j.provider.baseURL, j.key, j.model.ID)
		if facts = &shown; err == nil {
			j.client.learn(j.model.Name(), func(l *lesson) { l.ollama, l.window = facts, shown.Window })
		}
	}
	if facts.Window == 0 {
		return j.provider.format
	}
	j.model.ContextWindow = min(j.model.ContextWindow, facts.Window)
	j.model.Images, j.model.Efforts = j.model.Images && !facts.Blind, facts.Efforts
	return ollama.Format{}
}

// fitWindow leaves room for the reply, and sees that Ollama will not cut the prompt.
func (j *job) fitWindow(format wire.Format, request *wire.Request, size int) error {
	window, setting := j.model.ContextWindow, j.setting("context_window")
	// Real counts can be half as much again as the estimate.
	request.Model.MaxOutput = min(j.model.MaxOutput, usualReplyLimit, max(window-size*3/2, serverOutput))
	_, native := format.(ollama.Format)
	switch {
	case j.provider.name != ollamaProvider:
	case size > window:
		return &llm.OverflowError{Model: j.model.Name(), Window: window, Detail: fmt.Sprintf(
			"the prompt has about %d tokens and the window %d; if the model allows more, raise the setting %s", size, window, setting)}
	case native:
		wanted := max(ollamaFirstWindow, 1<<bits.Len(uint(size*3/2+serverOutput)))
		request.Window = min(window, j.client.learn(j.model.Name(), func(l *lesson) { l.asked = max(l.asked, wanted) }).asked)
	}
	return nil
}

// checkUncut warns when a local server counts far fewer tokens than it was
// sent, or fewer and just a window's worth.
func (j *job) checkUncut(request wire.Request, sent int, usage llm.Usage) {
	kept, setting := usage.Input+usage.CacheRead+usage.CacheWrite, j.setting("context_window")
	window := 1 << bits.Len(uint(max(kept, 1)-1))
	switch {
	case !j.model.Local:
	case kept >= 1000 && (kept < sent*6/10 || kept < sent*9/10 && kept > window*97/100):
		j.warnOnce("cut "+j.model.Name(), fmt.Sprintf("%s was sent about %d tokens but read only %d, so the server seems to have cut the prompt. %s.",
			j.model.Name(), sent, kept, j.model.WindowAdvice()))
	case j.provider.name == ollamaProvider && request.Window == 0 && sent > ollamaDefaultWindow && kept <= ollamaDefaultWindow && !j.settings.Saved(setting):
		j.warnOnce("cut "+j.model.Name(), fmt.Sprintf("The prompt has about %d tokens, but this Ollama cannot be asked for a window and may keep only %d. "+
			"Start it with a larger OLLAMA_CONTEXT_LENGTH, and give that number to `orion config set %s`.", sent, ollamaDefaultWindow, setting))
	}
}
