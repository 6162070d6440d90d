package canvas

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"orion/internal/content/note"
)

// merge joins two changes to base, line by line and then word by word. Where
// both changed the same words, mine stands and clean is false.
func merge(base, mine, theirs string) (merged string, clean bool) {
	if merged, clean = mergeLines(base, mine, theirs); clean || base == "" || strings.HasSuffix(base, "\n") {
		return merged, clean
	}
	// The last line has no end, so a line that was added after it looks like a change to it.
	if added, appended := strings.CutPrefix(theirs, base); appended && strings.HasSuffix(added, "\n") {
		theirs = base + "\n" + strings.TrimPrefix(added, "\n")
	}
	if again, clean := mergeLines(ended(base), ended(mine), ended(theirs)); clean {
		return again, true
	}
	return merged, false
}

func ended(text string) string { return strings.TrimSuffix(text, "\n") + "\n" }

func mergeLines(base, mine, theirs string) (merged string, clean bool) {
	byWord := func(base, mine, theirs string) (string, bool) {
		return mergePieces(words, base, mine, theirs, func(_, mine, _ string) (string, bool) { return mine, false })
	}
	return mergePieces(note.SplitLines, base, mine, theirs, func(base, mine, theirs string) (string, bool) {
		if base == "" {
			return strings.TrimSuffix(theirs, "\n") + "\n" + mine, true // both added lines in one place
		}
		if merged, clean := byWord(base, mine, theirs); clean {
			return merged, true
		}
		return mine, false
	})
}

// hunk is one side's replacement for a range of the base's pieces.
type hunk struct {
	start, end int
	text       string
	mine       bool
}

func mergePieces(split func(string) []string, base, mine, theirs string, onOverlap func(base, mine, theirs string) (string, bool)) (string, bool) {
	pieces := split(base)
	hunks := append(hunksOf(pieces, split(mine), true), hunksOf(pieces, split(theirs), false)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	at, clean := 0, true
	for len(hunks) > 0 {
		start, end, count := hunks[0].start, hunks[0].end, 1
		for ; count < len(hunks) && (hunks[count].start < end || hunks[count].end == start); count++ {
			end = max(end, hunks[count].end)
		}
		was := strings.Join(pieces[start:end], "")
		text, other := applied(pieces, start, end, hunks[:count], true), applied(pieces, start, end, hunks[:count], false)
		if text == was {
			text = other
		} else if other != was && other != text {
			var joined bool
			text, joined = onOverlap(was, text, other)
			clean = clean && joined
		}
		out.WriteString(strings.Join(pieces[at:start], "") + text)
		at, hunks = end, hunks[count:]
	}
	return out.String() + strings.Join(pieces[at:], ""), clean
}

func hunksOf(base, side []string, mine bool) (hunks []hunk) {
	for _, d := range lineChanges(base, side) {
		hunks = append(hunks, hunk{d.Start, d.End, strings.Join(side[d.ReplStart:d.ReplEnd], ""), mine})
	}
	return hunks
}

// applied gives a range of pieces with one side's hunks in place.
func applied(pieces []string, at, end int, hunks []hunk, mine bool) string {
	var out strings.Builder
	for _, h := range hunks {
		if h.mine == mine {
			out.WriteString(strings.Join(pieces[at:h.start], "") + h.text)
			at = h.end
		}
	}
	return out.String() + strings.Join(pieces[at:end], "")
}

// words splits into words and single white spaces.
func words(text string) (pieces []string) {
	start, afterSpace := 0, false
	for i, r := range text {
		if i > 0 && (afterSpace || unicode.IsSpace(r)) {
			pieces, start = append(pieces, text[start:i]), i
		}
		afterSpace = unicode.IsSpace(r)
	}
	return append(pieces, text[start:])
}
