package canvas

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"orion/internal/content/document"
	"orion/internal/content/note"
)

// withLineEndsOf gives text, which has LF, the line ends of the original. A
// changed line keeps the one that it had, and a new line takes its neighbour's.
func withLineEndsOf(original, text string) string {
	if !strings.Contains(original, "\r") {
		return text
	}
	saved, wanted := note.SplitLines(original), note.SplitLines(text)
	endOf := func(i int) string {
		i = max(min(i, len(saved)-1), 0)
		return saved[i][len(strings.TrimRight(saved[i], "\r\n")):]
	}
	var out strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			// An empty line that ends in LF would fuse with a lone CR before it.
			if line == "\n" && strings.HasSuffix(out.String(), "\r") {
				line = "\r"
			}
			out.WriteString(line)
		}
	}
	at := 0
	for _, d := range lineChanges(note.SplitLines(document.WithLF(original)), wanted) {
		write(saved[at:d.Start]...)
		// The diff gives up on a great many changes, so a hunk may hold untouched lines.
		untouched := map[string]string{}
		for _, line := range saved[d.Start:d.End] {
			untouched[document.WithLF(line)] = line
		}
		for i, line := range wanted[d.ReplStart:d.ReplEnd] {
			near := min(d.Start+i, d.End-1)
			write(cmp.Or(untouched[line], strings.Replace(line, "\n", cmp.Or(endOf(near), endOf(near-1)), 1)))
		}
		at = d.End
	}
	write(saved[at:]...)
	return out.String()
}

// lineChanges sets aside the shared start and end first. Among equal lines a diff could pick any, and these may differ in their ends.
func lineChanges(old, wanted []string) []lcs.Diff {
	start, end, shorter := 0, 0, min(len(old), len(wanted))
	for start < shorter && old[start] == wanted[start] {
		start++
	}
	for start+end < shorter && old[len(old)-1-end] == wanted[len(wanted)-1-end] {
		end++
	}
	changes := lcs.DiffLines(old[start:len(old)-end], wanted[start:len(wanted)-end])
	for i, d := range changes {
		changes[i] = lcs.Diff{Start: d.Start + start, End: d.End + start, ReplStart: d.ReplStart + start, ReplEnd: d.ReplEnd + start}
	}
	return changes
}
