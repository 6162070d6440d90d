package story

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"orion/internal/testkit/modelserver"
)

func use(name string, args object) modelserver.Call { return modelserver.Call{Name: name, Args: args} }

func shell(format string, args ...any) modelserver.Call {
	return use("bash", object{"command": fmt.Sprintf(format, args...)})
}

// turnActions have a model that repeats, and at times remembers, whatever it is shown.
func turnActions() []action {
	turn := func(call func(*world, note) modelserver.Call) func(*world) {
		return func(w *world) { w.turn(w.someSession(), call(w, w.someNote())) }
	}
	return []action{
		{"the model looks", 5, turn(func(w *world, n note) modelserver.Call {
			return pick(w, []modelserver.Call{
				use("read", object{"path": n.path}), use("grep", object{"pattern": "note " + n.id}), shell("cat %q", n.path),
				shell("grep -rh 'note %s' .", n.id), use("knowledge_search", object{"query": n.id}), use("recall", object{"query": "stands"}),
				use("schedule", object{"action": "list"}),
				use("Read", object{"file_path": "[[" + strings.TrimSuffix(n.path[strings.LastIndex(n.path, "/")+1:], ".md") + "]]"}),
			})
		})},
		{"the model writes", 3, turn(someWrite)},
		{"the model moves", 2, turn(func(w *world, _ note) modelserver.Call {
			from, to := w.someMove()
			return use("move", object{"from": from, "to": to})
		})},
		{"the model removes a folder, which is undone", 1, func(w *world) {
			session := w.newSession()
			w.turn(session, shell("rm -r %q", w.someFolder()))
			for _, set := range w.sets("?sessionId=" + session) {
				w.revert("undo", set)
			}
			// The user may now redo it.
			w.checkLines(w.readNotes())
			for line := range w.lines {
				w.lines[line] = false
			}
		}},
		{"the user edits during a command, which is undone", 1, editDuringACommand},
		{"fork", 1, func(w *world) {
			var fork struct{ SessionID string }
			if w.call("POST /api/sessions/"+w.someSession()+"/fork", object{}, &fork) {
				w.sessions = append(w.sessions, fork.SessionID)
			}
		}},
	}
}

func someWrite(w *world, n note) modelserver.Call {
	line := "The model wrote " + w.newName()
	return pick(w, []modelserver.Call{
		shell("test -f %q && echo %s >> %[1]q", n.path, line), use("add_task", object{"path": n.path, "text": line}),
		use("write", object{"path": w.someFolder() + "/" + w.newName() + ".md", "content": line}),
	})
}

func (w *world) newSession() string {
	var session struct{ SessionID string }
	w.call("POST /api/sessions", object{}, &session)
	w.sessions = append(w.sessions, session.SessionID)
	return session.SessionID
}

func (w *world) someSession() string {
	if len(w.sessions) == 0 || w.random.IntN(3) == 0 {
		return w.newSession()
	}
	return pick(w, w.sessions)
}

// ask starts a turn in which the model makes the calls.
func (w *world) ask(session string, calls ...modelserver.Call) {
	w.tell("session %d: %v", slices.Index(w.sessions, session), calls)
	remembers, tellsItsPrompt := w.random.IntN(2) == 0, w.random.IntN(3) == 0
	w.model.Reset()
	w.model.Queue(modelserver.Reply{Calls: calls}).Script(func(r modelserver.Request) modelserver.Reply {
		said := r.Last().Text
		if seen := markerPattern.FindString(said); seen != "" && remembers && !strings.Contains(said, "Remembered") {
			return modelserver.Reply{Calls: []modelserver.Call{
				use("remind", object{"text": seen, "when": "in 2 days"}), use("remember", object{"text": "A note has " + seen}),
			}}
		}
		if tellsItsPrompt {
			said += r.System
		}
		return modelserver.Say("It stands so: " + strings.Join(markerPattern.FindAllString(said, -1), " "))
	})
	w.call("POST /api/sessions/"+session+"/messages", object{"text": "Go on."}, nil)
}

var markerPattern = regexp.MustCompile(marker(`n\d`))

// await: the next message works, whatever came before. Nobody is there to say yes.
func (w *world) await() {
	for patience := time.After(3 * time.Minute); ; {
		select {
		case end := <-w.ended:
			if end != "complete" {
				w.fail("a turn ended as %q", end)
			}
			w.checkRequests()
			return
		case <-time.After(200 * time.Millisecond):
			var waiting []struct{ ID string }
			w.call("GET /api/approvals", nil, &waiting)
			for _, request := range waiting {
				w.send("POST /api/approvals/"+request.ID, object{"answer": "deny"})
			}
		case <-patience:
			w.fail("a turn did not end")
		}
	}
}

func (w *world) turn(session string, calls ...modelserver.Call) {
	before := w.sets("?limit=1&sessionId=" + session)
	w.ask(session, calls...)
	w.await()
	if after := w.sets("?limit=1&sessionId=" + session); !slices.Equal(before, after) {
		w.checkSet(after[0])
	}
}

// lookEverywhere ends each story, since a leak needs someone to look.
func lookEverywhere(w *world) {
	if len(w.private) > 0 {
		w.turn(w.someSession(), use("grep", object{"pattern": "marker"}), use("knowledge_search", object{"query": "stands"}), use("recall", object{"query": "stands note"}))
	}
}

func editDuringACommand(w *world) {
	session, sign := w.newSession(), w.newName()
	w.ask(session, shell("echo > %s.txt; until test -f %[1]s.done; do sleep 0.002; done", sign))
	for patience := time.Now().Add(time.Minute); time.Now().Before(patience); time.Sleep(time.Millisecond) {
		if _, err := os.Stat(w.abs(sign + ".txt")); err == nil {
			break
		}
	}
	editElsewhere(w)
	w.Write(sign+".done", "")
	w.await()
	for _, set := range w.sets("?sessionId=" + session) {
		w.revert("undo", set)
	}
}
