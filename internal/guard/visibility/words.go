package visibility

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"orion/internal/content/language"
)

// wordsOf gives the hashes of the words that carry a short text's meaning, so that a fact which is gone is not kept as text.
func wordsOf(text string) []string {
	var words []string
	for _, term := range language.Terms(text) {
		if term != "user" {
			words = append(words, fmt.Sprintf("%.4x", sha256.Sum256([]byte(term))))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// keyOf is what a fact is known by.
func keyOf(fact string) string { return strings.Join(wordsOf(fact), " ") }

// lexicon is wordsOf for texts of any length. It looks at each spelling once.
type lexicon map[string][]string

// piece is short enough for wordsOf to leave none of its words out. Text without spaces is cut into overlapping ones.
const piece = 32

func (l lexicon) words(text string) map[string]bool {
	found := map[string]bool{}
	for spelling := range strings.FieldsSeq(text) {
		words, known := l[spelling]
		if !known {
			letters := []rune(spelling)
			for from := 0; from == 0 || from+piece < len(letters); from += piece {
				words = append(words, wordsOf(string(letters[from:min(from+2*piece, len(letters))]))...)
			}
			l[strings.Clone(spelling)] = words
		}
		for _, word := range words {
			found[word] = true
		}
	}
	return found
}

// sharedWords picks those of a fact's words that a line has, and reports whether they are enough to stand for it: half, and more than one.
func sharedWords(fact []string, line map[string]bool) (shared []string, enough bool) {
	for _, word := range fact {
		if line[word] {
			shared = append(shared, word)
		}
	}
	return shared, len(shared) >= min(2, max(1, len(fact))) && 2*len(shared) >= len(fact)
}
