// Package memory keeps what the agent has learnt as lists in Markdown files,
// which the user can read, edit and delete.
package memory

import (
	"cmp"
	"os"
	"path"
	"path/filepath"

	"orion/internal/content/factfile"
	"orion/internal/content/frontmatter"
	"orion/internal/content/note"
	"orion/internal/content/searchindex"
	"orion/internal/content/vault"
)

// The two files that go into the prompt. Any other is found by search.
const (
	MainFile    = searchindex.MemoryFolder + "/MEMORY.md"
	ProfileFile = searchindex.MemoryFolder + "/USER.md"
)

// Fact is one line of a memory file.
type Fact struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Date and SessionID are empty on a line that the user wrote.
	Date      string `json:"date"`
	SessionID string `json:"sessionId"`
	// Private is set while the fact is kept from models, since its chat had seen a note that is.
	Private bool `json:"private,omitempty"`
}

func (f Fact) line() string {
	source := f.Date
	if f.SessionID != "" {
		source += ", session " + f.SessionID
	}
	return "- " + f.Text + " (" + source + ")"
}

func parse(file, content string) (facts []Fact) {
	for _, e := range factfile.Parse(content) {
		facts = append(facts, Fact{file, e.Line, e.Text, e.Date, e.SessionID, path.Dir(file) == withheldFolder})
	}
	return facts
}

// List returns every fact in the vault's memory, by file and line.
func List(root string) ([]Fact, error) {
	shown, err := listIn(root, searchindex.MemoryFolder)
	withheld, withheldErr := listIn(root, withheldFolder)
	return append(shown, withheld...), cmp.Or(err, withheldErr)
}

func listIn(root, folder string) ([]Fact, error) {
	files, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil && !vault.IsAbsent(err) {
		return nil, err
	}
	facts := []Fact{}
	for _, file := range files {
		if !file.Type().IsRegular() || !note.IsNote(file.Name()) {
			continue
		}
		name := path.Join(folder, file.Name())
		content, err := vault.ReadFile(root, name)
		if err != nil {
			return nil, err
		}
		facts = append(facts, parse(name, frontmatter.Decode(content))...)
	}
	return facts, nil
}
