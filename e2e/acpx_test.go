package e2e

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/peer"
	"orion/internal/testkit/rig"
)

// acpx is the command-line client of the Agent Client Protocol, with Orion as its agent.
type acpx struct {
	t     *testing.T
	peer  *peer.Peer
	flags []string
}

func newAcpx(t *testing.T, o *rig.Orion) acpx {
	t.Helper()
	return acpx{
		t, peer.New(t, "acpx").With(o.Env).With(map[string]string{"PATH": peer.SearchPath(t)}),
		[]string{"--agent", o.Binary + " acp", "--cwd", o.Vault, "--format", "json"},
	}
}

func (a acpx) command(args ...string) *exec.Cmd {
	return a.peer.Command(slices.Concat(a.flags, args)...)
}

func (a acpx) run(args ...string) string {
	a.t.Helper()
	return a.peer.Run(slices.Concat(a.flags, args)...)
}

// open makes a session and starts the process that takes its prompts.
// acpx would start that itself, but gives it six seconds, which a busy machine overruns.
func (a acpx) open(args ...string) {
	a.t.Helper()
	record := gjson.Get(a.run(append([]string{"sessions", "new"}, args...)...), "acpxRecordId").Str
	logs, written, err := os.Pipe()
	require.NoError(a.t, err)
	owner := a.peer.Command("__queue-owner")
	owner.Stdin = strings.NewReader(asJSON(a.t, rig.Object{"sessionId": record, "permissionMode": "deny-all", "ttlMs": 0, "verbose": true}))
	owner.Stderr = written
	owner.Cancel = func() error { return owner.Process.Signal(syscall.SIGTERM) } // so that it ends Orion too
	require.NoError(a.t, owner.Start())
	require.NoError(a.t, written.Close())

	log := bufio.NewReader(logs)
	first, _ := log.ReadString('\n')
	ended := make(chan struct{})
	go func() { _, _ = io.Copy(io.Discard, log) }()
	go func() {
		defer close(ended)
		_ = owner.Wait() // at once, since closing a session waits for the process to be gone
	}()
	a.t.Cleanup(func() {
		<-ended
		assert.NoError(a.t, logs.Close())
	})
	require.Contains(a.t, first, "queue owner ready")
}

func (a acpx) prompt(policy, text string) traffic {
	a.t.Helper()
	const denied = 5 // acpx's status when it refused a permission
	var stderr bytes.Buffer
	command := a.command(policy, "prompt", text)
	command.Stderr = &stderr
	output, err := command.Output()
	require.Contains(a.t, []int{0, denied}, command.ProcessState.ExitCode(), "%v\n%s%s", err, output, &stderr)
	return a.checked(string(output))
}

// checked reads acpx's output, each line of which must fit the protocol's schema.
func (a acpx) checked(output string) (got traffic) {
	a.t.Helper()
	asked := map[string]string{}
	for line := range strings.Lines(output) {
		m := gjson.Parse(line)
		require.NoError(a.t, acpFault(a.t, m, asked), line)
		got = append(got, m)
	}
	return got
}

func TestAcpxDrivesASessionAcrossRestarts(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("plan.md", "buy plums\n")
	editor := newAcpx(t, o)
	editor.open()

	model.Queue(modelserver.Reply{Thinking: "Pears, then.", Calls: []modelserver.Call{
		{Name: "edit", Args: modelserver.Args{"path": "plan.md", "oldText": "plums", "newText": "pears"}},
	}}, modelserver.Say("Changed."))
	got := editor.prompt("--deny-all", "Make it pears")
	assert.Equal(t, "Changed.", got.said())
	assert.Equal(t, "Pears, then.", got.text("agent_thought_chunk"))
	assert.JSONEq(t, asJSON(t, rig.Object{"type": "diff", "path": filepath.Join(o.Vault, "plan.md"), "oldText": "buy plums\n", "newText": "buy pears\n"}),
		got.updates("tool_call_update")[0].Get("content.0").Raw)
	session := got.last("params.sessionId").Str

	model.Queue(writeReply("AGENTS.md", "Be brief."), modelserver.Say("Refused."))
	assert.Equal(t, "deny", editor.prompt("--deny-all", "Add a rule").last("result.outcome.optionId").Str)
	assert.NoFileExists(t, filepath.Join(o.Vault, "AGENTS.md"))
	model.Queue(writeReply("AGENTS.md", "Be brief."), modelserver.Say("Added."))
	assert.Equal(t, "once", editor.prompt("--approve-all", "Please do").last("result.outcome.optionId").Str)
	assert.Equal(t, "Be brief.", o.Read("AGENTS.md"))

	assert.Contains(t, editor.prompt("--deny-all", "/undo").said(), "AGENTS.md")
	assert.NoFileExists(t, filepath.Join(o.Vault, "AGENTS.md"))
	assert.Equal(t, "buy pears\n", o.Read("plan.md"))

	model.Queue(modelserver.Reply{Text: "Well", Hang: true})
	var output bytes.Buffer
	hanging := editor.command("prompt", "Think long")
	hanging.Stdout = &output
	require.NoError(t, hanging.Start())
	model.Await(t, 7)
	editor.run("cancel")
	require.NoError(t, hanging.Wait())
	assert.Equal(t, "cancelled", editor.checked(output.String()).last("result.stopReason").Str)

	editor.run("sessions", "close")
	editor.open("--resume-session", session)
	model.Queue(modelserver.Say("Pears."))
	got = editor.prompt("--deny-all", "Which fruit?")
	assert.Equal(t, session, got.last("params.sessionId").Str)
	assert.True(t, got.last("result.protocolVersion").Exists(), "a new process answered")
	assert.Contains(t, model.Last().Text(), "Make it pears")
	assert.Len(t, rig.JSON[[]rig.Object](o, "sessions", "list"), 1)
}
