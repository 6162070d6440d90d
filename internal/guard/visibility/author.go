package visibility

import (
	"context"
	"errors"
	"slices"
	"time"

	"orion/internal/content/moves"
)

// Author is the session whose model wrote a text that Orion keeps. The text is as private as all that
// the session had seen by then. The zero value is the user.
type Author struct {
	SessionID string
	// At is in Unix milliseconds.
	At int64
}

// AuthorOf is the reader's session as it writes a text. The facts that the text tells become its sources
// now, since the chat may be deleted before it would be read for them.
func (w *View) AuthorOf(text string) (Author, error) {
	words := lexicon{}.words(text)
	err := w.visibility.QuoteFacts(w.ctx, w.reader.SessionID, FactsOf(w.reader.Vault), func(fact string) bool {
		_, enough := sharedWords(wordsOf(fact), words)
		return enough
	})
	return Author{w.reader.SessionID, time.Now().UnixMilli()}, err
}

// HidesAuthor reports one who had seen what the reader may not see now.
func (w *View) HidesAuthor(author Author) bool {
	return w.hidesWords(author.SessionID, func() int64 { return author.At })
}

// QuoteAuthor is Quote for a text that holds nothing of what its session saw later.
func (v *Visibility) QuoteAuthor(ctx context.Context, author Author, toID string) error {
	if author.SessionID == "" || author.SessionID == toID {
		return nil
	}
	now := time.Now().UnixMilli()
	// The author is a source too: only its own history shows where another program has moved a note that it read.
	_, err := v.db.ExecContext(ctx, `
		INSERT INTO session_sources VALUES (?2, ?5, '', ?3, ?3) ON CONFLICT DO UPDATE SET last_at = ?3;
		INSERT OR IGNORE INTO account_readers SELECT ?2, account, ?3, local_only FROM account_readers WHERE session_id = ?1 AND first_at <= ?4;
		INSERT INTO session_sources SELECT ?2, path, identity, ?3, ?3 FROM session_sources WHERE session_id = ?1 AND first_at <= ?4
		ON CONFLICT DO UPDATE SET last_at = max(last_at, excluded.last_at)`, author.SessionID, toID, now, author.At, chatSource(author.SessionID, author.At))
	return errors.Join(err, v.quoted(ctx, author.SessionID, toID, min(author.At, now), now))
}

// HoldSources has the files that a session saw followed through other programs' moves.
// That is for one whose words outlast its history, by which it was judged.
func (v *Visibility) HoldSources(ctx context.Context, sessionID string) error {
	sources, err := v.sourcesOf(ctx, sessionID, 0)
	sources = slices.DeleteFunc(sources, func(s source) bool { return s.isChat() || moves.Identity(s.path) == "" })
	for _, s := range sources[:min(len(sources), maxHeldSources)] {
		err = errors.Join(err, v.moves.Hold(ctx, s.path))
	}
	return err
}
