package realm

import (
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
)

// Freeze decides to freeze a player, and to cancel all that they have under way.
func (s *State) Freeze(m Moment, order freeze.Order) (freeze.Change, error) {
	change, err := s.Freezes.Freeze(m, order)
	if err != nil {
		return change, err
	}
	change.Events = append(change.Events, s.cutShort(m, player.ByFreeze, order.Player)...)
	return change, nil
}

// StoreInventory decides to keep something for a player, with their freeze, match or
// training. A frozen player is in neither of those, so there is never a choice.
func (s *State) StoreInventory(m Moment, id player.ID, server presence.Server, data jsontext.Value) (*stash.Inventory, error) {
	p, err := s.world.Roster.Find(id)
	switch frozen := s.Freezes.Of(id); {
	case err != nil:
		return nil, err
	case frozen != nil:
		return s.Stashes.Store(m, id, server, frozen.Freeze, data)
	case p.In(player.InMatch), p.In(player.InTraining):
		return s.Stashes.Store(m, id, server, p.Activity.ID, data)
	default:
		return nil, commit.Refuse(match.NotInMatch,
			"%s is neither frozen nor in a match or in training, so nothing would give the snapshot back", id)
	}
}
