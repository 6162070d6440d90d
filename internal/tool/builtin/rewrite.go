package builtin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/document"
	"orion/internal/content/vault"
	"orion/internal/guard/gate"
	"orion/internal/tool"
)

const maxDiffBytes = 256 << 10

// rewrite is a change to one file's content, which is what write and edit share.
type rewrite struct {
	path string
	edit vault.Edit
	// whole is set if the new content comes from the model's copy alone, which must then be current.
	whole bool
	// onlyNew refuses a file that is there.
	onlyNew bool
	// formulas are the cells of a CSV file that a spreadsheet is meant to run.
	formulas document.Formulas
	// report words the result.
	report func(before, after []byte, existed bool) string
}

// rewriting previews the change, and works it out afresh under the file's lock when it is run.
func (f Files) rewriting(scope *tool.Scope, r rewrite) (tool.Action, error) {
	if r.edit = keepingNotesSound(scope, r.path, r.edit); document.IsCSV(r.path) {
		r = keepingCellsText(r)
	}
	if r.onlyNew {
		r.edit = keepingWhatIsThere(shown(scope, r.path), r.edit)
	}
	action := tool.Action{
		Effects: []gate.Effect{{Kind: gate.Write, Target: r.path}},
		Run: func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
			return f.rewrite(ctx, scope, cleared, vault.File(cleared.Real(r.path)), r)
		},
	}
	file, err := vault.Resolve(r.path)
	if err != nil {
		return action, err
	}
	var before []byte
	_, err = describe(scope, string(file))
	if err == nil {
		before, err = file.Read()
	}
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return action, err
	}
	after, err := r.edit(before, err == nil)
	if err == nil {
		action.Preview = diffOf(shown(scope, r.path), before, after)
	}
	return action, err
}

func keepingWhatIsThere(name string, edit vault.Edit) vault.Edit {
	return func(old []byte, exists bool) ([]byte, error) {
		if exists {
			return nil, fault.New(fault.Conflict, "%s is already there and overwrite is false, so nothing was written", name)
		}
		return edit(old, exists)
	}
}

func (f Files) rewrite(ctx context.Context, scope *tool.Scope, cleared tool.Clearance, file vault.File, r rewrite) (tool.Result, error) {
	name := shown(scope, r.path)
	seen, err := f.lastSeen(ctx, scope, string(file))
	if err == nil {
		err = f.checkStillThere(ctx, scope, cleared, string(file), seen)
	}
	if err != nil {
		return tool.Result{}, err
	}
	var before, after []byte
	var existed, stale bool
	err = file.Update(func(old []byte, exists bool) (_ []byte, err error) {
		before, existed = old, exists
		stale = exists && seen != nil && !bytes.Equal(seen, hashOf(old))
		after, err = r.edit(old, exists)
		if err == nil && stale && r.whole && !bytes.Equal(before, after) {
			err = fault.New(fault.Conflict, "%s has changed since you last read it, so nothing was written: read it again and keep those changes, or use edit", name)
		}
		return after, err
	})
	if err != nil {
		return tool.Result{}, err
	}
	report := r.report(before, after, existed)
	if stale && !r.whole {
		report += " It has also changed in other ways since you last read it."
	} else if err := f.markSeen(context.WithoutCancel(ctx), scope, string(file), hashOf(after)); err != nil {
		report += " Read it before you write it again."
	}
	result := tool.Text(report)
	result.Details = map[string]string{"diff": diffOf(name, before, after)}
	return result, nil
}

// keepingCellsText keeps a spreadsheet from running what was copied into a CSV file.
func keepingCellsText(r rewrite) rewrite {
	var cells []string
	edit, report := r.edit, r.report
	r.edit = func(old []byte, exists bool) ([]byte, error) {
		after, err := edit(old, exists)
		if err != nil {
			return nil, err
		}
		before, _ := document.OpenText(old, "") // What is not text had no formulas.
		file, err := document.OpenText(after, "")
		if err != nil {
			return nil, fault.New(fault.Invalid, "nothing was written: %w", err)
		}
		text := ""
		if text, cells, err = document.DefuseCSV(r.path, before.Text, file.Text, r.formulas); err != nil || cells == nil {
			return after, err
		}
		return file.Encode(text)
	}
	r.report = func(before, after []byte, existed bool) string {
		if cells == nil {
			return report(before, after, existed)
		}
		return fmt.Sprintf("%s A spreadsheet would run %s, so each got an apostrophe. If you meant a formula, list its cell in write's `formulas`.",
			report(before, after, existed), clip(strings.Join(cells, ", "), 200))
	}
	return r
}

func hashOf(content []byte) []byte {
	sum := sha256.Sum256(content)
	return sum[:]
}

func diffOf(name string, before, after []byte) string {
	diff := vault.Diff(name, before, after)
	if len(diff) > maxDiffBytes {
		return clip(diff, maxDiffBytes) + "\n[The rest of the diff is left out.]\n"
	}
	return diff
}
