package memory

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"orion/internal/base/fault"
	"orion/internal/content/factfile"
	"orion/internal/content/searchindex"
)

// maxListed bounds the facts that a message names.
const maxListed = 5

// plain drops what does not tell two facts apart.
func plain(text string) string {
	return strings.TrimRight(strings.ToLower(norm.NFC.String(factfile.OneLine(text))), ". ")
}

// Same reports whether two texts are one fact. A model begins one with "The user" or with "User".
func Same(a, b string) bool {
	opening := strings.NewReplacer("the user", "user")
	return opening.Replace(plain(a)) == opening.Replace(plain(b))
}

// wording is a text without its punctuation and articles, with a space on each side of each word.
func wording(text string) string {
	words := strings.FieldsFunc(plain(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "the" || word == "s" })
	return " " + strings.Join(words, " ") + " "
}

// find picks the one fact that is meant: the one with that text, else the one that contains it. It never guesses between two.
// A person may also give keywords. A model quotes, and a fact with one word more may be about a sister, or say the opposite.
func find(facts []Fact, wanted string, byUser bool) (*Fact, error) {
	if text := factfile.ParseLine(wanted).Text; plain(text) != "" {
		wanted = text // it may have been copied with its dash and date
	}
	terms := searchindex.Terms(wanted)
	for _, fits := range []func(string) bool{
		func(text string) bool { return Same(text, wanted) },
		func(text string) bool { return shared(terms, text) > 0 && strings.Contains(plain(text), plain(wanted)) },
		func(text string) bool {
			return shared(terms, text) > 0 && strings.Contains(wording(text), wording(wanted))
		},
		func(text string) bool { return byUser && len(terms) > 0 && shared(terms, text) == len(terms) },
	} {
		found := filter(facts, fits)
		if len(found) == 0 {
			continue
		}
		if slices.ContainsFunc(found, func(f Fact) bool { return !Same(f.Text, found[0].Text) }) {
			return nil, fault.New(fault.Conflict, "%d facts match %q; quote the one that you mean:%s", len(found), wanted, listed(found))
		}
		return &found[0], nil
	}
	if near := filter(facts, func(text string) bool { return shared(terms, text) > 0 }); len(near) > 0 {
		return nil, fault.New(fault.NotFound, "no fact matches %q; the nearest are:%s", wanted, listed(near))
	}
	return nil, fault.New(fault.NotFound, "no fact matches %q; `orion memory` lists them all", wanted)
}

// mayContradict names the facts much like a new one, so that a model that did
// not see them can remove what it has just corrected.
func (o Outcome) mayContradict(known []Fact) string {
	if o.Saved == nil {
		return ""
	}
	removed := o.allRemoved()
	likeSaved, likeRemoved := resembling(o.Saved.Text), func(string) bool { return false }
	if o.Removed != nil {
		likeRemoved = resembling(o.Removed.Text)
	}
	alike := slices.DeleteFunc(slices.Clone(known), func(f Fact) bool {
		return slices.Contains(removed, f) || Same(f.Text, o.Saved.Text) || !likeSaved(f.Text) && !likeRemoved(f.Text)
	})
	if len(alike) == 0 {
		return ""
	}
	return "\nIf it makes one of these untrue, make the same call with that one as `replaces`:" + listed(alike)
}

// resembling tests for another fact with half of this one's words.
func resembling(fact string) func(text string) bool {
	// Every other fact begins with "the user".
	terms := slices.DeleteFunc(searchindex.Terms(fact), func(term string) bool { return term == "user" })
	return func(text string) bool { return !Same(text, fact) && shared(terms, text) >= max(1, (len(terms)+1)/2) }
}

func shared(terms []string, text string) int {
	return len(slices.DeleteFunc(searchindex.Terms(text), func(term string) bool { return !slices.Contains(terms, term) }))
}

func filter(facts []Fact, keep func(text string) bool) []Fact {
	return slices.DeleteFunc(slices.Clone(facts), func(f Fact) bool { return !keep(f.Text) })
}

func listed(facts []Fact) string {
	var list strings.Builder
	for _, fact := range facts[:min(len(facts), maxListed)] {
		list.WriteString("\n- " + fact.Text)
	}
	return list.String()
}
