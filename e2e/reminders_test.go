package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/base/store"
	"orion/internal/testkit/modelserver"
	"orion/internal/testkit/rig"
)

func jobNames(o *rig.Orion) (names []string) {
	for _, job := range rig.JSON[[]struct{ Name string }](o, "cron", "list") {
		names = append(names, job.Name)
	}
	return names
}

func TestAReminderTakesPlainTimesAndAsksOnlyToNag(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	for when, heard := range map[string]string{
		"20 minutes": "^Done", "tomorrow at 9": `Next: .* 09:00`, "2099-01-05T09:00:00": "5 Jan 2099 09:00", "*/15 * * * *": "^Done",
		"tomorrow at 3": `names no one day and time.*"friday at 3pm"`, "@every 1s": "approv", "0,20,40,50 * * * *": "approv",
	} {
		assert.Regexp(t, heard, orionToolSays(o, model, "remind", modelserver.Args{"text": "Tea", "when": when}), when)
	}
	assert.Len(t, jobNames(o), 4)
}

func TestAChatTakesBackItsOwnReminderAndNoOther(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Run("cron", "add", "mine", "--reminder", "--schedule", "@daily", "--prompt", "Pills")
	orionToolSays(o, model, "remind", modelserver.Args{"text": "Tea", "when": "in 2 hours"})
	chat, tea := latestSession(o), jobNames(o)[0]
	remove := func(name string, flags ...string) {
		model.Queue(modelserver.Use("schedule", modelserver.Args{"action": "remove", "name": name}), modelserver.Say("Fine."))
		o.Try(append([]string{"run", "Remove it."}, flags...)...)
	}
	remove(tea)
	remove("mine", "--session", chat)
	assert.Equal(t, []string{tea, "mine"}, jobNames(o))
	remove(tea, "--session", chat)
	assert.Equal(t, []string{"mine"}, jobNames(o))
}

func TestAJobIsAsPrivateAsTheChatThatWroteIt(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine+"\n")
	o.Run("config", "set", "cron_default_model", modelserver.Anthropic.Model())
	model.Queue(modelserver.Use("remind", modelserver.Args{"text": "Buy pears", "when": "in 2 hours"}), modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}),
		modelserver.Use("remind", modelserver.Args{"text": "Quince again", "when": "in 2 hours"}),
		modelserver.Use("schedule", modelserver.Args{"action": "add", "name": "jam", "schedule": "@daily", "prompt": "Find a recipe for Quince"}), modelserver.Say("Done."))
	o.Run("run", "--mode", "bypassPermissions", "Plan it.")
	names := jobNames(o)
	require.Len(t, names, 3)
	o.Run("cron", "run", names[1])
	model.Queue(modelserver.Say("Boil it."))
	o.Run("cron", "run", "jam")
	list := modelserver.Args{"action": "list"}
	require.Contains(t, orionToolSays(o, model, "schedule", list), "Quince again")
	lister := latestSession(o)

	o.Run("private", "add", "Diary")
	model.Forget()
	assert.Contains(t, orionToolSays(o, model, "schedule", list), "Buy pears", "it was written before the note was read")
	goOn(o, model, lister)
	o.Run("cron", "add", "jam", "--replace", "--schedule", "@weekly", "--prompt", "Find a recipe for Quince")
	assert.Contains(t, o.Try("cron", "run", "jam").Stderr, "Reword the prompt")
	requireNeverSent(t, model, "Quince")

	o.Run("routines", "on", "brief")
	brief := o.Run("routines", "run", "brief").Stdout
	assert.Regexp(t, `Private work: a result\n- 1 reminder`, brief)
	assert.NotRegexp(t, "Quince|jam", brief, "models read it in the daily note")

	o.Run("cron", "add", "jam", "--replace", "--schedule", "@weekly", "--prompt", "Find a recipe for Quince jam")
	model.Queue(modelserver.Say("Found."))
	assert.Contains(t, o.Run("cron", "run", "jam").Stdout, "Found.")
}

// editThenMoveIntoHiding leaves the note neither its identity, its content nor its name.
func editThenMoveIntoHiding(o *rig.Orion, model *modelserver.Server) {
	o.Write("Diary/saving", diaryLine+", again\n")
	renameInVault(o, "Diary/saving", "Diary/a.md")
	chatOf(o, model, "Hi", modelserver.Say("Hello."))
	renameInVault(o, "Diary/a.md", "Safe/b.md")
	o.Run("private", "add", "Safe")
}

func TestADeletedChatsFactFollowsItsNote(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine+"\n")
	o.Run("sessions", "delete", chatOf(o, model, "Go", modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}),
		noteTool("remember", modelserver.Args{"text": "The quince jam failed."}), modelserver.Say("Kept.")))
	editThenMoveIntoHiding(o, model)
	require.Contains(t, model.Last().Body, "quince")
	chatOf(o, model, "Hi", modelserver.Say("Hello."))
	assert.NotContains(t, model.Last().Body, "quince")
}

func TestAChatThatListedAReminderFollowsItsNoteToo(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Write("Diary/a.md", diaryLine+"\n")
	chatOf(o, model, "Go", modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}),
		modelserver.Use("remind", modelserver.Args{"text": "Quince", "when": "in 2 hours"}), modelserver.Say("Set."))
	require.Contains(t, orionToolSays(o, model, "schedule", modelserver.Args{"action": "list"}), "Quince")
	renameInVault(o, "Diary/a.md", "Safe/b.md")
	o.Run("private", "add", "Safe")
	assert.NotContains(t, goOn(o, model, latestSession(o)), "Quince")
}

func TestAReminderStaysPrivateByEveryRoad(t *testing.T) {
	read, remind := modelserver.Use("read", modelserver.Args{"path": "Diary/a.md"}), modelserver.Use("remind", modelserver.Args{"text": "Quince jam", "when": "in 2 hours"})
	for name, story := range map[string]func(*rig.Orion, *modelserver.Server){
		"by a local model": func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "Go", read, remind, modelserver.Say("Set."))
			o.Run("private", "add", "Diary", "--local-only")
			o.Env["ORION_MODEL"] = "ollama/scripted"
		},
		"after its chat is deleted and its note moved": func(o *rig.Orion, model *modelserver.Server) {
			o.Run("sessions", "delete", chatOf(o, model, "Go", read, remind, modelserver.Say("Set.")))
			renameInVault(o, "Diary/a.md", "Safe/b.md")
			o.Run("private", "add", "Safe")
		},
		"after that, with the note saved anew": func(o *rig.Orion, model *modelserver.Server) {
			o.Run("sessions", "delete", chatOf(o, model, "Go", read, remind, modelserver.Say("Set.")))
			o.Write("Safe/a.md", diaryLine+", again\n")
			require.NoError(o.T, os.Remove(filepath.Join(o.Vault, "Diary/a.md")))
			o.Run("private", "add", "Safe")
		},
		"after that, with the note edited, and later renamed": func(o *rig.Orion, model *modelserver.Server) {
			o.Run("sessions", "delete", chatOf(o, model, "Go", read, remind, modelserver.Say("Set.")))
			editThenMoveIntoHiding(o, model)
		},
		"set before jobs had authors": func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "Go", read, remind, modelserver.Say("Set."))
			db, err := store.Connect(o.ProfilePath("orion.db"))
			require.NoError(o.T, err)
			_, err = db.ExecContext(o.T.Context(), "ALTER TABLE jobs DROP author; ALTER TABLE jobs DROP written_at; DELETE FROM migrations WHERE number = 201")
			require.NoError(o.T, errors.Join(err, db.Close()))
			o.Run("private", "add", "Diary")
		},
		"from a fact, in a chat that is deleted": func(o *rig.Orion, model *modelserver.Server) {
			chatOf(o, model, "Go", read, noteTool("remember", modelserver.Args{"text": "The quince jam failed."}), modelserver.Say("Kept."))
			o.Run("sessions", "delete", chatOf(o, model, "Remind me of that", remind, modelserver.Say("Set.")))
			o.Run("private", "add", "Diary")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o, model := withModel(t)
			o.Write("Diary/a.md", diaryLine+"\n")
			story(o, model)
			require.Len(t, jobNames(o), 1)
			assert.Regexp(t, `^It is now [^\n]*$`, orionToolSays(o, model, "schedule", modelserver.Args{"action": "list"}))
		})
	}
}
