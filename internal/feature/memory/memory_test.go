package memory

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"orion/internal/base/event"
	"orion/internal/content/factfile"
	"orion/internal/content/note"
	"orion/internal/content/vault"
	"orion/internal/tool"
)

func noneHidden(string) bool { return false }

func apply(t *testing.T, root string, change Change) (string, error) {
	action, err := change.Prepare(&tool.Scope{Vault: root, SessionID: "s-1", Emit: func(event.Payload) {}}, noneHidden)
	if err != nil {
		return "", err
	}
	result, err := action.Run(t.Context(), tool.Clearance{})
	if err != nil {
		return "", err
	}
	return result.Content[0].Text, nil
}

func withMemory(t *testing.T, content string) string {
	root := t.TempDir()
	require.NoError(t, vault.WriteFile(root, MainFile, []byte(content)))
	return root
}

func TestAChangeTouchesOnlyItsLine(t *testing.T) {
	const mine = "\ufeff---\r\nkind: mine\r\n---\r\n# Mine\r\n* Lives in Oslo (2020-01-02, session old)\r\n\r\nHas a cat"
	source := " (" + time.Now().Format(time.DateOnly) + ", session s-1)\r\n"
	for change, want := range map[Change]string{
		{Text: "Likes\ntea"}: mine + "\r\n- Likes tea" + source,
		{Text: "has a cat."}: mine,
		{Text: "Lives in Rome", Replaces: "lives in oslo"}:  strings.Replace(mine, "* Lives in Oslo (2020-01-02, session old)\r\n", "- Lives in Rome"+source, 1),
		{Replaces: "- Lives in Oslo (2020-01-02)"}:          strings.Replace(mine, "* Lives in Oslo (2020-01-02, session old)\r\n", "", 1),
		{Text: "A dog", Replaces: "cat", File: ProfileFile}: strings.TrimSuffix(mine, "Has a cat"),
	} {
		root := withMemory(t, mine)
		_, err := apply(t, root, change)
		require.NoError(t, err)
		content, _ := vault.ReadFile(root, MainFile)
		assert.Equal(t, want, string(content), change)
	}
}

func TestAFileInUTF16IsReadAndLeftAlone(t *testing.T) {
	const saved = "\xff\xfe-\x00 \x00h\x00i\x00"
	root := withMemory(t, saved)
	facts, err := List(root)
	require.NoError(t, err)
	assert.Equal(t, []Fact{{Path: MainFile, Line: 1, Text: "hi"}}, facts)
	_, err = apply(t, root, Change{Text: "Likes tea"})
	assert.ErrorContains(t, err, "not UTF-8")
	content, _ := vault.ReadFile(root, MainFile)
	assert.Equal(t, saved, string(content))
}

func TestFactsAreReadHoweverTheFileWasSaved(t *testing.T) {
	const clean = "# Memory\n\n- Has a cat (2027-01-05, session a)\n"
	for _, content := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, " ", "\u00a0")} {
		assert.Equal(t, []Fact{{MainFile, 3, "Has a cat", "2027-01-05", "a", false}}, parse(MainFile, content), content)
	}
}

func TestAnUnclearChangeIsRefused(t *testing.T) {
	root := withMemory(t, "- The car is red\n- The car is parked outside\n- Collects scarves\n")
	for change, cause := range map[Change]string{
		{Replaces: "car"}: "2 facts match", {Replaces: "blue car"}: "nearest", {Text: "New", Replaces: "arves"}: "no fact matches",
		{Replaces: "."}: "no fact matches", {Text: " "}: "give the text", {Text: strings.Repeat("a", maxFactBytes+1)}: "at most",
	} {
		_, err := apply(t, root, change)
		assert.ErrorContains(t, err, cause, change)
	}
	said, err := apply(t, root, Change{Text: "The red car was sold"})
	require.NoError(t, err)
	assert.Contains(t, said, "`replaces`:\n- The car is red")
}

func TestASentenceMatchesNoFactThatSaysSomethingElse(t *testing.T) {
	const facts = "- The user's sister lives in Lisbon.\n- The user is not vegetarian.\n- The user is a keen cyclist.\n- The user never drinks coffee.\n"
	root := withMemory(t, facts)
	for _, quoted := range []string{"The user lives in Lisbon.", "The user is vegetarian", "The user is not a keen cyclist", "User drinks coffee"} {
		_, err := apply(t, root, Change{Replaces: quoted})
		assert.ErrorContains(t, err, "the nearest are", quoted)
	}
	content, _ := vault.ReadFile(root, MainFile)
	assert.Equal(t, facts, string(content))
	said, err := apply(t, root, Change{Replaces: "“User’s sister lives in Lisbon”"})
	require.NoError(t, err)
	assert.Equal(t, "Forgot: The user's sister lives in Lisbon.", said)
}

func TestACorrectionLeavesNoRewordedCopyUnnamed(t *testing.T) {
	root := withMemory(t, "- User lives in Lisbon\n- Home is in Lisbon\n- Has a cat\n")
	require.NoError(t, vault.WriteFile(root, TopicFile("ana"), []byte("- Lives in Lisbon\n")))
	require.NoError(t, vault.WriteFile(root, ProfileFile, []byte("- The user lives in Lisbon.\n")))
	said, err := apply(t, root, Change{Text: "The user lives in Porto.", Replaces: "The user lives in Lisbon.", File: ProfileFile})
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(said, "`replaces`:\n- Home is in Lisbon\n- Lives in Lisbon"), said)
	ana, _ := vault.ReadFile(root, TopicFile("ana"))
	assert.Equal(t, "- Lives in Lisbon\n", string(ana), "that is someone else")
	content, _ := vault.ReadFile(root, MainFile)
	assert.Equal(t, "- Home is in Lisbon\n- Has a cat\n", string(content))
}

func TestACorrectedFactStaysInThePrompt(t *testing.T) {
	root := withMemory(t, "- Allergic to peanuts.\n")
	require.NoError(t, vault.WriteFile(root, TopicFile("health"), []byte("- Allergic to peanuts.\n")))
	_, err := apply(t, root, Change{Text: "Allergic to peanuts and sesame.", Replaces: "Allergic to peanuts", File: TopicFile("health")})
	require.NoError(t, err)
	section, _, _ := Prompt(root, noneHidden)
	assert.Contains(t, section, "peanuts and sesame")

	_, err = apply(t, root, Change{Text: "Allergic to peanuts and sesame.", Replaces: "sesame", File: TopicFile("health")})
	require.NoError(t, err)
	section, _, _ = Prompt(root, noneHidden)
	assert.Empty(t, section, "the same text under a topic is a move")
}

func TestAReturningFactIsNamedIfANewerOneIsLikeIt(t *testing.T) {
	back := []Fact{{Text: "Lives in Lisbon", Date: "2027-01-02", Private: true}, {Text: "Has a cat", Date: "2027-01-02", Private: true}}
	open := []Fact{{Text: "Lives in Porto", Date: "2027-01-03"}, {Text: "Wants a cat", Date: "2027-01-01"}}
	assert.Regexp(t, `date:\n- Lives in Lisbon$`, outdated(back, append(open, back...)))
}

func TestFactsSavedAtOnceAreAllKept(t *testing.T) {
	root := t.TempDir()
	var all sync.WaitGroup
	for i := range 12 {
		all.Go(func() {
			_, err := apply(t, root, Change{Text: fmt.Sprint("Fact ", i)})
			assert.NoError(t, err)
		})
	}
	all.Wait()
	facts, err := List(root)
	require.NoError(t, err)
	assert.Len(t, facts, 12)
}

func TestThePromptIsBoundedAndKeepsTheUsersLinesAndTheNewest(t *testing.T) {
	content := "Written by me\n"
	for i := range 500 {
		content += fmt.Sprintf("- Fact %d. (2027-01-01, session abc)\n", i)
	}
	root := withMemory(t, content)
	prompt, _, _ := Prompt(root, noneHidden)
	assert.Less(t, len(prompt), mainBudget+100)
	assert.Contains(t, prompt, "- Written by me\n")
	assert.Contains(t, prompt, "- Fact 499. (2027-01-01)\n")
	assert.NotContains(t, prompt, "Fact 0.")
	assert.Contains(t, prompt, "more: use recall")
	again, _, _ := Prompt(root, noneHidden)
	assert.Equal(t, prompt, again)
	prompt, _, _ = Prompt(root, func(string) bool { return true })
	assert.Empty(t, prompt)
	prompt, _, _ = Prompt(t.TempDir(), noneHidden)
	assert.Empty(t, prompt)
}

func FuzzASavedFactIsReadBack(f *testing.F) {
	for _, text := range []string{"# Not a heading", "- [ ] x (2020-01-01)", "東京", "a\x00b\xff"} {
		f.Add("Before", text)
	}
	f.Fuzz(func(t *testing.T, before, text string) {
		saved := &Fact{Path: MainFile, Text: factfile.OneLine(text), Date: "2027-01-01", SessionID: "s"}
		if strings.Trim(saved.Text, "-") == "" || note.CheckText(before) != nil {
			return
		}
		content, err := Outcome{Saved: saved}.edit(MainFile, before)
		require.NoError(t, err)
		require.NoError(t, note.CheckText(string(content)))
		require.Contains(t, parse(MainFile, string(content)), *saved)
	})
}

func TestAFactUnderTwoTopicsIsChangedWhereItWasSeen(t *testing.T) {
	root, work, home := t.TempDir(), TopicFile("work"), TopicFile("home")
	for _, change := range []Change{
		{Text: "Ana likes tea", File: home}, {Text: "Ana likes tea", File: work}, {Text: "Ana likes coffee", Replaces: "Ana likes tea", SeenIn: work},
	} {
		_, err := apply(t, root, change)
		require.NoError(t, err)
	}
	_, err := apply(t, root, Change{Replaces: "Ana likes tea", SeenIn: work})
	require.ErrorContains(t, err, "has changed since it was shown")
	facts, err := List(root)
	require.NoError(t, err)
	require.Len(t, facts, 2)
	assert.Equal(t, map[string]string{home: "Ana likes tea", work: "Ana likes coffee"}, map[string]string{facts[0].Path: facts[0].Text, facts[1].Path: facts[1].Text})
}
