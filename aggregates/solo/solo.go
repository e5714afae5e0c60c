// Package solo owns what keeps a single player busy on a game server: training
// in an arena, or a mark for anything that the ledger does not know of.
package solo

import (
	"cmp"
	"fmt"
	"time"

	"starledger/aggregates/arena"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
)

// The refusals about ending what is not there.
const (
	NotTraining commit.Code = "not_training"
	NotMarked   commit.Code = "not_marked_busy"
)

// DefaultMarkFor ends a mark that its server forgot.
const DefaultMarkFor = calendar.Duration(2 * time.Hour)

// Started claims a player. It is also the state of that session.
type Started struct {
	Session string `json:"session" doc:"The id of the training or busy mark."`
	// Kind is player.InTraining or player.Elsewhere.
	Kind      player.ActivityKind `json:"kind" doc:"It is training, or busy for a mark."`
	Player    player.ID           `json:"player"`
	Server    presence.Server     `json:"server,omitzero" doc:"The server that hosts it. Absent if none is known."`
	Arena     string              `json:"arena,omitzero" doc:"The arena of a training."`
	Reason    string              `json:"reason,omitzero" doc:"What the opponent list shows, for a mark."`
	ExpiresAt calendar.Instant    `json:"expires_at" doc:"When it ends by itself."`
}

// Ended frees the player.
type Ended struct {
	Session string              `json:"session" doc:"The id of the training or busy mark."`
	Kind    player.ActivityKind `json:"kind" doc:"It is training, or busy for a mark."`
	Player  player.ID           `json:"player"`
	Server  presence.Server     `json:"server,omitzero" doc:"The server that hosts it. Absent if none is known."`
	Cause   player.Cause        `json:"cause" doc:"Why it ended: player, expiry, freeze, ban, closed, shutdown or arena."`
}

// EventType implements commit.Event.
func (*Started) EventType() string { return "SessionStarted.v1" }

// EventType implements commit.Event.
func (*Ended) EventType() string { return "SessionEnded.v1" }

// Activity returns the session as what keeps its player busy.
func (s *Started) Activity() player.Activity {
	return player.Activity{Kind: s.Kind, ID: s.Session, ExpiresAt: s.ExpiresAt, Reason: s.Reason}
}

// End returns the end of the session.
func (s *Started) End(cause player.Cause) *Ended {
	return &Ended{Session: s.Session, Kind: s.Kind, Player: s.Player, Server: s.Server, Cause: cause}
}

// Sessions is the feature: the open sessions.
type Sessions struct {
	world   *feature.World
	lobby   *presence.Lobby
	arenas  *arena.Arenas
	stashes *stash.Stashes
	open    table.Table[string, *Started]
}

// Declare registers the feature.
func (s *Sessions) Declare(world *feature.World, lobby *presence.Lobby, arenas *arena.Arenas, stashes *stash.Stashes) feature.Declaration {
	s.world, s.lobby, s.arenas, s.stashes = world, lobby, arenas, stashes
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "presence", ForServers: true, Fold: feature.Checked(s.foldStarted)},
			{Topic: "presence", ForServers: true, Fold: feature.Checked(s.foldEnded)},
		},
		Tables: []table.Saver{&s.open},
		Ends:   feature.Ends{player.InTraining: s.cutShort, player.Elsewhere: s.cutShort},
	}
}

func (s *Sessions) foldStarted(e *Started) error {
	s.open.Set(e.Session, e)
	s.arenas.Host(e.Arena, +1)
	return s.world.Claim(e.Activity(), feature.NoRules, e.Player)
}

func (s *Sessions) foldEnded(e *Ended) error {
	session, open := s.open.Get(e.Session)
	if !open {
		return fmt.Errorf("%s ends without being open", e.Session)
	}
	s.open.Delete(e.Session)
	s.arenas.Host(session.Arena, -1)
	return s.world.Release(e.Kind, e.Session, e.Player)
}

// Evict folds the closing of a server or an arena: its sessions are due at once.
func (s *Sessions) Evict(cause player.Cause, closed func(server presence.Server, arena string) bool) {
	for id, session := range s.open.All {
		if closed(session.Server, session.Arena) {
			s.world.Evict(session.Kind, id, cause)
		}
	}
}

// Session returns an open session, or nil.
func (s *Sessions) Session(id string) *Started {
	session, _ := s.open.Get(id)
	return session
}

// StartTraining decides to give a player an arena for some time, which by default
// is as long as a match may go without a report.
func (s *Sessions) StartTraining(
	m feature.Moment, id player.ID, server presence.Server, duration calendar.Duration,
) (*Started, arena.Arena, error) {
	settings := s.world.Rules().Matches
	if err := s.world.Roster.AllFree(id); err != nil || settings == nil {
		return nil, arena.Arena{}, cmp.Or(err, commit.Off("matches"))
	}
	place, err := s.arenas.Choose(settings.MaxPerArena, m.Now)
	return &Started{
		Session: "training-" + m.NewID(), Kind: player.InTraining, Player: id, Server: cmp.Or(server, s.lobby.ServerOf(id)),
		Arena: place.Arena, ExpiresAt: m.Now.Add(cmp.Or(duration, settings.Expiry)),
	}, place, err
}

// MarkBusy decides that a player is busy with something of a server's own.
func (s *Sessions) MarkBusy(
	m feature.Moment, id player.ID, server presence.Server, reason string, duration calendar.Duration,
) (*Started, error) {
	return &Started{
		Session: "busy-" + m.NewID(), Kind: player.Elsewhere, Player: id, Server: cmp.Or(server, s.lobby.ServerOf(id)),
		Reason: reason, ExpiresAt: m.Now.Add(cmp.Or(duration, DefaultMarkFor)),
	}, s.world.Roster.AllFree(id)
}

// End decides to end a player's training or busy mark.
func (s *Sessions) End(id player.ID, kind player.ActivityKind) ([]commit.Event, error) {
	p, err := s.world.Roster.Find(id)
	switch {
	case err != nil:
		return nil, err
	case p.In(kind):
		return s.end(s.Session(p.Activity.ID), player.ByPlayer), nil
	case kind == player.InTraining:
		return nil, commit.Refuse(NotTraining, "%s is not in training", id)
	default:
		return nil, commit.Refuse(NotMarked, "%s is not marked as busy", id)
	}
}

func (s *Sessions) cutShort(_ feature.Moment, due feature.Deadline) []commit.Event {
	return s.end(s.Session(due.ID), due.Cause)
}

// end decides the end of a session, which makes inventories due if one was stored with it.
func (s *Sessions) end(session *Started, cause player.Cause) []commit.Event {
	events := []commit.Event{session.End(cause)}
	if s.stashes.AnyWith(session.Player, session.Session) {
		events = append(events, s.stashes.Due(session.Player)...)
	}
	return events
}
