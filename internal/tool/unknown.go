package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"orion/internal/tool/meant"
)

// unknown names the arguments that one of Orion's own tools does not have, and that ask for something.
func (t Tool) unknown(arguments json.RawMessage) string {
	if t.input == nil {
		return ""
	}
	names := unknownIn(arguments, t.input, nil)
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return fmt.Sprintf("%s has no argument %.200s", t.BareName(), strings.Join(slices.Compact(names), " or "))
}

// unknownIn lets the item of a list repeat what the call around it says.
func unknownIn(object json.RawMessage, of reflect.Type, around map[string]json.RawMessage) (names []string) {
	var given map[string]json.RawMessage
	if json.Unmarshal(object, &given) != nil {
		return nil
	}
	known, prose := map[string]bool{}, false
	for _, field := range reflect.VisibleFields(of) {
		var items []json.RawMessage
		if field.Tag.Get("strict") != "" && json.Unmarshal(given[nameOf(field)], &items) == nil {
			for _, item := range items {
				names = append(names, unknownIn(item, field.Type.Elem(), given)...)
			}
		}
		known[nameOf(field)], prose = true, prose || field.Tag.Get("prose") != ""
	}
	for name, value := range given {
		if !known[name] && !bytes.Equal(value, around[name]) && !asksNothing(name, string(value), prose) {
			names = append(names, name)
		}
	}
	return names
}

// asksNothing knows which arguments of other agents' tools can be passed over.
func asksNothing(name, value string, prose bool) bool {
	empty := []string{`""`, "0", "null", "{}", "[]"}
	switch meant.Squashed(name) {
	case "explanation", "reason", "instruction": // words for the screen
		return true
	case "replaceall", "expectedreplacements": // an edit that matches twice is refused anyway
		return true
	case "description":
		return !prose || slices.Contains(empty, value)
	case "command":
		return value == `"str_replace"`
	case "create", "updatelinks", "casesensitive": // Orion does these, so a no asks for something
		return slices.Contains(empty, value)
	}
	return value == "false" || slices.Contains(empty, value)
}
