package replay

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

// Activity is something with a deadline: a duel, trade, challenge, match or
// session. It embeds an UnderWay.
type Activity interface {
	Base() *UnderWay
	// CutShort replays its end without being played out, on a player's account or none's.
	CutShort(cause player.Cause, by player.ID)
}

// UnderWay is what all activities have in common.
type UnderWay struct {
	ID string
	// Version is the one that it began with.
	Version *Version
	// The ledger must end it at Deadline, for a Cause.
	Deadline calendar.Instant
	Cause    player.Cause
	// Server and Arena are where it takes place, if anywhere.
	Server presence.Server
	Arena  string
	// HasDraw says that it holds a commitment, which a restore replaces.
	HasDraw bool
	// Players are those whom it keeps busy. Begin sets them.
	Players []*Player
}

// Base implements Activity.
func (u *UnderWay) Base() *UnderWay { return u }

// EndsAt sets the deadline.
func (u *UnderWay) EndsAt(deadline calendar.Instant, cause player.Cause) {
	u.Deadline, u.Cause = deadline, cause
}

// Activities holds the things under way.
type Activities struct {
	commit  *Commit
	players *Roster
	books   *Books
	all     map[string]Activity
}

// Begin adds an activity, and keeps some players busy with it. They must be free.
func (a *Activities) Begin(thing Activity, expires calendar.Instant, players ...player.ID) {
	u := thing.Base()
	a.commit.UsesID(u.ID)
	u.EndsAt(expires, player.ByExpiry)
	for _, id := range players {
		p := a.players.Free(id)
		p.Busy = thing
		u.Players = append(u.Players, p)
	}
	a.all[u.ID] = thing
}

// End removes an activity, whose escrow must be empty, and frees its players.
func (a *Activities) End(u *UnderWay) {
	if len(a.books.escrows[u.ID]) > 0 {
		Fail("%s ends, but its escrow is not empty", u.ID)
	}
	for _, p := range u.Players {
		a.players.Get(p.ID).Busy = nil
	}
	delete(a.books.escrows, u.ID)
	delete(a.all, u.ID)
}

// Interrupt makes some activities due now. To a command, one that was to end already is over.
func (a *Activities) Interrupt(cause player.Cause, which func(*UnderWay) bool) {
	for _, thing := range a.all {
		if u := thing.Base(); which(u) && (a.commit.Key == "" || u.Deadline > a.commit.At || u.Cause == player.ByRestore) {
			u.EndsAt(a.commit.At, cause)
		}
	}
}

// Expire replays the end of an activity at its deadline.
func (a *Activities) Expire(id string) {
	thing := Due[Activity](a, id)
	thing.CutShort(thing.Base().Cause, "")
}

// find returns an activity, whose version the commit's header may then name.
func find[A Activity](a *Activities, id string) A {
	thing, ok := a.all[id].(A)
	if !ok {
		Fail("%.64q is not under way", id)
	}
	a.commit.began = thing.Base().Version.Number
	return thing
}

// Continued returns the activity that a command is about, which must not be due.
func Continued[A Activity](a *Activities, id string) A {
	thing := find[A](a, id)
	if u := thing.Base(); a.commit.At >= u.Deadline {
		Fail("%s is continued, but was over at %s", id, u.Deadline)
	}
	return thing
}

// Due returns the activity that an expiry is about, which must be due.
func Due[A Activity](a *Activities, id string) A {
	thing := find[A](a, id)
	if u := thing.Base(); a.commit.At < u.Deadline {
		Fail("the ledger ends %s, which had until %s", id, u.Deadline)
	}
	return thing
}
