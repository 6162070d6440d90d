package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/tool"
)

// ProjectChange names a project or an area, and the properties to give it.
type ProjectChange struct {
	Name     string `json:"name" prose:"true"`
	Area     bool   `json:"area,omitempty"`
	Status   string `json:"status,omitempty"`
	Deadline string `json:"deadline,omitempty"`
}

// CreateProject is the action that makes a project's or an area's folder, with its main note.
func (v Vault) CreateProject(change ProjectChange) (tool.Action, error) {
	name, err := checkedName(change.Name)
	if err != nil {
		return tool.Action{}, err
	}
	kind := Projects
	if change.Area {
		kind = Areas
	}
	folder, err := v.Place(path.Join(v.Folder(kind), name))
	if err != nil {
		return tool.Action{}, err
	}
	if single, _ := v.PlaceNote(folder); v.Exists(folder) || v.Exists(single) {
		return tool.Action{}, fault.New(fault.Conflict, "%s already exists; choose another name, or change that one", folder)
	}
	change.Status = cmp.Or(change.Status, "active")
	file := path.Join(folder, name+".md")
	setProperties, err := v.projectProperties(file, change)
	if err != nil {
		return tool.Action{}, err
	}
	return v.extend(file, v.startOf(file), func(source string, exists bool) (string, Outcome, error) {
		if exists {
			return "", Outcome{}, errors.New("it already exists")
		}
		source, _, err := setProperties(cmp.Or(source, "# "+name+"\n\n"), exists)
		return source, Outcome{Summary: fmt.Sprintf("Created %s.", note.Cite(file))}, err
	}), nil
}

// UpdateProject is the action that sets a status or a deadline.
func (v Vault) UpdateProject(ctx context.Context, change ProjectChange) (tool.Action, error) {
	if change.Status == "" && change.Deadline == "" {
		return tool.Action{}, fault.New(fault.Invalid, "give a status or a deadline")
	}
	item, err := v.Project(ctx, change.Name)
	if err != nil {
		return tool.Action{}, err
	}
	setProperties, err := v.projectProperties(item.MainNote(), change)
	if err != nil {
		return tool.Action{}, err
	}
	return v.Edit(item.MainNote(), setProperties), nil
}

func (v Vault) projectProperties(file string, change ProjectChange) (Rewriter, error) {
	deadline, err := v.Date(change.Deadline)
	return func(source string, exists bool) (string, Outcome, error) {
		values := map[string]any{}
		if change.Status != "" {
			values["status"] = change.Status
		}
		if deadline != "" {
			values[deadlineKey(note.Parse(source))] = deadline
		}
		return WithProperties(file, values)(source, exists)
	}, err
}

// ArchiveProject is the action that moves a project or an area to the archive:
// into its Projects or Areas folder, if it keeps them apart.
func (v Vault) ArchiveProject(ctx context.Context, name string) (tool.Action, error) {
	item, err := v.Project(ctx, name)
	if err != nil {
		return tool.Action{}, err
	}
	archive := v.Folder(Archive)
	archive = cmp.Or(v.fullestNamed(v.foldersIn(archive), item.Kind.names()), archive)
	paths := []string{item.Path}
	if item.Note != "" && !Under(item.Path, item.Note) {
		paths = append(paths, item.Note)
	}
	return v.Book.Move(ctx, paths, archive+"/")
}
