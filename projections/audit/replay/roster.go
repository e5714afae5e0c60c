package replay

import (
	"starledger/aggregates/ban"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
)

// Player is what all features know of a player. Each keeps the rest in a ByPlayer.
type Player struct {
	ID player.ID
	Book
	Since calendar.Instant
	// Busy, Frozen, Ban and Closed are nil for a player who is not.
	Busy   Activity
	Frozen *freeze.Frozen
	Ban    *ban.Banned
	Closed *player.Closed
	// LastMoved is the position of their last movement, and LastSeen that of the
	// last commit that concerned them.
	LastMoved, LastSeen int64
	InClear             InClear
	// OldIDs are those that were merged into the player, directly or through another.
	OldIDs []player.ID
	// Erased is also true for an id that was merged into an erased player.
	Erased bool
	// index counts the players who came before.
	index int
}

// Account returns the player's name in postings.
func (p *Player) Account() ledger.Account { return ledger.Account(p.ID) }

// ByPlayer is what one feature knows of each player.
type ByPlayer[T any] []*T

// Of returns a player's state, which starts as the zero value.
func (b *ByPlayer[T]) Of(p *Player) *T {
	for len(*b) <= p.index {
		*b = append(*b, nil)
	}
	if (*b)[p.index] == nil {
		(*b)[p.index] = new(T)
	}
	return (*b)[p.index]
}

// Find is Of, but returns nil for a player who has no state yet.
func (b ByPlayer[T]) Find(p *Player) *T {
	if p.index >= len(b) {
		return nil
	}
	return b[p.index]
}

// Drop puts a player's state back to the zero value, which takes no memory.
func (b ByPlayer[T]) Drop(p *Player) { b[p.index] = nil }

// Roster holds the players.
type Roster struct {
	commit  *Commit
	All     map[player.ID]*Player
	inOrder []*Player
}

// Add opens a player's account.
func (r *Roster) Add(id player.ID) *Player {
	if id == "" || r.All[id] != nil {
		Fail("player %q cannot be registered, or is registered twice", id)
	}
	if id.Extended() {
		r.commit.NeedsSecondFormat("the player id " + string(id))
	}
	r.All[id] = &Player{ID: id, Since: r.commit.At, index: len(r.All)}
	r.inOrder = append(r.inOrder, r.All[id])
	return r.Get(id)
}

// Get returns a player whom the commit concerns.
func (r *Roster) Get(id player.ID) *Player {
	p := r.All[id]
	if p == nil {
		Fail("there is no player %.64q", id)
	}
	p.LastSeen = r.commit.Position
	return p
}

// Open returns a player whose account must not be closed.
func (r *Roster) Open(id player.ID) *Player {
	p := r.Get(id)
	if p.Closed != nil {
		Fail("%s takes part in %s, but has been %s", id, r.commit.Command, p.Closed.Standing)
	}
	return p
}

// Heir returns the player who has an account now, which is its own unless it was merged.
func (r *Roster) Heir(id player.ID) *Player {
	p := r.Get(id)
	for p.Closed != nil && p.Closed.Standing == player.Merged {
		p = r.Get(p.Closed.Into)
	}
	return p
}

// Unfrozen returns a player who must not be frozen, banned or closed.
func (r *Roster) Unfrozen(id player.ID) *Player {
	p := r.Open(id)
	if p.Ban != nil {
		Fail("%s takes part in %s, but is under %s", id, r.commit.Command, p.Ban.Ban)
	}
	if p.Frozen != nil {
		Fail("%s takes part in %s, but has been frozen since %s", id, r.commit.Command, p.Frozen.Since)
	}
	return p
}

// Free returns a player who must be able to start something.
func (r *Roster) Free(id player.ID) *Player {
	p := r.Unfrozen(id)
	if p.Busy != nil {
		Fail("%s takes part in %s, but is busy with %s", id, r.commit.Command, p.Busy.Base().ID)
	}
	return p
}

// Pair returns two players who must differ.
func (r *Roster) Pair(ids player.Pair) [2]*Player {
	if ids[0] == ids[1] {
		Fail("%.64q is on both sides", ids[0])
	}
	return [2]*Player{r.Get(ids[0]), r.Get(ids[1])}
}
