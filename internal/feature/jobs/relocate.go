package jobs

import (
	"context"

	"orion/internal/turn/chat"
)

// relocate makes the jobs that work in a folder, or under it, work in its new place.
func (s *Service) relocate(ctx context.Context, from, to string) error {
	_, err := s.core.DB.ExecContext(ctx, `UPDATE jobs SET definition = json_set(definition, '$.cwd', ?2 || substr(definition ->> 'cwd', length(?1) + 1))
		WHERE instr((definition ->> 'cwd') || '/', ?1 || '/') = 1`, from, to)
	return err
}

// holdSources keeps the jobs that a deleted chat wrote as private as the notes that it saw, wherever those go.
func (s *Service) holdSources(ctx context.Context, session chat.Session) error {
	written, err := s.jobs(ctx, "author = ?", session.SessionID)
	if len(written) == 0 {
		return err
	}
	return s.core.Visibility.HoldSources(ctx, session.SessionID)
}
