package query

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/feature/notes"
	"orion/internal/guard/gate"
	"orion/internal/tool"
	"orion/internal/tool/meant"
)

var (
	//go:embed query.md
	queryDescription string
	//go:embed set_in_rows.md
	setDescription string
	// guide follows an error, so that no request pays for it before it is needed.
	//
	//go:embed guide.md
	guide string
)

const (
	server      = "orion"
	defaultRows = 100
	maxBytes    = 16 << 10
)

// Arguments are a query as a model writes it.
type Arguments struct {
	Where    string   `json:"where,omitempty"`
	Select   []string `json:"select,omitempty"`
	Base     string   `json:"base,omitempty" path:"named,vault"`
	View     string   `json:"view,omitempty"`
	Dataview string   `json:"dataview,omitempty"`
	Tasks    string   `json:"tasks,omitempty"`
	Sort     []string `json:"sort,omitempty" rare:"true" jsonschema:"With where: expressions, each of which may end in DESC"`
	This     string   `json:"this,omitempty" path:"named,vault" rare:"true" jsonschema:"The note that the query calls this"`
	Offset   int      `json:"offset,omitempty" rare:"true" min:"0"`
	Limit    int      `json:"limit,omitempty" rare:"true" min:"0"`
}

// Request takes a base of several lines for its YAML, and an embed for its file and view.
func (in Arguments) Request() Request {
	request := Request{Where: in.Where, Select: in.Select, Sort: in.Sort, Base: in.Base, View: in.View, Dataview: in.Dataview, Tasks: in.Tasks, This: in.This, Offset: in.Offset, Limit: in.Limit}
	if strings.Contains(in.Base, "\n") || strings.HasPrefix(in.Base, "filters:") {
		request.Base, request.BaseText = "", in.Base
	} else if link := meant.ParseLink(in.Base); link.Bracketed {
		request.Base, request.View = link.Target, cmp.Or(in.View, link.Part)
	}
	return request
}

type setArguments struct {
	Arguments
	notes.PropertyChange
}

func (s *Service) tools() []tool.Tool {
	return []tool.Tool{
		tool.Define(tool.Tool{
			Name: tool.BridgedName(server, "query"), Server: server, Description: strings.TrimSpace(queryDescription), Everyday: true, ReadOnly: true,
		}, s.prepareQuery),
		tool.Define(tool.Tool{
			Name: tool.BridgedName(server, "set_in_rows"), Server: server, Description: strings.TrimSpace(setDescription), Topic: "notes",
		}, s.prepareSet),
	}
}

func (s *Service) prepareQuery(_ context.Context, scope *tool.Scope, in Arguments) (tool.Action, error) {
	return tool.Action{
		Effects: []gate.Effect{{Kind: gate.Read, Target: scope.Vault}},
		Run: func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
			asker, err := s.ForCall(ctx, scope, cleared)
			if err != nil {
				return tool.Result{}, err
			}
			text, err := asker.Answer(ctx, in)
			return tool.Text(text), err
		},
	}, nil
}

// Answer is a page of a query's rows for a model.
func (a *Asker) Answer(ctx context.Context, in Arguments) (string, error) {
	in.Limit = cmp.Or(in.Limit, defaultRows)
	result, err := a.Ask(ctx, in.Request())
	if err != nil {
		return "", Guided(err)
	}
	text := Markdown(result, Style{Paths: true, MaxBytes: maxBytes, Offset: in.Offset})
	if result.Total > in.Offset+len(result.Rows) || len(text) > maxBytes*3/4 {
		text += "\nFor the rest, give offset. With where, sort (as [\"rating DESC\"]) and limit choose the top rows."
	}
	return text, nil
}

const otherTools = "To find a note by its name or words use knowledge_search, and to see one, read."

// Guided adds a guide to the languages to an error in a model's query.
func Guided(err error) error {
	if fault.KindOf(err) == fault.Invalid {
		return fmt.Errorf("%w\n\n%s\n%s", err, otherTools, strings.TrimSpace(guide))
	}
	if fault.KindOf(err) == fault.NotFound {
		return fmt.Errorf("%w\n\n%s", err, otherTools)
	}
	return err
}

// prepareSet must run the query before the gate has spoken, to know which notes it would write.
func (s *Service) prepareSet(ctx context.Context, scope *tool.Scope, in setArguments) (tool.Action, error) {
	values, err := in.Values()
	if err != nil {
		return tool.Action{}, err
	}
	var sources []string
	asker, err := s.ForCall(ctx, scope, tool.Clearance{Revealed: func(path string) { sources = append(sources, path) }})
	if err != nil {
		return tool.Action{}, err
	}
	action, err := asker.SetInRows(ctx, in.Request(), values)
	run := action.Run
	if err != nil {
		// The error may quote a note, so it waits for the gate too.
		action.Effects = []gate.Effect{{Kind: gate.Read, Target: scope.Vault}}
		run = func(context.Context, tool.Clearance) (tool.Result, error) { return tool.Result{}, err }
	}
	action.Run = func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
		for _, path := range sources {
			cleared.Revealed(path)
		}
		return run(ctx, cleared)
	}
	return action, nil
}
