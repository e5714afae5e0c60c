package stash

import (
	"cmp"
	"slices"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// CanMerge refuses a merge that would leave a player with more inventories than a join carries.
func (s *Stashes) CanMerge(from, into player.ID) error {
	if both := len(s.Pending(from, into)); both > MaxPending {
		return commit.Refuse(TooMany, "%s and %s have %d snapshots that are not restored, and the most is %d; send confirm-restored for some",
			from, into, both, MaxPending)
	}
	return nil
}

func (s *Stashes) foldMerge(e *player.Merge) {
	both := s.Pending(e.Into, e.From)
	if len(both) == 0 {
		return
	}
	for i := range both {
		both[i].Player = e.Into
		if e.Freeze != "" && strings.HasPrefix(both[i].With, "freeze-") {
			both[i].With = e.Freeze
		}
	}
	slices.SortFunc(both, func(a, b Inventory) int { return cmp.Compare(b.StoredIn, a.StoredIn) })
	s.players.Set(e.Into, both)
	s.players.Delete(e.From)
}
