package repair

import (
	"cmp"
	"fmt"
	"strings"

	"orion/internal/base/llm"
)

const maxToolName = 64

func notInName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
}

// ToolName is a name that every provider takes. One that had to change ends in
// a fingerprint of the original, so it does not depend on the other tools.
func ToolName(name string) string {
	valid := strings.Map(func(r rune) rune {
		if notInName(r) {
			return '_'
		}
		return r
	}, name)
	if valid == "" || strings.ContainsAny(valid[:1], "-0123456789") {
		valid = "_" + valid
	}
	if valid == name && len(name) <= maxToolName {
		return name
	}
	suffix := "_" + Fingerprint(name)[:8]
	return valid[:min(len(valid), maxToolName-len(suffix))] + suffix
}

const ownPrefix = "mcp__orion__"

// ShortName is how a small model tends to write the name of one of Orion's own tools.
func ShortName(name string) string { return strings.TrimPrefix(name, ownPrefix) }

// Toolset is the tools of a request, as they are sent.
type Toolset struct {
	Specs []llm.ToolSpec
	// Warnings name the tools that were left out.
	Warnings  []string
	originals map[string]string
}

// Tools makes names and schemas valid, and leaves out a tool whose schema cannot be.
func Tools(tools []llm.ToolSpec) Toolset {
	set := Toolset{originals: make(map[string]string, len(tools))}
	for _, tool := range tools {
		name := ToolName(tool.Name)
		if _, repeated := set.originals[name]; repeated {
			continue
		}
		schema, err := Schema(tool.Schema)
		if err != nil {
			set.Warnings = append(set.Warnings, fmt.Sprintf("The tool %s is not offered to the model: %v.", tool.Name, err))
			continue
		}
		set.originals[name] = tool.Name
		set.Specs = append(set.Specs, llm.ToolSpec{Name: name, Description: tool.Description, Schema: schema, Brief: tool.Brief})
	}
	return set
}

// Original is the name of the tool that the model called by name.
func (t Toolset) Original(name string) string {
	return cmp.Or(t.originals[name], t.originals[ownPrefix+name], name)
}
