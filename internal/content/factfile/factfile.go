// Package factfile reads the Markdown lists in which remembered facts are kept.
package factfile

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"orion/internal/content/note"
)

// Entry is one fact. Date and SessionID are empty on a line that the user wrote.
type Entry struct {
	Line                  int
	Text, Date, SessionID string
}

// entryLine matches "- text (2027-01-05, session ID)", in which only the text is needed.
var entryLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:[-*+]|\d+[.)])(?:\s+|$))?(.*?)(?:\s+\((\d{4}-\d\d-\d\d)(?:, session ([\w-]+))?\))?$`)
})

// Parse reads each line of text, apart from properties and headings, as a fact.
func Parse(content string) (entries []Entry) {
	body := note.Parse(content).Body
	number := len(note.SplitLines(strings.TrimPrefix(content[:body], "\ufeff")))
	for _, line := range note.SplitLines(content[body:]) {
		number++
		if entry := ParseLine(line); !isHeading(OneLine(line)) && strings.Trim(entry.Text, "-") != "" {
			entry.Line = number
			entries = append(entries, entry)
		}
	}
	return entries
}

// ParseLine parts a fact's text from its bullet and its source.
func ParseLine(line string) Entry {
	parts := entryLine().FindStringSubmatch(OneLine(line)) // any one line matches
	return Entry{Text: parts[1], Date: parts[2], SessionID: parts[3]}
}

// OneLine also drops what is not text, after which the file could no longer be changed.
func OneLine(text string) string {
	apart := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\ufeff' }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), apart), " ")
}

func isHeading(line string) bool {
	rest := strings.TrimLeft(line, "#")
	return rest != line && (rest == "" || rest[0] == ' ')
}
