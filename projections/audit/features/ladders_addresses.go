package features

import (
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// shareAddress replays the word that the players of a new match have one address. A sealed
// address cannot be compared, so the match stands for it, unless the event says that it is
// the one of their streak.
func (f *Ladders) shareAddress(m *openMatch) {
	e := replay.Peek[*ladder.AddressShared](f.Commit)
	sharing := ladder.Sharing{Match: m.ID, Players: m.started.Players, Address: e.Address}
	replay.Emit(f.Commit, &ladder.AddressShared{Sharing: sharing, Again: e.Again})
	a, b := f.players.Of(m.Players[0]).streak, f.players.Of(m.Players[1]).streak
	switch {
	case f.Format == commit.FirstFormat:
		m.address = e.Address
	case !e.Again:
		m.address = m.ID
	case a.address == "" || a.address != b.address || a.opponent != m.Players[1].ID || b.opponent != m.Players[0].ID:
		replay.Fail("%s and %s are said to play on one address again, but did not in their last match", m.Players[0].ID, m.Players[1].ID)
	default:
		m.address = a.address
	}
}

// watchPair continues or ends the players' streak, and expects the flag that it raises.
func (f *Ladders) watchPair(m *openMatch, board *ruleset.Ladder) {
	var before [2]int
	for side, p := range m.Players {
		if s := f.players.Of(p).streak; s.opponent == m.Players[1-side].ID && s.address == m.address {
			before[side] = s.matches
		}
	}
	matches := min(before[0], before[1]) + 1
	for side, p := range m.Players {
		f.players.Of(p).streak = streak{opponent: m.Players[1-side].ID, address: m.address, matches: matches}
	}
	if m.address != "" && board != nil && board.SameIPStreak > 0 && matches >= board.SameIPStreak {
		sharing := ladder.Sharing{Match: m.ID, Players: m.started.Players}
		if f.Format == commit.FirstFormat {
			sharing.Address = m.address
		}
		replay.Emit(f.Commit, &ladder.Flagged{Sharing: sharing, Ladder: board.ID, Streak: matches})
	}
}
