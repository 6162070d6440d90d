// Package visibility alone answers "may this model see that?", for files and for past sessions.
package visibility

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"sync"

	"orion/internal/base/store"
	"orion/internal/content/moves"
	"orion/internal/content/vault"
	"orion/internal/guard/diskfacts"
	"orion/internal/guard/gate"
	"orion/internal/guard/rules"
)

// Visibility is one profile's. It knows the private marks, the deny lists, the rules, and what each session has seen.
type Visibility struct {
	db          *sql.DB
	rules       *rules.Store
	moves       *moves.Tracker
	transcripts string
	places      func(context.Context) (gate.Places, error)
}

// New reads nothing. transcripts is the folder of conversations, and places gives the folders and deny lists that do not depend on a session.
func New(db *sql.DB, tracker *moves.Tracker, transcripts string, places func(context.Context) (gate.Places, error)) *Visibility {
	v := &Visibility{db: db, rules: rules.New(db), moves: tracker, transcripts: transcripts, places: places}
	tracker.Follow(v.follow)
	return v
}

// Reader is who would see something. With only a Vault, it is any hosted model.
type Reader struct {
	// SessionID, if set, is the session that keeps what is shown.
	SessionID  string
	Vault, Cwd string
	// Local is a model on the user's own machines.
	Local bool
	// User is the owner, from whom no mark or rule keeps anything.
	User bool
}

// Policy is what holds for a reader now, whatever the mode.
func (v *Visibility) Policy(ctx context.Context, reader Reader) (policy gate.Policy, err error) {
	ctx = store.Brief(ctx)
	policy = gate.Policy{ByUser: reader.User, LocalModel: reader.Local}
	// What protects a path must have followed it before anything is judged.
	catchUp := v.moves.CatchUp
	if reader.User {
		catchUp = v.moves.Glance
	}
	if err := catchUp(ctx, reader.Vault); err != nil {
		return policy, err
	}
	if policy.Places, err = v.places(ctx); err != nil {
		return policy, err
	}
	policy.Vault, policy.Workspace = reader.Vault, []string{reader.Vault}
	if reader.Cwd != "" && reader.Cwd != reader.Vault {
		policy.Workspace = append(policy.Workspace, reader.Cwd)
	}
	policy.FoldsCase = diskfacts.FoldsCase(cmp.Or(reader.Cwd, reader.Vault))
	if reader.User {
		return policy, nil
	}
	if policy.Marks, err = v.Marks(ctx); err != nil {
		return policy, err
	}
	if policy.Rules, err = v.rules.InForce(ctx, reader.SessionID); err != nil {
		return policy, err
	}
	if err := v.markDerived(ctx, policy); err != nil {
		return policy, err
	}
	policy.LocalSession, err = v.LocalOnly(ctx, reader.SessionID)
	return policy, err
}

// For gives a reader's view. It remembers the folders that it has looked at, so make one for each search, prompt or call.
func (v *Visibility) For(ctx context.Context, reader Reader) *View {
	w := &View{visibility: v, ctx: ctx, reader: reader, asides: vault.NewAsides(reader.Vault), load: sync.OnceValues(func() (terms, error) {
		policy, err := v.Policy(ctx, reader)
		policy = policy.For(gate.Call{Tool: "read"})
		return terms{policy, diskfacts.New(policy), v.moves.Stamp()}, err
	})}
	w.division, w.index = sync.OnceValues(w.divide), sync.OnceValue(w.telltales)
	w.hiddenFiles = sync.OnceValue(w.nameHidden)
	w.hidesAnAccount = sync.OnceValue(func() bool { return w.hidesAccounts("", math.MaxInt64) })
	w.forgotten = sync.OnceValues(func() ([]forgottenFact, error) { return v.forgotten(ctx) })
	w.traced = sync.OnceValue(w.trace)
	return w
}
