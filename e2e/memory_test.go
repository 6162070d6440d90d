package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/need"
	"orion/internal/testkit/rig"
)

const memoryFile = ".orion/memory/MEMORY.md"

func TestAMemoryIsShownKeptCorrectedAndUndone(t *testing.T) {
	t.Parallel()
	o, server := withModel(t, modelserver.Use("mcp__orion__remember", modelserver.Args{"text": "The dentist is Dr Plum."}), modelserver.Say("Noted."))
	notices := o.Run("run", "--json", "Remember my dentist.").Events(t, "notice")
	require.Len(t, notices, 1)
	assert.Equal(t, "Remembered: The dentist is Dr Plum.", notices[0]["message"])
	first := o.Read(memoryFile)
	assert.Regexp(t, fmt.Sprintf(`^# Memory\n\n- The dentist is Dr Plum\. \(\d{4}-\d\d-\d\d, session %s\)\n$`, notices[0]["sessionId"]), first)

	assert.Contains(t, orionToolSays(o, server, "remember", modelserver.Args{"text": "No."}, "--mode", "plan"), "plan mode")
	orionToolSays(o, server, "remember", modelserver.Args{"text": "The dentist is Dr Pear.", "replaces": "dentist"})
	assert.Contains(t, server.Last().System, "- The dentist is Dr Plum.")
	assert.NotContains(t, o.Read(memoryFile), "Plum")
	o.Run("undo")
	assert.Equal(t, first, o.Read(memoryFile))

	orionToolSays(o, server, "user_profile", modelserver.Args{"text": "Prefers metric units."})
	orionToolSays(o, server, "remember", modelserver.Args{"text": "Tyres take 2.3 bar.", "topic": "../Car care"})
	assert.Contains(t, orionToolSays(o, server, "recall", modelserver.Args{"query": "What pressure for the tyre?"}), "2.3 bar")
	assert.Contains(t, server.Last().System, "metric units")
	assert.NotContains(t, server.Last().System, "2.3 bar")

	orionToolSays(o, server, "forget", modelserver.Args{"text": "Dr Plum"})
	o.Run("memory", "forget", "metric")
	facts := rig.JSON[[]rig.Object](o, "memory")
	require.Len(t, facts, 1)
	assert.Equal(t, ".orion/memory/car-care.md", facts[0]["path"])
	assert.Equal(t, 1, o.Try("memory", "forget", "metric").Status)
}

// importTalk stores a conversation of one day, in which user and assistant take turns.
func importTalk(o *rig.Orion, day time.Time, turns ...string) string {
	lines := []string{`{"type":"session","id":"x","timestamp":"2025-01-01T00:00:00Z","cwd":"/"}`}
	for i, turn := range turns {
		lines = append(lines, fmt.Sprintf(`{"type":"message","message":{"role":%q,"content":[{"type":"text","text":%q}],"timestamp":%d}}`,
			[]string{"user", "assistant"}[i%2], turn, day.UnixMilli()))
	}
	o.Write("talk.jsonl", strings.Join(lines, "\n")+"\n")
	return rig.JSON[rig.Object](o, "sessions", "import", o.Vault+"/talk.jsonl")["sessionId"].(string)
}

func TestRecallFindsAPastConversationUntilItIsDeleted(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	chatter := strings.Repeat("We talked about the weather. ", 60)
	id := importTalk(o, time.Date(2025, 5, 8, 12, 0, 0, 0, time.UTC), "Hello.", chatter, "I bought a kayak.", "Which colour?", "Yellow.", chatter)
	server.Queue(modelserver.Use("mcp__orion__recall", modelserver.Args{"query": "Which kayak did I buy?"}), modelserver.Say("That one."))
	o.Run("run", "Which kayak did I buy?")
	recalled := server.Last().Last().Text
	assert.True(t, strings.HasPrefix(recalled, `8 May 2025, in `), recalled)
	assert.Contains(t, recalled, "user: I bought a kayak.\nassistant: Which colour?\nuser: Yellow.")
	assert.NotContains(t, recalled, "did I buy")

	assert.Equal(t, id, rig.JSON[[]rig.Object](o, "search", "yellow")[0]["sessionId"])
	o.Run("sessions", "delete", id)
	assert.Empty(t, searchPaths(o, "yellow"))
}

func TestRecallGivesSeveralPassagesOfRealLongSessions(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	for _, name := range []string{"large-session", "before-compaction"} {
		o.Run("sessions", "import", need.Data(t, "pi-sessions/"+name+".jsonl"))
	}
	recalled := orionToolSays(o, server, "recall", modelserver.Args{"query": "Which colours did I pick for the diff and the tool error background?"})
	assert.Contains(t, recalled, "tool error bg 3c2828")
	assert.Equal(t, 8, strings.Count(recalled, "(session "))
	assert.Less(t, len(recalled), 14_000)
}

func TestRecallRevealsNoPrivateNote(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	local, query := localModel(o, server), modelserver.Args{"query": "code"}
	o.Write("Diary/Day.md", "The code is plum.")
	o.Write("Diary/.orion-private", "local-only")
	o.Write("Bank/Card.md", "The code is pear.")
	server.Queue(modelserver.Use("read", modelserver.Args{"path": "Diary/Day.md"}), modelserver.Say("The code is plum."))
	o.Run("run", "--model", local, "Read my diary.")
	server.Queue(modelserver.Use("mcp__orion__knowledge_search", query), modelserver.Say("The code is pear."))
	o.Run("run", "Look it up.")

	hosted := orionToolSays(o, server, "recall", query)
	assert.Contains(t, hosted, "pear")
	assert.NotContains(t, hosted, "plum")
	o.Write("Bank/.orion-private", "hidden")
	assert.NotContains(t, orionToolSays(o, server, "recall", query), "pear")
	assert.Contains(t, orionToolSays(o, server, "recall", query, "--model", local), "plum")
	assert.NotZero(t, o.Try("run", "--continue", "--model", modelserver.Anthropic.Model(), "And now?").Status, "the session has become local")
}

func rememberedTexts(o *rig.Orion) (texts []string) {
	for _, fact := range rig.JSON[[]rig.Object](o, "memory") {
		texts = append(texts, fact["text"].(string))
	}
	return texts
}

func TestACorrectionReachesTheOldFactInEveryFile(t *testing.T) {
	t.Parallel()
	o, server := withModel(t)
	o.Write(memoryFile, "- Lives in Oslo.\n- Has a cat.\n- lives in Oslo\n")
	o.Write(".orion/memory/USER.md", "- Lives in Oslo.\n- Works at Acme.\n")
	o.Write(".orion/memory/home.md", "- Lives in Oslo.\n")
	orionToolSays(o, server, "user_profile", modelserver.Args{"text": "Lives in Rome.", "replaces": "Oslo"})
	orionToolSays(o, server, "remember", modelserver.Args{"text": "Works at Zenith.", "replaces": "Acme"})
	assert.ElementsMatch(t, []string{"Has a cat.", "Lives in Rome.", "Works at Zenith."}, rememberedTexts(o))
	assert.Contains(t, orionToolSays(o, server, "remember", modelserver.Args{"text": "The user lives in Bern."}), "`replaces`:\n- Lives in Rome.")
}

func TestTheUserMayNameAFactByKeywords(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	o.Run("memory", "add", "The user's dentist closes on Fridays.")
	o.Run("memory", "forget", "my dentist friday")
	assert.Empty(t, rememberedTexts(o))
}

func TestTheUserHearsOfAFactThatWasCorrectedWhileItWasPrivate(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine+"\n")
	chatOf(o, model, "Read it.", modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}), noteTool("remember", modelserver.Args{"text": "Lives in Lisbon."}), modelserver.Say("Done."))
	o.Run("private", "add", "Diary")
	assert.NotContains(t, orionToolSays(o, model, "remember", modelserver.Args{"text": "Lives in Porto."}), "Lisbon")
	o.Run("private", "remove", "Diary")
	model.Queue(modelserver.Say("Hello."))
	assert.Regexp(t, `out of date:\s+- Lives in Lisbon`, o.Run("run", "Hi").Stderr)
}

func TestTheUserCorrectsAFactUnderOneOfTwoTopics(t *testing.T) {
	t.Parallel()
	o := rig.New(t)
	o.Run("memory", "add", "--topic", "home", "Ana likes tea")
	o.Run("memory", "add", "--topic", "work", "Ana likes tea")
	o.Run("memory", "add", "--topic", "work", "--replaces", "tea", "Ana likes coffee")
	assert.Equal(t, []string{"Ana likes tea", "Ana likes coffee"}, rememberedTexts(o))
}

func TestNothingAboutTheUserDropsOutUnseen(t *testing.T) {
	t.Parallel()
	const profile, allergy = ".orion/memory/USER.md", "- Is allergic to walnuts. (2020-01-01)\n"
	others := func(count int) (lines string) {
		for i := range count { // 100 bytes each
			lines += fmt.Sprintf("- Fact %03d %s (2021-01-01)\n", i, strings.Repeat("a", 75))
		}
		return lines
	}
	o, server := withModel(t)
	o.Write(profile, allergy+others(159))
	assert.Contains(t, orionToolSays(o, server, "user_profile", modelserver.Args{"text": strings.Repeat("b", 80)}), "the profile is full")
	assert.Contains(t, server.Last().System, "walnuts")
	o.Run("memory", "add", "--topic", "user", "--replaces", "Fact 007", "A shorter one")

	o.Write(profile, allergy+others(160))
	server.Queue(modelserver.Say("Hi."))
	assert.Regexp(t, `(?s)USER.md is too long.*walnuts`, o.Run("run", "Hello").Stderr)

	o.Write(memoryFile, allergy+others(39))
	assert.Regexp(t, `(?s)no longer fit.*walnuts`, o.Run("memory", "add", strings.Repeat("b", 84)).Stdout)
}
