package visibility

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orion/internal/base/llm"
	"orion/internal/base/transcript"
	"orion/internal/content/note"
	"orion/internal/content/vault"
	"orion/internal/guard/diskfacts"
)

const (
	// A shorter line could stand in any text.
	shortestLine = 8
	// maxCompared bounds the files whose lines are compared; a larger one is known by its path.
	maxCompared = 4 << 20
)

// withheldFacts holds what was remembered from chats that are now hidden. A chat that looked one up is hidden too.
const withheldFacts = memoryFolder + "/withheld"

// division is the workspace's files, as a reader may and may not see them.
type division struct {
	hidden, open []string
	// stamp changes with any hidden file.
	stamp string
}

// divide passes over dot folders: what a sync tool or Orion copies there is no second source of a line.
func (w *View) divide() (d division, err error) {
	t, err := w.load()
	if err != nil {
		return d, err
	}
	stamp, notable, barred := sha256.New(), t.policy.NameFilter(), map[string]bool{}
	for _, root := range t.policy.Workspace {
		barred[root] = w.bars(root)
		err = errors.Join(err, diskfacts.Walk(root, 0, func(dir string, entry fs.DirEntry) {
			path := filepath.Join(dir, entry.Name())
			switch {
			case strings.Contains(path[len(root):], "/.") && !strings.HasSuffix(dir, withheldFacts):
			case entry.IsDir():
				barred[path] = barred[dir] || w.bars(path)
			case !entry.Type().IsRegular():
			case strings.HasSuffix(dir, withheldFacts), barred[dir] || notable(entry.Name()) && w.bars(path):
				if info, err := entry.Info(); err == nil {
					d.hidden = append(d.hidden, path)
					fmt.Fprintln(stamp, path, info.Size(), info.ModTime().UnixNano())
				}
			case note.IsNote(path):
				d.open = append(d.open, path)
			}
		}))
	}
	if errors.Is(err, diskfacts.ErrTooLarge) {
		err = nil // what was reached is compared
	}
	d.stamp = fmt.Sprintf("%.12x", stamp.Sum(nil))
	return d, err
}

// textOf is empty for a file that cannot be compared.
func textOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || info.Size() > maxCompared {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil || vault.IsBinary(content) {
		return nil
	}
	return content
}

// linesOf yields the lines of a text file that could tell it from another. A heading is too often a common phrase.
func linesOf(path string, each func(line string)) {
	for line := range strings.Lines(string(textOf(path))) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine && !strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
			each(line)
		}
	}
}

// telltales indexes by their first bytes the lines of the hidden files, and the ways in which a call names one.
func (w *View) telltales() map[string][]string {
	d, _ := w.division() // quotes has seen its error
	index := map[string][]string{}
	seen := map[string]bool{}
	add := func(text string) {
		if !seen[text] {
			seen[text], index[text[:shortestLine]] = true, append(index[text[:shortestLine]], text)
		}
	}
	for _, path := range d.hidden {
		add(argument("path", path))
		add(argument("path", strings.TrimPrefix(path, w.reader.Vault+"/")))
		linesOf(path, add)
	}
	return index
}

func argument(name, value string) string { return "\x00" + name + "=" + value + "\x00" }

// quotes reports a history that holds a line which stands in a hidden file and in no open note.
func (w *View) quotes(sessionID string, history []transcript.Entry) bool {
	d, err := w.division()
	if err != nil || len(d.hidden) == 0 {
		return err != nil
	}
	index, found := w.index(), map[string]bool{}
	for _, text := range textsOf(history) {
		for at := 0; at+shortestLine <= len(text); at++ {
			for _, line := range index[text[at:at+shortestLine]] {
				if strings.HasPrefix(text[at:], line) {
					found[line] = true
				}
			}
		}
	}
	maps.DeleteFunc(found, func(line string, _ bool) bool {
		_, common := w.common.Load(line)
		return common || strings.Contains(line, sessionID) // a fact that came from this session is no reason to hide it
	})
	for _, path := range d.open {
		if len(found) == 0 {
			break
		}
		linesOf(path, func(line string) {
			if found[line] {
				delete(found, line)
				w.common.Store(line, true)
			}
		})
	}
	return len(found) > 0
}

// textsOf lists what entered a history from outside the user's own typing. A call that failed showed nothing of its path.
func textsOf(history []transcript.Entry) (texts []string) {
	failed := map[string]bool{}
	for _, entry := range history {
		if entry.Is(llm.RoleToolResult) && entry.Message.IsError {
			failed[entry.Message.ToolCallID] = true
		}
	}
	for _, entry := range history {
		message, _ := entry.ForModel()
		for i, block := range message.Content {
			if typed := entry.Is(llm.RoleUser) && !entry.Automatic && entry.Typed == "" && i == len(message.Content)-1; !typed {
				texts = append(texts, block.Text, unescaped(block.Text))
			}
			var arguments map[string]any
			if !failed[block.ID] && json.Unmarshal(block.Arguments, &arguments) == nil {
				for name, value := range arguments {
					texts = append(texts, argument(name, fmt.Sprint(value)))
				}
			}
		}
	}
	return texts
}

// unescaped is for notes that were handed over as JSON, as a routine's are.
func unescaped(text string) string {
	if !strings.Contains(text, `\"`) {
		return ""
	}
	return strings.ReplaceAll(text, `\"`, `"`)
}

// transcriptQuotes is quotes for a whole stored session. The answer is kept until it or a hidden file changes.
// Of a deleted session, only its untraced sources are left to judge by.
func (w *View) transcriptQuotes(ctx context.Context, sessionID string, untraced []source) (hidden bool, err error) {
	d, err := w.division()
	if err != nil || len(d.hidden) == 0 {
		return false, err
	}
	db := w.visibility.db
	var conversation, judged string
	err = db.QueryRowContext(ctx, `SELECT conversation_id, coalesce(fingerprint, ''), coalesce(hidden, 0)
		FROM session_index LEFT JOIN session_verdicts ON session_id = id WHERE id = ?`, sessionID).Scan(&conversation, &judged, &hidden)
	path := filepath.Join(w.visibility.transcripts, conversation+".jsonl")
	info, statErr := os.Stat(path)
	if errors.Is(err, sql.ErrNoRows) || err == nil && statErr != nil {
		return slices.ContainsFunc(untraced, w.movedIntoHiding), nil
	} else if err != nil {
		return true, err
	}
	fingerprint := fmt.Sprint(d.stamp, " ", info.Size())
	if fingerprint == judged {
		return hidden, nil
	}
	tree, err := transcript.Read(path)
	if err != nil {
		return true, err
	}
	hidden = w.quotes(sessionID, tree.Entries)
	_, err = db.ExecContext(ctx, `INSERT OR REPLACE INTO session_verdicts VALUES (?, ?, ?)`, sessionID, fingerprint, hidden)
	return hidden, err
}
