// Package presence owns where players are: on which game server, with which
// permissions, and from which address. It also owns which of those servers are alive.
package presence

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Offline refuses a match with a player who is known to have left.
const Offline commit.Code = "player_offline"

// Presence is where a player is, or last was.
type Presence struct {
	// Server is empty for a player whom no server has reported.
	Server      Server
	Online      bool
	Hidden      bool
	Permissions Permissions
	Address     string
	// Connection and JoinedAt are those of the latest join. One with no time happened as it arrived.
	Connection string
	JoinedAt   calendar.Instant
	// Stranded is true if it was the loss of their server that took the player offline.
	Stranded bool
}

// Lobby is the feature: all players' presence. A join and a leave touch other
// features too, so package realm decides them.
type Lobby struct {
	world   *feature.World
	players table.Packed[player.ID, Presence]
	// online has the players of each server together.
	online table.Table[string, player.ID]
	leaves table.Packed[player.ID, Leaves]
	runs   table.Table[Server, run]
}

// Declare registers the feature.
func (l *Lobby) Declare(world *feature.World) feature.Declaration {
	l.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "presence", ForServers: true, Fold: feature.On(l.foldJoined)},
			{Topic: "presence", ForServers: true, Fold: feature.On(l.foldUpdated)},
			{Topic: "presence", ForServers: true, Fold: feature.On(l.foldLeft)},
			{Topic: "presence", ForServers: true, Fold: feature.Ignored[JoinedLate]()},
			{Topic: "presence", ForServers: true, Fold: feature.On(l.foldLeftLate)},
			{Topic: "presence", ForServers: true, Fold: feature.On(l.foldServerReset)},
			{Topic: "addresses", Fold: feature.On(l.foldAddressSeen)},
		},
		Follows: []feature.Fold{feature.On(l.foldClosed)},
		Tables:  []table.Saver{&l.players, &l.online, &l.leaves, &l.runs},
		Ends:    feature.Ends{NextBeat: lose},
	}
}

func seat(server Server, id player.ID) string { return string(server) + "\n" + string(id) }

func (l *Lobby) change(id player.ID, change func(*Presence)) {
	p := l.Of(id)
	l.online.Delete(seat(p.Server, id))
	change(&p)
	if p.Online {
		l.online.Set(seat(p.Server, id), id)
	}
	l.players.Set(id, p)
}

func (l *Lobby) foldJoined(e *Joined) {
	l.change(e.Player, func(p *Presence) {
		*p = Presence{Server: e.Server, Online: true, Hidden: e.Hidden, Permissions: e.Permissions}
		p.Connection, p.JoinedAt = e.Connection, cmp.Or(e.HappenedAt, l.world.At)
	})
	leaves, _ := l.leaves.Get(e.Player)
	l.keep(e.Player, leaves)
}

func (l *Lobby) foldAddressSeen(e *AddressSeen) {
	l.change(e.Player, func(p *Presence) { p.Address = e.Address })
}

func (l *Lobby) foldUpdated(e *Updated) {
	l.change(e.Player, func(p *Presence) { p.Hidden, p.Permissions = e.Hidden, e.Permissions })
}

func (l *Lobby) foldLeft(e *Left) {
	latest, _ := l.runs.Get(e.Server)
	l.change(e.Player, func(p *Presence) {
		p.Server, p.Online, p.Address = e.Server, false, ""
		p.Stranded = latest.Lost && e.Cause == Shutdown
	})
	l.remember(e, true)
}

func (l *Lobby) foldLeftLate(e *LeftLate) { l.remember((*Left)(e), false) }

// foldClosed takes a closed account offline, since no server can report its leave.
func (l *Lobby) foldClosed(e *player.Closed) {
	l.change(e.Player, func(p *Presence) { *p = Presence{Server: p.Server} })
	l.keep(e.Player, nil)
}

// Of returns a player's presence.
func (l *Lobby) Of(id player.ID) Presence {
	p, _ := l.players.Get(id)
	return p
}

// ServerOf returns the server that a player is on, or nothing.
func (l *Lobby) ServerOf(id player.ID) Server {
	if p := l.Of(id); p.Online {
		return p.Server
	}
	return ""
}

// On returns the players who are on a server.
func (l *Lobby) On(server Server) []player.ID { return l.online.Under(seat(server, "")) }

// Reachable refuses the first player who is known to be offline.
func (l *Lobby) Reachable(ids ...player.ID) error {
	for _, id := range ids {
		if p := l.Of(id); p.Server != "" && !p.Online {
			return offline(id)
		}
	}
	return nil
}

// Update decides a change between two joins. What is nil stays as it is.
func (l *Lobby) Update(id player.ID, hidden *bool, permissions *Permissions) (*Updated, error) {
	p := l.Of(id)
	updated := &Updated{Player: id, Hidden: *cmp.Or(hidden, &p.Hidden), Permissions: *cmp.Or(permissions, &p.Permissions)}
	return updated, l.world.Roster.AllExist(id)
}
