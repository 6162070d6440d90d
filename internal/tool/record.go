package tool

import (
	"context"
	"errors"
	"slices"

	"orion/internal/base/llm"
	"orion/internal/content/moves"
	"orion/internal/guard/checkpoint"
	"orion/internal/guard/commandpolicy"
	"orion/internal/guard/gate"
)

// maxListed bounds the paths in one event.
const maxListed = 200

const withheldOutput = "The command ran, but its output is withheld: meanwhile another program put a private or protected file where it could have read it. " +
	"The next command will not see that file."

// FilesChanged reports what a call changed.
type FilesChanged struct {
	ToolUseID   string `json:"toolUseId"`
	ChangeSetID string `json:"changeSetId"`
	// Paths are relative to the folder where the session works, if they lie in it.
	Paths []string `json:"paths"`
	// Count may be more than the paths listed.
	Count int `json:"count"`
}

func (FilesChanged) EventType() string { return "filesChanged" }

// changeFiles runs an action that names each path it changes, between two checkpoints of those.
func (c *call) changeFiles(ctx context.Context) (result Result, err error) {
	paths := c.paths(gate.Write, gate.Remember)
	for _, effect := range c.facts.Effects {
		// A symlink may itself be what is moved or deleted.
		if effect.Kind == gate.Write && effect.Target != c.real(effect.Target) && c.policy.InWorkspace(effect.Target) {
			paths = append(paths, effect.Target)
		}
	}
	store, err := c.Checkpoints(ctx)
	if err != nil {
		return Result{}, refusal("no checkpoint could be made: %v", err)
	}
	if err := c.Moves.Expect(ctx, c.action.Moves); err != nil {
		return Result{}, refusal("the move could not be recorded: %v", err)
	}
	changes, err := store.Files(ctx, c.scope.ChangeSet, paths, func() (err error) {
		result, err = c.execute(ctx, c.plainSandbox(), false)
		return err
	})
	c.report(changes)
	if failure := c.Moves.Settle(ctx, c.action.Moves); failure != nil {
		err = errors.Join(err, failure)
	}
	return result, err
}

// startProcess runs an action whose changes cannot be known beforehand, between two checkpoints of the workspace.
func (c *call) startProcess(ctx context.Context) (result Result, err error) {
	store, err := c.Checkpoints(ctx)
	if err != nil {
		return Result{}, refusal("no checkpoint could be made: %v", err)
	}
	roots := c.policy.Workspace
	c.witness = store.NewWitness(roots)
	defer func() { c.limits.End() }()
	terms := func() (_ any, err error) {
		if c.limits, err = c.confine(store); err != nil {
			return nil, err
		}
		return c.limits.Terms(), nil
	}
	run := func() (err error) {
		result, err = c.execute(ctx, c.limits.Sandbox, c.limits.SeesLocalOnly)
		if c.limits.Unmasked(c.witness.Arrived()) {
			result.Content = []llm.Block{llm.Text(withheldOutput)}
		}
		return err
	}
	if c.policy.Mode == gate.Plan {
		// The command can change nothing, so whatever changes meanwhile is not its doing.
		err = store.Look(ctx, c.witness, func() error {
			if _, err := terms(); err != nil {
				return err
			}
			return run()
		})
		return result, err
	}
	var reviewErr error
	review := func(changes []checkpoint.Change) {
		if c.ran {
			reviewErr = c.review(ctx, store, changes, &result)
		}
	}
	changes, err := store.Command(ctx, c.scope.ChangeSet, checkpoint.Command{Roots: roots, Text: c.Redact(c.targets()), Witness: c.witness, Terms: terms, Review: review}, run)
	if failure := errors.Join(reviewErr, c.Moves.Settle(ctx, movesIn(changes))); failure != nil {
		err = errors.Join(err, failure)
	}
	return result, err
}

func movesIn(changes []checkpoint.Change) []moves.Move {
	var found []moves.Move
	for _, move := range checkpoint.MovesIn(changes) {
		found = append(found, moves.Move(move))
	}
	return moves.Outermost(found)
}

// confine works out the sandbox, and fails with errUnconfinable if that cannot be had and nobody was asked.
func (c *call) confine(store *checkpoint.Store) (*commandpolicy.Confinement, error) {
	limits, err := commandpolicy.New(c.policy, c.facts, c.scope.Dir(), c.survey, store)
	if err != nil {
		return nil, refusal("%v.", err)
	}
	plain, full := c.plainSandbox(), &limits.Sandbox
	full.Hosts, full.UserHosts, full.Session = plain.Hosts, plain.UserHosts, plain.Session
	full.Witness = c.witness.Saw
	full.Local = c.policy.LocalModel && (c.policy.LocalSession || limits.SeesLocalOnly)
	if c.action.Resumes != nil {
		if err := limits.Adopt(c.action.Resumes); err != nil {
			return nil, refusal("this terminal does not fit the rights of this call (%v). Close it and start another.", err)
		}
	}
	if full.Unconfined = c.unconfinable != nil; full.Unconfined {
		return limits, nil
	}
	if c.unconfinable = c.Confinable(*full); c.unconfinable != nil {
		limits.End()
		return nil, errUnconfinable
	}
	return limits, nil
}

func (c *call) report(changes []checkpoint.Change) {
	if changes = slices.DeleteFunc(changes, func(change checkpoint.Change) bool { return change.Outside }); len(changes) > 0 {
		paths := shown(c.policy.Places, changedPaths(changes), maxListed)
		c.scope.emit(FilesChanged{ToolUseID: c.block.ID, ChangeSetID: c.scope.ChangeSet.ID, Paths: paths, Count: len(changes)})
	}
}

// shown gives the first paths as a model would write them.
func shown(places gate.Places, paths []string, limit int) []string {
	first := slices.Clone(paths[:min(len(paths), limit)])
	for i, path := range first {
		first[i] = places.Show(path)
	}
	return first
}

func changedPaths(changes []checkpoint.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}
