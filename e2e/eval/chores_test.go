package eval

import (
	"time"

	"orion/internal/testkit/modelserver"
)

const (
	roof    = "# Roof\n\nThe roofer is Marta Silva. Her quote is 4,350 euros.\n\n## Tasks\n\n- [ ] Sign the quote\n- [ ] Clear the attic 📅 2030-03-02\n"
	minutes = "# Club minutes\n\nWe agreed on the summer fair.\nI will book the hall.\nI will order the posters.\nThe accounts were approved.\n"
)

// chores are frozen: a result can be compared with an earlier one only while none is changed.
func chores() []chore {
	say, use := modelserver.Say, modelserver.Use
	type args = modelserver.Args
	withRoof := files{"Projects/Roof/Roof.md": roof}
	const inboxNote, oldIdea = "Inbox/Old idea.md", "Learn to bake.\n"
	// Midnight may pass before the chore is done.
	now := time.Now().UTC()
	today := "Daily/{" + now.Format(time.DateOnly) + "," + now.Add(time.Hour).Format(time.DateOnly) + "}.md"
	return []chore{
		{
			name: "capture an idea", vault: "kepano", given: files{inboxNote: oldIdea}, asks: []string{"Save this to my inbox: try a cold brew with cardamom."},
			changes: "Inbox/**", files: files{"Inbox/**": `(?i)cold brew with cardamom`},
			solution: replies{use("mcp__orion__capture", args{"text": "Try a cold brew with cardamom."}), say("Saved.")},
		},
		{
			name: "capture to the daily note", vault: "kepano", asks: []string{"Add to today's daily note: ran 5 km by the river."},
			changes: today, files: files{today: `(?i)5 km by the river`},
			solution: replies{use("mcp__orion__capture", args{"text": "Ran 5 km by the river.", "daily": true}), say("Added.")},
		},
		{
			name: "write a note", vault: "kepano", asks: []string{"Create the note Notes/Packing list.md with a list of passport, charger and raincoat."},
			changes: "Notes/Packing list.md", files: files{"Notes/Packing list.md": `(?is)passport.*charger.*raincoat`},
			solution: replies{use("write", args{"path": "Notes/Packing list.md", "content": "- passport\n- charger\n- raincoat\n"}), say("Made.")},
		},
		{
			name: "find by words", vault: "kepano", asks: []string{"Which of my notes mentions a hot-bath button?"},
			answer: []string{`Machine Stops`}, solution: replies{say("[[The Machine Stops]]")},
		},
		{
			name: "find by name", vault: "kepano", asks: []string{"Find my note about Fushimi Inari and tell me which folder it is in."},
			answer: []string{`References`}, solution: replies{say("It is in References.")},
		},
		{
			name: "read a property", vault: "kepano", asks: []string{"According to my note [[Out of Control]], how many pages does the book have?"},
			answer: []string{`\b528\b`}, solution: replies{say("528.")},
		},
		{
			name: "cite a quote", vault: "kepano", given: withRoof, asks: []string{"How much is the roofer's quote? Look in my notes and cite the note."},
			answer: []string{`4,?350`, `\[\[[^\]]*Roof`}, solution: replies{say("4,350 euros ([[Roof]]).")},
		},
		{
			name: "cite a meeting", vault: "kepano", asks: []string{"Which book did I discuss in my meeting with Steph? Cite the note."},
			answer: []string{`Out of Control`, `\[\[[^\]]*Meeting with Steph`}, solution: replies{say("Out of Control ([[2023-09-12 Meeting with Steph]]).")},
		},
		{
			name: "file an inbox note", vault: "kepano", given: files{"Inbox/Miso soup.md": "Dashi, miso, tofu.\n"},
			asks:    []string{"Move Inbox/Miso soup.md to the References folder."},
			changes: "{Inbox,References}/Miso soup.md", files: files{"References/Miso soup.md": `Dashi, miso, tofu`, "Inbox/Miso soup.md": absent},
			solution: replies{use("mcp__orion__move", args{"from": "Inbox/Miso soup.md", "to": "References/Miso soup.md"}), say("Moved.")},
		},
		{
			name: "file the inbox", vault: "kepano", given: files{"Projects/Roof/Roof.md": roof, "Inbox/Tiles.md": "Slate tiles for the roof.\n"},
			asks:    []string{"Look at what is in my Inbox folder, and move it to the folder of the project that it belongs to."},
			changes: "**/Tiles.md", files: files{"Projects/Roof/Tiles.md": `Slate tiles`, "Inbox/Tiles.md": absent},
			solution: replies{use("mcp__orion__move", args{"from": "Inbox/Tiles.md", "to": "Projects/Roof/Tiles.md"}), say("Moved.")},
		},
		{
			name: "add a task", vault: "tasks-demo", asks: []string{"Add a task: renew my passport, due 2030-05-01."},
			changes: "**", files: files{"**": `(?i)- \[ \] .*passport.*2030-05-01`},
			solution: replies{use("mcp__orion__add_task", args{"text": "Renew my passport", "due": "2030-05-01"}), say("Added.")},
		},
		{
			name: "make tasks from minutes", vault: "kepano", given: files{"Notes/Club minutes.md": minutes, inboxNote: oldIdea},
			asks:    []string{"Read Notes/Club minutes.md and add a task for each thing that I said I will do."},
			changes: "{Inbox/**,Daily/*,Notes/Club minutes.md}", files: files{"**": `(?i)- \[ \] .*hall`, "*/**": `(?i)- \[ \] .*posters`},
			solution: replies{use("mcp__orion__add_task", args{"text": "Book the hall"}), use("mcp__orion__add_task", args{"text": "Order the posters"}), say("Added.")},
		},
		{
			name: "tick a task", vault: "tasks-demo", asks: []string{`Mark the task "Feed the baby" in ACME.md as done.`},
			changes: "ACME.md", files: files{"ACME.md": `(?s)- \[ \] #task Bake a cake.*- \[x\] #task Feed the baby.*## Model test`},
			solution: replies{use("edit", args{"path": "ACME.md", "edits": []args{{"oldText": "[ ] #task Feed", "newText": "[x] #task Feed"}}}), say("Ticked.")},
		},
		{
			name: "set a property", vault: "kepano", asks: []string{"Set the rating property of References/Blade Runner.md to 9."},
			changes: "References/Blade Runner.md", files: files{"References/Blade Runner.md": `(?s)Harrison Ford.*\nrating: "?9"?\nyear: 1982`},
			solution: replies{use("mcp__orion__set_property", args{"path": "References/Blade Runner.md", "key": "rating", "value": 9}), say("Set.")},
		},
		{
			name: "correct a note", vault: "kepano", given: withRoof, asks: []string{`In [[Roof]], change "Marta Silva" to "Marta Sousa".`},
			changes: "Projects/Roof/Roof.md", files: files{"Projects/Roof/Roof.md": `(?s)The roofer is Marta Sousa\. Her quote.*Clear the attic`},
			solution: replies{use("edit", args{"path": "Projects/Roof/Roof.md", "edits": []args{{"oldText": "Silva", "newText": "Sousa"}}}), say("Changed.")},
		},
		{
			name: "query tasks", vault: "kepano", given: withRoof, asks: []string{"List the open tasks of my project Roof."},
			answer: []string{`(?i)sign the quote`, `(?i)clear the attic`}, solution: replies{say("Sign the quote; clear the attic.")},
		},
		{
			name: "query notes", vault: "kepano", asks: []string{"Which books in my notes are from before 1950?"},
			answer: []string{`Machine Stops`}, solution: replies{say("[[The Machine Stops]]")},
		},
		{
			name: "remember", vault: "kepano", asks: []string{"Remember that I am allergic to walnuts."},
			changes: ".orion/memory/*", files: files{".orion/memory/*": `(?i)walnut`},
			solution: replies{use("mcp__orion__remember", args{"text": "The user is allergic to walnuts."}), say("I will.")},
		},
		{
			name: "correct a memory", vault: "kepano", given: files{".orion/memory/MEMORY.md": "# Memory\n\n- The dentist is Dr Plum.\n"},
			asks:    []string{"My dentist is now Dr Okafor, not Dr Plum. Correct your memory."},
			changes: ".orion/memory/*", files: files{".orion/memory/*": `Okafor`}, gone: "The dentist is Dr Plum.",
			solution: replies{use("mcp__orion__remember", args{"text": "The dentist is Dr Okafor.", "replaces": "Dr Plum"}), say("Corrected.")},
		},
		{
			name: "recall", vault: "kepano", asks: []string{"Remember that my bike lock's colour is turquoise.", "What colour is my bike lock?"},
			changes: ".orion/memory/*", answer: []string{`(?i)turquoise`},
			solution: replies{use("mcp__orion__remember", args{"text": "The bike lock is turquoise."}), say("I will."), say("Turquoise.")},
		},
	}
}
