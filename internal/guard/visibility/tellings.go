package visibility

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
	"orion/internal/base/store"
	"orion/internal/base/transcript"
	"orion/internal/content/language"
)

// telling is a place where a model seems to have told a fact.
type telling struct {
	sessionID string
	fact      *savedFact
	at        int64
	// clue, if set, is a single word, which counts only if it is not commonplace and no open note has it.
	clue string
}

type pastChat struct {
	id, conversation string
	// quotesDeleted says that it took text from a chat which can no longer be read. Its results and summaries then count too.
	quotesDeleted bool
}

// tellings finds where a model wrote a line with half of a fact's words,
// or one of its words that neither the user had typed in that chat nor an open note holds.
func (w *View) tellings(ctx context.Context, facts []*savedFact) ([]telling, error) {
	chats, err := store.All(ctx, w.visibility.db, func(c *pastChat) []any { return []any{&c.id, &c.conversation, &c.quotesDeleted} }, `
		SELECT id, conversation_id, id IN (SELECT to_id FROM session_quotes WHERE from_id NOT IN (SELECT id FROM session_index)) FROM session_index`)
	if err != nil {
		return nil, err
	}
	search := factSearch{facts: facts, byWord: map[string][]*savedFact{}, lexicon: lexicon{}}
	var earliest int64 = math.MaxInt64
	for _, fact := range facts {
		earliest = min(earliest, fact.first)
		for word := range strings.FieldsSeq(fact.key) {
			search.byWord[word] = append(search.byWord[word], fact)
		}
	}
	for _, chat := range chats {
		path := filepath.Join(w.visibility.transcripts, chat.conversation+".jsonl")
		// A file's time may lag the clock, or be kept in whole seconds.
		if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.ModTime().UnixMilli() < earliest-2000 {
			continue
		}
		tree, err := transcript.Read(path)
		if err != nil {
			return nil, err
		}
		search.read(chat, tree.Entries)
	}
	return w.withoutCommonClues(search.found, search.lexicon)
}

type factSearch struct {
	facts   []*savedFact
	byWord  map[string][]*savedFact
	lexicon lexicon
	found   []telling
}

func (s *factSearch) read(chat pastChat, entries []transcript.Entry) {
	var turnBegan int64
	var last *llm.Message
	note := func(fact *savedFact, clue string) {
		if fact.sessionID != chat.id && fact.first <= last.Timestamp && turnBegan < fact.hiddenAt {
			s.found = append(s.found, telling{chat.id, fact, last.Timestamp, clue})
		}
	}
	typed := map[string]bool{}
	for _, entry := range entries {
		last = cmp.Or(entry.Message, last)
		if entry.Is(llm.RoleUser) && !entry.Steering {
			turnBegan = last.Timestamp
		}
		if entry.Is(llm.RoleUser) && !entry.Automatic {
			for word := range s.lexicon.words(cmp.Or(entry.Typed, last.Text())) {
				typed[word] = true
			}
		}
		message, sent := entry.ForModel()
		if !sent || last == nil || !entry.Is(llm.RoleAssistant) && (entry.Is(llm.RoleUser) || !chat.quotesDeleted) {
			continue
		}
		for line := range strings.Lines(written(message)) {
			words := s.lexicon.words(line)
			for word := range words {
				for _, fact := range s.byWord[word] {
					if shared, enough := sharedWords(strings.Fields(fact.key), words); enough && word == shared[0] {
						note(fact, "")
					} else if !enough && !typed[word] {
						note(fact, word)
					}
				}
			}
		}
	}
	// A reply that is still on its way may tell any of them.
	if last != nil && (last.Role != llm.RoleAssistant || last.StopReason == llm.StopToolUse) {
		for _, fact := range s.facts {
			note(fact, "")
		}
	}
}

// written is all that a message holds: its thinking, its text and the values in its calls.
func written(message llm.Message) string {
	var all strings.Builder
	var add func(_, value gjson.Result) bool
	add = func(_, value gjson.Result) bool {
		if value.Type == gjson.JSON {
			value.ForEach(add)
		} else {
			all.WriteString(value.String() + "\n")
		}
		return true
	}
	for _, block := range message.Content {
		all.WriteString(block.Thinking + block.Text + "\n")
		gjson.ParseBytes(block.Arguments).ForEach(add)
	}
	return all.String()
}

func (w *View) withoutCommonClues(found []telling, known lexicon) ([]telling, error) {
	rare := map[string]bool{}
	for _, told := range found {
		rare[told.clue] = true
	}
	if delete(rare, ""); len(rare) == 0 {
		return found, nil
	}
	for word := range known.words(language.Commonplace()) {
		delete(rare, word)
	}
	d, err := w.division()
	for _, path := range d.open {
		for word := range known.words(string(textOf(path))) {
			delete(rare, word)
		}
		if len(rare) == 0 {
			break
		}
	}
	return slices.DeleteFunc(found, func(told telling) bool { return told.clue != "" && !rare[told.clue] }), err
}
