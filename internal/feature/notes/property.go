package notes

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"orion/internal/base/fault"
	"orion/internal/content/note"
	"orion/internal/tool"
)

// SetProperties is the action that sets properties of a note. A nil value removes its key.
func (b Book) SetProperties(ctx context.Context, name string, values map[string]any) (tool.Action, error) {
	file, err := b.FindFile(ctx, name)
	if err != nil {
		return tool.Action{}, err
	}
	if _, unnamed := values[""]; unnamed || len(values) == 0 {
		return tool.Action{}, fault.New(fault.Invalid, "name the property to set")
	}
	return b.Edit(file, WithTypedProperties(file, values, b.Obsidian().Types)), nil
}

// PropertyChange is one property as a model sets it. Removal is asked for by name, since a small model may forget the value.
type PropertyChange struct {
	Key    string `json:"key"`
	Value  any    `json:"value,omitempty"`
	Remove bool   `json:"remove,omitempty" rare:"true"`
}

// Values is the change as SetProperties takes it.
func (c PropertyChange) Values() (map[string]any, error) {
	if c.Remove == (c.Value != nil) {
		return nil, fault.New(fault.Invalid, "nothing was changed: give either the value of %s, or remove: true", c.Key)
	}
	return map[string]any{c.Key: c.Value}, nil
}

// WithProperties is the rewrite that sets properties, in the order of their names.
func WithProperties(file string, values map[string]any) Rewriter {
	return WithTypedProperties(file, values, nil)
}

// WithTypedProperties is WithProperties for values that may be Typed, given the vault's types of properties.
func WithTypedProperties(file string, values map[string]any, types map[string]string) Rewriter {
	keys := slices.Sorted(maps.Keys(values))
	return func(source string, _ bool) (string, Outcome, error) {
		var err error
		before := source
		for _, key := range keys {
			value := values[key]
			if typed, isTyped := value.(Typed); isTyped {
				value = typed.value(note.Parse(source), key, types[key])
			}
			if source, err = note.SetProperty(source, key, value); err != nil {
				break
			}
		}
		did := "Updated %s in %s."
		if !slices.ContainsFunc(keys, func(key string) bool { return values[key] != nil }) {
			if did = "Removed %s from %s."; source == before {
				did = "There is no property %s in %s."
			}
		}
		return source, Outcome{Summary: fmt.Sprintf(did, strings.Join(keys, ", "), note.Cite(file))}, err
	}
}

// Typed is a property's value as a person typed it. What it means depends on the property that it is set on.
type Typed string

// value is TypedValue, but what is saved unchanged stays as it is, and a text that looks like something else stays a text.
func (t Typed) value(n *note.Note, key, declared string) any {
	text, current := string(t), n.Property(key)
	held, isText := current.(string)
	if isText && held == text || !isText && current != nil && note.JSON(current) == text {
		return current
	}
	value := TypedValue(text)
	_, staysText := value.(string)
	_, isList := value.([]any)
	_, plain := TypedValue(held).(string)
	if !staysText && !isList && (declared == "text" || declared == "" && isText && (!plain || held != "" && strings.Trim(held, "0123456789.") == "")) {
		return text
	}
	return value
}

// TypedValue reads a value from a command line. A number, true, false, a quoted
// text or a list in JSON is taken as such; anything else, "007" and "1.10" too, is text.
func TypedValue(text string) any {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil || strings.HasPrefix(text, "[[") {
		return text
	}
	switch value.(type) {
	case bool, string, []any:
		return value
	case float64:
		if written, _ := json.Marshal(value); string(written) == text {
			return value
		}
	}
	return text
}
