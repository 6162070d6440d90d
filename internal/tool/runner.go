package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"orion/internal/base/fault"
	"orion/internal/base/llm"
	"orion/internal/base/logfile"
	"orion/internal/content/moves"
	"orion/internal/guard/approval"
	"orion/internal/guard/audit"
	"orion/internal/guard/checkpoint"
	"orion/internal/guard/gate"
	"orion/internal/guard/sandbox"
	"orion/internal/guard/visibility"
)

// Runner is the only way to run a tool: gate, approval, checkpoint, sandbox, audit.
type Runner struct {
	Visibility  *visibility.Visibility
	Moves       *moves.Tracker
	Log         *slog.Logger
	Approvals   *approval.Broker
	Audit       *audit.Log
	Checkpoints func(context.Context) (*checkpoint.Store, error)
	// Confinable says why the sandbox cannot enforce a policy, if it cannot.
	Confinable func(sandbox.Policy) error
	// OutputDir holds a folder for each session's long output.
	OutputDir string
	// Redact hides known keys in results, saved output, approvals and the audit log.
	Redact func(string) string
	// Hooks are set before the first call.
	Hooks []Hook

	schemas sync.Map // schema text → *jsonschema.Resolved
}

// Hook sees a model's calls, and can only tighten what the gate decided.
type Hook interface {
	// BeforeTool may ask or deny; an allow changes nothing, and an error denies.
	BeforeTool(ctx context.Context, scope *Scope, call llm.Block) (gate.Decision, error)
	// AfterTool returns words for the model to read after the result, if any.
	AfterTool(ctx context.Context, scope *Scope, call llm.Block, result Result) string
}

// Run carries out a model's call. Whatever goes wrong becomes a failed result.
func (r *Runner) Run(ctx context.Context, scope *Scope, t Tool, call llm.Block) Result {
	result, err := r.run(ctx, scope, t, call)
	if err != nil {
		result.Content, result.IsError = append(result.Content, llm.Text(err.Error())), true
	}
	return r.capped(scope, r.redacted(result))
}

func (r *Runner) run(ctx context.Context, scope *Scope, t Tool, block llm.Block) (result Result, err error) {
	defer r.survive(t.Name, &err)
	if block.Malformed {
		return Result{}, errors.New("the call's arguments were cut off or were not JSON, so it was not run; send it again, in smaller parts if it was long")
	}
	t, block.Arguments = t.Behind(block.Arguments)
	if trimmed := bytes.TrimSpace(block.Arguments); len(trimmed) == 0 || string(trimmed) == "null" {
		block.Arguments = json.RawMessage("{}")
	}
	block.Name = t.Name
	if block.Arguments, err = r.checked(t, block.Arguments); err != nil {
		return Result{}, err
	}
	// To pass over append or dry_run would do what was not meant. A look can be taken again.
	unknown := t.unknown(block.Arguments)
	if unknown != "" && !t.ReadOnly {
		return Result{}, fmt.Errorf("%s, so nothing was done. Arguments: %.4000s", unknown, t.InputSchema())
	}
	var action Action
	var remark string
	if block.Arguments, remark, err = r.withPaths(ctx, scope, t, block.Arguments); err == nil {
		action, err = t.Prepare(ctx, scope, block.Arguments)
	}
	if errors.Is(err, errOutsideVault) {
		return Result{}, err
	} else if err != nil {
		if action = failure(scope, block, action, err); len(action.Effects) == 0 {
			return Result{}, err
		}
	}
	c := &call{Runner: r, scope: scope, block: block, server: t.Server, action: action}
	result, err = c.carryOut(ctx)
	if unknown != "" {
		remark += "[" + unknown + ", so that had no effect.]"
	}
	switch {
	case !c.ran || remark == "":
	case err != nil:
		err = fmt.Errorf("%w\n%s", err, remark)
	default:
		result.Content = append(result.Content, llm.Text(remark))
	}
	if c.ran {
		for _, hook := range r.Hooks {
			if words := hook.AfterTool(ctx, scope, block, Result{Content: result.Content, IsError: result.IsError || err != nil}); words != "" {
				result.Content = append(result.Content, llm.Text(words))
			}
		}
	}
	return result, err
}

// failure turns an error of Prepare into an action that reads the call's
// paths: "no such text in the file" tells of a file, so it too must pass the gate.
func failure(scope *Scope, block llm.Block, declared Action, cause error) Action {
	failing := Action{Run: func(context.Context, Clearance) (Result, error) { return Result{}, cause }}
	var input struct{ Path string }
	if json.Unmarshal(block.Arguments, &input) == nil && input.Path != "" && len(declared.Effects) == 0 {
		declared.Effects = []gate.Effect{{Kind: gate.Read, Target: scope.Abs(input.Path)}}
	}
	for _, effect := range declared.Effects {
		if read := (gate.Effect{Kind: gate.Read, Target: effect.Target}); effect.Kind.HasPath() && !slices.Contains(failing.Effects, read) {
			failing.Effects = append(failing.Effects, read)
		}
	}
	return failing
}

// Perform carries out an action that no model's call stands behind: the user's
// own command or click, or a check that Orion runs. A refusal is fault.Denied,
// and the action's errors keep their kind.
func (r *Runner) Perform(ctx context.Context, scope *Scope, name string, action Action) (result Result, err error) {
	defer r.survive(name, &err)
	c := &call{Runner: r, scope: scope, block: llm.Block{Name: name}, action: action}
	return c.carryOut(ctx)
}

// Continue carries out the second step of a call that is running, whose effects were not known before its first. It passes the gate as that tool's.
func (r *Runner) Continue(ctx context.Context, scope *Scope, cleared Clearance, t Tool, action Action) (Result, error) {
	c := &call{Runner: r, scope: scope, block: llm.Block{ID: cleared.ToolUseID, Name: t.Name}, server: t.Server, action: action}
	return c.carryOut(ctx)
}

// survive turns a panic into an error, so that one faulty tool ends no session.
func (r *Runner) survive(name string, err *error) {
	if cause := recover(); cause != nil {
		logfile.Panic(r.Log, name, cause)
		*err = fmt.Errorf("%s failed because of a fault in Orion: %v", name, cause)
	}
}

func refusal(format string, args ...any) error {
	return fault.New(fault.Denied, "Permission denied: "+format, args...)
}
