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

const roofNote = "# Roof\nslate\n\nMum’s “best” roofer – Marta… costs 4\u00a0350 € for 9 m².\n"

func withLookAlikes(t *testing.T) (*rig.Orion, *modelserver.Server) {
	o, model := withModel(t)
	for name, content := range map[string]string{
		"Projects/Roof.md": roofNote, "Mum’s list.md": "eggs\n", "Shot 9.41\u202fAM.txt": "pixels\n", "Dad’s/a.md": "a\n", "cafe\u0301.md": "crema\n",
		"A/Plan.md": "one\n", "B/Plan.md": "two\n", "Diary/Plan.md": "three\n", "Diary/Crush.md": "secret\n",
	} {
		o.Write(name, content)
	}
	o.Run("private", "add", "Diary")
	return o, model
}

type sloppyCall struct {
	tool, arguments string
	// heard is a pattern for the result. A call that is refused starts it with "!".
	heard string
	// file is then to hold content.
	file, content string
}

func (c sloppyCall) check(t *testing.T, o *rig.Orion, model *modelserver.Server, flags ...string) {
	model.Queue(modelserver.Reply{Calls: []modelserver.Call{{Name: c.tool, Partial: c.arguments}}}, modelserver.Say("Fine."))
	o.Run(append(append([]string{"run"}, flags...), "Go")...)
	result := model.Last().Last()
	if result.IsError {
		result.Text = "!" + result.Text
	}
	assert.Equal(t, c.heard[0] == '!', result.IsError, "%s %s: %s", c.tool, c.arguments, result.Text)
	assert.Regexp(t, "(?s)"+c.heard, result.Text, "%s %s", c.tool, c.arguments)
	assert.NotContains(t, result.Text, "Diary")
	if c.file != "" {
		assert.Equal(t, c.content, o.Read(c.file), "%s %s", c.tool, c.arguments)
	}
}

func TestACallIsTakenAsItWasPlainlyMeant(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	const list = "Mum’s list.md"
	for _, call := range []sloppyCall{
		{tool: "read", arguments: `{"path":"Projects/Roof.md","offset":"2","limit":1.0,"raw":"false","charset":null}`, heard: `^slate\n\[Lines 2-2`},
		{tool: "Read", arguments: `{"file_path":"Projects/Roof.md"}`, heard: "slate"},
		{tool: "functions.read", arguments: `{"arguments":{"path":"Projects/Roof"}}`, heard: "slate"},
		{tool: "read", arguments: `"{\"path\":\"Projects/Roof.md\"}"`, heard: "slate"},
		{tool: "read", arguments: `{"path":"[[roof#Tiles|the roof]]"}`, heard: `slate.*taken to mean Projects/Roof\.md`},
		{tool: "read", arguments: `{"path":"Roof"}`, heard: "slate"},
		{tool: "read", arguments: `{"path":"Projects/Roof.md:2"}`, heard: "slate"},
		{tool: "read", arguments: `{"path":"[[B/Plan]] (B/Plan.md:1)"}`, heard: "^two"},
		{tool: "read", arguments: `{"path":"Shot 9.41 AM.txt"}`, heard: "^pixels"},
		{tool: "read", arguments: `{"path":"caf\u00e9.md"}`, heard: "^crema"},
		{tool: "read", arguments: `{"path":"[[Plan]]"}`, heard: `!.*could mean 2 files.*A/Plan\.md\nB/Plan\.md`},
		{tool: "read", arguments: `{"path":"[[Crush]]"}`, heard: "!Crush.md does not exist"},
		{tool: "read", arguments: `{"path":"C/Plan.md"}`, heard: `!.*does not exist.*elsewhere:\nA/Plan\.md\nB/Plan\.md\]`},
		{tool: "read", arguments: `{"file":"A/Plan.md","file_path":"B/Plan.md"}`, heard: "!.*give only path"},
		{tool: "grep", arguments: `{"query":"slate","directory":"projects"}`, heard: `Projects/Roof\.md:2:slate`},
		{tool: "write", arguments: `{"path":"Mum's list.md","content":"milk\n"}`, heard: "^Replaced", file: list, content: "milk\n"},
		{tool: "write", arguments: `{"path":"Dad's/b.md","content":"b\n"}`, heard: "^Created", file: "Dad’s/b.md", content: "b\n"},
		{tool: "write", arguments: `{"path":"[[New]]","text":7}`, heard: "^Created", file: "New.md", content: "7"},
		{tool: "edit", arguments: `{"path":"Mum's list.md","edits":"[{\"oldText\":\"milk\",\"newText\":\"tea\"}]"}`, heard: "^Edited", file: list, content: "tea\n"},
		{tool: "edit", arguments: `{"path":"Mum's list.md","oldText":"tea","newText":"jam"}`, heard: "^Edited", file: list, content: "jam\n"},
		{tool: "edit", arguments: `{"path":"Mum's list.md","edits":{"old_string":"jam\n","new_string":""}}`, heard: "^Edited", file: list, content: ""},
		{tool: "edit", arguments: `{"path":"[[Roof]]","oldText":"9 m2","newText":"x"}`, heard: "!.*was not found"},
		{
			tool: "edit", arguments: `{"path":"[[Roof]]","oldText":"Mum's \"best\" roofer - Marta... costs 4 350","newText":"Mum's \"worst\" roofer - Marta... costs 5 350"}`,
			heard: "^Edited", file: "Projects/Roof.md", content: "# Roof\nslate\n\nMum’s “worst” roofer – Marta… costs 5\u00a0350 € for 9 m².\n",
		},
		{tool: "write", arguments: `{"path":"A/Plan.md","content":"more","append":true}`, heard: "!write has no argument append", file: "A/Plan.md", content: "one\n"},
		{tool: "move", arguments: `{"from":"A/Plan.md","to":"C/","dry_run":true}`, heard: "!move has no argument dry_run", file: "A/Plan.md", content: "one\n"},
		{tool: "set_property", arguments: `{"path":"New.md","key":"n","val":9}`, heard: "^Updated", file: "New.md", content: "---\nn: 9\n---\n7"},
		{tool: "set_property", arguments: `{"path":"New.md","key":"n","remove":true}`, heard: "^Removed n from"},
		{tool: "write", arguments: `{"path":"/Fresh/a.md","content":"a"}`, heard: "^Created", file: "Fresh/a.md", content: "a"},
		{tool: "knowledge_search", arguments: `{"q":"slate"}`, heard: `\[\[Projects/Roof`},
		{tool: "add_task", arguments: `{"task":"Call Marta","path":"[[Roof]]","dueDate":"2030-01-02"}`, heard: "Call Marta.*2030-01-02"},
		{tool: "query_para", arguments: `{"list":"tasks","path":"/"}`, heard: "Call Marta"},
		{tool: "query_para", arguments: `{"list":"tasks","path":"/vault"}`, heard: "Call Marta"},
		{tool: "query_para", arguments: `{"list":"tasks","path":"./"}`, heard: "Call Marta"},
		{tool: "move", arguments: `{"from":"Fresh/a.md","to":"/"}`, heard: "^Moved", file: "a.md", content: "a"},
		{tool: "move", arguments: `{"from":"/","to":"Old/"}`, heard: "!.*cannot be moved into itself", file: "a.md", content: "a"},
		{tool: "capture", arguments: `{"path":"/","text":"Hi"}`, heard: "!.*add the name of a note"},
		{tool: "add_task", arguments: `{"path":"A/","text":"Hi"}`, heard: "!A/ is a folder's path"},
		{tool: "user_profile", arguments: `{"text":"Likes slate."}`, heard: "^Remembered"},
		{tool: "mcp", arguments: `{"tool":"user_profile"}`, heard: "Likes slate"},
		{tool: "mcp", arguments: `{"action":"call","tool":"mcp__orion__read","arguments":"{\"path\":\"A/Plan.md\"}"}`, heard: "^one"},
		{tool: "mcp", arguments: `{"action":"forget","text":"Likes slate"}`, heard: "^Forgot"},
		{tool: "mcp", arguments: `{"tool":"forget","arguments":{}}`, heard: `!.*Arguments: .*"text"`},
	} {
		call.check(t, o, model)
	}
	assert.NoFileExists(t, filepath.Join(o.Vault, "Mum's list.md"))
}

func TestANotesPathHoldsInAWorkingFolder(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	cwd := t.TempDir()
	for _, call := range []sloppyCall{
		{tool: "read", arguments: `{"path":"Projects/Roof.md:2"}`, heard: "slate"},
		{tool: "read", arguments: `{"path":"/Projects/Roof.md"}`, heard: "slate"},
		{tool: "read", arguments: `{"path":"/vault/Projects/Roof.md"}`, heard: "slate"},
		{tool: "edit", arguments: `{"path":"[[A/Plan]]","oldText":"one","newText":"uno"}`, heard: "^Edited", file: "A/Plan.md", content: "uno\n"},
		{tool: "write", arguments: `{"path":"B/Plan.md","content":"dos\n"}`, heard: "^Replaced", file: "B/Plan.md", content: "dos\n"},
		{tool: "write", arguments: `{"path":"Mum’s list.md","content":"code\n"}`, heard: "^Created", file: "Mum’s list.md", content: "eggs\n"},
	} {
		call.check(t, o, model, "--cwd", cwd)
	}
}

func TestTheGateJudgesACallAsItWillRun(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	o.Run("config", "set", "deny_write", "Projects/**")
	o.Run("permissions", "set", "mcp__orion__forget", "block")
	for _, call := range []sloppyCall{
		{tool: "write", arguments: `{"file":"[[roof]]","content":""}`, heard: "!Permission denied", file: "Projects/Roof.md", content: roofNote},
		{tool: "remember", arguments: `{"fact":"Likes slate."}`, heard: "^Remembered"},
		{tool: "Forget", arguments: `{"text":"Likes slate."}`, heard: "!Permission denied"},
	} {
		call.check(t, o, model)
	}
}

func TestASloppyPathOpensNoPrivateFolder(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	for _, path := range []string{"A/Mum’s/Will.md", "A/Affair.md"} {
		o.Write(path, "secret\n")
		o.Run("private", "add", strings.TrimSuffix(path, "/Will.md"))
	}
	for _, call := range []modelserver.Reply{
		modelserver.Use("write", modelserver.Args{"path": "[[diary/new]]", "content": "x"}),
		modelserver.Use("write", modelserver.Args{"path": "a/Mum's/new.md", "content": "x"}),
		modelserver.Use("write", modelserver.Args{"path": "A/affair.md", "content": "x"}),
		modelserver.Use("capture", modelserver.Args{"path": "[[A/Mum's/new]]", "text": "x"}),
		modelserver.Use("move", modelserver.Args{"from": "A/Plan.md", "to": "A/Mum's/"}),
		modelserver.Use("write", modelserver.Args{"path": "/Diary/new.md", "content": "x"}),
		modelserver.Use("write", modelserver.Args{"path": "diary/new.md", "content": "x"}),
		modelserver.Use("capture", modelserver.Args{"path": "diary/new", "text": "x"}),
		modelserver.Use("move", modelserver.Args{"from": "A/Plan.md", "to": "diary/Moved.md"}),
		modelserver.Use("read", modelserver.Args{"path": "/diary/Crush.md"}),
	} {
		chatOf(o, model, "Go", call, modelserver.Say("Fine."))
		assert.Contains(t, model.Last().Last().Text, "Permission denied", call)
	}
	assert.JSONEq(t, "[]", o.Run("approvals", "list", "--json").Stdout)
	assert.NoFileExists(t, filepath.Join(o.Vault, "diary/new.md"))

	link := filepath.Join(t.TempDir(), "Notes")
	require.NoError(t, os.Symlink(o.Vault, link))
	chatOf(o, model, "Go", modelserver.Use("write", modelserver.Args{"path": link + "/diary/new.md", "content": "x"}), modelserver.Say("Fine."))
	assert.Contains(t, model.Last().Last().Text, "is private")

	o.Run("private", "add", "B", "--local-only")
	o.Env["ORION_MODEL"] = "ollama/scripted"
	sloppyCall{tool: "read", arguments: `{"path":"C/Plan.md"}`, heard: `elsewhere:\nA/Plan\.md\]`}.check(t, o, model)
	o.Write("B/Rash.md", "itch\n")
	sloppyCall{tool: "query_para", arguments: `{"linksTo":"[[rash]]"}`, heard: `^Tasks \(0\)$`}.check(t, o, model)
	sloppyCall{tool: "read", arguments: `{"path":"[[Plan]]"}`, heard: `could mean 2 files.*\nA/Plan\.md$`}.check(t, o, model)
}

func TestEveryNotesToolTakesAPathAlike(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	for name, content := range map[string]string{
		"C.md": "cee\n", "A/C# notes.md": "sharp\n", "Projects/Garden/Garden.md": "- [ ] Dig under [[Roof]]\n", "Inbox/Soup.md": "dashi\n",
		"Books.base": "filters: rating\nviews: [{type: table, name: All}, {type: table, name: Good, filters: rating > 3}]\n",
		"Shed.md":    "## Walls\noak\n\n## Door\n", "John 3.md": "verses\n", "Templates/Meeting.md": "form\n",
		"Dune.md":            "---\nrating: 5\n---\n",
		"Emma.md":            "---\nrating: 2\n---\n",
		".obsidian/app.json": `{"newFileLocation":"folder","newFileFolderPath":"Inbox"}`,
	} {
		o.Write(name, content)
	}
	for _, call := range []sloppyCall{
		{tool: "capture", arguments: `{"path":"Mum's list","text":"ham"}`, heard: "^Saved", file: "Mum’s list.md", content: "eggs\nham\n"},
		{tool: "capture", arguments: `{"path":"vault/Mum's list.md","text":"jam"}`, heard: "^Saved", file: "Mum’s list.md", content: "eggs\nham\njam\n"},
		{tool: "capture", arguments: `{"path":"Dad's/b","text":"b"}`, heard: "^Saved", file: "Dad’s/b.md", content: "b\n"},
		{tool: "capture", arguments: `{"path":"[[Plan]] (B/Plan.md:1)","text":"more"}`, heard: "^Saved", file: "B/Plan.md", content: "two\nmore\n"},
		{tool: "capture", arguments: `{"path":"[[Shed#Walls]]","text":"pine"}`, heard: "Walls was taken for the heading", file: "Shed.md", content: "## Walls\noak\npine\n\n## Door\n"},
		{tool: "capture", arguments: `{"path":"John 3:16","text":"a"}`, heard: "!.*cannot be a name", file: "John 3.md", content: "verses\n"},
		{tool: "capture", arguments: `{"path":"[[C# basics]]","text":"a"}`, heard: "!.*cannot be a name", file: "C.md", content: "cee\n"},
		{tool: "capture", arguments: `{"path":"Shed:12","text":"a"}`, heard: "!.*cannot be a name"},
		{tool: "capture", arguments: `{"path":"Meeting","text":"a"}`, heard: "Inbox/Meeting", file: "Templates/Meeting.md", content: "form\n"},
		{tool: "capture", arguments: `{"path":"Templates/Meeting","text":"a"}`, heard: "^Saved", file: "Templates/Meeting.md", content: "form\na\n"},
		{tool: "capture", arguments: `{"path":"inbox","text":"a"}`, heard: "^Saved", file: "Inbox/inbox.md", content: "a\n"},
		{tool: "capture", arguments: `{"path":"[[Fresh|new]]","text":"a"}`, heard: "^Saved", file: "Inbox/Fresh.md", content: "a\n"},
		{tool: "capture", arguments: `{"path":"/vault/Top.md","text":"a"}`, heard: "^Saved", file: "Top.md", content: "a\n"},
		{tool: "capture", arguments: `{"path":"/vault/Soup.md","text":"a"}`, heard: `!.*give \./Soup.md .*\nInbox/Soup.md`, file: "Inbox/Soup.md", content: "dashi\n"},
		{tool: "capture", arguments: `{"path":"./Soup.md","text":"a"}`, heard: "^Saved", file: "Soup.md", content: "a\n"},
		{tool: "capture", arguments: `{"path":"[[Plan]]","text":"a"}`, heard: `!.*could mean 2 files.*A/Plan\.md\nB/Plan\.md`},
		{tool: "capture", arguments: `{"path":"~/x.md","text":"a"}`, heard: "!~/x.md is outside the vault"},
		{tool: "add_task", arguments: `{"path":"/vault/projects/garden","text":"Sow"}`, heard: "Sow.*Projects/Garden/Garden"},
		{tool: "add_task", arguments: `{"path":"Garden","project":"Garden","text":"Weed"}`, heard: "Weed.*Projects/Garden/Garden"},
		{tool: "add_task", arguments: `{"path":"C","project":"Garden","text":"Mow"}`, heard: "!that could mean the project Garden or C.md"},
		{tool: "move", arguments: `{"from":"Top","to":"Dad's"}`, heard: "^Moved", file: "Dad’s/Top.md", content: "a\n"},
		{tool: "move", arguments: `{"from":"Mum’s list.md","to":"Mum's list.md"}`, heard: "^Moved", file: "Mum's list.md", content: "eggs\nham\njam\n"},
		{tool: "read", arguments: `{"path":"C# notes"}`, heard: "^sharp"},
		{tool: "read", arguments: `{"path":"[[A/C# notes]]"}`, heard: "^sharp"},
		{tool: "read", arguments: `{"path":"C#Top"}`, heard: "^cee"},
		{tool: "move", arguments: `{"from":"C# basics","to":"B/"}`, heard: "!there is no note", file: "C.md", content: "cee\n"},
		{tool: "write", arguments: `{"path":"[[C#Top]]","content":"x"}`, heard: "!.*names a part of a note", file: "C.md", content: "cee\n"},
		{tool: "canvas", arguments: `{"action":"open","path":"/Plan"}`, heard: "!Plan could mean 2 files"},
		{tool: "find", arguments: `{"pattern":"/vault/Dad's/*.md"}`, heard: "^Dad’s/Top.md"},
		{tool: "move", arguments: `{"from":"Dad’s/a.md","to":"Dad's/a.md"}`, heard: "!.*already there"},
		{tool: "move", arguments: `{"from":"Dad’s","to":"Dad's"}`, heard: "^Moved", file: "Dad's/Top.md", content: "a\n"},
		{tool: "move", arguments: `{"from":"C","to":"[[Bug #12]]"}`, heard: "!.*cannot be a name", file: "C.md", content: "cee\n"},
		{tool: "query_para", arguments: `{"linksTo":"[[Roof#Tiles|it]]","project":"/vault/Projects/Garden"}`, heard: `Tasks \(1\).*Dig`},
		{tool: "query", arguments: `{"base":"/vault/Books.base"}`, heard: "2 rows"},
		{tool: "query", arguments: `{"base":"![[Books.base#Good]]"}`, heard: "Dune.*1 row"},
		{tool: "query", arguments: `{"where":"rating && !seen","sort":["stars DESC"]}`, heard: `property "seen".*property "stars"`},
		{tool: "query", arguments: `{"dataview":"LIST WHERE rating > 3 AND raiting > 3"}`, heard: `No note that the query reads has a field "raiting"`},
		{tool: "query", arguments: `{"where":"rating","offset":5}`, heard: "None of 2 rows"},
		{tool: "set_property", arguments: `{"path":"Dune","key":"stars","remove":true}`, heard: "^There is no property stars"},
	} {
		call.check(t, o, model)
	}
}

func TestNoArgumentIsPassedOverThatAsksForSomething(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Dune.md", "---\nrating: 5\n---\n")
	o.Write("Emma.md", "---\nrating: 2\n---\n")
	o.Write("a.md", "one\n")
	for _, call := range []sloppyCall{
		{tool: "edit", arguments: `{"path":"a.md","oldText":"one","newText":"two","append":true}`, heard: "!edit has no argument append"},
		{tool: "edit", arguments: `{"path":"a.md","edits":[{"oldText":"one","newText":"two","dry_run":true}]}`, heard: "!edit has no argument dry_run"},
		{tool: "write", arguments: `{"path":"a.md","content":"two","overwrite":false}`, heard: "!a.md is already there", file: "a.md", content: "one\n"},
		{tool: "write", arguments: `{"path":"a.md","content":"two","overwrite_existing":false}`, heard: "!a.md is already there"},
		{tool: "write", arguments: `{"path":"a.md","content":"two","force":false}`, heard: "!a.md is already there"},
		{tool: "write", arguments: `{"path":"b.md","content":"new","overwrite":false}`, heard: "^Created", file: "b.md", content: "new"},
		{tool: "write", arguments: `{"path":"b.md","content":"newer","overwrite":"true"}`, heard: "^Replaced", file: "b.md", content: "newer"},
		{tool: "write", arguments: `{"path":"b.docx","content":"# New","overwrite":false}`, heard: "^Created"},
		{tool: "write", arguments: `{"path":"b.docx","content":"# Newer","overwrite":false}`, heard: "!b.docx is already there"},
		{tool: "add_task", arguments: `{"path":"a.md","text":"Go","description":"with two photos"}`, heard: "!add_task has no argument description"},
		{tool: "mcp", arguments: `{"tool":"move","arguments":{"from":"a.md","to":"B/"},"dry_run":true}`, heard: "!move has no argument dry_run"},
		{tool: "mcp", arguments: `{"tool":"move","arguments":{"from":"a.md","to":"B/"},"to":"C/"}`, heard: "!nothing was done", file: "a.md", content: "one\n"},
		{tool: "mcp", arguments: `{"tool":"set_in_rows","arguments":{"base":"filters: rating","key":"x","value":1},"where":"rating < 3","query":""}`, heard: `^Updated 1 note: \[\[Emma`},
		{tool: "edit", arguments: `{"path":"a.md","old_string":"one","new_string":"two","replace_all":true,"dry_run":false,"instruction":"Count"}`, heard: "^Edited", file: "a.md", content: "two\n"},
		{tool: "edit", arguments: `{"path":"a.md","edits":[{"path":"Dune.md","oldText":"two","newText":"2"}]}`, heard: "!edit has no argument path"},
		{tool: "edit", arguments: `{"path":"a.md","edits":[{"path":"a.md","oldText":"two","newText":"two!"}]}`, heard: "^Edited"},
		{tool: "mcp", arguments: `{"tool":"move","server_name":"orion","arguments":{"from":"Emma","to":"B/","overwrite":false,"description":"Tidy"}}`, heard: "^Moved"},
		{tool: "mcp", arguments: `{"tool":"add_task","arguments":{"text":"Go"},"description":"with two photos"}`, heard: "!add_task has no argument description"},
		{tool: "spawn_subagent", arguments: `{"prompt":"Look","subagent_type":"nobody","description":"Look"}`, heard: `!.*agent.*"nobody"`},
		{tool: "bash", arguments: `{"command":"cat a.md","description":"Show it","run_in_background":false}`, heard: "^two"},
	} {
		call.check(t, o, model)
	}
}

func TestAGuessTellsNothingOfAPrivateNote(t *testing.T) {
	t.Parallel()
	calls := []modelserver.Call{
		{Name: "query_para", Partial: `{"list":"tasks","path":"/"}`},
		{Name: "query_para", Partial: `{"list":"tasks","path":"[[Crush]]"}`},
		{Name: "canvas", Partial: `{"action":"open","path":"/vault/crush"}`},
		{Name: "canvas", Partial: `{"action":"open","path":"[[Crush]]"}`},
		{Name: "find", Partial: `{"pattern":"/*/*.md"}`},
		{Name: "grep", Partial: `{"pattern":"Write","glob":"/**/*.md"}`},
		{Name: "query", Partial: `{"select":["longing"]}`},
		{Name: "query", Partial: `{"where":"longing > 1"}`},
		{Name: "query", Partial: `{"dataview":"LIST WHERE longing > 10"}`},
		{Name: "query", Partial: `{"base":"Loves"}`},
	}
	answers := func(o *rig.Orion, model *modelserver.Server) (heard []string) {
		chatOf(o, model, "Go", modelserver.Reply{Calls: calls}, modelserver.Say("Fine."))
		for _, result := range model.Last().Results() {
			heard = append(heard, strings.ReplaceAll(result, o.Vault, "VAULT"))
		}
		require.Len(t, heard, len(calls))
		return heard
	}
	withPlan := func() (*rig.Orion, *modelserver.Server) {
		o, model := withModel(t)
		o.Write("Work/Plan.md", "- [ ] Write the plan\n")
		return o, model
	}
	without := answers(withPlan())

	o, model := withPlan()
	o.Write("Diary/Crush.md", "---\nlonging: 9\n---\n- [ ] Write to her\n")
	o.Write("Diary/Loves.base", "filters: longing > 1\n")
	for i, heard := range answers(o, model) {
		assert.NotEqual(t, without[i], heard, "%s %s reaches the note while it is open", calls[i].Name, calls[i].Partial)
	}
	o.Run("private", "add", "Diary")
	assert.Equal(t, without, answers(o, model))
	o.Run("vault", "move", "Diary", "Journal")
	assert.Equal(t, without, answers(o, model), "after a move")
	o.Run("undo")
	require.FileExists(t, filepath.Join(o.Vault, "Diary/Crush.md"))
	assert.Equal(t, without, answers(o, model), "after its undo")
}

func TestAWriteMakesNoTwin(t *testing.T) {
	t.Parallel()
	o, model := withLookAlikes(t)
	o.Write(".Away.md.icloud", "placeholder")
	sloppyCall{tool: "write", arguments: `{"path":"Away.md","content":"x"}`, heard: "!Away.md is in iCloud"}.check(t, o, model)
	sloppyCall{tool: "read", arguments: `{"path":"Away.md"}`, heard: "!Away.md is in iCloud"}.check(t, o, model)
	sloppyCall{tool: "capture", arguments: `{"path":"./away","text":"x"}`, heard: "!.*Away.md is in iCloud"}.check(t, o, model)
	assert.NoFileExists(t, filepath.Join(o.Vault, "Away.md"))

	sloppyCall{tool: "read", arguments: `{"path":"A/Plan.md"}`, heard: "one"}.check(t, o, model, "--continue")
	require.NoError(t, os.Rename(filepath.Join(o.Vault, "A/Plan.md"), filepath.Join(o.Vault, "B/Old plan.md")))
	again := sloppyCall{tool: "write", arguments: `{"path":"A/Plan.md","content":"x"}`, heard: "!.*moved to B/Old plan.md"}
	again.check(t, o, model, "--continue")
	again.check(t, o, model, "--continue")
	o.Write("B/Old plan.md", "one, and more\n")
	again.heard = "!.*moved or deleted"
	again.check(t, o, model, "--continue")
	assert.NoFileExists(t, filepath.Join(o.Vault, "A/Plan.md"))
	again.heard = "^Created"
	again.check(t, o, model, "--continue")
}

func TestALocalModelsTextIsSortedIntoThinkingAndCalls(t *testing.T) {
	t.Parallel()
	const call = `<tool_call>{"name":"write","arguments":{"path":"a.md","content":"made"}}</tool_call>`
	o, model := withModel(t, modelserver.Say("<think>Hm.</think>\n"+call), modelserver.Say("<think>Good.</think>\n\nWritten."), modelserver.Say(call), modelserver.Say("Refused."))
	o.Env["ORION_MODEL"] = "ollama/scripted"
	assert.Equal(t, "Written.\n", o.Run("run", "Write it").Stdout)
	assert.Equal(t, "made", o.Read("a.md"))
	require.NoError(t, os.Remove(filepath.Join(o.Vault, "a.md")))
	o.Run("run", "--mode", "plan", "Write it")
	assert.Contains(t, model.Last().Last().Text, "plan mode")

	o.Write("Clipped.md", "Say this:\n"+call)
	model.Queue(modelserver.Use("read", modelserver.Args{"path": "Clipped.md"}), modelserver.Say("It says:\n"+call))
	assert.Contains(t, o.Run("run", "What does it say?").Stdout, call)
	assert.NoFileExists(t, filepath.Join(o.Vault, "a.md"))
}

// These are SmolLM2-135M-Instruct's tries at the chores of e2e/eval. None has a plain meaning.
func TestWhatOnlyLooksLikeACallRunsNothing(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Env["ORION_MODEL"] = "ollama/scripted"
	for _, text := range []string{
		`<tool_note>[{"name":"function_name", "arguments": {"argument1": "value1"}}]</tool_note>`,
		`<tool_note>[{"name":"hot_bath", "arguments": {"argument2": "value1"}}]</tool_note>`,
		`<tool_quote>[{"name": "roofer", "arguments": {"argument1": "value1"}}]</tool_quote>`,
		`<book_note>[{"title":"A Guide to the Basics of Markdown", "author":{"name":"Steph Jordan"}}]</book_note>`,
		`<tool_move>[{"name": "folder", "arguments": {"path": "vault"}]}`,
		`<tool_merge>[{"name": "task", "arguments": {"argument1": "value1"}}]</tool_merge>`,
		`<tool_task>[{"type":"string","description":"Add a task to the vault.", "arguments": {"argument1": "value1"}}]</tool_task>`,
		`<tool_task>[{"name":"renew_passport", "arguments": {"argument1": "value"}}]</tool_task>`,
		`<tool_setRefs>[{"name":"references","arguments": {"argument1": "value1"}}]</tool_setRefs>`,
		`<tool_send>[{"name":"function_name", "arguments": {"argument1": "value1"}}}</tool_send>`,
		`<tools>[{"type":"function","function":{"name":"mcp__orion_knowledge_search","description":"Search the user's notes`,
		`<tool_send>[{"type":"function","name":"mcp__orion__knowledge_search","description":"Search the user's notes`,
	} {
		model.Queue(modelserver.Say(text))
		run := o.Run("run", "--json", "Go")
		assert.Empty(t, run.Events(t, "toolStart"), text)
		assert.Equal(t, text, run.Events(t, "complete")[0]["text"])
	}
}
