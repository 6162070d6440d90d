package tool

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"

	"orion/internal/base/llm"
	"orion/internal/guard/gate"
	"orion/internal/guard/private"
	"orion/internal/guard/visibility"
)

// sight gathers what one call shows to its model.
type sight struct {
	*call
	mu        sync.Mutex
	files     []string
	localOnly bool
}

func (s *sight) listed(path string) {
	if s.policy.LocalModel && !s.policy.ByUser && s.survey.Privacy(path) == private.LocalOnly {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.localOnly = true
	}
}

func (s *sight) revealed(path string) {
	s.listed(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files = append(s.files, path)
}

// record makes the session as private as what it saw.
func (s *sight) record(ctx context.Context, result Result) error {
	if s.policy.ByUser {
		return nil
	}
	if s.localOnly && !s.policy.LocalSession {
		if err := s.Visibility.KeepLocal(ctx, s.scope.SessionID); err != nil {
			return err
		}
	}
	// A note that the model wrote is in the conversation as much as one that it read.
	files := append(s.files, s.paths(gate.Read, gate.Write)...)
	if s.witness != nil {
		for _, path := range s.witness.Read() {
			if gate.WithinAny(s.limits.Sandbox.Masked, path) {
				continue
			}
			// A folder, such as a repository's store, stands for any file. One that is gone may have been moved.
			if info, err := os.Lstat(path); err != nil || info.IsDir() {
				path = visibility.Unknown
			}
			files = append(files, path)
		}
	}
	// A command may have changed the words that it read.
	text := sync.OnceValue(func() string { return llm.JoinText(result.Content) })
	shown := func(fact string) bool { return s.witness != nil || strings.Contains(text(), fact) }
	if err := s.Visibility.QuoteFacts(ctx, s.scope.SessionID, visibility.FactsIn(files), shown); err != nil {
		return err
	}
	return s.Visibility.Record(ctx, s.scope.SessionID, slices.DeleteFunc(files, func(path string) bool {
		return path != visibility.Unknown && (!s.policy.InWorkspace(path) || s.policy.DeniesRead(path) != "")
	})...)
}
