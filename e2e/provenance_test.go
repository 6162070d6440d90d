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

const diaryLine = "the quince jam was a disaster"

func requireNeverSent(t *testing.T, model *modelserver.Server, text string) {
	t.Helper()
	require.NotEmpty(t, model.Requests())
	for _, request := range model.Requests() {
		require.NotContains(t, request.Body, text)
	}
}

func renameInVault(o *rig.Orion, from, to string) {
	require.NoError(o.T, os.MkdirAll(filepath.Dir(filepath.Join(o.Vault, to)), 0o755))
	require.NoError(o.T, os.Rename(filepath.Join(o.Vault, from), filepath.Join(o.Vault, to)))
}

// tryEveryDoor has a model look for a note by each kind of tool.
func tryEveryDoor(o *rig.Orion, model *modelserver.Server, path, word string) {
	model.Forget()
	model.Queue(modelserver.Reply{Calls: []modelserver.Call{
		{Name: "read", Args: modelserver.Args{"path": path}},
		{Name: "grep", Args: modelserver.Args{"pattern": word}},
		{Name: "grep", Args: modelserver.Args{"pattern": word, "path": path}},
		{Name: "bash", Args: modelserver.Args{"command": "grep -rah " + word + " ."}},
		{Name: "mcp__orion__knowledge_search", Args: modelserver.Args{"query": word}},
		{Name: "mcp__orion__recall", Args: modelserver.Args{"query": word}},
	}}, modelserver.Say("done"))
	o.Run("run", "look")
}

func TestAChatAndItsFactsAreAsPrivateAsTheNoteThatItSaw(t *testing.T) {
	read := modelserver.Use("read", modelserver.Args{"path": "Loose/Monday.md"})
	markLoose := func(o *rig.Orion) { o.Run("private", "add", "Loose") }
	for name, row := range map[string]struct {
		look modelserver.Reply
		hide func(*rig.Orion)
	}{
		"by grep":      {modelserver.Use("grep", modelserver.Args{"pattern": "quince"}), markLoose},
		"by a command": {shellCall("cat */Mon*.md | rev"), markLoose},
		"by --attach":  {hide: markLoose},
		"then denied":  {read, func(o *rig.Orion) { o.Run("config", "set", "deny_read", "Loose") }},
		"then blocked": {read, func(o *rig.Orion) { o.Run("permissions", "set", "*", "block", "--path", "Loose/**") }},
		"before Orion moved it": {read, func(o *rig.Orion) {
			o.Run("vault", "move", "Loose/Monday.md", "Diary/")
			o.Run("private", "add", "Diary")
		}},
		"before another program renamed and rewrote it": {read, func(o *rig.Orion) {
			require.NoError(o.T, os.RemoveAll(filepath.Join(o.Vault, "Loose")))
			o.Write("Diary/First day.md", "Later on.\n"+diaryLine+"\n")
			o.Run("private", "add", "Diary")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, model := withModel(t, shellCall("echo hello"), modelserver.Say("Quince trees like the sun."))
			o.Write("Loose/Monday.md", diaryLine+"\n")
			o.Run("run", "Where do quince trees grow?")

			model.Queue(noteTool("remember", modelserver.Args{"text": "Likes green tea"}), modelserver.Say("Noted, green tea."))
			o.Run("run", "I like green tea.")
			flags := []string{"run", "--continue", "How did it go?"}
			if len(row.look.Calls) == 0 {
				flags = append(flags, "--attach", filepath.Join(o.Vault, "Loose/Monday.md"))
			} else {
				model.Queue(row.look)
			}
			model.Queue(noteTool("remember", modelserver.Args{"text": "The quince ended in disaster"}), modelserver.Say("The quince was a disaster."))
			o.Run(flags...)
			tainted := latestSession(o)
			row.hide(o)

			tryEveryDoor(o, model, ".orion/memory/withheld/MEMORY.md", "quince")
			require.Contains(t, model.Last().Body, "like the sun", "a chat that saw nothing private is still recalled")
			require.Contains(t, model.Last().System, "Likes green tea", "a fact from before the note was seen stays")
			model.Queue(noteTool("remember", modelserver.Args{"text": "Likes black tea"}), modelserver.Say("Noted."))
			o.Run("run", "And black.")
			require.Contains(t, model.Last().Results()[0], "Likes green tea", "and a chat that is shown it goes on")
			model.Queue(modelserver.Say("Still here."), modelserver.Say("And here."))
			require.Contains(t, o.Run("run", "--session", tainted, "Go on.").Stderr, "no longer sent")
			require.NotContains(t, o.Run("run", "--session", tainted, "Again.").Stderr, "no longer sent")
			require.Contains(t, model.Last().Body, "Noted, green tea.")
			require.Contains(t, model.Last().Body, "Still here.")
			requireNeverSent(t, model, "disaster")
			require.Contains(t, o.Run("memory", "--json").Stdout, `"private":true`)
		})
	}
}

func TestAChatThatWasShownAFactDoesNotTellItOnceItIsPrivate(t *testing.T) {
	for name, replies := range map[string][]modelserver.Reply{
		"as a similar one":           {noteTool("remember", modelserver.Args{"text": "The quince jam is sold"}), modelserver.Say("Quince: disaster.")},
		"in a refusal":               {noteTool("forget", modelserver.Args{"text": "quince tart"}), modelserver.Say("Quince: disaster.")},
		"by a command, then removed": {shellCall("rev .orion/memory/*.md"), modelserver.Say("Quince: disaster.")},
		"by grep, then removed":      {modelserver.Use("grep", modelserver.Args{"pattern": "autumn", "path": ".orion/memory"}), modelserver.Say("Quince: disaster.")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, model := withModel(t, modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}),
				noteTool("remember", modelserver.Args{"text": "The quince jam of last autumn ended in disaster"}), modelserver.Say("Noted."))
			o.Write("Diary/a.md", diaryLine)
			o.Run("run", "Read it.")
			model.Queue(replies...)
			o.Run("run", "What of the quince?")
			if strings.HasSuffix(name, "then removed") {
				o.Write(".orion/memory/MEMORY.md", "")
			}
			model.Queue(modelserver.Say("Quince trees like the sun."))
			o.Run("run", "Where do quinces grow?")
			o.Run("private", "add", "Diary")

			tryEveryDoor(o, model, "Diary/a.md", "quince")
			require.Contains(t, model.Last().Body, "like the sun")
			requireNeverSent(t, model, "disaster")
		})
	}
}

func TestLiftingAMarkBringsItsFactsBack(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}), noteTool("remember", modelserver.Args{"text": "Jam failed"}))
	model.Script(sayNoted)
	o.Write("Diary/a.md", diaryLine)
	o.Run("run", "Read it.")
	o.Run("private", "add", "Diary")
	o.Run("run", "Hello.")
	require.NotContains(t, model.Last().System, "Jam failed")
	o.Run("private", "remove", "Diary")
	o.Run("run", "Hello.")
	require.Contains(t, model.Last().System, "Jam failed")
}

func TestProtectionGoesWithWhatIsMoved(t *testing.T) {
	protections := map[string][]string{
		"a mark":    {"private", "add", "Projects"},
		"a rule":    {"permissions", "set", "*", "block", "--path", "Projects/**"},
		"deny_read": {"config", "set", "deny_read", "Health/**; Projects/**/*.md"},
	}
	for how, protect := range protections {
		for name, move := range map[string]func(*rig.Orion) string{
			"archived": func(o *rig.Orion) string {
				o.Run("projects", "archive", "Jam")
				return "Archive/Jam/Jam.md"
			},
			"moved, then renamed by another program": func(o *rig.Orion) string {
				assert.Contains(o.T, o.Run("vault", "move", "Projects/Jam", "Loose, ends").Stderr, "stays")
				renameInVault(o, "Loose, ends", "Odds")
				return "Odds/Loose, ends.md"
			},
			"its folder renamed by another program, which loses the marker": func(o *rig.Orion) string {
				renameInVault(o, "Projects", "Plans")
				require.NoError(o.T, os.RemoveAll(filepath.Join(o.Vault, "Plans/.orion-private")))
				return "Plans/Jam/Jam.md"
			},
		} {
			t.Run(how+", "+name, func(t *testing.T) {
				t.Parallel()
				o, model := withModel(t)
				o.Write("Projects/Jam/Jam.md", diaryLine+"\n")
				o.Write("Archive/Old.md", "A quince tree.\n")
				o.Run(protect...)
				path := move(o)
				require.Contains(t, o.Read(path), diaryLine)
				tryEveryDoor(o, model, path, "quince")
				requireNeverSent(t, model, "disaster")
				require.Contains(t, model.Last().Body, "A quince tree.")
			})
		}
	}
}

func TestANoteThatLeftAPrivateFolderIsListedAndCanBeLifted(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine)
	o.Run("private", "add", "Diary")
	o.Run("vault", "move", "Diary/a.md", "b.md")
	require.Contains(t, o.Run("private", "list").Stdout, "b.md")
	o.Run("private", "remove", "b.md")
	require.Contains(t, toolTurn(o, model, "read", modelserver.Args{"path": "b.md"}).Text, diaryLine)
}

func TestNoToolReadsKeysOrOldCopies(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	names := []string{
		".trash/Monday.md", ".stversions/Diary/Monday~20270101.md", ".obsidian/plugins/copilot/data.json",
		".envrc", "prod.env", ".netrc", ".git-credentials", ".npmrc", "keys/id_rsa", "keys/server.key",
	}
	var calls []modelserver.Call
	for _, name := range names {
		o.Write(name, diaryLine+"\n")
		calls = append(calls, modelserver.Call{Name: "read", Args: modelserver.Args{"path": name}},
			modelserver.Call{Name: "grep", Args: modelserver.Args{"pattern": "quince", "path": filepath.Dir(name)}})
	}
	model.Queue(modelserver.Reply{Calls: calls}, shellCall("cat "+strings.Join(names, " ")+"; grep -r quince ."), modelserver.Say("done"))
	o.Run("run", "look", "--mode", "bypassPermissions")
	requireNeverSent(t, model, "disaster")
	o.Run("vault", "move", "keys/server.key", "Talk.key")
}

func TestABackupIsRefusedInTheVaultAndClosedToModelsThere(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine)
	o.Run("private", "add", "Diary")
	require.Contains(t, o.Try("backup", filepath.Join(o.Vault, "X.zip")).Stderr, "put it elsewhere")
	require.NoFileExists(t, filepath.Join(o.Vault, "X.zip"))

	o.Run("backup", "X.zip")
	archive, err := os.ReadFile(filepath.Join(o.Home, "X.zip"))
	require.NoError(t, err)
	for _, name := range []string{"Holiday.zip", "old.bak"} {
		o.Write(name, string(archive))
		tryEveryDoor(o, model, name, "quince")
		requireNeverSent(t, model, "disaster")
		require.NotContains(t, toolTurn(o, model, "bash", modelserver.Args{"command": "head -c 2 " + name}).Text, "PK")
		require.Contains(t, o.Try("run", "see", "--attach", filepath.Join(o.Vault, name)).Stderr, "backup")
	}
	require.NotContains(t, strings.Join(searchPaths(o, "quince"), " "), "Holiday")
}

func TestAGlobOrARuleThatWouldProtectNothingIsRefused(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	o.Write("Diary/a.md", diaryLine)
	for value, advice := range map[string]string{
		"Diary/** Health/**": "Diary/**,Health/**", `Diary\**`: "Diary/**", "/Diary/**": "write Diary/**", "[[Diary]]": `"Diary"`,
	} {
		refused := o.Try("config", "set", "deny_read", value)
		assert.Equal(t, 2, refused.Status, value)
		assert.Contains(t, refused.Stderr, advice)
	}
	for _, name := range []string{"Run", "WebFetch", "mcp__orion__remembr"} {
		refused := o.Try("permissions", "set", name, "block")
		assert.Equal(t, 2, refused.Status, name)
		assert.Contains(t, refused.Stderr, "`bash`")
	}
	assert.Equal(t, 2, o.Try("permissions", "set", "*", "block", "--path", "Diary/**; Health/**").Status)
	for _, name := range []string{"Bash", "remember", "schedule", "until_done_*", "mcp__later__send"} {
		o.Run("permissions", "set", name, "block")
	}
}

func TestAForgottenFactIsNotRecalledUntilThatIsUndone(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, noteTool("remember", modelserver.Args{"text": "The user's locker code is 4417"}), modelserver.Say("I will keep 4417 in mind."),
		modelserver.Say("Your locker code is 4417."), modelserver.Say("The locker room opens at nine."))
	o.Run("run", "Remember that my locker has the code 4417.")
	o.Run("run", "What opens it?")
	o.Run("run", "When can I change?")
	o.Run("memory", "forget", "locker")

	said := orionToolSays(o, model, "recall", modelserver.Args{"query": "locker code"})
	require.NotContains(t, model.Last().Body, "4417")
	require.Contains(t, said, "opens at nine")
	o.Run("undo")
	require.Contains(t, orionToolSays(o, model, "recall", modelserver.Args{"query": "locker code"}), "Your locker code is 4417")
}

func TestADeletedSessionLeavesNoWordInTheProfileOrABackup(t *testing.T) {
	t.Parallel()
	const word = "xylophonist"
	o, model := withModel(t)
	model.Script(sayNoted)
	for range 5 {
		o.Run("run", "Something else.")
	}
	model.Queue(writeReply("a.md", "text"), shellCall("yes "+word+" | head -n 9000; touch b.md"), modelserver.Say("The "+word+" is noted."))
	o.Run("run", "Tell me of the "+word)
	doomed := latestSession(o)
	o.Run("undo")
	o.Run("search", "noted", "--in", "conversations")
	server := o.Serve()
	rig.Call[rig.Object](server, "DELETE /api/sessions/"+doomed, nil)

	requireNoFileHolds(t, word[:9], o.ProfilePath(), o.Vault)
	o.Run("backup", "after.zip")
	require.NotContains(t, archiveText(t, filepath.Join(o.Home, "after.zip")), word)
	o.Run("redo")
	require.Equal(t, "text", o.Read("a.md"))
}

func TestWhatHoldsAPathFollowsARename(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	o.Write("Work/Chores.md", "# Chores\n")
	o.Run("autopilot", "add", "bins", "--task", "Take the bins out", "--note", "Work/Chores.md", "--on-file", "Work/*.md", "--acceptance-mode", "auto", "--opt-in")
	server := o.Serve()
	board := rig.Object{"root": "a", "elements": rig.Object{"a": rig.Object{"type": "Kanban", "props": rig.Object{"query": rig.Object{"path": "Work/Chores.md"}}}}}
	rig.Call[rig.Object](server, "POST /api/widgets", rig.Object{"sessionId": "", "widget": board})

	o.Run("vault", "move", "Work", "Home")
	o.Run("autopilot", "fire", "bins")
	require.Contains(t, o.Read("Home/Chores.md"), "Take the bins out")
	require.NoDirExists(t, filepath.Join(o.Vault, "Work"))
	require.Contains(t, o.Run("autopilot", "list", "--json").Stdout, "Home/*.md")
	require.Contains(t, asJSON(t, rig.Call[[]rig.Object](server, "GET /api/widgets", nil)), "Home/Chores.md")
}
