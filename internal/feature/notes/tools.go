package notes

import (
	"context"
	"strings"

	"orion/internal/base/event"
	"orion/internal/tool"
)

const server = "orion"

// Tools are the note tools of the orion server.
func (s *Service) Tools() []tool.Tool {
	everyday, projects := tool.Tool{Everyday: true}, tool.Tool{Topic: "notes"}
	return []tool.Tool{
		define(s, "knowledge_insights", readOnly(projects), prepareInsights),
		define(s, "query_para", readOnly(everyday), prepareQuery),
		define(s, "select_project", projects, s.prepareSelect),
		define(s, "update_project", projects, prepareProject),
		define(s, "capture", everyday, prepareCapture),
		define(s, "add_task", everyday, prepareAddTask),
		define(s, "update_task", everyday, s.prepareUpdateTask),
		define(s, "set_property", everyday, prepareProperty),
		define(s, "move", everyday, prepareMove),
	}
}

func define[Input any](s *Service, name string, t tool.Tool, prepare func(context.Context, Vault, *tool.Scope, Input) (tool.Action, error)) tool.Tool {
	t.Name, t.Server, t.Description = tool.BridgedName(server, name), server, prompt(name)
	return tool.Define(t, func(ctx context.Context, scope *tool.Scope, input Input) (tool.Action, error) {
		v, err := s.For(ctx, scope)
		if err != nil {
			return tool.Action{}, err
		}
		action, err := s.remembering(scope, v, func(v Vault) (tool.Action, error) { return prepare(ctx, v, scope, input) })
		return noticing(scope, action), err
	})
}

// For gives the vault as a call's maker sees it. Names are looked up before the gate has run, and an error must not give a private one away.
func (s *Service) For(ctx context.Context, scope *tool.Scope) (Vault, error) {
	v, err := s.At(ctx, scope.Vault)
	if !scope.ByUser {
		v.Hidden = s.core.View(ctx, scope).Conceals
	}
	return v, err
}

// noticing tells the user what of a template could not be used, whatever the model makes of it.
func noticing(scope *tool.Scope, action tool.Action) tool.Action {
	if run := action.Run; run != nil && scope.Emit != nil {
		action.Run = func(ctx context.Context, cleared tool.Clearance) (tool.Result, error) {
			result, err := run(ctx, cleared)
			if outcome, _ := result.Details.(Outcome); outcome.Notice != "" {
				scope.Emit(event.Notice{Message: outcome.Path + ": " + outcome.Notice})
			}
			return result, err
		}
	}
	return action
}

func readOnly(t tool.Tool) tool.Tool {
	t.ReadOnly = true
	return t
}

type insightsInput struct {
	Path string `json:"path,omitempty" path:"file,vault"`
}

func prepareInsights(ctx context.Context, v Vault, _ *tool.Scope, in insightsInput) (tool.Action, error) {
	if in.Path == "" {
		return v.reading(".", func(ctx context.Context, v Vault) (string, error) { return v.insights(ctx) }), nil
	}
	file, err := v.FindFile(ctx, in.Path)
	if err != nil {
		return tool.Action{}, err
	}
	return v.reading(file, func(ctx context.Context, v Vault) (string, error) { return v.related(ctx, file) }), nil
}

type queryInput struct {
	List string `json:"list,omitempty" enum:"tasks,today,projects,areas,resources,archive,inbox"`
	TaskQuery
	Page int `json:"page,omitempty" min:"1" max:"10000" rare:"true"`
}

func prepareQuery(_ context.Context, v Vault, _ *tool.Scope, in queryInput) (tool.Action, error) {
	return v.reading(".", func(ctx context.Context, v Vault) (string, error) {
		a := answer{vault: v, limit: longList, skip: max(in.Page-1, 0) * longList}
		kinds := []Kind{Kind(in.List)}
		switch {
		case in.List == "today":
			return v.dayContext(ctx)
		case in.List == "tasks" || in.List == "" && in.TaskQuery != TaskQuery{}:
			tasks, err := v.Tasks(ctx, in.TaskQuery)
			a.tasks("Tasks", tasks)
			return a.String(), err
		case in.List == "":
			kinds, a.limit, a.skip = Kinds(), shortList, 0
		}
		sections, err := v.Tree(ctx, kinds...)
		var absent []string
		for _, section := range sections {
			if section.Exists {
				a.items(section.Folder+"/", section.Items)
			} else {
				absent = append(absent, section.Kind.title())
			}
		}
		if len(absent) > 0 {
			a.WriteString("You see no folder for: " + strings.Join(absent, ", ") + ".")
		}
		return a.String(), err
	}), nil
}

type selectInput struct {
	Name string `json:"name"`
}

func (s *Service) prepareSelect(_ context.Context, v Vault, scope *tool.Scope, in selectInput) (tool.Action, error) {
	return v.reading(".", func(ctx context.Context, v Vault) (string, error) {
		project, err := v.Project(ctx, in.Name)
		// A subagent shares its parent's session, which is not its own to change.
		if err == nil && scope.SessionID != "" && scope.Depth == 0 {
			err = s.selectProject(ctx, scope.SessionID, project.Path)
		}
		if err != nil {
			return "", err
		}
		return v.projectContext(ctx, project)
	}), nil
}

type projectInput struct {
	Action string `json:"action" enum:"create,set,archive"`
	ProjectChange
}

func prepareProject(ctx context.Context, v Vault, _ *tool.Scope, in projectInput) (tool.Action, error) {
	switch in.Action {
	case "create":
		return v.CreateProject(in.ProjectChange)
	case "archive":
		return v.ArchiveProject(ctx, in.Name)
	}
	return v.UpdateProject(ctx, in.ProjectChange)
}

func prepareCapture(ctx context.Context, v Vault, _ *tool.Scope, in Addition) (tool.Action, error) {
	return v.Save(ctx, in)
}

func prepareAddTask(ctx context.Context, v Vault, _ *tool.Scope, in NewTask) (tool.Action, error) {
	return v.AddTask(ctx, in)
}

type propertyInput struct {
	Path string `json:"path" path:"file,vault"`
	PropertyChange
}

func prepareProperty(ctx context.Context, v Vault, _ *tool.Scope, in propertyInput) (tool.Action, error) {
	values, err := in.Values()
	if err != nil {
		return tool.Action{}, err
	}
	return v.SetProperties(ctx, in.Path, values)
}

type moveInput struct {
	From string `json:"from" path:"any,vault"`
	To   string `json:"to" path:"destination,vault"`
}

func prepareMove(ctx context.Context, v Vault, _ *tool.Scope, in moveInput) (tool.Action, error) {
	return v.Move(ctx, []string{in.From}, in.To)
}
