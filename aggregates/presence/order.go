package presence

import (
	"cmp"
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
)

// Reports may arrive in any order. Two rules make every order end in the same presence:
// the latest join decides where a player is, and they are online unless a leave ends
// that join. So a leave is remembered for as long as its join could still be the latest.

const (
	// ClockTolerance is how far a game server's clock may be from the ledger's.
	ClockTolerance = calendar.Duration(time.Minute)
	// MaxLeaves is how many leaves are remembered for one player. The earliest go first.
	MaxLeaves = 16
)

// Stamp places a join or a leave in its player's history.
type Stamp struct {
	Connection string           `json:"connection,omitzero" doc:"The game's id for the login. Absent if the report had none."`
	HappenedAt calendar.Instant `json:"happened_at,omitzero" doc:"By the game server's clock. Absent if left out, or too far ahead."`
}

// Given reports whether the stamp has anything in it.
func (s Stamp) Given() bool { return s != Stamp{} }

// Believed returns the stamp without a time that is too far ahead, which would
// outrank the player's later reports until it had come.
func (s Stamp) Believed(now calendar.Instant) Stamp {
	if s.HappenedAt > now.Add(ClockTolerance) {
		s.HappenedAt = 0
	}
	return s
}

// Before reports whether the report is known to have happened before some time.
func (s Stamp) Before(at calendar.Instant) bool { return s.HappenedAt != 0 && s.HappenedAt < at }

// mayBe is true unless the report and a login both have an id, and the two differ.
func (s Stamp) mayBe(connection string) bool {
	return s.Connection == "" || connection == "" || s.Connection == connection
}

// Leave is a leave that is remembered.
type Leave struct {
	Left Left
	// At is when it happened, or else when it arrived.
	At calendar.Instant
	// Counted is true if it took effect when it arrived.
	Counted bool
}

// ends reports whether the leave is the end of a join.
func (l Leave) ends(join *Joined) bool {
	switch {
	case l.Left.Server != join.Server:
		return false
	case join.HappenedAt != 0:
		return join.HappenedAt <= l.At && join.mayBe(l.Left.Connection)
	default:
		// After any other cause, the same login may come back.
		return join.Connection != "" && join.Connection == l.Left.Connection && l.Left.Cause == Quit
	}
}

// Weigh decides what a join is worth. One that is late changes nothing. Any other is
// the player's latest, but may have an end already: its leave, or that of its server.
func (l *Lobby) Weigh(join *Joined) (late bool, end *Leave) {
	end = l.endOf(join)
	if join.HappenedAt == 0 {
		return end != nil, end
	}
	p := l.Of(join.Player)
	order := cmp.Or(
		cmp.Compare(join.HappenedAt, p.JoinedAt),
		cmp.Compare(join.Connection, p.Connection),
		cmp.Compare(join.Server, p.Server),
	)
	return order < 0 || order == 0 && end != nil, end
}

func (l *Lobby) endOf(join *Joined) *Leave {
	leaves, _ := l.leaves.Get(join.Player)
	for _, leave := range leaves {
		if leave.ends(join) {
			leave.Left.Player = join.Player
			return &leave
		}
	}
	// A server that promised heartbeats is not watched again until it starts.
	if run, _ := l.runs.Get(join.Server); run.EndedAt != 0 && (run.Heartbeat != 0 || join.Before(run.EndedAt)) {
		return &Leave{Left: Left{Player: join.Player, Server: join.Server, Cause: Shutdown}}
	}
	return nil
}

// Counts reports whether a leave ends the player's latest join, or is the first that is heard of them.
// A server may be lost and yet running, so a frozen player's quit from one counts: it must not go unpunished.
func (l *Lobby) Counts(left *Left, frozen bool) bool {
	p := l.Of(left.Player)
	there := p.Online || p.Stranded && frozen && left.Cause == Quit
	return p.Server == "" || there && p.Server == left.Server && left.mayBe(p.Connection) && !left.Before(p.JoinedAt)
}

// remember keeps the latest leave of each connection from each server.
func (l *Lobby) remember(e *Left, counted bool) {
	if !e.Given() {
		return
	}
	leave := Leave{Left: *e, At: cmp.Or(e.HappenedAt, l.world.At), Counted: counted}
	old, _ := l.leaves.Get(e.Player)
	var leaves []Leave
	for _, other := range old {
		switch {
		case other.Left.Server != e.Server || other.Left.Connection != e.Connection:
			leaves = append(leaves, other)
		case other.At > leave.At:
			return
		case other.Counted && other.Left.Cause == e.Cause:
			leave.Counted = true
		}
	}
	leaves = append(leaves, leave)
	slices.SortStableFunc(leaves, func(a, b Leave) int { return cmp.Compare(a.At, b.At) })
	l.keep(e.Player, leaves[max(0, len(leaves)-MaxLeaves):])
}

// keep stores a player's leaves, without those whose joins would be late anyway.
func (l *Lobby) keep(id player.ID, leaves Leaves) {
	joinedAt := l.Of(id).JoinedAt
	for len(leaves) > 0 && leaves[0].At < joinedAt {
		leaves = leaves[1:]
	}
	if old, _ := l.leaves.Get(id); len(old)+len(leaves) > 0 {
		l.leaves.Set(id, leaves)
	}
}
