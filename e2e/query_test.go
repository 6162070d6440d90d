package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

type queryAnswer struct {
	Columns []string
	Rows    []struct {
		Path   string
		Line   int
		Values []any
	}
}

const booksBase = "filters: rating\nviews:\n  - name: All\n    order: [file.name, rating]\n    summaries: {rating: Sum}\n" +
	"  - name: By\n    filters: author == this\n    order: [author, read]\n"

func writeBooks(o *rig.Orion) {
	o.Write("Books/Dune.md", "---\r\nrating: 9 # best\r\nauthor: \"[[Frank]]\"\r\nread: 2026-01-31\r\n---\r\n- [ ] Lend it\r\n")
	o.Write("Books/Emma.md", "---\nrating: 6\n---\n")
	o.Write("Frank.md", "```dataview\nLIST rating WHERE author = this.file.link\n```\n![[Books.base#By]]\n```dataviewjs\ndv.list([1])\n```\n")
	o.Write("Bases/Books.base", booksBase)
}

// queryToolSays makes one call in a new process, and gives the model's view of the result.
func queryToolSays(t *testing.T, o *rig.Orion, server *modelserver.Server, name string, args modelserver.Args, flags ...string) string {
	t.Helper()
	server.Queue(modelserver.Use(name, args), modelserver.Say("Done."))
	results := o.Run(append([]string{"run", "--json", "Go on."}, flags...)...).Events(t, "toolComplete")
	require.Len(t, results, 1)
	return results[0]["output"].(string)
}

func TestTheQueryCommandSpeaksEachLanguage(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	writeBooks(o)
	outside := filepath.Join(t.TempDir(), "Mine.base")
	require.NoError(t, os.WriteFile(outside, []byte(booksBase), 0o600))
	for _, c := range []struct {
		args   []string
		line   int
		values []any
	}{
		{[]string{"Bases/Books.base"}, 0, []any{"Dune", 9.0}},
		{[]string{"Books.base", "--view", "By", "--this", "Frank.md"}, 0, []any{"Frank", "2026-01-31"}},
		{[]string{filepath.Join(o.Vault, "Bases/Books.base")}, 0, []any{"Dune", 9.0}},
		{[]string{outside, "--view", "By", "--this", filepath.Join(o.Vault, "Frank.md")}, 0, []any{"Frank", "2026-01-31"}},
		{[]string{"--where", "rating > 1", "--select", "[rating, true]", "--select", "none", "--sort", "rating DESC"}, 0, []any{[]any{9.0, true}, nil}},
		{[]string{"--dataview", `TABLE rating FROM "Books"`}, 0, []any{"Books/Dune.md", 9.0}},
		{[]string{"--tasks", "not done"}, 6, []any{"Lend it", "todo", nil, nil, nil}},
	} {
		answer := rig.JSON[queryAnswer](o, append([]string{"query"}, c.args...)...)
		require.NotEmpty(t, answer.Rows, c.args)
		assert.Len(t, answer.Columns, len(c.values))
		assert.Equal(t, []any{"Books/Dune.md", c.line, c.values}, []any{answer.Rows[0].Path, answer.Rows[0].Line, answer.Rows[0].Values}, c.args)
	}
	assert.Equal(t, "file.name  rating\n[[Dune]]   9\n[[Emma]]   6\n\n2 rows; Sum of rating: 15.\n", o.Run("query", "Books").Stdout)
	assert.Contains(t, o.Run("query", "--where", "ratting > 1").Stderr, `No note has a property "ratting"`)
	for want, args := range map[string][]string{
		"give one query": {"--where", "a", "--tasks", "done"}, "where, column 3: expected": {"--where", "a = 1"}, "JavaScript": {"--tasks", "filter by function true"},
	} {
		result := o.Try(append([]string{"query"}, args...)...)
		assert.Equal(t, 2, result.Status)
		assert.Contains(t, result.Stderr, want)
	}
}

func TestATypedDataviewQueryIsToldOfItsSlips(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	o.Write("Dune.md", "---\nrating: 9\nFirst Read: 2020-01-01\ngenres: [sf]\n---\nshelf:: top\n\n- [ ] Lend it [to:: Ana]\n")
	for text, slips := range map[string][]string{
		"TABLE raiting, Rating, shelf, first-read SORT raiting":                                   {"raiting", "Rating"},
		"TABLE round(rating), map(genres, (g) => g), file.name, row.rating":                       nil,
		"TABLE genre, key, length(rows) FLATTEN genres AS g GROUP BY g AS genre":                  nil,
		"LIST WHERE date(today) > date(first-read) + dur(2 days)":                                 nil,
		"TASK WHERE !completed AND to AND shelf AND !finished":                                    {"finished"},
		"LIST FLATTEN tgas WHERE tgas GROUP BY stauts":                                            {"tgas", "stauts"},
		"TABLE rows.rating, rows.pages, rows.file.link WHERE file.tag OR file.day GROUP BY shelf": {"pages", "file.tag"},
		"TASK WHERE !parent AND !due":                                                             nil,
		"LIST FROM #none WHERE rating":                                                            nil,
	} {
		var told []string
		for _, notice := range rig.JSON[struct{ Notices []string }](o, "query", "--dataview", text).Notices {
			told = append(told, strings.Split(notice, `"`)[1])
		}
		assert.Equal(t, slips, told, text)
	}
	assert.Empty(t, o.Run("query", "--dataview", "LIST WHERE raiting", "--this", "Dune.md").Stderr, "a note's query may wait for its field")
}

func TestAPropertyIsSetInEveryRowAsOneStep(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	writeBooks(o)
	dune, emma := o.Read("Books/Dune.md"), o.Read("Books/Emma.md")
	unchanged := func() {
		assert.Equal(t, []string{dune, emma}, []string{o.Read("Books/Dune.md"), o.Read("Books/Emma.md")})
	}

	assert.Contains(t, o.Run("query", "Books.base", "--set", "rating=7", "--unset", "read").Stdout, "Updated 2 notes")
	assert.Equal(t, strings.NewReplacer("9 #", "7 #", "read: 2026-01-31\r\n", "").Replace(dune), o.Read("Books/Dune.md"))
	o.Run("undo")
	unchanged()

	set := modelserver.Args{"where": `file.inFolder("Books")`, "key": "shelf", "value": "top"}
	assert.Contains(t, queryToolSays(t, o, server, "mcp__orion__set_in_rows", set, "--mode", "plan"), "plan")
	unchanged()
	assert.Contains(t, queryToolSays(t, o, server, "mcp__orion__set_in_rows", set), "Updated 2 notes: [[Books/Dune]], [[Books/Emma]].")
	assert.Equal(t, "---\nrating: 6\nshelf: top\n---\n", o.Read("Books/Emma.md"))
	o.Run("undo")
	unchanged()

	o.Write("Books/Zed.md", "---\nbroken: [\n---\n")
	assert.Contains(t, o.Try("query", "--where", `file.inFolder("Books")`, "--set", "a=1").Stderr, "nothing was changed, because of Books/Zed.md")
	unchanged()
}

func TestReadGivesAModelTheResultsOfQueries(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	writeBooks(o)
	read := queryToolSays(t, o, server, "read", modelserver.Args{"path": "Frank.md"})
	for _, want := range []string{o.Read("Frank.md"), "Line 1, dataview:\n- [[Dune]]: 9 (Books/Dune.md)", "| [[Frank]] | 2026-01-31 | Books/Dune.md |", "Frank.md, line 6, column 1: this is JavaScript"} {
		assert.Contains(t, read, want)
	}
	assert.Contains(t, queryToolSays(t, o, server, "read", modelserver.Args{"path": "Bases/Books.base"}), "2 rows; Sum of rating: 15. This is the view All, of: All, By.")

	o.Write("Many.md", strings.Repeat("```dataview\nLIST \"x\" * 9000 FLATTEN [1,2,3,4,5,6,7,8,9,10]\n```\n", 20))
	many := queryToolSays(t, o, server, "read", modelserver.Args{"path": "Many.md"})
	assert.Less(t, len(many), 14<<10)
	assert.Contains(t, many, "12 more were not run: read with offset=25.")
	assert.Contains(t, queryToolSays(t, o, server, "mcp__orion__query", modelserver.Args{"where": "rating = 9"}), `list(author).contains(link("Ann Lee"))`, "an error brings the guide")
}

func TestAModelsQueryCountsNothingPrivate(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	writeBooks(o)
	for _, name := range []string{"Diary/quince.md", "Health/quince.md", "Tax/quince.md", "Books/quince.md", "Books/Zquince.md"} {
		o.Write(name, "---\nrating: 100\nauthor: \"[[Frank]]\"\n---\n- [ ] quince\n")
	}
	o.Write("Diary/Secret.base", booksBase)
	require.NoError(t, os.Symlink("../Diary/quince.md", filepath.Join(o.Vault, "Books/link.md")))
	o.Run("private", "add", "Diary")
	o.Run("private", "add", "Health", "--local-only")
	o.Run("config", "set", "deny_read", "Tax/**,**/Zq*.md")
	o.Run("permissions", "set", "read", "block", "--path", "Books/quince.md")

	widget := `{"root":"q","elements":{"q":{"type":"Query","props":{"base":"Books.base"}}}}`
	for want, call := range map[string]struct {
		name string
		args modelserver.Args
	}{
		"2 rows; Sum of rating: 15. This": {"mcp__orion__query", modelserver.Args{"base": "Books"}},
		"| true | 2 | 15 |":               {"mcp__orion__query", modelserver.Args{"dataview": "TABLE length(rows), sum(rows.rating) WHERE rating GROUP BY true"}},
		"| [[Dune]] | Frank.md |":         {"mcp__orion__query", modelserver.Args{"where": `file.name == "Frank"`, "select": []string{"file.backlinks"}}},
		"1 task.":                         {"mcp__orion__query", modelserver.Args{"tasks": "not done"}},
		"there is no file":                {"mcp__orion__query", modelserver.Args{"base": "Diary/Secret.base"}},
		"(Books/Dune.md)\n\n1 row.":       {"read", modelserver.Args{"path": "Frank.md"}},
		"2 rows; Sum of rating: 15.":      {"mcp__canvas__canvas", modelserver.Args{"action": "set", "spec": widget}},
		"Updated 2 notes":                 {"mcp__orion__set_in_rows", modelserver.Args{"where": "rating", "key": "seen", "value": true}},
	} {
		said := queryToolSays(t, o, server, call.name, call.args)
		assert.Contains(t, said, want)
		assert.NotContains(t, said, "quince")
	}
	assert.Contains(t, o.Run("query", "--where", "rating == 100", "--select", "file.path").Stdout, "Diary/quince.md", "the owner sees it")
}

func TestTheKepanoVaultAnswersInOneCall(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	o.WithVault("kepano")
	books := queryToolSays(t, o, server, "mcp__orion__query", modelserver.Args{"where": `categories.contains(link("Books")) && rating >= 7`, "select": []string{"rating"}})
	assert.Equal(t, "| rating | path |\n|---|---|\n| 7 | References/Out of Control.md |\n| 7 | References/The Machine Stops.md |\n\n2 rows.", books)

	// The vault comes with no task of its own.
	o.Write("Daily/2026-01-05.md", "- [ ] Pick a font for [[Minimal Theme]]\n- [x] Ship [[Minimal Theme]]\n- [ ] Buy milk\n")
	tasks := queryToolSays(t, o, server, "mcp__orion__query", modelserver.Args{"tasks": "not done\ndescription includes Minimal Theme"})
	assert.Equal(t, "- [ ] Pick a font for [[Minimal Theme]] (Daily/2026-01-05.md:1)\n\n1 task.", tasks)
}

func TestARunningServerHidesANameOnceARuleCoversIt(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	writeBooks(o)
	server := o.Serve()
	events := rig.Follow[struct{ Type string }](server)
	look := func() string {
		model.Queue(modelserver.Use("mcp__orion__query", modelserver.Args{"where": `file.inFolder("Books")`}), modelserver.Say("Done."))
		server.Chat("Look.")
		for e := range events {
			if e.Type == "complete" {
				break
			}
		}
		return model.Last().Results()[0]
	}
	assert.Contains(t, look(), "Emma")
	o.Run("permissions", "set", "read", "block", "--path", "Books/Emma.md")
	assert.NotContains(t, look(), "Emma")
}
