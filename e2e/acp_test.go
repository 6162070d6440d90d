package e2e

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"orion/internal/guard/gate"
	"orion/internal/testkit/gatetable"
	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

func TestGateTableThroughACP(t *testing.T) {
	gatetable.Run(t, func(t *testing.T, fixture *gatetable.Fixture, row gatetable.Row) gatetable.Outcome {
		if row.NeedsProbe() || row.HasTerms() || row.LocalModel {
			t.Skip("an editor's session has no probe tools, goal or local model")
		}
		o, model := withModel(t, modelserver.Use(row.Tool, row.Args), modelserver.Say("done"))
		o.Home, o.Vault = fixture.Home, fixture.Vault
		o.With(map[string]string{"HOME": fixture.Home, "ORION_VAULT": fixture.Vault, "ORION_APP_DATA_DIR": fixture.Data})
		for _, set := range row.RuleCommands() {
			o.Run(set...)
		}
		editor := startEditor(t, o, "zed")
		editor.call("session/set_mode", rig.Object{"modeId": row.Mode})
		got := editor.prompt("go")
		editor.quit()
		assert.Equal(t, row.Want == gate.Ask, got.last("params.options").Exists(), "the editor is asked when the gate asks")
		decisions, results := rig.JSON[[]struct{ Verdict gate.Verdict }](o, "audit"), got.updates("tool_call_update")
		return gatetable.Outcome{
			Verdict: decisions[len(decisions)-1].Verdict, Output: model.Last().Results()[0], IsError: results[len(results)-1].Get("status").Str == "failed",
		}
	})
}

func TestACPTakesWhatObsidiansPluginSends(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, writeReply("a.md", "x"), modelserver.Say("Done."), modelserver.Say("Hello."), modelserver.Say("Hello."))
	o.Write("Trip #2.md", "pack the tent\n")
	o.Write("Diary/100% mine.md", "kumquat\n")
	o.Run("private", "add", "Diary")
	selection := func(name, text string) rig.Object {
		return rig.Object{"type": "resource", "resource": rig.Object{"uri": "file://" + o.Vault + "/" + name, "text": text}}
	}
	opened := func(name string) string {
		return "The user has opened the note file://" + o.Vault + "/" + name + " in Obsidian. This may or may not be related."
	}
	const selected = "The user has selected lines 1-1 in the above note."
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))

	editor := startEditor(t, o, "obsidian-agent-client")
	got := editor.prompt("Use wikilinks.", selection("Trip #2.md", "pack the tent"), selected, "@[[Trip #2]]:1-1\nShorten this",
		rig.Object{"type": "image", "mimeType": "image/png", "data": picture.Bytes()})
	assert.Equal(t, "Shorten this", got.last("params.update.title").Str)
	assert.Contains(t, got.last("params.update.availableCommands.#.name").Raw, `"undo"`)
	assert.Contains(t, model.Last().Text(), "pack the tent")
	assert.Len(t, model.Last().Messages[0].Images, 1)

	editor.prompt(selection("Trip #2.md", "pack the tent"), selected, "@[[Trip #2]]:1-1\n/undo")
	assert.NoFileExists(t, filepath.Join(o.Vault, "a.md"))
	assert.Len(t, model.Requests(), 2, "a command needs no model, whatever note is open")

	assert.Contains(t, editor.prompt(selection("Diary/100% mine.md", "kumquat"), selected, "@[[100% mine]]:1-1\nHi").said(), "is private")
	assert.Contains(t, editor.prompt(opened("Diary/100% mine.md"), "@[[100% mine]]\nHi").said(), "Hello.")
	model.Script(sayNoted)
	editor.prompt(selection("Diary/100% mine.md", "kumquat"), "Compare @[[100% mine]] with @[[Trip #2]]")
	assert.Contains(t, model.Last().Body, "Compare @(a private file) with @[[Trip #2]]")
	assert.NotContains(t, model.Last().Body, "kumquat")
	assert.NotContains(t, model.Last().Body, "100% mine")

	startEditor(t, o, "zed").prompt("Sum up ", rig.Object{"type": "resource_link", "name": "100% mine.md", "uri": "file://" + o.Vault + "/Diary/100%25%20mine.md"})
	assert.Contains(t, model.Last().Body, "Sum up @(a private file)")
	assert.NotContains(t, model.Last().Body, "100% mine")
}

func TestACPSharesSessionsWithTheOtherWaysIn(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, modelserver.Use("todo_write", modelserver.Args{"todos": []rig.Object{{"content": "Pack", "status": "in_progress"}}}),
		modelserver.Say("Listed."), modelserver.Say("Read."), modelserver.Fail(401, "bad key"))
	o.Run("run", "Plan the trip")
	editor := startEditor(t, o, "zed")
	listed := editor.call("session/list", rig.Object{"cwd": o.Vault}).last("result.sessions").Array()
	require.Len(t, listed, 1)
	editor.session = listed[0].Get("sessionId").Str
	got := editor.call("session/load", rig.Object{"cwd": o.Vault, "mcpServers": []any{}})
	assert.Equal(t, "Plan the trip", got.text("user_message_chunk"))
	assert.Equal(t, "Listed.", got.said())
	assert.Equal(t, "Pack", got.last("params.update.entries.0.content").Str)

	editor.prompt("Read ", rig.Object{"type": "resource_link", "name": "a b.md", "uri": "file://" + o.Vault + "/a%20b.md#L1:2"}, " now")
	assert.Contains(t, model.Last().Text(), "Read @a b.md now")
	assert.Contains(t, model.Last().Text(), o.Vault+"/a b.md")
	assert.Equal(t, "plan", editor.prompt("/mode plan").last("params.update.currentModeId").Str)
	assert.Contains(t, editor.prompt("Again").last("error.message").Str, "bad key")

	assert.EqualValues(t, -32002, editor.call("session/load", rig.Object{"sessionId": "nothing"}).last("error.code").Int())
	assert.EqualValues(t, -32602, editor.call("session/set_mode", rig.Object{"modeId": "fast"}).last("error.code").Int())
	assert.EqualValues(t, -32602, editor.prompt(rig.Object{"type": "audio"}).last("error.code").Int())
	_, err := io.WriteString(editor.in, "not JSON\n")
	require.NoError(t, err)
	assert.EqualValues(t, -32601, editor.call("fs/format", rig.Object{}).last("error.code").Int())
	editor.quit()
	assert.Len(t, rig.JSON[[]rig.Object](o, "sessions", "list"), 1, "the session that the editor never used is gone")

	assert.Error(t, acpFault(t, gjson.Parse(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":{"sessionUpdate":"plan"}}}`), nil),
		"the check of the schema can fail")
}

func TestACPAsksQuestionsAndRunsAGoal(t *testing.T) {
	t.Parallel()
	o, model := withModel(t,
		modelserver.Use("present_plan", modelserver.Args{"plan": "Write it"}), modelserver.Use("present_plan", modelserver.Args{"plan": "Write less"}), modelserver.Say("Agreed."),
		proposeTerms("test -f out.md"), writeReply("draft.md", "x"), modelserver.Say("Drafted."), writeReply("out.md", "x"), claimDone())
	editor := startEditor(t, o, "zed")
	editor.call("session/set_mode", rig.Object{"modeId": "plan"})
	editor.pick = func(gjson.Result) string { return "type" }
	assert.Contains(t, editor.prompt("Plan").said(), "Write it")
	editor.pick = func(request gjson.Result) string { return request.Get("params.options.0.optionId").Str }
	got := editor.prompt("Shorter, please")
	assert.Contains(t, model.Last().Text(), "The user answered: Shorter, please")
	assert.Contains(t, got.said(), "Agreed.")
	assert.Equal(t, "default", got.last("params.update.currentModeId").Str)

	got = editor.prompt("/until-done write the file")
	assert.Contains(t, got.last("params.toolCall").Raw, "test -f out.md")
	assert.Equal(t, 1, strings.Count(got.said(), "done, and verified"), got.said())
	assert.Equal(t, "end_turn", got.last("result.stopReason").Str)
}

func TestACPRequestsEndWhenCancelledOrAnsweredElsewhere(t *testing.T) {
	t.Parallel()
	o, _ := withModel(t, writeReply("AGENTS.md", "one"), writeReply("AGENTS.md", "two"), modelserver.Say("Done."))
	editor := startEditor(t, o, "zed")
	editor.pick = func(gjson.Result) string {
		editor.send(rig.Object{"method": "session/cancel", "params": rig.Object{"sessionId": editor.session}})
		return ""
	}
	assert.Equal(t, "cancelled", editor.prompt("go").last("result.stopReason").Str)
	editor.pick = func(request gjson.Result) string {
		o.Run("approvals", "allow", request.Get("id").Str)
		return ""
	}
	assert.True(t, editor.prompt("again").last("params.requestId").Exists(), "the request is withdrawn")
	assert.Equal(t, "two", o.Read("AGENTS.md"))
}

func TestACPStartsAnEditorsServerOnlyOnceApproved(t *testing.T) {
	t.Parallel()
	for answer, starts := range map[string]bool{"deny": false, "always": true} {
		o, _ := withModel(t, modelserver.Say("Hello."))
		command, journal := mockServer(t, rig.Object{})
		editor := startEditor(t, o, "zed", rig.Object{"name": "My mail", "command": command[0], "args": command[1:], "env": []any{}})
		editor.pick = func(request gjson.Result) string {
			assert.Contains(t, request.Get("params.toolCall.title").Str, "My-mail")
			assert.Empty(t, journal())
			return answer
		}
		assert.True(t, editor.prompt("Hi").last("params.options").Exists())
		assert.Equal(t, starts, journal() != "")
	}
}

func TestACPWorksInTheEditorsFolderButNotInAWholeHome(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, modelserver.Say("One."), modelserver.Say("Two."))
	editor, other := startEditor(t, o, "obsidian-agent-client"), t.TempDir()
	editor.session = editor.call("session/new", rig.Object{"cwd": other}).last("result.sessionId").Str
	assert.Contains(t, editor.prompt("Hi").said(), "--vault")
	assert.Contains(t, model.Last().System, "You also work in")
	editor.session = editor.call("session/new", rig.Object{"cwd": o.Home}).last("result.sessionId").Str
	assert.Equal(t, "Two.", editor.prompt("Hi").said())
	assert.NotContains(t, model.Last().System, "You also work in")
}
