package gate

import (
	"fmt"
	"slices"
)

// Decide judges each effect by the first row of the table that fits it, and
// gives the call the strictest verdict. The table is in docs/safety.md.
func Decide(call Call, policy Policy) Decision {
	j := judge{Policy: policy.For(call), call: call}
	var decision Decision
	if len(call.Effects) == 0 {
		decision = j.effect(Effect{Kind: Internal})
	}
	for _, effect := range call.Effects {
		decision = Stricter(decision, j.effect(effect))
	}
	if decision.Verdict == Ask && policy.ByUser {
		return allow("your own command")
	}
	return decision
}

// SettledBy reports whether adding grants would let the call run unasked. Only
// then is it honest to offer more than a single yes.
func SettledBy(call Call, policy Policy, grants []Rule) bool {
	policy.Rules = slices.Concat(policy.Rules, grants)
	return len(grants) > 0 && Decide(call, policy).Verdict == Allow
}

// For keeps the rules that apply to the call's tool and server.
func (p Policy) For(call Call) Policy {
	p.Rules = slices.DeleteFunc(slices.Clone(p.Rules), func(rule Rule) bool { return p.ByUser || !rule.Selects(call) })
	return p
}

type judge struct {
	Policy
	call Call
}

func allow(reason string) Decision { return Decision{Verdict: Allow, Reason: reason} }

func ask(format string, args ...any) Decision {
	return Decision{Verdict: Ask, Reason: fmt.Sprintf(format, args...)}
}

func deny(format string, args ...any) Decision {
	return Decision{Verdict: Deny, Reason: fmt.Sprintf(format, args...)}
}

func (j judge) effect(effect Effect) Decision {
	ruled := j.byRules(effect)
	if forbidden := j.forbidden(effect); forbidden.Verdict == Deny {
		return forbidden
	}
	if ruled.Verdict == Deny {
		return ruled
	}
	if j.Mode == Plan && j.changes(effect) {
		return deny("plan mode changes nothing; finish the plan and ask the user to accept it")
	}
	asked := j.needsYes(effect)
	switch {
	case effect.Kind == Send:
		return j.send(effect, ruled)
	case ruled.Verdict == Ask && effect.Kind == CallServer:
		ruled.Reason += "; " + j.describe(effect)
		return ruled
	case ruled.Verdict == Ask || asked.Verdict == Ask:
		return Stricter(ruled, asked)
	case ruled.Verdict == Allow:
		return ruled
	}
	return j.byDefault(effect)
}

func (j judge) changes(effect Effect) bool {
	switch effect.Kind {
	case Write, Remember, Automate, Remind, StartCLI, ChangeAccount, Send:
		return true
	case Run:
		return j.NoSandbox != "" // nothing would keep it read-only
	}
	return false
}

// forbidden is the first row, less the user's block rules.
func (j judge) forbidden(effect Effect) Decision {
	switch effect.Kind {
	case Remember, Automate, Remind, StartCLI:
		if j.LocalSession || j.call.TouchesLocalOnly {
			return deny("this session has read a local-only note, and that could carry it to another model; use a new session")
		}
	case ReadAccount, ChangeAccount, Send:
		return j.forbiddenOfAccount(effect)
	case Read, Write, Run, Resume, Reach, CallServer, Internal:
	default:
		return deny("the gate does not know the effect %q", effect.Kind)
	}
	if !effect.Kind.HasPath() {
		return Decision{}
	}
	file, inspected := j.call.Files[effect.Target]
	switch {
	case !inspected:
		return deny("%s could not be inspected", effect.Target)
	case file.Backup:
		return deny("%s is a backup of Orion's, which holds private notes and past chats", j.Show(effect.Target))
	case file.Concealed:
		return deny("%s is private from this model; only the user can lift that, with `orion private`", j.Show(effect.Target))
	}
	for _, path := range []string{effect.Target, file.Real} {
		why := j.DeniesRead(path)
		if effect.Kind != Read {
			why = j.DeniesWrite(path)
		}
		if why != "" {
			return deny("%s is %s, which no mode or approval opens; ask the user to handle it", j.Show(path), why)
		}
	}
	return Decision{}
}

// needsYes holds the rows that come before any allow rule.
func (j judge) needsYes(effect Effect) Decision {
	var decision Decision
	switch effect.Kind {
	case Run, StartCLI:
		if effect.Kind == Run {
			decision = j.askBefore(effect.Target)
		}
		if j.NoSandbox != "" {
			decision = Stricter(decision, ask("it would run without a sandbox (%s)", j.NoSandbox))
		}
		if j.call.Hazard != "" && j.Mode != Plan {
			decision = Stricter(decision, ask("%s", j.call.Hazard))
		}
	case Write:
		file := j.call.Files[effect.Target]
		if file.Hazard != "" {
			return ask("%s %s", j.Show(effect.Target), file.Hazard)
		}
		if j.Mode != Bypass && (file.HoldsSteering || j.Steers(effect.Target) || j.Steers(file.Real)) {
			return ask("%s is, or holds, a steering file: programs load it as instructions", j.Show(effect.Target))
		}
	case Automate:
		if j.Mode != Bypass {
			return ask("%s is work that runs later, unattended", effect.Target)
		}
	}
	return decision
}

// byDefault holds the rows for an effect that no rule fits.
func (j judge) byDefault(effect Effect) Decision {
	resolved := j.call.Files[effect.Target].Real
	switch kind := effect.Kind; {
	case kind == Internal:
		return allow("an internal tool")
	case kind == Remind:
		return allow("a reminder, which calls no model")
	case kind == ReadAccount:
		return allow("reads the user's own account")
	case kind == ChangeAccount && !j.exposes(effect):
		return allow("a change in the user's own account, which can be undone")
	case kind == Read && j.InWorkspace(resolved):
		return allow("reads the workspace")
	case kind == Read && j.OpenToRead(resolved):
		return allow("reads a system or toolchain folder")
	case (kind == Write || kind == Remember) && j.InWorkspace(resolved) && !j.exposes(effect):
		return allow("a change in the workspace, which can be undone")
	case kind == Run || kind == Resume:
		return allow("a sandboxed command")
	case kind == Reach && j.grantedHost(effect.Target):
		return allow(effect.Target + " was granted to this goal or job")
	case effect.Granted && (kind == Read || !j.exposes(effect)):
		return allow("the user granted " + effect.Target + " to this skill")
	case kind == CallServer && effect.Trusted && j.Mode != Plan:
		return allow("a trusted MCP server")
	case j.Mode == Bypass:
		return allow("bypassPermissions mode")
	}
	decision := ask("%s", j.describe(effect))
	decision.Grants = j.grantsFor(effect)
	return decision
}

// exposes reports a write that could carry local-only text to where any model can read it.
func (j judge) exposes(effect Effect) bool {
	readsLocalAccount := slices.ContainsFunc(j.call.Effects, func(e Effect) bool { return e.LocalOnly })
	return (j.LocalSession || j.call.TouchesLocalOnly || readsLocalAccount) && !j.call.Files[effect.Target].LocalOnly && !effect.LocalOnly
}

func (j judge) grantedHost(host string) bool {
	return j.Research && j.call.ReadsWeb() || hostsCover(j.Hosts, host)
}

func (j judge) describe(effect Effect) string {
	switch effect.Kind {
	case Reach:
		return "it connects to " + effect.Target
	case CallServer:
		return "it calls the MCP server " + effect.Target + ", and what that does cannot be undone"
	case StartCLI:
		return "it starts " + effect.Target
	case ChangeAccount:
		return "it could carry a local-only note to the account " + effect.Target + ", which any model can read"
	case Read:
		return "it reads " + j.call.Files[effect.Target].Real + ", outside the workspace"
	}
	if j.exposes(effect) {
		return "it could carry a local-only note to " + j.Show(effect.Target) + ", which any model can read"
	}
	return "it changes " + j.call.Files[effect.Target].Real + ", outside the workspace"
}
