package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Define completes a tool whose arguments are the struct Input. The schema
// comes from that type, and only when it is asked for. A field's tags say the rest:
//
//	json:"due,omitempty"     its name; it is required unless omitempty
//	jsonschema:"YYYY-MM-DD"  its description
//	enum:"todo,done"         the values that it, or each of its items, may take
//	min:"1" max:"20"         bounds of a number, or of the length of a text or list
//	path:"file"              a path, for a meant.Use; with ",vault", one that starts at the vault
//	strict:"true"            the items of this list may have no unknown arguments either
//	prose:"true"             it goes into a note, so a description beside it is content too, and not passed over
//	alias:"true"             another name that models give an argument; it is taken, and in no schema
//	rare:"true"              it is taken, and `mcp` describes it, but no request pays for it
func Define[Input any](t Tool, prepare func(context.Context, *Scope, Input) (Action, error)) Tool {
	t.input, t.Prepare = reflect.TypeFor[Input](), Typed(prepare)
	return t
}

// InputSchema is the JSON Schema that the tool's arguments are checked against.
func (t Tool) InputSchema() json.RawMessage { return t.schema(true) }

func (t Tool) schema(withRare bool) json.RawMessage {
	if t.input == nil {
		return t.Schema
	}
	// A RawMessage holds any JSON, though its Go type is a list of bytes.
	inferred, err := jsonschema.ForType(t.input, &jsonschema.ForOptions{
		TypeSchemas: map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {Type: "object"}},
	})
	if err != nil {
		panic(err) // a fault in the type, which any test of the tool meets
	}
	schema := schemaWriter{withRare}.write(inferred, t.input, "")
	if t.Closed {
		return append(schema[:len(schema)-1], `,"additionalProperties":false}`...)
	}
	return schema
}

// schemaWriter keeps to what every provider takes. The library's own encoder adds null
// types and forbids unknown keys, and takes longer than the rest of a request to build.
type schemaWriter struct{ withRare bool }

func (w schemaWriter) write(schema *jsonschema.Schema, of reflect.Type, tag reflect.StructTag) []byte {
	for of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	kind := schema.Type
	if len(schema.Types) > 0 {
		kind = schema.Types[len(schema.Types)-1] // after "null"
	}
	var out members
	switch {
	case w.withRare && of == reflect.TypeFor[json.RawMessage](): // it is asked for as an object, and taken in any form
	case kind == "":
		out.add("anyOf", []byte(`[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"array","items":{"type":"string"}}]`))
	default:
		out.add("type", encoded(kind))
	}
	if schema.Description != "" {
		out.add("description", encoded(schema.Description))
	}
	for _, bound := range []string{"min", "max"} {
		if value := tag.Get(bound); value != "" {
			out.add(bound+boundSuffix(kind), []byte(value))
		}
	}
	switch values := tag.Get("enum"); {
	case kind == "array":
		out.add("items", w.write(schema.Items, of.Elem(), reflect.StructTag("enum:"+strconv.Quote(values))))
	case values != "":
		out.add("enum", encoded(strings.Split(values, ",")))
	case kind == "object" && of.Kind() == reflect.Struct:
		out.add("properties", w.properties(schema, of))
		if len(schema.Required) > 0 {
			out.add("required", encoded(schema.Required))
		}
	}
	return out.object()
}

func (w schemaWriter) properties(schema *jsonschema.Schema, of reflect.Type) []byte {
	var out members
	for _, field := range reflect.VisibleFields(of) {
		name := nameOf(field)
		if !field.Anonymous && field.Tag.Get("alias") == "" && slices.Contains(schema.PropertyOrder, name) && (w.withRare || field.Tag.Get("rare") == "") {
			out.add(name, w.write(schema.Properties[name], field.Type, field.Tag))
		}
	}
	return out.object()
}

func nameOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return cmp.Or(name, field.Name)
}

// Required lists the arguments that a call of one of Orion's own tools cannot do without.
func (t Tool) Required() (names []string) {
	if t.input == nil {
		return nil
	}
	for _, field := range reflect.VisibleFields(t.input) {
		if tag := field.Tag.Get("json"); field.IsExported() && !field.Anonymous && tag != "-" && !strings.Contains(tag, ",omit") {
			names = append(names, nameOf(field))
		}
	}
	return names
}

func boundSuffix(kind string) string {
	switch kind {
	case "array":
		return "Items"
	case "string":
		return "Length"
	}
	return "imum"
}

// members are those of a JSON object, in the order of their fields.
type members []string

func (m *members) add(name string, value []byte) {
	*m = append(*m, strconv.Quote(name)+":"+string(value))
}

func (m *members) object() []byte { return []byte("{" + strings.Join(*m, ",") + "}") }

func encoded[T string | []string](value T) []byte {
	text, _ := json.Marshal(value) // text always encodes
	return text
}
