package visibility

import (
	"context"
	"slices"
	"strings"
	"time"

	"orion/internal/base/store"
)

// Forget keeps models from recalling a fact out of the conversations so far. sessionID is the one that it came from, if any.
func (v *Visibility) Forget(ctx context.Context, fact, sessionID string) error {
	_, err := v.db.ExecContext(ctx, `INSERT OR REPLACE INTO forgotten_facts VALUES (?, ?, unixepoch())`, keyOf(fact), sessionID)
	return err
}

// Remember lifts Forget for the facts that stand in memory again, as after an undo.
func (v *Visibility) Remember(ctx context.Context, facts func() []string) error {
	forgotten, err := v.forgotten(ctx)
	if err != nil || len(forgotten) == 0 {
		return err
	}
	for _, fact := range facts() {
		words := keyOf(fact)
		if err == nil && slices.ContainsFunc(forgotten, func(f forgottenFact) bool { return f.words == words }) {
			_, err = v.db.ExecContext(ctx, `DELETE FROM forgotten_facts WHERE words = ?`, words)
		}
	}
	return err
}

type forgottenFact struct {
	words, sessionID string
	at               int64
}

func (v *Visibility) forgotten(ctx context.Context) ([]forgottenFact, error) {
	return store.All(store.Brief(ctx), v.db, func(f *forgottenFact) []any { return []any{&f.words, &f.sessionID, &f.at} }, `SELECT words, session_id, at FROM forgotten_facts`)
}

// Recalled gives what a session said, no earlier than a moment, less each line that tells a fact which was since forgotten.
func (w *View) Recalled(sessionID string, said time.Time, text string) string {
	forgotten, err := w.forgotten()
	if err != nil {
		return ""
	} else if len(forgotten) == 0 || w.reader.User {
		return text
	}
	known := lexicon{}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		words := known.words(line)
		return slices.ContainsFunc(forgotten, func(f forgottenFact) bool {
			// In the conversation that the fact came from, any one of its words is enough.
			shared, enough := sharedWords(strings.Fields(f.words), words)
			return said.Unix() <= f.at && (enough || len(shared) > 0 && sessionID == f.sessionID)
		})
	}), "\n")
}
