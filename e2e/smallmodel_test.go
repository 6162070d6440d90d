package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"orion/internal/testkit/modelserver"
)

// These are SmolLM3-3B's sloppy calls at the chores of e2e/eval, and their like in other tools.
// VAULT stands for the vault's full path, and TODAY for the date.
func TestASmallModelsCallsAreTakenAsMeantOrAnsweredPlainly(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.WithVault("kepano")
	o.Write("Inbox/Miso soup.md", "Dashi.\n")
	o.Write("Inbox/Tiles.md", "Slate.\n")
	o.Write("ACME.md", "# ACME\n\n- [ ] Feed the baby\n")
	o.Write(".orion/memory/MEMORY.md", "- The dentist is Dr Plum.\n")
	fill := strings.NewReplacer("VAULT", o.Vault, "TODAY", time.Now().UTC().Format(time.DateOnly))
	o.Env["TZ"] = "UTC"
	for _, call := range []sloppyCall{
		{tool: "write", arguments: `{"path":"/Notes/Packing list.md","content":"Passport"}`, heard: "^Created", file: "Notes/Packing list.md", content: "Passport"},
		{
			tool: "capture", arguments: `{"daily":false,"heading":null,"path":"/inbox/cold-brew","properties":{},"template":"","text":"Cardamom."}`,
			heard: "Inbox/cold-brew", file: "Inbox/cold-brew.md", content: "Cardamom.\n",
		},
		{tool: "add_task", arguments: `{"daily":false,"due":null,"path":"/daily/2030-01-02","project":"","text":"Run"}`, heard: "Run.*Daily/2030-01-02"},
		{tool: "add_task", arguments: `{"daily":true,"path":"/daily/001","project":"","text":"Swim"}`, heard: `!that could mean Daily/001 or Daily/\d{4}`},
		{tool: "add_task", arguments: `{"daily":true,"project":"Roof","text":"Swim"}`, heard: `!that could mean the project Roof or Daily/\d{4}`},
		{tool: "add_task", arguments: `{"daily":true,"path":"/daily/TODAY","text":"Swim"}`, heard: `Swim.*Daily/\d{4}`},
		{tool: "capture", arguments: `{"daily":true,"path":"/daily/TODAY","text":"Ran 5 km."}`, heard: `Daily/\d{4}`},
		{tool: "capture", arguments: `{"daily":true,"path":"/daily/2030-01-02","text":"Ran 5 km."}`, heard: `!that could mean Daily/2030-01-02.md or Daily/`},
		{tool: "move", arguments: `{"from":"Inbox/Miso soup.md","to":"/References"}`, heard: "^Moved", file: "References/Miso soup.md", content: "Dashi.\n"},
		{tool: "move", arguments: `{"from":"VAULT/inbox/Tiles.md","to":"/vault/Roof/"}`, heard: "^Moved", file: "Roof/Tiles.md", content: "Slate.\n"},
		{tool: "move", arguments: `{"from":"VAULT/Inbox/","to":"VAULT-2/ProjectX/"}`, heard: "!.*ProjectX/ is outside the vault; give a path", file: "Inbox/cold-brew.md", content: "Cardamom.\n"},
		{tool: "move", arguments: `{"from":"VAULT/inbox/sent/Sent Thu 13:10","to":"Notes"}`, heard: "!there is no note .*search for it"},
		{tool: "update_task", arguments: `{"due":null,"line":3,"path":"/vault/ACME.md","status":"done","text":""}`, heard: `\[x\] Feed the baby`},
		{tool: "update_task", arguments: `{"path":"VAULT/Projects/Acme/ACME.md","line":5,"status":"done"}`, heard: "!there is no note .*elsewhere:\nACME.md"},
		{tool: "set_property", arguments: `{"key":"author","path":"VAULT/Daily/2030-01-02/Tiles.md","value":"Marta"}`, heard: "!.*elsewhere:\nRoof/Tiles.md"},
		{tool: "set_property", arguments: `{"key":"author","path":"/Vault/Notes/Tiles","value":"Marta"}`, heard: "!.*elsewhere:\nRoof/Tiles.md"},
		{tool: "move", arguments: `{"from":"[[Roof/Tiles]] (Roof/Tiles.md:1)","to":"Projects/Roof/Roof#Tasks"}`, heard: "!.*cannot be a name", file: "Roof/Tiles.md", content: "Slate.\n"},
		{tool: "move", arguments: `{"from":"[[Roof/Tiles]] (Roof/Tiles.md:1)","to":"Roof/RoofTasks.md"}`, heard: "^Moved", file: "Roof/RoofTasks.md", content: "Slate.\n"},
		{tool: "query_para", arguments: `{"all":false,"dueBy":null,"linksTo":null,"list":"tasks","path":"","project":"2030-01-02"}`, heard: `Tasks \(1\).*Run`},
		{tool: "update_task", arguments: `{"due":"2030-03-02","path":"ACME#Tasks"}`, heard: "!ACME.md is unchanged.*list the tasks"},
		{tool: "query", arguments: `{"path":"/Fushimi%20Inari","select":["type"]}`, heard: "query has no argument path"},
		{tool: "add_task", arguments: `{"line":0,"path":"/vault/ACME.md","status":"todo","text":"Bake"}`, heard: "!add_task has no argument status, so nothing was done"},
		{tool: "add_task", arguments: `{"path":"/home-2/me/list.md","text":"Bake"}`, heard: "!/home-2/me/list.md is outside the vault"},
		{tool: "query_para", arguments: `{"list":"tasks","path":"/daily"}`, heard: "Run.*Daily/2030-01-02"},
		{tool: "canvas", arguments: `{"action":"open","path":"/vault/ACME.md"}`, heard: "Opened ACME.md"},
		{tool: "find", arguments: `{"pattern":"/References/Blade*"}`, heard: "^References/Blade Runner.md"},
		{tool: "grep", arguments: `{"pattern":"Dashi","glob":"/References/*.md"}`, heard: "Miso soup"},
		{tool: "query", arguments: `{"base":"/Templates/Bases/Books.base","select":["pages"]}`, heard: `528 \| References/Out of Control`},
		{tool: "add_task", arguments: `{"due":"2030-12-31T10:00:00Z","text":"Prepare slides"}`, heard: "Prepare slides.*due 2030-12-31"},
		{tool: "add_task", arguments: `{"project":"Club Meeting Prep","text":"Prepare slides"}`, heard: `!there is no project or area called "Club Meeting Prep"`},
		{tool: "knowledge_insights", arguments: `{"path":"/projects/roofing-quote"}`, heard: "!there is no note projects/roofing-quote"},
		{tool: "set_property", arguments: `{"key":"status","path":"/inbox/try-a-cold-brew"}`, heard: "!nothing was changed"},
		{tool: "set_property", arguments: `{"key":"rating","path":"/References/Blade Runner.md"}`, heard: "!nothing was changed: give either the value of rating"},
		{tool: "set_in_rows", arguments: `{"where":"rating","key":"rating"}`, heard: "!nothing was changed"},
		{tool: "grep", arguments: `{"ignoreCase":false,"path":"/References/Blade Runner.md","pattern":"^rating"}`, heard: "rating: 7"},
		{tool: "update_task", arguments: `{"line":1,"path":"/vault/ACME.md","status":"done","text":""}`, heard: "!.*line 1 holds no task"},
		{tool: "query", arguments: `{"select":["type"],"where":"contains(\"Fushimi Inari\")"}`, heard: "!.*use knowledge_search"},
		{tool: "query", arguments: `{"path":"VAULT/inbox/sent","select":["type"],"where":"sent"}`, heard: `No note has a property "sent"`},
		{tool: "query", arguments: `{"base":"Books","select":["pages"]}`, heard: `528 \| References/Out of Control`},
		{tool: "query", arguments: `{"base":"Books","where":"year < 1950","select":["year"]}`, heard: `1909 \| References/The Machine Stops.*\n1 row`},
		{tool: "query", arguments: `{"base":"Books","select":["year"],"sort":["year DESC"]}`, heard: `1992.*1909`},
		{tool: "query", arguments: `{"base":"formulas: {twice: year * 2, unused: '1'}\nfilters: year == 1909","select":["formula.twice"]}`, heard: `3818`},
		{tool: "query", arguments: `{"path":"/notes/roofer-quote","select":["quote"]}`, heard: `No note has a property "quote".*query has no argument path`},
		{tool: "query", arguments: `{"base":"Books","select":["tilte"],"where":"year < 1950"}`, heard: `The Machine Stops.*No note has a property "tilte"`},
		{tool: "query", arguments: `{"base":"Books","where":"printed == 1909"}`, heard: `No note has a property "printed"`},
		{tool: "query", arguments: `{"base":"VAULT/Daily/2030-01-02","select":["book"],"where":"\"Steph\""}`, heard: "!there is no file .*2030-01-02.base"},
		{tool: "query", arguments: `{"base":"VAULT/ACME.md"}`, heard: "!there is no file .*to see one, read"},
		{tool: "query", arguments: `{"select":["type"],"where":"contains(link(\"Fushimi Inari\"))"}`, heard: "!.*needs 2 arguments.*use knowledge_search"},
		{tool: "query", arguments: `{"path":"VAULT/inbox/sent/Fri 01:53"}`, heard: "!give one query.*use knowledge_search"},
		{tool: "set_in_rows", arguments: `{"path":"Notes","where":"true","key":"a","value":1}`, heard: "!set_in_rows has no argument path"},
		{tool: "set_property", arguments: `{"path":"/Vault/Projects/Roof/Marta Silva.md","key":"author","value":"Marta"}`, heard: "!there is no note Projects/Roof/Marta"},
		{tool: "mcp__orion__user_profile", arguments: `{"replaces":"Allergic to walnuts.","text":"I am allergic to walnuts."}`, heard: "!no fact matches"},
		{tool: "remember", arguments: `{"text":"The dentist is now Dr Okafor.","topic":""}`, heard: "as `replaces`:\n- The dentist is Dr Plum"},
		{tool: "remember", arguments: `{"text":"The dentist is now Dr Okafor.","replaces":"\"The dentist is Dr Plum.\""}`, heard: "Okafor"},
		{tool: "remember", arguments: `{"text":"The dentist is now Dr Okafor."}`, heard: "Okafor"},
		{tool: "mcp__orion__note_patch", arguments: `{"path":"Roof.md","spec":{"content":"Marta Sousa"}}`, heard: "!.*no tool"},
	} {
		call.arguments = fill.Replace(call.arguments)
		call.check(t, o, model)
	}
	assert.Regexp(t, `^- The dentist is now Dr Okafor\. \(.*\)\n$`, o.Read(".orion/memory/MEMORY.md"))
	assert.JSONEq(t, "[]", o.Run("approvals", "list", "--json").Stdout, "a made-up path is nothing to ask the user about")
}

// And these are the calls that it wrote as text.
func TestASmallModelsBareCallRuns(t *testing.T) {
	t.Parallel()
	o, model := withModel(t)
	o.Env["ORION_MODEL"] = "ollama/scripted"
	const search = `{"name": "knowledge_search", "arguments": {"query": "[[Out of Control]]"}}`
	for text, tool := range map[string]string{
		"{\n  \"name\": \"capture\",\n  \"arguments\": {\n    \"text\": \"Try a cold brew.\"\n  }\n}\n\n":      "mcp__orion__capture",
		search + " \n\nThe book has 256 pages according to your note.":                                         "mcp__orion__knowledge_search",
		"To answer your question, I will search for it. \n\n" + search:                                         "mcp__orion__knowledge_search",
		`{"name": "remember", "arguments": {"text": "I am allergic to walnuts.", "topic": "allergy"}}}`:        "mcp__orion__remember",
		"I've saved your fact. \n\n" + `{"name": "remember", "arguments": {"text": "The lock is turquoise"}}}`: "mcp__orion__remember",
		`{"name": "recall", "arguments": {"query": "lock"}}`:                                                   "mcp__orion__recall",
		"Here's how you might do it:\n\n```json\n" + search + "\n```":                                          "",
		"I would use it with the following arguments:\n\n" + search:                                            "",
		"Use a query like this:\n\n{\"query\": \"published_before_1950\"}":                                     "",
	} {
		model.Reset()
		model.Queue(modelserver.Say(text), modelserver.Say("Fine."))
		run := o.Run("run", "--json", "Go")
		if tool == "" {
			assert.Equal(t, text, run.Events(t, "complete")[0]["text"])
		} else if calls := run.Events(t, "toolStart"); assert.Len(t, calls, 1, text) {
			assert.Equal(t, tool, calls[0]["name"])
			assert.NotContains(t, run.Stdout, "256 pages")
		}
	}
	o.Run("config", "set", "providers.ollama.local", "false")
	model.Reset()
	model.Queue(modelserver.Say(search))
	assert.Equal(t, search+"\n", o.Run("run", "Go").Stdout, "a hosted model's JSON is its answer")
}
