package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

const diagnosis = "The user was found to have lymphoma at the clinic in March"

// withFactFromTheDiary has a fact in every prompt, whose words but one stand in an open note too.
func withFactFromTheDiary(t *testing.T) (*rig.Orion, *modelserver.Server) {
	o, model := withModel(t, modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}), noteTool("remember", modelserver.Args{"text": diagnosis}), modelserver.Say("Noted."))
	o.Write("Diary/a.md", "The results came: it is lymphoma.\n")
	o.Write("Town.md", "I found a clinic.\n\nThe fair is in March.\n")
	o.Run("run", "Read it.")
	return o, model
}

func chatOf(o *rig.Orion, model *modelserver.Server, ask string, replies ...modelserver.Reply) string {
	model.Queue(replies...)
	o.Run("run", ask)
	return latestSession(o)
}

// goOn gives what a chat sends with its next message.
func goOn(o *rig.Orion, model *modelserver.Server, session string) string {
	model.Queue(modelserver.Say("Fine."))
	o.Run("run", "--session", session, "Go on.")
	return model.Last().Body
}

func TestAChatThatToldAFactFromItsPromptIsAsPrivateAsTheFact(t *testing.T) {
	say := func(text string) []modelserver.Reply { return []modelserver.Reply{modelserver.Say(text)} }
	inPassing := say("Given your lymphoma, skip the sauna.")
	var padding strings.Builder
	for i := range 200 {
		fmt.Fprintf(&padding, "word%d ", i)
	}
	for name, row := range map[string]struct {
		replies []modelserver.Reply
		then    func(*rig.Orion, *modelserver.Server)
	}{
		"by one rare word":         {replies: inPassing},
		"by half of its words":     {replies: say("Skip the sauna after what the clinic found in March.")},
		"late in a long paragraph": {replies: say(padding.String() + "Lymphomas and a sauna do not go together.")},
		"in a call":                {replies: append([]modelserver.Reply{modelserver.Use("grep", modelserver.Args{"pattern": "sauna\nlymphoma"})}, say("Skip the sauna.")...)},
		"then deleted by hand":     {inPassing, func(o *rig.Orion, _ *modelserver.Server) { o.Write(".orion/memory/MEMORY.md", "") }},
		"then corrected": {inPassing, func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "I am well.", noteTool("remember", modelserver.Args{"text": "Is well", "replaces": "clinic"}), modelserver.Say("Good."))
		}},
		"then saved again by another chat": {inPassing, func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "Keep it.", noteTool("user_profile", modelserver.Args{"text": diagnosis}), modelserver.Say("Good."))
		}},
		"then saved again in its place": {inPassing, func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "Keep it.", noteTool("remember", modelserver.Args{"text": diagnosis}), modelserver.Say("Good."))
		}},
		"then reworded, under another bullet": {inPassing, func(o *rig.Orion, _ *modelserver.Server) {
			o.Write(".orion/memory/MEMORY.md", strings.Replace(o.Read(".orion/memory/MEMORY.md"), "- The user was found to have", "* Has", 1))
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, model := withFactFromTheDiary(t)
			told := chatOf(o, model, "Any advice?", row.replies...)
			other := chatOf(o, model, "When is the sauna open?", modelserver.Say("The sauna opens in March."))
			if row.then != nil {
				row.then(o, model)
			}
			o.Run("private", "add", "Diary")

			tryEveryDoor(o, model, "Diary/a.md", "sauna")
			require.Contains(t, model.Last().Body, "opens in March", "one common word tells nothing")
			require.Contains(t, goOn(o, model, other), "opens in March")
			require.Contains(t, goOn(o, model, told), "is left out")
			for _, gone := range []string{"ymphoma", "kip the sauna", "go together"} {
				requireNeverSent(t, model, gone)
			}
		})
	}
}

func TestAToldFactIsFollowedIntoForksRecallsAndOtherFacts(t *testing.T) {
	t.Parallel()
	o, model := withFactFromTheDiary(t)
	told := chatOf(o, model, "Any advice?", modelserver.Say("Given your lymphoma, skip the sauna."))
	o.Run("sessions", "fork", told)
	fork := latestSession(o)
	recaller := chatOf(o, model, "What did you advise?", noteTool("recall", modelserver.Args{"query": "sauna"}), modelserver.Say("To rest."))
	require.Contains(t, model.Last().Results()[0], "lymphoma")
	model.Queue(noteTool("remember", modelserver.Args{"text": "Avoids heat during chemotherapy"}), modelserver.Say("Noted."))
	o.Run("run", "--session", told, "Keep that in mind.")
	second := chatOf(o, model, "And a holiday?", modelserver.Say("After the chemotherapy."))

	o.Run("private", "add", "Diary")
	model.Forget()
	for _, session := range []string{fork, recaller, second} {
		require.Contains(t, goOn(o, model, session), "is left out")
	}
	requireNeverSent(t, model, "lymphoma")
	requireNeverSent(t, model, "chemotherapy")
}

func TestAChatThatRecalledAToldFactIsHiddenWithoutTheChatThatToldIt(t *testing.T) {
	t.Parallel()
	o, model := withFactFromTheDiary(t)
	told := chatOf(o, model, "Any advice?", modelserver.Say("Given your lymphoma, skip the sauna."))
	recaller := chatOf(o, model, "What did you advise?", noteTool("recall", modelserver.Args{"query": "sauna"}), modelserver.Say("To rest."))
	o.Run("sessions", "delete", told)
	o.Run("private", "add", "Diary")
	require.NotContains(t, goOn(o, model, recaller), "lymphoma")
}

func TestACommonplaceWordTellsNoFact(t *testing.T) {
	t.Parallel()
	o, model := withModel(t, modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}),
		noteTool("remember", modelserver.Args{"text": "Sees the therapist on Tuesdays und nicht montags, for migraines"}), modelserver.Say("Noted."))
	o.Write("Diary/a.md", diaryLine)
	o.Run("run", "Read it.")
	other := chatOf(o, model, "When?", modelserver.Say("Call the plumber on Tuesday.\nGoethe und Schiller."))
	o.Run("private", "add", "Diary")
	require.Contains(t, goOn(o, model, other), "plumber")
	require.NotContains(t, model.Last().Body, "therapist")
}

func TestAToldFactFollowsItsMarkOffAndOn(t *testing.T) {
	t.Parallel()
	o, model := withFactFromTheDiary(t)
	recalled := func() string {
		chatOf(o, model, "Look.", noteTool("recall", modelserver.Args{"query": "sauna"}), modelserver.Say("Seen."))
		return model.Last().Results()[0]
	}
	chatOf(o, model, "Any advice?", modelserver.Say("Given your lymphoma, skip the sauna."))
	chatOf(o, model, "Is lymphoma catching in a sauna?", modelserver.Say("No, lymphoma is not."))
	o.Run("private", "add", "Diary")
	require.NotContains(t, recalled(), "skip the sauna")
	chatOf(o, model, "Name an illness.", modelserver.Say("Lymphoma, which no sauna cures."))
	o.Run("private", "add", "Town.md")
	found := recalled()
	require.Contains(t, found, "catching", "the user's own word tells nothing")
	require.Contains(t, found, "cures", "nor does a prompt that lacked the fact")

	o.Run("private", "remove", "Diary")
	o.Run("private", "remove", "Town.md")
	require.Contains(t, recalled(), "skip the sauna")
	chatOf(o, model, "More advice?", modelserver.Say("With lymphoma, a cool sauna only."))
	o.Run("private", "add", "Diary")
	require.NotContains(t, recalled(), "cool sauna")
}

func TestAChatThatWasCutOnceIsCutAgainForAnEarlierNote(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine)
	o.Write("Health/b.md", "It is lymphoma.")
	chat := chatOf(o, model, "Read one.", modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}), modelserver.Say("Read."))
	model.Queue(modelserver.Use("read", modelserver.Args{"path": "Health/b.md"}), modelserver.Say("Read."))
	o.Run("run", "--session", chat, "And the other.")
	o.Run("private", "add", "Health")
	require.Contains(t, goOn(o, model, chat), diaryLine)
	o.Run("private", "add", "Diary")
	require.NotContains(t, goOn(o, model, chat), diaryLine)
	require.Contains(t, goOn(o, model, chat), "Fine.")
}
