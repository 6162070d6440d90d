package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"orion/internal/testkit/corpus"
	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

// BenchmarkToldFacts marks the source of 20 facts private, after 1,000 chats that had them in their prompts.
func BenchmarkToldFacts(b *testing.B) {
	model := modelserver.New(b)
	o := withHighCaps(rig.New(b).With(model.Env()).With(map[string]string{"ORION_MODEL": modelserver.Anthropic.Model()}))
	notes := corpus.Corpus{Notes: 10_000 * scale(b), Seed: 1}
	require.NoError(b, notes.Write(o.Vault))
	o.Write("Diary/a.md", "The results came.\n")
	o.Run("search", notes.Question(1))
	say := func(text string, flags ...string) time.Duration {
		model.Forget()
		model.Queue(modelserver.Say(text))
		start := time.Now()
		o.Run(append([]string{"run", "hi"}, flags...)...)
		return time.Since(start)
	}
	model.Queue(modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}))
	for letter := 'a'; letter < 'a'+20; letter++ {
		model.Queue(modelserver.Use("remember", modelserver.Args{"text": fmt.Sprintf("Takes zorbamyx%[1]c from quillpharm%[1]c", letter)}))
	}
	say("Noted.")
	talks := readTalks(b, "talks.txt")
	for i := range 1000 * scale(b) {
		say(strings.Join(talks[i%len(talks)].turns, "\n"))
	}
	// A single rare word has every open note searched for it.
	say("Mind the zorbamyxa.")
	require.Contains(b, model.Last().System, "zorbamyxa")
	toldChat := rig.JSON[[]struct{ SessionID string }](o, "sessions", "list")[0].SessionID

	var marking, later []time.Duration
	for b.Loop() {
		start := time.Now()
		o.Run("private", "add", "Diary")
		say("Hello.")
		marking = append(marking, time.Since(start))
		for range 5 {
			later = append(later, say("Hello."))
		}
		say("Hello.", "--session", toldChat)
		require.NotContains(b, model.Last().Body, "zorbamyxa")
		o.Run("private", "remove", "Diary")
		say("Hello.")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMs(marking), "mark-and-reply-ms")
	b.ReportMetric(medianMs(later), "later-reply-ms")
}
