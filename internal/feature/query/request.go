package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/content/query"
	"orion/internal/content/query/bases"
	"orion/internal/content/query/catalog"
	"orion/internal/content/query/dataview"
)

// Result is a query's answer.
type Result = query.Result

// Request is one query: give Base, BaseText, Dataview, Tasks, or else Where and Select. Those two, and Sort, also refine a base.
type Request struct {
	Base     string   `json:"base,omitempty" doc:"A .base file, by its path or as a link would name it."`
	BaseText string   `json:"baseText,omitempty" doc:"The YAML of a base."`
	View     string   `json:"view,omitempty"`
	Where    string   `json:"where,omitempty" doc:"An expression of Bases."`
	Select   []string `json:"select,omitempty"`
	Sort     []string `json:"sort,omitempty" doc:"Expressions, each of which may end in DESC."`
	Dataview string   `json:"dataview,omitempty"`
	Tasks    string   `json:"tasks,omitempty"`
	This     string   `json:"this,omitempty" doc:"The note that holds the query; by default, the .base file."`
	Order    *Order   `json:"order,omitempty" doc:"Sorts a base by a column, before its own sort."`
	Offset   int      `json:"offset,omitempty" minimum:"0"`
	Limit    int      `json:"limit,omitempty" minimum:"0" doc:"The most rows to return; 0 is all."`
}

// Order is a column, counted from 0, with its direction.
type Order struct {
	Column     int  `json:"column"`
	Descending bool `json:"descending"`
}

// Ask answers a query.
func (a *Asker) Ask(ctx context.Context, request Request) (*Result, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	options := query.Options{Offset: request.Offset, Limit: request.Limit}
	var err error
	if request.This != "" {
		if options.This, err = a.find(request.This, ""); err != nil {
			return nil, err
		}
	}
	var q catalog.Query
	switch {
	case request.Base != "":
		var source *query.Source
		if source, err = a.base(request.Base, options.This); err == nil {
			options.This = cmp.Or(options.This, source.Name)
			q, err = catalog.Parse("base", source, request.View)
		}
	case request.BaseText != "":
		q, err = catalog.Parse("base", &query.Source{Name: "the base", Text: request.BaseText}, request.View)
	case request.Dataview != "":
		q, err = catalog.Parse("dataview", &query.Source{Name: "the query", Text: request.Dataview}, "")
	case request.Tasks != "":
		q, err = catalog.Parse("tasks", &query.Source{Name: "the query", Text: request.Tasks}, "")
	default:
		q, err = bases.Select(request.Where, request.Select, request.Sort)
	}
	if err != nil {
		return nil, err
	}
	if typed, isDataview := q.(*dataview.Query); isDataview && request.This == "" {
		typed.NoticeSlips()
	}
	view, isBase := q.(*bases.Query)
	if request.namesBase() {
		if err := view.Refine(request.Where, request.Select, request.Sort); err != nil {
			return nil, err
		}
	}
	if isBase && request.Order != nil {
		view.SortFirstBy(request.Order.Column, request.Order.Descending)
	}
	return a.run(ctx, q, options)
}

func (r Request) namesBase() bool { return r.Base+r.BaseText != "" }

func (r Request) check() error {
	expressions := r.Where + strings.Join(r.Select, "") + strings.Join(r.Sort, "")
	if r.namesBase() {
		expressions = ""
	}
	given := slices.DeleteFunc([]string{r.Base, r.BaseText, r.Dataview, r.Tasks, expressions}, func(text string) bool { return text == "" })
	switch {
	case len(given) != 1:
		return fault.New(fault.Invalid, "give one query: a base, where (with select and sort), dataview or tasks")
	case r.View != "" && !r.namesBase():
		return fault.New(fault.Invalid, "only a base has views")
	case r.Offset < 0 || r.Limit < 0:
		return fault.New(fault.Invalid, "offset and limit cannot be negative")
	}
	return nil
}

func (a *Asker) run(ctx context.Context, q catalog.Query, options query.Options) (*Result, error) {
	if options.Hidden = a.hidden; a.revealed != nil {
		options.Used = a.reveal
	}
	result, err := q.Run(ctx, a.vault, options)
	if err == nil && a.leftOut != "" {
		result.Notices = append(result.Notices, a.leftOut)
	}
	return result, err
}

// find takes a path, or a name as a link would give it.
func (a *Asker) find(name, from string) (string, error) {
	file, found := a.vault.Find(strings.TrimPrefix(name, a.Root()), from, a.hidden)
	if !found {
		return "", fault.New(fault.NotFound, "there is no file %s in the vault", name)
	}
	return file, nil
}

func (a *Asker) base(name, from string) (*query.Source, error) {
	if !catalog.IsBase(name) {
		name += ".base"
	}
	file, err := a.find(name, from)
	if err != nil {
		return nil, err
	}
	a.reveal(file)
	content, err := a.read(file)
	return &query.Source{Name: file, Text: note.Decode(content)}, err
}

func (a *Asker) read(file string) ([]byte, error) {
	reached, err := a.core.Files.Reach(a.Root(), file)
	if err != nil {
		return nil, err
	}
	return reached.Read()
}

// AskBlock answers one of the queries of the note at a path, with at most a number of rows; 0 is all.
func (a *Asker) AskBlock(ctx context.Context, file string, block catalog.Block, rows int) (*Result, error) {
	if block.Source == nil {
		return a.Ask(ctx, Request{Base: block.Target, View: block.View, This: "/" + file, Limit: rows})
	}
	q, err := catalog.Parse(block.Language, block.Source, "")
	if err != nil {
		return nil, err
	}
	return a.run(ctx, q, query.Options{This: file, Limit: rows})
}
