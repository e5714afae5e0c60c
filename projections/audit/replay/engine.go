// Package replay is the engine of an audit. It keeps what all features share:
// the commit under replay, the players, their books and the things under way.
// It knows no command itself, and passes each commit to the feature that declared it.
package replay

import (
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/projections/audit/claims"
)

// Engine is the auditor's own state of a realm. It follows players and open
// things, not history.
type Engine struct {
	*Commit
	Players *Roster
	Books   *Books
	Open    *Activities
	Journal Journal
	// Summary lacks what only Finish works out.
	Summary Summary

	commands  map[string]Handler
	expiries  map[string]func(commit.Event)
	guards    []func(Sender)
	observers []func(commit.Event)
	tidies    []func(*Player)
}

// New returns an engine that has no feature and has replayed nothing.
func New() *Engine {
	c := &Commit{Version: &Version{}, Claims: claims.New()}
	players := &Roster{commit: c, All: map[player.ID]*Player{}}
	books := newBooks(c, players)
	e := &Engine{
		Commit:   c,
		Players:  players,
		Books:    books,
		Open:     &Activities{commit: c, players: players, books: books, all: map[string]Activity{}},
		Journal:  Journal{InMemory: journalBytes},
		commands: map[string]Handler{},
		expiries: map[string]func(commit.Event){},
	}
	e.commands["expire"] = Command("expire", ByLedger, e.expire)
	return e
}

// Apply checks the commit that follows the last one. What is wrong with it is a
// *commit.DamageError, after which the engine is of no more use.
func (e *Engine) Apply(c *commit.Commit) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case flaw:
			err = commit.Damaged(c.Position, "%s", cause)
		default:
			// Only a rule set that never passed its checks should lead here.
			err = commit.Damaged(c.Position, "it cannot be replayed under its rule set: %v", cause)
		}
	}()
	e.load(c)
	replay := e.admit()
	if e.Key != "" && e.Result == nil && indexOf[*commit.Refusal](e.Commit) == 0 {
		e.rest = slices.Delete(e.rest, 0, 1)
		e.Summary.Refusals++
	} else {
		replay()
	}
	if len(e.rest) > 0 {
		Fail("nothing in this %s calls for its event %s", e.Command, e.rest[0].EventType())
	}
	e.checkPersonal(c)
	e.Books.matchMovements()
	if e.Rules != e.Version.Number && (e.Rules != e.began || e.began == 0) {
		Fail("its header names rule-set version %d, but version %d is in force", e.Rules, e.Version.Number)
	}
	for _, event := range c.Events {
		for _, observe := range e.observers {
			observe(event)
		}
	}
	e.tidy()
	e.Summary.Movements += int64(len(e.Movements))
	e.Summary.Format, e.Summary.Mark, e.Summary.Until = c.Format, c.Mark(), c.At
	return nil
}

func (e *Engine) tidy() {
	if all := e.Players.inOrder; len(all) > 0 {
		for _, tidy := range e.tidies {
			tidy(all[e.Position%int64(len(all))])
		}
	}
}

// admit checks a commit's format, time and sender, and returns the replay of its command.
func (e *Engine) admit() func() {
	c, known := e.commands[e.Command]
	own := c.by == ByRoot || c.by == ByLedger
	switch {
	case e.Format < e.Summary.Format:
		Fail("it goes back from format %d to format %d", e.Summary.Format, e.Format)
	case e.At < e.Summary.Until:
		Fail("its time %s is before %s, the time of the commit before", e.At, e.Summary.Until)
	case (e.Command == "create-realm") != (e.Position == 1):
		Fail("a realm is created by the first commit of its log, and only then")
	case !known:
		Fail("this build does not know the command %.64q; upgrade starledger", e.Command)
	case c.by == ByRoot && e.Sender != commit.SenderRoot, c.by == ByLedger && e.Sender != commit.SenderLedger:
		Fail("%.64q cannot send %s", e.Sender, e.Command)
	case own != (e.Key == ""):
		Fail("%s has the idempotency key %.130q; callers' commands need one, and the ledger's own have none", e.Command, e.Key)
	case !own:
		for _, guard := range e.guards {
			guard(c.by)
		}
		e.Claims.Add(claims.UsesKey, e.Key, e.Position, 0)
	}
	return c.replay
}

// expire replays something that the ledger does by itself at a deadline.
func (e *Engine) expire() {
	for _, event := range e.rest {
		if expiry := e.expiries[event.EventType()]; expiry != nil {
			expiry(event)
			return
		}
	}
	Fail("this expire lacks an event that says what was due")
}
