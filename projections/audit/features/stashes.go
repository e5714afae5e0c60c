package features

import (
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/stash"
	"starledger/projections/audit/replay"
)

// stashes replays the inventories that a game stores while a player is frozen, in a match or in training.
type stashes struct {
	*replay.Engine
	// pending has those not yet given back, newest first.
	pending replay.ByPlayer[[]inventory]
}

// maxWrapping is the most that a box has beside an inventory: a fingerprint, JSON, padding and its tag.
const maxWrapping = 128

type inventory struct {
	id, with string
	position int64
}

func (f *stashes) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("store-snapshot", replay.ByServer, f.store),
		replay.Command("confirm-restored", replay.ByServer, f.confirmRestored),
	}
}

func (f *stashes) store() {
	due := *replay.Peek[*stash.Inventory](f.Commit)
	p := f.Players.Open(due.Player)
	due.With = keeperOf(p)
	size := len(due.Data)
	if f.Format > commit.FirstFormat {
		size = f.SealedAbout(p.ID) - maxWrapping
	}
	if most := f.Version.SnapshotBytes(); size > most {
		replay.Fail("%s stores an inventory of at least %d bytes, and the most is %d", p.ID, size, most)
	}
	replay.Emit(f.Commit, &due)
	f.UsesID(due.Snapshot)
	*f.pending.Of(p) = slices.Insert(*f.pending.Of(p), 0, inventory{id: due.Snapshot, with: due.With, position: f.Position})
}

// keeperOf returns the id of what a player's inventory is stored with.
func keeperOf(p *replay.Player) string {
	switch busy := p.Busy.(type) {
	case *openMatch:
		return busy.ID
	case *openSession:
		if busy.kind == player.InTraining {
			return busy.ID
		}
	}
	if p.Frozen == nil {
		replay.Fail("%s stores an inventory, but is neither frozen nor in a match or in training", p.ID)
	}
	return p.Frozen.Freeze
}

// due expects the event that tells the game to give a player's inventories back, if they have any.
func (f *stashes) due(p *replay.Player) {
	due := &stash.Due{Player: p.ID}
	for _, pending := range *f.pending.Of(p) {
		due.Snapshots = append(due.Snapshots, pending.id)
	}
	if len(due.Snapshots) > 0 {
		replay.Emit(f.Commit, due)
	}
}

// dueIfWith is due, if one of the inventories was stored with something.
func (f *stashes) dueIfWith(p *replay.Player, with string) {
	if slices.ContainsFunc(*f.pending.Of(p), func(i inventory) bool { return i.with == with }) {
		f.due(p)
	}
}

func (f *stashes) confirmRestored() {
	e := replay.Take[*stash.Restored](f.Commit)
	pending := f.pending.Of(f.Players.Open(e.Player))
	i := slices.IndexFunc(*pending, func(i inventory) bool { return i.id == e.Snapshot })
	if i < 0 {
		replay.Fail("%s has no inventory %.64q to restore", e.Player, e.Snapshot)
	}
	*pending = slices.Delete(*pending, i, i+1)
}
