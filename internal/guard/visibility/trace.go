package visibility

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"orion/internal/base/store"
)

// savedFact is a fact that a prompt may have held, whether or not it is still in memory. Times are Unix milliseconds.
type savedFact struct {
	key, sessionID string
	// It was saved between first and last. hiddenAt is zero while models may see it.
	first, last, hiddenAt int64
	tracedUnder           string
}

// TraceFacts makes each chat that told a fact which is now hidden as private as that fact.
// Nearly every prompt holds nearly every fact, so to count them all as sources would hide every chat at the first mark.
// Instead the chats are read, once, when a fact becomes hidden.
func (w *View) TraceFacts() error { return w.traced() }

func (w *View) trace() error {
	if hosted := (Reader{Vault: w.reader.Vault}); w.reader != hosted {
		return w.visibility.For(w.ctx, hosted).TraceFacts()
	}
	t, err := w.load()
	if err != nil {
		return err
	}
	ctx := context.WithoutCancel(w.ctx)
	protections := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, Protections(t.policy))))
	facts, err := w.savedFacts(ctx)
	// A chat that told one fact may have saved another.
	for err == nil {
		var fresh []*savedFact
		for _, fact := range facts {
			switch hidden := w.Protects() && w.hidesAsOf(ctx, fact.sessionID, fact.last); {
			case hidden && fact.tracedUnder != protections:
				fact.hiddenAt, fact.tracedUnder = cmp.Or(fact.hiddenAt, time.Now().UnixMilli()), protections
				fresh = append(fresh, fact)
			case !hidden && fact.hiddenAt != 0:
				fact.hiddenAt, fact.tracedUnder = 0, ""
				err = errors.Join(err, w.visibility.keep(ctx, fact))
			}
		}
		if err != nil || len(fresh) == 0 {
			break
		}
		err = w.recordTellings(ctx, fresh)
		w.moments.Clear()
	}
	return err
}

// savedFacts lists the facts on record, and those that only the memory files know. With nothing protected, only the hidden ones matter.
func (w *View) savedFacts(ctx context.Context) ([]*savedFact, error) {
	rows, err := store.All(ctx, w.visibility.db, func(f *savedFact) []any {
		return []any{&f.key, &f.sessionID, &f.first, &f.last, &f.hiddenAt, &f.tracedUnder}
	},
		`SELECT words, session_id, first_at, last_at, hidden_at, traced_under FROM fact_origins WHERE session_id != '' AND (? OR hidden_at != 0)`, w.Protects())
	var facts []*savedFact
	known := map[[2]string]bool{}
	for _, fact := range rows {
		facts, known[[2]string{fact.key, fact.sessionID}] = append(facts, &fact), true
	}
	if !w.Protects() {
		return facts, err
	}
	for _, entry := range FactsIn(append(filesIn(w.reader.Vault+memoryFolder), filesIn(w.reader.Vault+withheldFacts)...)) {
		if origin := [2]string{keyOf(entry.Text), entry.SessionID}; !known[origin] {
			known[origin] = true
			facts = append(facts, &savedFact{key: origin[0], sessionID: entry.SessionID, last: w.visibility.savedAt(ctx, entry.Text, entry.SessionID)})
		}
	}
	return facts, err
}

// recordTellings keeps the facts as traced last, so that a crash in between has them traced again.
func (w *View) recordTellings(ctx context.Context, facts []*savedFact) error {
	tellings, err := w.tellings(ctx, facts)
	for _, told := range tellings {
		err = errors.Join(err, w.visibility.recordLate(ctx, told.sessionID, chatSource(told.fact.sessionID, told.fact.last), told.at))
	}
	for _, fact := range facts {
		if err == nil {
			err = w.visibility.keep(ctx, fact)
		}
	}
	return err
}

func (v *Visibility) keep(ctx context.Context, f *savedFact) error {
	_, err := v.db.ExecContext(ctx, `INSERT INTO fact_origins VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET hidden_at = ?5, traced_under = ?6`,
		f.key, f.sessionID, f.first, f.last, f.hiddenAt, f.tracedUnder)
	return err
}
