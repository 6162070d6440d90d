package visibility

import (
	"cmp"
	"context"
	"time"

	"orion/internal/base/store"
)

// LocalOnly reports whether a session must stay with local models. That is never taken back.
func (v *Visibility) LocalOnly(ctx context.Context, sessionID string) (bool, error) {
	var local bool
	err := v.db.QueryRowContext(store.Brief(ctx), `SELECT EXISTS (SELECT 1 FROM local_sessions WHERE session_id = ?)`, sessionID).Scan(&local)
	return local, err
}

// KeepLocal must succeed before a local-only note enters a session.
func (v *Visibility) KeepLocal(ctx context.Context, sessionID string) error {
	_, err := v.db.ExecContext(ctx, `INSERT OR IGNORE INTO local_sessions (session_id) VALUES (?)`, sessionID)
	return err
}

// Inherit makes a session that shares another's history, as a fork does, as private as that one.
func (v *Visibility) Inherit(ctx context.Context, fromID, toID string) error {
	return v.pass(ctx, fromID, toID, nil)
}

// Quote makes a session that takes text from another at this moment as private as that one.
func (v *Visibility) Quote(ctx context.Context, fromID, toID string) error {
	return v.pass(ctx, fromID, toID, new(time.Now().UnixMilli()))
}

func (v *Visibility) pass(ctx context.Context, fromID, toID string, at *int64) error {
	_, err := v.db.ExecContext(ctx, `
		INSERT OR IGNORE INTO local_sessions (session_id) SELECT ?2 FROM local_sessions WHERE session_id = ?1;
		INSERT OR IGNORE INTO account_readers SELECT ?2, account, coalesce(?3, first_at), local_only FROM account_readers WHERE session_id = ?1;
		INSERT INTO session_sources SELECT ?2, path, identity, coalesce(?3, first_at), coalesce(?3, last_at) FROM session_sources WHERE session_id = ?1
		ON CONFLICT DO UPDATE SET last_at = max(last_at, excluded.last_at)`, fromID, toID, at)
	if err != nil {
		return err
	}
	return v.quoted(ctx, fromID, toID, time.Now().UnixMilli(), *cmp.Or(at, new(int64)))
}

// quoted lets recordLate follow text from one session into another.
func (v *Visibility) quoted(ctx context.Context, fromID, toID string, until, at int64) error {
	_, err := v.db.ExecContext(ctx, `INSERT INTO session_quotes VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET until = max(until, ?3), first_at = min(first_at, ?4)`, fromID, toID, until, at)
	return err
}

// recordLate gives a session a source that it had at a past moment, and likewise each session that took text from it since.
func (v *Visibility) recordLate(ctx context.Context, sessionID, source string, at int64) error {
	_, err := v.db.ExecContext(ctx, `
		WITH RECURSIVE reached (id, since) AS (
			SELECT ?1, ?3 UNION SELECT to_id, max(first_at, since) FROM session_quotes JOIN reached ON from_id = id AND until >= since)
		INSERT INTO session_sources SELECT id, ?2, '', since, ?4 FROM reached WHERE TRUE
		ON CONFLICT DO UPDATE SET first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at)`, sessionID, source, at, time.Now().UnixMilli())
	return err
}
