package visibility

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"orion/internal/base/store"
	"orion/internal/content/moves"
)

// Unknown stands for sources that cannot be named, such as an uploaded file. Their session is judged by its text.
const Unknown = ""

// maxSources bounds what one call records. Past it, as after a search of every note, the sources count as Unknown.
const maxSources = 500

// source is a file that a session has seen, between two times in Unix milliseconds.
type source struct {
	path, identity string
	first, last    int64
}

// chatSource is the path of a source that is no file, but all that a session had seen by a moment.
func chatSource(sessionID string, until int64) string {
	return fmt.Sprint("chat ", sessionID, " ", until)
}

func (s source) isChat() bool { return strings.HasPrefix(s.path, "chat ") }

// Record must succeed before the files' content enters a session, which is from then on as private as they are.
func (v *Visibility) Record(ctx context.Context, sessionID string, paths ...string) error {
	if sessionID == "" || len(paths) == 0 {
		return nil
	}
	if len(paths) > maxSources {
		paths = []string{Unknown}
	}
	return store.Transact(ctx, v.db, func(tx *sql.Tx) error {
		for _, path := range paths {
			if info, err := os.Lstat(path); path != Unknown && (err != nil || info.IsDir()) {
				continue
			}
			_, err := tx.ExecContext(ctx, `INSERT INTO session_sources VALUES (?1, ?2, ?3, ?4, ?4) ON CONFLICT DO UPDATE SET identity = ?3, last_at = ?4`,
				sessionID, path, moves.Identity(path), time.Now().UnixMilli())
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (v *Visibility) sourcesOf(ctx context.Context, sessionID string, since int64) ([]source, error) {
	return store.All(store.Brief(ctx), v.db, func(s *source) []any { return []any{&s.path, &s.identity, &s.first, &s.last} },
		`SELECT path, identity, first_at, last_at FROM session_sources WHERE session_id = ? AND last_at >= ? ORDER BY first_at`, sessionID, since)
}

// traced is false for a source whose path no longer says where its text is: another program may have moved it anywhere.
func (s source) traced() bool {
	return s.isChat() || s.path != Unknown && moves.Identity(s.path) == s.identity
}

// movedIntoHiding knows a source by its identity, or by its name if it has left its place: an editor saves a note as a new file.
func (w *View) movedIntoHiding(s source) bool {
	known := w.hiddenFiles()
	return s.path != Unknown && (known[s.identity] || moves.Identity(s.path) == "" && known["/"+filepath.Base(s.path)])
}

// nameHidden holds the identity of each hidden file, and its name after a slash.
func (w *View) nameHidden() map[string]bool {
	d, _ := w.division() // transcriptQuotes has seen its error
	known := map[string]bool{}
	for _, path := range d.hidden {
		known[moves.Identity(path)], known["/"+filepath.Base(path)] = true, true
	}
	delete(known, "")
	return known
}

// barsSource reports a source that is known to be kept from the reader.
func (w *View) barsSource(ctx context.Context, s source) bool {
	if !s.isChat() {
		return s.path != Unknown && w.bars(s.path)
	}
	var sessionID string
	var until int64
	_, err := fmt.Sscanf(s.path, "chat %s %d", &sessionID, &until)
	// Each step goes back in time, so that two chats which told each other's facts make no loop.
	return err != nil || w.Protects() && w.hidesAsOf(ctx, sessionID, min(until, s.first-1))
}

// HidesSession reports a session whose words must be kept from the reader, since it has seen what the reader may not see now.
func (w *View) HidesSession(sessionID string) bool {
	if w.reader.User {
		return false
	}
	if known, asked := w.sessions.Load(sessionID); asked {
		return known.(bool)
	}
	hidden, err := w.hidesSession(context.WithoutCancel(w.ctx), sessionID)
	w.sessions.Store(sessionID, hidden || err != nil)
	return hidden || err != nil
}

func (w *View) hidesSession(ctx context.Context, sessionID string) (bool, error) {
	if local, err := w.visibility.LocalOnly(ctx, sessionID); err != nil || local && !w.reader.Local || w.ofAnotherVault(sessionID) {
		return true, err
	}
	if w.Protects() {
		if err := w.TraceFacts(); err != nil {
			return true, err
		}
	}
	return w.hidesAsOf(ctx, sessionID, math.MaxInt64), nil
}

// HidesFact reports a fact that was saved from a session which, by then, had seen what the reader may not see now.
func (w *View) HidesFact(fact, sessionID string) bool {
	return w.hidesWords(sessionID, func() int64 { return w.visibility.savedAt(w.ctx, fact, sessionID) })
}

// hidesWords asks when a session said something only where that matters.
func (w *View) hidesWords(sessionID string, said func() int64) bool {
	return sessionID != "" && w.Protects() && w.HidesSession(sessionID) && w.hidesAsOf(w.ctx, sessionID, said())
}

// hidesAsOf judges what a session had seen by a moment.
func (w *View) hidesAsOf(ctx context.Context, sessionID string, until int64) bool {
	moment := chatSource(sessionID, until)
	if known, asked := w.moments.Load(moment); asked {
		return known.(bool)
	}
	hidden, err := w.hidesSources(ctx, sessionID, until)
	hidden = hidden || err != nil || w.hidesAnAccount() && w.hidesAccounts(sessionID, until)
	w.moments.Store(moment, hidden)
	return hidden
}

func (w *View) hidesSources(ctx context.Context, sessionID string, until int64) (bool, error) {
	sources, err := w.visibility.sourcesOf(ctx, sessionID, 0)
	var untraced []source
	for _, s := range sources {
		if s.first > until {
			break
		}
		if w.barsSource(ctx, s) {
			return true, err
		}
		if w.Protects() && !s.traced() {
			untraced = append(untraced, s)
		}
	}
	if err != nil || len(untraced) == 0 {
		return false, err
	}
	return w.transcriptQuotes(ctx, sessionID, untraced)
}

// bars is Hides for a file that was asked for by name, which answers an ask rule.
func (w *View) bars(path string) bool {
	t, err := w.load()
	return err != nil || t.files.Hidden(path, []string{path})
}

// Protects is false where the user keeps nothing from models, and so nothing needs looking for.
func (w *View) Protects() bool {
	t, err := w.load()
	return err != nil || len(t.policy.Marks)+len(t.policy.DenyRead) > 0 || t.policy.BlocksPaths() || w.hidesAnAccount()
}
