package meant

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Typed is text as a plain keyboard would give it, with the way back to the original.
type Typed struct {
	Text string
	// typed and original are the offsets at which each character starts, and the text ends.
	typed, original []int
}

// AsTyped drops what only keyboards and typesetting decide: the kinds of
// quotes, dashes and spaces, ligatures, invisible marks, and how accents are encoded.
func AsTyped(text string) Typed {
	var t Typed
	var out strings.Builder
	for at := 0; at < len(text); {
		end := at + max(norm.NFC.NextBoundaryInString(text[at:], true), 1)
		if plain := PlainMarks(plainForm(text[at:end])); plain != "" {
			t.typed, t.original = append(t.typed, out.Len()), append(t.original, at)
			out.WriteString(plain)
		}
		at = end
	}
	t.Text, t.typed, t.original = out.String(), append(t.typed, out.Len()), append(t.original, len(text))
	return t
}

// plainForm spares raised and lowered digits and fractions, whose plain form is another number.
func plainForm(character string) string {
	plain := norm.NFKC.String(character)
	if strings.ContainsAny(plain, "0123456789") {
		return norm.NFC.String(character)
	}
	return plain
}

// PlainMarks gives quotes and dashes as a keyboard has them, and leaves all else.
func PlainMarks(text string) string { return strings.Map(plainRune, text) }

func plainRune(r rune) rune {
	switch {
	case r < 0x80:
		return r
	case strings.ContainsRune("‘’‚‛′ʼ", r):
		return '\''
	case strings.ContainsRune("“”„‟«»", r):
		return '"'
	case strings.ContainsRune("‐‒–—―−", r):
		return '-'
	case strings.ContainsRune("\u00ad\u200b\u200e\u200f\u2060\ufe0e\ufe0f", r):
		return -1
	}
	return r
}

// Original turns an offset in Text into one in the original. It reports false inside a character, such as an ellipsis.
func (t Typed) Original(offset int) (int, bool) {
	i, found := slices.BinarySearch(t.typed, offset)
	return t.original[min(i, len(t.original)-1)], found
}

// Offset turns an offset in the original into one in Text.
func (t Typed) Offset(original int) (int, bool) {
	i, found := slices.BinarySearch(t.original, original)
	return t.typed[min(i, len(t.typed)-1)], found
}
