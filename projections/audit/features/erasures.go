package features

import (
	"slices"
	"strconv"

	"starledger/aggregates/player"
	"starledger/projections/audit/replay"
)

// erasures replays the erasure of players. That their keys are gone, only the store can show.
type erasures struct {
	*replay.Engine
	standings *standings
}

func (f *erasures) Handlers() []replay.Handler {
	return []replay.Handler{replay.Command("erase-player", replay.ByAdmin, f.erase)}
}

func (f *erasures) erase() {
	closed := replay.Peek[*player.Closed](f.Commit)
	p := f.Players.Open(closed.Player)
	f.standings.close(p, &player.Closed{Player: p.ID, Standing: player.Erased, Reason: closed.Reason})
	due := &player.Erasure{Player: p.ID, Merged: p.OldIDs}
	ids := due.IDs()
	for i, id := range ids {
		erased := f.Players.Get(id)
		erased.Erased = true
		due.InClear += erased.InClear.Alone
		for other, commits := range erased.InClear.With {
			if !slices.Contains(ids[:i], other) {
				due.InClear += commits
			}
		}
	}
	replay.Emit(f.Commit, due)
	f.Answered("commits_in_clear", strconv.Itoa(due.InClear))
}
