// Package meant takes a model's call as any person would understand it. It
// changes only what has one reading, and names the readings of what has two.
package meant

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type object = map[string]any

// Arguments gives the arguments the names and types of the schema. What has no
// plain reading is left for validation to refuse.
func Arguments(raw json.RawMessage, schema *jsonschema.Schema) (json.RawMessage, error) {
	given, _ := decode(string(raw))
	fitted, err := fit(given, schema)
	if err != nil {
		return nil, err
	}
	return Encode(fitted), nil
}

// Encode writes decoded JSON again, with its text as readable as it was.
func Encode(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // decoded JSON always encodes
	return bytes.TrimSpace(out.Bytes())
}

func decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return value, json.Valid([]byte(text)) && decoder.Decode(&value) == nil
}

func fit(value any, schema *jsonschema.Schema) (_ any, err error) {
	if schema == nil || value == nil {
		return value, nil
	}
	text, isText := value.(string)
	if inner, ok := decode(text); isText && ok && (schema.Type == "object" || schema.Type == "array") && strings.ContainsAny(strings.TrimSpace(text)[:1], "{[") {
		value = inner
	}
	list, isList := value.([]any)
	switch {
	case schema.Type == "array":
		if !isList {
			list = []any{value}
		}
		for i := range list {
			if list[i], err = fit(list[i], schema.Items); err != nil {
				return nil, err
			}
		}
		return list, nil
	case isList && len(list) == 1 && schema.Type != "":
		return fit(list[0], schema)
	}
	if members, ok := value.(object); ok && len(schema.Properties) > 0 {
		return fitObject(members, schema)
	}
	return fitScalar(value, schema), nil
}

func fitScalar(value any, schema *jsonschema.Schema) any {
	switch value.(type) {
	case object, []any:
		return value
	}
	text := fmt.Sprint(value)
	switch trimmed := strings.TrimSpace(text); schema.Type {
	case "string":
		for _, choice := range schema.Enum {
			if name, ok := choice.(string); ok && Squashed(name) == Squashed(text) && !slices.Contains(schema.Enum, any(text)) {
				return name
			}
		}
		return text
	case "integer", "number":
		if _, err := strconv.ParseInt(trimmed, 10, 64); err == nil && json.Valid([]byte(trimmed)) {
			return json.Number(trimmed)
		}
		if number, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return number
		}
	case "boolean":
		if truth, err := strconv.ParseBool(trimmed); err == nil {
			return truth
		}
	}
	return value
}

func fitObject(given object, schema *jsonschema.Schema) (_ any, err error) {
	for name, value := range given {
		// The whole call may have been written out again inside its arguments.
		if inner, ok := value.(object); ok && len(given) == 1 && schema.Properties[name] == nil && slices.Contains([]string{"arguments", "args", "input", "parameters"}, name) {
			given = inner
		}
	}
	if err := rename(given, schema); err != nil {
		return nil, err
	}
	for _, name := range schema.Required {
		// One item may have been given without its list.
		if list := schema.Properties[name]; given[name] == nil && list != nil && list.Items != nil && len(list.Items.Required) > 0 {
			item := maps.Clone(given)
			maps.DeleteFunc(item, func(key string, _ any) bool { return schema.Properties[key] != nil })
			maps.DeleteFunc(given, func(key string, _ any) bool { return schema.Properties[key] == nil })
			if len(item) > 0 {
				given[name] = item
			}
		}
	}
	for name, value := range given {
		property := schema.Properties[name]
		// Many models send null, or nothing between quotes, for an argument that they mean to leave out.
		blank := value == nil || value == "" && property != nil && (len(property.Enum) > 0 || property.Type != "string" && property.Type != "")
		if blank && !slices.Contains(schema.Required, name) {
			delete(given, name)
		} else if given[name], err = fit(value, property); err != nil {
			return nil, err
		}
	}
	return given, nil
}

// rename gives each unknown argument the name of the one that it stands for.
func rename(given object, schema *jsonschema.Schema) error {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		from := name
		for _, other := range slices.Sorted(maps.Keys(given)) {
			same := Squashed(other) == Squashed(name)
			// Another agent's word is taken only for what is missing, since it may mean something else beside it.
			alike := (given[name] == nil || from != name) && slices.Contains(strings.Fields(otherNames(name)), Squashed(other))
			if schema.Properties[other] != nil || !same && !alike {
				continue
			}
			if given[name] != nil && given[other] != nil && !bytes.Equal(Encode(given[name]), Encode(given[other])) {
				return fmt.Errorf("%s and %s could each be its %s: give only %[3]s", from, other, name)
			}
			if given[other] != nil {
				given[name], from = given[other], other
			}
			delete(given, other)
		}
	}
	return nil
}

// otherNames are what other agents' tools call an argument, squashed.
func otherNames(name string) string {
	switch name {
	case "path":
		return "filepath file filename notepath dir directory folder"
	case "oldText":
		return "oldstring oldstr old"
	case "newText":
		return "newstring newstr new"
	case "content":
		return "contents text filetext"
	case "text":
		return "content task fact"
	case "query":
		return "q search searchquery"
	case "pattern":
		return "query regex"
	case "command":
		return "cmd"
	case "from":
		return "source src path"
	case "to":
		return "destination dest newpath"
	case "value":
		return "val newvalue"
	case "task":
		return "prompt"
	case "agent":
		return "subagenttype"
	case "overwrite":
		return "overwriteexisting allowoverwrite replace replaceexisting force"
	case "due":
		return "duedate"
	}
	return ""
}

// Squashed drops what differs between spellings of one name: old_text, OldText and old-text.
func Squashed(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}
