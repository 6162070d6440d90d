package language

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Commonplace is a text of the words that say nothing alone: every language's stop words, and the days and months in English.
func Commonplace() string {
	words := slices.Collect(maps.Keys(stopWords()))
	for day := time.Sunday; day <= time.Saturday; day++ {
		words = append(words, day.String())
	}
	for month := time.January; month <= time.December; month++ {
		words = append(words, month.String())
	}
	return strings.Join(words, " ")
}
