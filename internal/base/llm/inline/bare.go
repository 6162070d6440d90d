package inline

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"orion/internal/base/llm"
	"orion/internal/base/llm/repair"
)

// bareOpen begins a call that a model wrote as its JSON alone, with no tag around it.
const bareOpen = `{"name"`

// nextBare finds the first pending line, outside code and before any tagged call, that begins as such a call does or still may.
func (r *Reader) nextBare() (at int, begun bool) {
	if !r.Bare {
		return -1, false
	}
	answer := r.answer.String()
	for line := range strings.Lines(r.pending) {
		if line[0] == '{' && (at > 0 || answer == "" || strings.HasSuffix(answer, "\n")) {
			if begun, maybe := beginsBare(r.pending[at:]); maybe && !inFence(answer+r.pending[:at]) {
				return at, begun
			}
		}
		if at += len(line); strings.Contains(line, callOpen) {
			break
		}
	}
	return -1, false
}

// beginsBare reports text that begins as such a call does, and text that still may.
func beginsBare(text string) (begun, maybe bool) {
	const mostSpace = 64
	start := strings.Join(strings.Fields(text[:min(len(text), mostSpace)]), "")
	begun = strings.HasPrefix(start, bareOpen)
	return begun, begun || len(text) < mostSpace && strings.HasPrefix(bareOpen, start)
}

// bareCalls reads the calls that text begins with. Lines that follow them are dropped:
// a model that has not had its results has made them up.
func bareCalls(text, before string, request llm.Request) (calls []llm.Block) {
	for begun := true; begun; begun, _ = beginsBare(text) {
		var body json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&body) != nil {
			return nil
		}
		found := parseBody(string(body))
		if len(found) != 1 || !isCallAlone(body) || !isOffered(found[0].Name, request.Tools) || isShown(found[0].Name, request) {
			return nil
		}
		calls, text = append(calls, found...), text[decoder.InputOffset():]
	}
	// Small models lose count of their braces.
	if line, _, _ := strings.Cut(text, "\n"); strings.Trim(strings.Replace(line, callClose, "", 1), "} \t\r") != "" {
		return nil
	}
	// One that is introduced, or talked about on both sides, is an example.
	if before = strings.TrimSpace(before); strings.HasSuffix(before, ":") || before != "" && strings.ContainsFunc(strings.Replace(text, callClose, "", 1), unicode.IsLetter) {
		return nil
	}
	return calls
}

// isCallAlone tells a call from a tool's definition, which has more members.
func isCallAlone(body json.RawMessage) bool {
	members := gjson.ParseBytes(body).Map()
	return len(members) == 2 && (members["arguments"].Exists() || members["parameters"].Exists())
}

// isOffered takes a description's word too, since one tool may name those that are reached through it.
func isOffered(name string, tools []llm.ToolSpec) bool {
	apart := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }
	return slices.ContainsFunc(tools, func(t llm.ToolSpec) bool {
		return repair.ShortName(t.Name) == repair.ShortName(name) || slices.Contains(strings.FieldsFunc(t.Description, apart), repair.ShortName(name))
	})
}

// isShown reports JSON that may be the answer itself: the user asked for some, or the model was shown such a call, in whatever quotes.
func isShown(name string, request llm.Request) bool {
	holdsOne := func(text string) bool {
		text = lettersOf(text)
		named := strings.Contains(text, "name"+lettersOf(repair.ShortName(name))) || strings.Contains(text, "namemcporion"+lettersOf(repair.ShortName(name)))
		return named && (strings.Contains(text, "arguments") || strings.Contains(text, "parameters"))
	}
	asked, shown := heard(request, holdsOne)
	return shown || holdsOne(request.System) || strings.Contains(strings.ReplaceAll(strings.ToLower(asked), ".json", ""), "json")
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
