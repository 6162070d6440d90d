package visibility

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"orion/internal/content/factfile"
	"orion/internal/content/frontmatter"
)

const memoryFolder = "/.orion/memory"

// Learn notes when a fact is saved, and from which session. That outlasts the fact, which a chat may have told before it went.
func (v *Visibility) Learn(ctx context.Context, fact, sessionID string) error {
	_, err := v.db.ExecContext(ctx, `INSERT INTO fact_origins (words, session_id, first_at, last_at) VALUES (?1, ?2, ?3, ?3)
		ON CONFLICT DO UPDATE SET last_at = ?3`, keyOf(fact), sessionID, time.Now().UnixMilli())
	return err
}

// savedAt is that moment. With none on record, all that the fact's session saw counts.
func (v *Visibility) savedAt(ctx context.Context, fact, sessionID string) int64 {
	var saved int64 = math.MaxInt64
	_ = v.db.QueryRowContext(ctx, `SELECT last_at FROM fact_origins WHERE words = ? AND session_id IN (?, '') ORDER BY session_id DESC`, keyOf(fact), sessionID).Scan(&saved)
	return saved
}

// Facts is the remembered facts that came from a session, as their files stood when they were read.
type Facts []factfile.Entry

// FactsOf reads the vault's memory, without what is set aside.
func FactsOf(vault string) Facts { return FactsIn(filesIn(vault + memoryFolder)) }

// FactsIn reads the memory files among paths.
func FactsIn(paths []string) (facts Facts) {
	for _, path := range paths {
		if dir := filepath.Dir(path); !strings.HasSuffix(dir, memoryFolder) && !strings.HasSuffix(dir, withheldFacts) {
			continue
		}
		for _, fact := range factfile.Parse(frontmatter.Decode(textOf(path))) {
			if fact.SessionID != "" {
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

func filesIn(folder string) (paths []string) {
	files, _ := os.ReadDir(folder) // what cannot be read reaches no model
	for _, file := range files {
		if file.Type().IsRegular() {
			paths = append(paths, filepath.Join(folder, file.Name()))
		}
	}
	return paths
}

// QuoteFacts is Quote for each fact that a session was shown. A fact holds nothing of what its session saw after it was saved.
func (v *Visibility) QuoteFacts(ctx context.Context, sessionID string, facts Facts, shown func(fact string) bool) (err error) {
	for _, fact := range facts {
		if shown(fact.Text) {
			err = errors.Join(err, v.QuoteAuthor(ctx, Author{fact.SessionID, v.savedAt(ctx, fact.Text, fact.SessionID)}, sessionID))
		}
	}
	return err
}
