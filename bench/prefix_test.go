package bench

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

// BenchmarkPromptPrefix reports how much of each request opens the next one, over 50 steps. A provider's cache can serve no more than that.
func BenchmarkPromptPrefix(b *testing.B) {
	// Anthropic's marks say where to cache, move with each request and are no part of the prompt.
	cacheMarks := regexp.MustCompile(`,?"cache_control":\{[^}]*\}`)
	prompt := func(r modelserver.Request) (text string) {
		for _, part := range []string{"tools", "system", "instructions", "systemInstruction", "messages", "input", "contents"} {
			text += r.Get(part).Raw
		}
		return cacheMarks.ReplaceAllString(text, "")
	}
	steps := 50 * scale(b)
	for _, format := range modelserver.Formats() {
		b.Run(string(format), func(b *testing.B) {
			var repeated, possible int
			for b.Loop() {
				model := modelserver.New(b)
				for step := range steps {
					model.Queue(shellTool("bash", "command")(fmt.Sprintf("echo step-%d | tee step-%[1]d.md", step)))
				}
				model.Queue(modelserver.Say(raceAnswer))
				withHighCaps(rig.New(b).With(model.Env())).Run("run", "--model", format.Model(), "--max-steps", "1000", "Count the steps.")
				requests := model.Requests()
				require.Len(b, requests, steps+1)
				for i, request := range requests[1:] {
					before, now, same := prompt(requests[i]), prompt(request), 0
					for same < min(len(before), len(now)) && before[same] == now[same] {
						same++
					}
					repeated, possible = repeated+same, possible+len(before)
				}
			}
			require.Greater(b, 100*repeated, 98*possible)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(100*float64(repeated)/float64(possible), "%-repeated")
		})
	}
}
