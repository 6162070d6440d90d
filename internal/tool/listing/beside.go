package listing

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"orion/internal/tool"
	"orion/internal/tool/meant"
)

// withBeside adds the arguments that were put beside the others, unless the two disagree.
func withBeside(target tool.Tool, arguments json.RawMessage, beside map[string]json.RawMessage) (json.RawMessage, bool) {
	maps.DeleteFunc(beside, func(name string, value json.RawMessage) bool {
		if gjson.ParseBytes(value).String() == "" {
			return true
		}
		// Orion's own tools know whether a description is content.
		judged := name == "description" && !target.Outside
		return isAboutTheCall(name) && (gjson.GetBytes(arguments, name).Exists() || !judged && !gjson.GetBytes(target.InputSchema(), "properties."+name).Exists())
	})
	if len(beside) == 0 {
		return arguments, json.Valid(arguments)
	}
	var inner map[string]json.RawMessage
	if json.Unmarshal(arguments, &inner) != nil {
		return nil, false
	}
	for name, value := range inner {
		if other, twice := beside[name]; twice && gjson.ParseBytes(other).String() != gjson.ParseBytes(value).String() {
			return nil, false
		}
		beside[name] = value
	}
	return meant.Encode(beside), true
}

func isAboutTheCall(name string) bool {
	return slices.Contains(strings.Fields("action tool toolname name server servername type id query description"), meant.Squashed(name))
}
