package language

import (
	"slices"
	"strings"
	"sync"
)

// irregularForms gives, for each inflection that a stemmer cannot undo, its whole family with the base
// first: people ask "what did I buy" about a note that says "bought". Forms that are also other words
// (left, saw, rose) are not listed.
var irregularForms = sync.OnceValue(func() map[string][]string {
	families := map[string][]string{}
	for family := range strings.FieldsSeq(`
		become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought catch/caught
		choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten
		fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown forget/forgot/forgotten
		freeze/froze/frozen get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hear/heard hide/hid/hidden
		hold/held keep/kept know/knew/known learn/learnt lend/lent lose/lost make/made mean/meant meet/met pay/paid
		ride/rode/ridden run/ran say/said see/seen seek/sought sell/sold send/sent sing/sang/sung sleep/slept
		speak/spoke/spoken spend/spent stand/stood steal/stole/stolen swim/swam take/took/taken teach/taught
		tell/told think/thought throw/threw/thrown understand/understood wake/woke wear/wore/worn win/won
		write/wrote/written child/children foot/feet knife/knives man/men mouse/mice shelf/shelves tooth/teeth
		wife/wives woman/women color/colour/colours favorite/favourite/favourites die/dying lie/lying tie/tying`) {
		forms := strings.Split(family, "/")
		for _, form := range append(forms, snowball(forms[0], English)) {
			families[form] = forms
		}
	}
	return families
})

// maxTerms bounds the cost of a pasted page.
const maxTerms = 64

// Terms lists the distinct English stems of a text, for comparing short texts where there is no index. It
// leaves out words such as "what" and "the" unless there are no others.
func Terms(text string) []string {
	var words []Word
	for w := range Words(text) {
		last := len(words) - 1
		switch {
		case last >= 0 && w.Lead == 0 && words[last].Lead == 0 && words[last].End() == w.Start:
			words[last].Text = text[words[last].Start:w.End()] // such as s3
		case last < 0 || w.Lead < len(w.Text) || words[last].End() != w.End():
			words = append(words, w)
		}
	}
	stop := func(w Word) bool { return stopIn(w.Text).Has(English) }
	if slices.ContainsFunc(words, func(w Word) bool { return !stop(w) }) {
		words = slices.DeleteFunc(words, stop)
	}
	var terms []string
	for _, w := range words {
		if term := stem(Fold(w.Text), English); len(terms) < maxTerms && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}
