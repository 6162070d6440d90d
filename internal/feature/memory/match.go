package memory

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"orion/internal/base/fault"
	"orion/internal/content/factfile"
	"orion/internal/content/language"
	"orion/internal/content/searchindex"
)

// maxListed bounds the facts that a message names.
const maxListed = 5

// plain drops what does not tell two facts apart.
func plain(text string) string {
	return strings.TrimRight(strings.ToLower(norm.NFC.String(factfile.OneLine(text))), ". ")
}

// Same reports whether two texts are one fact.
func Same(a, b string) bool { return gist(a) == gist(b) }

// gist also drops the opening that a model words anew each time.
func gist(text string) string {
	text = strings.TrimPrefix(plain(text), "the ")
	for _, opening := range []string{"user ", "user's ", "user’s "} {
		text = strings.TrimPrefix(text, opening)
	}
	return text
}

// unpunctuated has a space on each side of each word.
func unpunctuated(text string) string {
	return " " + strings.Join(strings.FieldsFunc(plain(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) }), " ") + " "
}

// find picks the one fact that is meant: the one with that text, else the one
// that contains it, else the one with all its keywords. It never guesses between two.
// A sentence is no list of keywords: a fact with a word more may be about a sister, or say the opposite.
func find(facts []Fact, wanted string) (*Fact, error) {
	if text := factfile.ParseLine(wanted).Text; plain(text) != "" {
		wanted = text // it may have been copied with its dash and date
	}
	terms := searchindex.Terms(wanted)
	for _, fits := range []func(string) bool{
		func(text string) bool { return Same(text, wanted) },
		func(text string) bool { return shared(terms, text) > 0 && strings.Contains(plain(text), plain(wanted)) },
		func(text string) bool {
			return len(terms) > 0 && strings.Contains(unpunctuated(text), unpunctuated(wanted))
		},
		func(text string) bool {
			return !language.IsSentence(wanted) && len(terms) > 0 && shared(terms, text) == len(terms)
		},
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
