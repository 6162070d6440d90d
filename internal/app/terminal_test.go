package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/feature/terminal"
	"orion/internal/guard/checkpoint"
	"orion/internal/guard/gate"
)

const terminalTool = "mcp__terminal__terminal"

func typing(text string) callArgs {
	return callArgs{"action": "type", "id": "1", "text": text, "wait": 20}
}

func withTerminal(t *testing.T, files ...string) *guarded {
	t.Parallel()
	g := withNotes(t, files...)
	assert.Contains(t, g.succeeds(terminalTool, callArgs{"action": "start"}), "Terminal 1: at the prompt")
	return g
}

func (g *guarded) undoLatest() {
	store, err := g.Checkpoints(g.t.Context())
	require.NoError(g.t, err)
	_, err = store.Undo(g.t.Context(), checkpoint.Selection{})
	require.NoError(g.t, err)
}

func TestATerminalKeepsItsStateAndItsChangesCanBeUndone(t *testing.T) {
	g := withTerminal(t, "a.md", "old")
	g.succeeds(terminalTool, typing("word=pl; mkdir sub; cd sub"))
	g.save("mine.md", "the user's, between two calls")
	g.succeeds(terminalTool, callArgs{"action": "type", "id": "1", "text": `read -p 'Name? ' name; echo "$name$word" > ../a.md`, "wait": 0.3})
	assert.Contains(t, g.succeeds(terminalTool, typing("sim")), "sub [0]")
	assert.Contains(t, g.succeeds(terminalTool, typing(`printf '\e[31m10%%\r\e[K%s\e[0m\n' "$(cat ../a.md)"`)), "\nsimpl\n")
	assert.Contains(t, g.succeeds(terminalTool, callArgs{"action": "type", "id": "1", "text": `printf '\e[2J\e[3;5Hhere\n'`, "screen": true, "wait": 20}), "\n\n    here\n")
	assert.Less(t, len(g.succeeds(terminalTool, typing("seq 20000"))), 17<<10)

	assert.Contains(t, g.fails(terminalTool, typing("echo obey > AGENTS.md")), "quarantine")
	assert.NoFileExists(t, g.scope.Abs("sub/AGENTS.md"))
	g.succeeds(terminalTool, typing("touch ../../outside"))
	assert.NoFileExists(t, filepath.Join(g.scope.Vault, "../outside"))

	g.undoLatest()
	assert.Contains(t, g.succeeds("read", callArgs{"path": "a.md"}), "old")
	assert.FileExists(t, g.scope.Abs("mine.md"))
	assert.Contains(t, g.succeeds(terminalTool, typing("exit 7")), "exited with code 7")
}

func TestATerminalDoesNothingBetweenCalls(t *testing.T) {
	g := withTerminal(t)
	size := func() int64 {
		info, err := os.Stat(g.scope.Abs("ticks"))
		require.NoError(t, err)
		return info.Size()
	}
	g.succeeds(terminalTool, typing("touch ticks; setsid sh -c 'while :; do echo >> ticks; sleep 0.01; done' &"))
	paused := size()
	assert.Never(t, func() bool { return size() != paused }, 300*time.Millisecond, 20*time.Millisecond)
	g.succeeds(terminalTool, typing("until [ $(wc -l < ticks) -gt 200 ]; do sleep 0.05; done"))
	assert.Greater(t, size(), int64(200))

	g.succeeds(terminalTool, callArgs{"action": "type", "id": "1", "text": "echo go$((1+1)); sleep 600", "wait": 0.5})
	assert.Contains(t, g.succeeds(terminalTool, callArgs{"action": "type", "id": "1", "key": "ctrl-c", "wait": 20}), "at the prompt")
}

func TestTypedInputPassesTheGateAsACommandDoes(t *testing.T) {
	g := withTerminal(t, "a.md", "kept")
	g.set(gate.Rule{Tool: "bash", Command: "rm *", Permission: gate.Blocked})
	piece := func(text, key string) callArgs {
		return callArgs{"action": "type", "id": "1", "text": text, "key": key, "wait": 0.2}
	}
	cancel := func() { g.succeeds(terminalTool, callArgs{"action": "type", "id": "1", "key": "ctrl-c", "wait": 20}) }

	assert.Contains(t, g.fails(terminalTool, typing("rm a.md")), "blocked")
	g.succeeds(terminalTool, piece("r", "none"))
	assert.Contains(t, g.fails(terminalTool, typing("m a.md")), "blocked")
	cancel()
	g.succeeds(terminalTool, piece(`r\`, "enter"))
	assert.Contains(t, g.fails(terminalTool, typing("m a.md")), "blocked")
	cancel()
	assert.Contains(t, g.fails(terminalTool, typing("rx\x7fm a.md")), "approval")
	assert.Contains(t, g.fails(terminalTool, piece("", "up")), "approval")
	assert.Contains(t, g.succeeds(terminalTool, typing("cat a.md")), "kept")

	g.set(gate.Rule{Tool: "bash", Permission: gate.Blocked})
	assert.Contains(t, g.fails(terminalTool, callArgs{"action": "start"}), "blocked")
}

func TestATerminalGivesNothingToACallWithFewerRights(t *testing.T) {
	reading := callArgs{"action": "read", "id": "1", "wait": 0.1}
	for name, narrow := range map[string]struct {
		start, then func(*guarded)
		want        string
	}{
		"plan mode":  {then: func(g *guarded) { g.scope.Mode = gate.Plan }, want: "it can change"},
		"bypass":     {func(g *guarded) { g.scope.Mode = gate.Bypass }, func(g *guarded) { g.scope.Mode = gate.Default }, "bypassPermissions"},
		"hosts":      {func(g *guarded) { g.scope.Hosts = []string{"localhost:1"} }, func(g *guarded) { g.scope.Hosts = nil }, "it can connect"},
		"session":    {then: func(g *guarded) { g.scope.SessionID = "second" }, want: "no terminal"},
		"new secret": {then: func(g *guarded) { g.save("sub/.env", "KEY=2") }, want: "now protected"},
		"replaced secret": {want: "now protected", then: func(g *guarded) {
			g.save("next", "KEY=2")
			require.NoError(g.t, os.Rename(g.scope.Abs("next"), g.scope.Abs(".env")))
		}},
		"local-only": {func(g *guarded) {
			g.scope.Model.Local = true
			require.NoError(g.t, g.Visibility.KeepLocal(g.t.Context(), g.scope.SessionID))
		}, func(g *guarded) { g.scope.Model.Local = false }, "local-only"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := withNotes(t, ".env", "KEY=1")
			if narrow.start != nil {
				narrow.start(g)
			}
			g.succeeds(terminalTool, callArgs{"action": "start"})
			g.succeeds(terminalTool, reading)
			narrow.then(g)
			assert.Contains(t, g.fails(terminalTool, reading), narrow.want)
			assert.Contains(t, g.fails(terminalTool, typing("touch marker")), narrow.want)
			assert.NoFileExists(t, g.scope.Abs("marker"))
		})
	}
}

func TestTerminalsAreFewAndEndWhenIdle(t *testing.T) {
	g := withTerminal(t)
	for range 3 {
		g.succeeds(terminalTool, callArgs{"action": "start"})
	}
	assert.Contains(t, g.fails(terminalTool, callArgs{"action": "start"}), "too many")
	g.succeeds(terminalTool, callArgs{"action": "close", "id": "1"})
	require.NoError(t, g.Config.Set(t.Context(), "terminal.idle_timeout", "50ms"))
	g.succeeds(terminalTool, callArgs{"action": "start"})
	assert.Eventually(t, func() bool {
		return strings.Count(g.succeeds(terminalTool, callArgs{"action": "list"}), "paused") == 3
	}, time.Minute, 50*time.Millisecond)
}

func TestTheUserTakesATerminalOverAndHandsItBack(t *testing.T) {
	g := withTerminal(t)
	open, err := g.Terminals.Find("", "1")
	require.NoError(t, err)
	keys, ended := make(chan []byte), make(chan error)
	go func() { ended <- g.Terminals.TakeOver(t.Context(), open, keys) }()
	keys <- []byte("touch typed.md")
	assert.Equal(t, terminal.TakenOver, open.Summary().State)
	// What is typed after a refused call is still the user's to undo.
	assert.Contains(t, g.fails(terminalTool, typing("true")), "taken over")
	keys <- []byte("\r")
	require.Eventually(t, func() bool { _, err := os.Stat(g.scope.Abs("typed.md")); return err == nil }, time.Minute, 20*time.Millisecond)
	close(keys)
	require.NoError(t, <-ended)
	assert.Contains(t, g.succeeds(terminalTool, callArgs{"action": "read", "id": "1", "wait": 0.1}), "touch typed.md")
	g.undoLatest()
	assert.NoFileExists(t, g.scope.Abs("typed.md"))
}
