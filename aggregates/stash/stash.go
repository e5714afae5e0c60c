// Package stash owns the inventories, armour included, that game servers
// leave with the ledger while a player is frozen, in a match or in training. The API
// and the stored events call each a snapshot.
package stash

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

// The refusals about inventories.
const (
	Unknown commit.Code = "unknown_snapshot"
	TooMany commit.Code = "too_many_snapshots"
)

// MaxPending bounds a player's inventories, which all come with each join.
const MaxPending = 10

// Inventory is something to give back to a player. It is the event that stores it.
type Inventory struct {
	Snapshot string          `json:"snapshot" doc:"The id to confirm its restoring by."`
	Player   player.ID       `json:"player"`
	Server   presence.Server `json:"server" doc:"The game server that stored it."`
	With     string          `json:"with" doc:"The id of the freeze, match or training session."`
	Data     jsontext.Value  `json:"data" doc:"What to give back, in the game's own JSON. Null once it is erased."`
	// StoredIn is the position of the event's commit. Only the state's copies have it.
	StoredIn int64 `json:"-"`
}

// Format implements commit.Later. The first release stores none with training.
func (e *Inventory) Format() int {
	return commit.SecondFormatIf(strings.HasPrefix(e.With, string(player.InTraining)))
}

// Personal implements personal.Event.
func (e *Inventory) Personal() (any, []player.ID) { return &e.Data, []player.ID{e.Player} }

// Due follows the end of a freeze or match whose player has inventories to restore, and
// the end of training that one was stored with.
type Due struct {
	Player player.ID `json:"player"`
	// Snapshots are newest first.
	Snapshots []string `json:"snapshots" doc:"The ids of those to restore, newest first. Read the player's snapshots for the data."`
}

// Restored says that a server has given an inventory back.
type Restored struct {
	Snapshot string    `json:"snapshot" doc:"The id of the snapshot."`
	Player   player.ID `json:"player"`
}

// EventType implements commit.Event.
func (*Inventory) EventType() string { return "SnapshotStored.v1" }

// EventType implements commit.Event.
func (*Due) EventType() string { return "SnapshotsDue.v1" }

// EventType implements commit.Event.
func (*Restored) EventType() string { return "SnapshotRestored.v1" }

// Stashes is the feature: each player's inventories that are not yet restored.
type Stashes struct {
	world   *feature.World
	players table.Table[player.ID, []Inventory]
}

// Declare registers the feature.
func (s *Stashes) Declare(world *feature.World) feature.Declaration {
	s.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "snapshots", ForServers: true, Fold: feature.On(s.foldStored)},
			{Topic: "snapshots", ForServers: true, Fold: feature.Ignored[Due]()},
			{Topic: "snapshots", ForServers: true, Fold: feature.On(s.foldRestored)},
		},
		Follows: []feature.Fold{feature.On(s.foldMerge), feature.On(s.foldErasure)},
		Tables:  []table.Saver{&s.players},
	}
}

func (s *Stashes) foldErasure(e *player.Erasure) {
	for _, id := range e.IDs() {
		s.players.Delete(id)
	}
}

func (s *Stashes) foldStored(e *Inventory) {
	stored := *e
	stored.StoredIn = s.world.Position
	s.players.Set(e.Player, slices.Insert(s.Pending(e.Player), 0, stored))
}

func (s *Stashes) foldRestored(e *Restored) {
	rest := slices.DeleteFunc(s.Pending(e.Player), func(i Inventory) bool { return i.Snapshot == e.Snapshot })
	if len(rest) > 0 {
		s.players.Set(e.Player, rest)
	} else {
		s.players.Delete(e.Player)
	}
}

// Pending returns a copy of the inventories of some players, each player's newest first.
func (s *Stashes) Pending(ids ...player.ID) (inventories []Inventory) {
	for _, id := range ids {
		pending, _ := s.players.Get(id)
		inventories = append(inventories, pending...)
	}
	return inventories
}

// StoredIn returns the position of the commit that stored an inventory, or 0 if it is not pending.
func (s *Stashes) StoredIn(id player.ID, inventory string) int64 {
	for _, pending := range s.Pending(id) {
		if pending.Snapshot == inventory {
			return pending.StoredIn
		}
	}
	return 0
}

// AnyWith reports whether a player has an inventory to restore that was stored with something.
func (s *Stashes) AnyWith(id player.ID, with string) bool {
	return slices.ContainsFunc(s.Pending(id), func(i Inventory) bool { return i.With == with })
}

// Store decides to keep something for a player, with the freeze, match or training that has an id.
func (s *Stashes) Store(m feature.Moment, id player.ID, server presence.Server, with string, data jsontext.Value) (*Inventory, error) {
	if len(s.Pending(id)) >= MaxPending {
		return nil, commit.Refuse(TooMany,
			"%s has %d snapshots that are not restored, which is the most; send confirm-restored for one", id, MaxPending)
	}
	return &Inventory{Snapshot: "snapshot-" + m.NewID(), Player: id, Server: server, With: with, Data: data}, nil
}

// Confirm decides that a server has given an inventory back.
func (s *Stashes) Confirm(id player.ID, inventory string) (*Restored, error) {
	err := s.world.Roster.AllExist(id)
	if err == nil && !slices.ContainsFunc(s.Pending(id), func(i Inventory) bool { return i.Snapshot == inventory }) {
		err = commit.Refuse(Unknown, "%s has no snapshot %q to restore; another server may have restored it", id, inventory)
	}
	return &Restored{Snapshot: inventory, Player: id}, err
}

// Due returns an event for each of the players who has inventories.
func (s *Stashes) Due(ids ...player.ID) (events []commit.Event) {
	for _, id := range ids {
		due := &Due{Player: id}
		for _, pending := range s.Pending(id) {
			due.Snapshots = append(due.Snapshots, pending.Snapshot)
		}
		if len(due.Snapshots) > 0 {
			events = append(events, due)
		}
	}
	return events
}
