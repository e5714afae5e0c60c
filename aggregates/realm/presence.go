package realm

import (
	"starledger/aggregates/arena"
	"starledger/aggregates/ban"
	"starledger/aggregates/feature"
	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/signup"
	"starledger/aggregates/stash"
)

// Join is a server's word that a player has arrived.
type Join struct {
	presence.Joined
	Name, Style, IP string
}

// Arrival is a decided join.
type Arrival struct {
	// Ignored is true if the join does not put the player online.
	Ignored bool
	// Registration is set for a player who was unknown.
	Registration *signup.Registration
	Freeze       *freeze.Freeze
	Ban          *ban.Ban
	Inventories  []stash.Inventory
	Events       []commit.Event
}

// JoinServer decides a join, and registers a player who is unknown.
func (s *State) JoinServer(m Moment, join Join) (arrival Arrival, err error) {
	id := join.Player
	join.Stamp = join.Believed(m.Now)
	late, end := s.Lobby.Weigh(&join.Joined)
	arrival.Ignored = late || end != nil
	if p, known := s.world.Roster.Players.Get(id); !known {
		registration, err := s.Signups.Register(m, id, join.Name, join.Style)
		if err != nil {
			return arrival, err
		}
		arrival.Registration, arrival.Events = &registration, registration.Events
	} else if !arrival.Ignored && join.Name != "" && join.Name != p.Name {
		arrival.Events = append(arrival.Events, &player.Named{Player: id, Name: join.Name})
	}
	frozen := s.Freezes.Of(id)
	arrival.Freeze = frozen.Shown(s.world.Rules().Freeze)
	arrival.Ban = s.Bans.Of(id).Shown()
	if late {
		arrival.Events = append(arrival.Events, new(presence.JoinedLate(join.Joined)))
		return arrival, nil
	}
	if end != nil {
		arrival.Events = append(arrival.Events, s.passThrough(m, &join.Joined, end)...)
		return arrival, nil
	}
	arrival.Events = append(arrival.Events, s.moveTo(m, &join.Joined)...)
	arrival.Events = append(arrival.Events, &join.Joined)
	if join.IP != "" {
		arrival.Events = append(arrival.Events, &presence.AddressSeen{Player: id, Address: s.world.HashAddress(m, join.IP)})
	}
	if frozen != nil {
		arrival.Events = append(arrival.Events, &freeze.Returned{Notice: frozen.On(join.Server)})
	}
	arrival.Inventories = s.Stashes.Pending(id)
	return arrival, nil
}

// moveTo decides what a join ends on the server that the player was on, whose own
// report of the move will come too late to count.
func (s *State) moveTo(m Moment, join *presence.Joined) []commit.Event {
	before := s.Lobby.ServerOf(join.Player)
	if before == "" || before == join.Server {
		return nil
	}
	return s.walkOut(m, presence.Left{Player: join.Player, Server: before, Cause: presence.Transfer})
}

// passThrough decides a join whose end is known already, as the two would have gone in order.
func (s *State) passThrough(m Moment, join *presence.Joined, end *presence.Leave) []commit.Event {
	cut := s.moveTo(m, join)
	if cut == nil && !end.Counted {
		cut = s.walkOut(m, end.Left)
	}
	events := append([]commit.Event{join, &end.Left}, cut...)
	// A quit is told once. The wait after a transfer starts again, since the join ends it.
	if notice := s.Freezes.Leave(&end.Left); notice != nil && (!end.Counted || end.Left.Cause == presence.Transfer) {
		events = append(events, notice)
	}
	return events
}

// Departure is a decided leave.
type Departure struct {
	// Ignored is true if it is not the end of the player's latest join.
	Ignored bool
	// Commands are for the server to run.
	Commands []string
	Events   []commit.Event
}

// LeaveServer decides what follows from a player's leaving.
func (s *State) LeaveServer(m Moment, left presence.Left) (Departure, error) {
	left.Stamp = left.Believed(m.Now)
	unknown := s.world.Roster.AllExist(left.Player)
	// With a stamp, the join that registers the player may yet come.
	if unknown != nil && !left.Given() {
		return Departure{}, unknown
	}
	if unknown != nil || !s.Lobby.Counts(&left, s.Freezes.Of(left.Player) != nil) {
		return Departure{Ignored: true, Events: []commit.Event{new(presence.LeftLate(left))}}, nil
	}
	departure := Departure{Events: append([]commit.Event{&left}, s.walkOut(m, left)...)}
	notice := s.Freezes.Leave(&left)
	if quit, ok := notice.(*freeze.Quit); ok {
		// They go in the answer or in the feed, never both, so that they are run once.
		departure.Commands, quit.Commands = quit.Commands, nil
	}
	if notice != nil {
		departure.Events = append(departure.Events, notice)
	}
	return departure, nil
}

// walkOut decides the end of the match or session that a player leaves behind. A
// move or a shutdown leaves alone what another server hosts.
func (s *State) walkOut(m Moment, left presence.Left) []commit.Event {
	p, _ := s.world.Roster.Players.Get(left.Player)
	var host presence.Server
	switch {
	case p.In(player.InMatch):
		playing, _ := s.Matches.Find(p.Activity.ID)
		host = playing.Server
	case p.In(player.InTraining), p.In(player.Elsewhere):
		host = s.Sessions.Session(p.Activity.ID).Server
	default:
		return nil
	}
	if left.Cause != presence.Quit && host != "" && host != left.Server {
		return nil
	}
	cut := Deadline{Kind: p.Activity.Kind, ID: p.Activity.ID, Cause: player.ByPlayer, By: left.Player}
	if left.Cause == presence.Shutdown {
		cut.Cause = player.ByShutdown
	}
	return s.Expire(m, cut)
}

// evictions fold the closing of a server or an arena, whose matches, sessions and duels are
// then due. Each gets a commit of its own, since all of them together might not fit in one.
func (s *State) evictions() []feature.Fold {
	evict := func(cause player.Cause, closed func(server presence.Server, arena string) bool) {
		s.Matches.Evict(cause, closed)
		s.Sessions.Evict(cause, closed)
	}
	closeArena := func(id string) {
		evict(player.ByArena, func(_ presence.Server, arena string) bool { return arena == id })
	}
	return []feature.Fold{
		feature.On(func(e *presence.ServerReset) {
			evict(player.ByShutdown, func(server presence.Server, _ string) bool { return server == e.Server })
			s.Duels.Evict(e.Server)
		}),
		feature.On(func(e *arena.Deleted) { closeArena(e.Arena) }),
		feature.On(func(e *arena.Set) {
			if !e.Enabled {
				closeArena(e.Arena)
			}
		}),
	}
}
