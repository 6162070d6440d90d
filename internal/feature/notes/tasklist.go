package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/content/searchindex"
	"orion/internal/content/task"
)

// TaskQuery narrows a list of tasks. With no field set, it gives every open one.
type TaskQuery struct {
	// All adds the done and cancelled tasks.
	All bool `json:"all,omitempty"`
	// DueBy keeps what is due on that day or before.
	DueBy string `json:"dueBy,omitempty"`
	// Path keeps the tasks of a folder or a note.
	Path string `json:"path,omitempty" path:"any,vault"`
	// Project keeps those of a project or an area. In place of one, any note will do: its own tasks, and those that link to it.
	Project string `json:"project,omitempty" path:"named,vault"`
	// Tag keeps the tasks that carry it, or one nested under it.
	Tag string `json:"tag,omitempty"`
	// LinksTo keeps the tasks that link to a note, or to anything in a folder.
	LinksTo string `json:"linksTo,omitempty" path:"any,vault"`
	// DoneSince keeps what was done on that day or later, by its done date.
	DoneSince string `json:"doneSince,omitempty" rare:"true"`
}

// Tasks lists tasks: those with a date first, the soonest on top, then by priority and place.
func (v Vault) Tasks(ctx context.Context, query TaskQuery) ([]task.Task, error) {
	v, index, err := v.indexed(ctx)
	if err != nil {
		return nil, err
	}
	filter := searchindex.TaskFilter{Open: !query.All && query.DoneSince == ""}
	if filter.DueBy, err = v.Date(query.DueBy); err == nil && query.Path != "" {
		filter.Folder, err = v.Find(ctx, query.Path)
	}
	if err != nil {
		return nil, err
	}
	if filter.Folder == "." {
		filter.Folder = ""
	}
	wanted, err := v.taskTest(ctx, query)
	if err != nil {
		return nil, err
	}
	all, err := index.Tasks(ctx, filter)
	return v.sorted(all, func(t *task.Task) bool { return t.Counts() && wanted(t) }), err
}

// sorted copies those to keep that the caller may see, in the order of Tasks.
func (v Vault) sorted(all []task.Task, keep func(*task.Task) bool) []task.Task {
	var kept []*task.Task
	for i := range all {
		if keep(&all[i]) && !v.omits(all[i].Path) {
			kept = append(kept, &all[i])
		}
	}
	slices.SortFunc(kept, func(a, b *task.Task) int {
		const undated = "9999"
		if order := strings.Compare(cmp.Or(a.Due, a.Scheduled, undated), cmp.Or(b.Due, b.Scheduled, undated)); order != 0 {
			return order
		}
		return cmp.Or(urgency(b)-urgency(a), strings.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	tasks := make([]task.Task, len(kept))
	for i, t := range kept {
		tasks[i] = *t
	}
	return tasks
}

func urgency(t *task.Task) int {
	if t.Priority == "" {
		return 0
	}
	return map[string]int{"highest": 3, "high": 2, "medium": 1, "low": -1, "lowest": -2}[t.Priority]
}

// taskTest holds the parts of a query that the index does not.
func (v Vault) taskTest(ctx context.Context, query TaskQuery) (func(*task.Task) bool, error) {
	always := func(*task.Task) bool { return true }
	inProject, links := always, always
	since, err := v.Date(query.DoneSince)
	if err == nil && query.LinksTo != "" {
		links, err = v.linkTest(ctx, query.LinksTo)
	}
	if err == nil && query.Project != "" {
		inProject, err = v.projectTest(ctx, query.Project)
	}
	return func(t *task.Task) bool {
		return t.Done >= since && (query.Tag == "" || isTagged(t, query.Tag)) && inProject(t) && links(t)
	}, err
}

func isTagged(t *task.Task, tag string) bool {
	wanted := strings.ToLower(strings.TrimPrefix(tag, "#")) + "/"
	return slices.ContainsFunc(t.Tags, func(own string) bool { return strings.HasPrefix(strings.ToLower(own)+"/", wanted) })
}

func (v Vault) projectTest(ctx context.Context, name string) (func(*task.Task) bool, error) {
	project, err := v.Project(ctx, name)
	if err == nil || fault.KindOf(err) != fault.NotFound {
		return func(t *task.Task) bool { return project.holds(t.Path) }, err
	}
	file, noNote := v.FindFile(ctx, name)
	if noNote != nil {
		return nil, err
	}
	links, err := v.linkTest(ctx, file)
	return func(t *task.Task) bool { return t.Path == file || links(t) }, err
}

// linkTest also finds the links to a note that is not written yet.
func (v Vault) linkTest(ctx context.Context, name string) (func(*task.Task) bool, error) {
	target, err := v.FindFile(ctx, name)
	if folder, _ := v.Place(name); fault.KindOf(err) == fault.NotFound && v.IsFolder(folder) {
		target = folder
	}
	if err != nil && fault.KindOf(err) != fault.NotFound {
		return nil, err
	}
	return func(t *task.Task) bool {
		return strings.Contains(t.Text, "]") && slices.ContainsFunc(note.Parse("- "+t.Text).Links, func(link note.Link) bool {
			if reached, ok := v.listing.Resolver().Follow(link, t.Path); ok {
				return target != "" && Under(target, reached)
			}
			return note.NameKey(link.Target) == note.NameKey(unbracketed(name))
		})
	}, nil
}

// PageOf cuts a list. A limit of 0 keeps all that follows the offset.
func PageOf[T any](list []T, offset, limit int) []T {
	list = list[min(max(offset, 0), len(list)):]
	if limit > 0 {
		list = list[:min(limit, len(list))]
	}
	return list
}
