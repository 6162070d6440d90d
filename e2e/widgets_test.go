package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/testkit/botapi"
	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

const taskWidget = `{"root":"a","elements":{"a":{"type":"Card","props":{"title":"Errands"},"children":["t"]},"t":{"type":"TaskList","props":{"query":{}}}}}`

// canvasSays makes one call of the canvas tool in a new process, and gives the model's view of the result.
func canvasSays(t *testing.T, o *rig.Orion, server *modelserver.Server, args modelserver.Args, flags ...string) any {
	t.Helper()
	server.Queue(modelserver.Use("mcp__canvas__canvas", args), modelserver.Say("Done."))
	results := o.Run(append([]string{"run", "--json", "Go on."}, flags...)...).Events(t, "toolComplete")
	require.Len(t, results, 1)
	return results[0]["output"]
}

func TestAWidgetIsPrintedKeptAndPatched(t *testing.T) {
	t.Parallel()
	o, server := withModel(t, modelserver.Use("mcp__canvas__canvas", modelserver.Args{"action": "set_widget", "widget": taskWidget}), modelserver.Say("There."))
	o.Write("Plan.md", "- [ ] Pay rent\n")
	assert.Contains(t, o.Run("run", "--mode", "plan", "Show my errands.").Stderr, "Errands\n- [ ] Pay rent\n")
	assert.NotContains(t, server.Last().System, "BarChart", "the catalog is not in the prompt")

	says := func(args modelserver.Args) any { return canvasSays(t, o, server, args, "--continue") }
	assert.Contains(t, says(modelserver.Args{"action": "patch", "id": "a", "props": modelserver.Args{"title": "Chores"}}), "Chores\n- [ ] Pay rent")
	assert.Contains(t, says(modelserver.Args{"action": "patch", "id": "a", "props": modelserver.Args{"colour": "red"}}), `element "a": props.colour is unknown`)
	assert.Contains(t, says(modelserver.Args{"action": "patch", "id": "t", "props": modelserver.Args{"query": modelserver.Args{"path": "Nowhere"}}}), "no note Nowhere")
	assert.Contains(t, says(modelserver.Args{"action": "status"}), "a: Card [t]\nt: TaskList\nAs text:\nChores\n- [ ] Pay rent")
	assert.Contains(t, says(modelserver.Args{"action": "catalog"}), "- BarChart {")
	assert.Equal(t, "Opened Plan.md (document).\n[plan was taken to mean Plan.md.]", says(modelserver.Args{"action": "open", "file": "plan"}))
	assert.Contains(t, says(modelserver.Args{"action": "patch", "spec": taskWidget}), "no widget on the canvas")
	assert.Equal(t, "Plan.md is open. Nothing is selected.", says(modelserver.Args{"action": "getState"}))
	says(modelserver.Args{"action": "close"})
	assert.Equal(t, "The canvas is closed.", says(modelserver.Args{"action": "status"}))
}

func TestTheCanvasKeepsPrivateNotesFromTheModel(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	o.Write("Diary/.orion-private", "")
	o.Write("Diary/May.md", "- [ ] Buy the ring\n")
	assert.Contains(t, canvasSays(t, o, server, modelserver.Args{"action": "set", "spec": taskWidget}), "No tasks match.")
	for _, path := range []string{"Diary/May.md", "May", "../outside.md"} {
		assert.NotContains(t, canvasSays(t, o, server, modelserver.Args{"action": "open", "path": path}), "Opened")
	}
}

func TestAWidgetReachesTelegramAsText(t *testing.T) {
	t.Parallel()
	o, server := withModel(t, modelserver.Use("mcp__canvas__canvas", modelserver.Args{"action": "set", "spec": taskWidget}), modelserver.Say("There."))
	o.Write("Plan.md", "- [ ] Pay rent\n")
	telegram := withBot(t, o)
	o.Serve()
	telegram.Say(ownerChat, botapi.Object{"text": "Show my errands."})
	assert.Equal(t, "Errands\n- [ ] Pay rent", telegram.Await(t, "Errands").Text)
	telegram.Await(t, "There.")

	long := `{"root":"a","elements":{"a":{"type":"Text","props":{"text":"` + strings.Repeat("word ", 20_000) + `"}}}}`
	server.Queue(modelserver.Use("mcp__canvas__canvas", modelserver.Args{"action": "set", "spec": long}), modelserver.Say("All of it."))
	before := len(telegram.Sent())
	telegram.Say(ownerChat, botapi.Object{"text": "Show everything."})
	telegram.Await(t, "All of it.")
	telegram.Await(t, "The rest of this widget is in the app.")
	assert.Len(t, telegram.Sent(), before+4)
}

func TestAWidgetOfTheClaudeEngineIsKeptToo(t *testing.T) {
	t.Parallel()
	o, server := withClaude(t)
	assert.Contains(t, canvasSays(t, o, server, modelserver.Args{"action": "set", "spec": taskWidget}), "The widget is shown.")
	assert.Contains(t, canvasSays(t, o, server, modelserver.Args{"action": "status"}, "--continue"), "a: Card [t]")
}

func TestASubagentHasNoCanvas(t *testing.T) {
	t.Parallel()
	spawn := modelserver.Use("spawn_subagent", modelserver.Args{"task": "Look around."})
	o, server := withModel(t, spawn, modelserver.Say("Nothing."), modelserver.Say("Done."))
	o.Run("config", "set", "mcp_mode", "bridged")
	o.Run("run", "Delegate.")
	requests := server.Requests()
	require.Equal(t, "Look around.", requests[1].Prompt())
	assert.Contains(t, fmt.Sprint(requests[0].Tools), "canvas")
	assert.NotContains(t, fmt.Sprint(requests[1].Tools), "canvas")
}
