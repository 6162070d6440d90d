package widget

import (
	"cmp"
	"encoding/json"
	"slices"

	"orion/internal/base/fault"
)

// arguments also has the other names that models give to path and spec.
type arguments struct {
	Action string          `json:"action"`
	Path   string          `json:"path,omitempty" path:"file,vault"`
	Spec   json.RawMessage `json:"spec,omitempty"`

	File          string          `json:"file,omitempty" alias:"true"`
	FilePath      string          `json:"filePath,omitempty" alias:"true"`
	SnakeFilePath string          `json:"file_path,omitempty" alias:"true"`
	Widget        json.RawMessage `json:"widget,omitempty" alias:"true"`
	Patch         json.RawMessage `json:"patch,omitempty" alias:"true"`
	// A spec's own fields, given without the wrapper.
	Root     string          `json:"root,omitempty" alias:"true"`
	Elements json.RawMessage `json:"elements,omitempty" alias:"true"`
	// One element, to be patched.
	ID        string          `json:"id,omitempty" alias:"true"`
	ElementID string          `json:"elementId,omitempty" alias:"true"`
	Props     json.RawMessage `json:"props,omitempty" alias:"true"`
}

func (a arguments) path() string { return cmp.Or(a.Path, a.File, a.FilePath, a.SnakeFilePath) }

func (a arguments) action() (string, error) {
	spellings := map[string][]string{
		"open":    {"openfile", "showfile"},
		"set":     {"setwidget", "showwidget", "openwidget", "renderwidget", "createwidget", "widget", "show", "render", "create"},
		"patch":   {"patchwidget", "updatewidget", "update"},
		"status":  {"state", "get", "getstate", "getstatus", "selection", "getselection", "current"},
		"close":   {"clear", "hide"},
		"catalog": {"catalogue", "getcatalog", "components", "schema", "help"},
	}
	for action, others := range spellings {
		if word := fold(a.Action); word != action && !slices.Contains(others, word) {
			continue
		}
		switch hasSpec := a.spec() != nil; {
		case action == "open" && a.path() == "" && hasSpec:
			return "set", nil
		case action == "set" && a.path() != "" && !hasSpec:
			return "open", nil
		}
		return action, nil
	}
	return "", fault.New(fault.Invalid, "unknown action %.40q: use open, catalog, set, patch, status or close", a.Action)
}

// spec is the widget or the patch, or nil.
func (a arguments) spec() json.RawMessage {
	for _, data := range []json.RawMessage{a.Spec, a.Widget, a.Patch} {
		var quoted string
		if json.Unmarshal(data, &quoted) == nil {
			data = []byte(quoted)
		}
		if len(data) > 0 {
			return data
		}
	}
	var data json.RawMessage
	if id := cmp.Or(a.ElementID, a.ID); id != "" && a.Props != nil {
		data, _ = json.Marshal(map[string]any{"elements": map[string]any{id: map[string]any{"props": a.Props}}})
	} else if a.Elements != nil {
		data, _ = json.Marshal(map[string]any{"root": a.Root, "elements": a.Elements})
	}
	return data
}
