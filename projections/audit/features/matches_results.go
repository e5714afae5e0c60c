package features

import (
	"cmp"

	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/wager"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// keepResult counts a result, and keeps what a rematch or a void would need.
func (f *matches) keepResult(m *openMatch, e *match.Ended) {
	result := &match.Voided{
		Players:  e.Players,
		Winner:   e.Winner,
		EndedAt:  f.At,
		Counted:  e.Counted,
		Payout:   e.Payout,
		LevelWin: e.Counted != nil && e.Ending == match.Played && e.Winner != "",
		Wagered:  e.Payout != nil && e.Winner != "",
	}
	f.count(result, +1)
	f.Claims.Add(claims.Ends, m.ID, f.Position, matchOutcome(result))
	for side, p := range m.Players {
		*f.last.Of(p) = lastResult{match: m.ID, opponent: e.Players[1-side], proposal: m.proposal, at: f.At}
	}
}

// count adds a result, as a void would quote it, to caps, levels and ladders.
// With the sign -1 it takes it out.
func (f *matches) count(e *match.Voided, sign int) {
	for _, p := range f.Players.Pair(e.Players) {
		heir := f.Players.Heir(p.ID)
		if e.Wagered {
			f.wagers.today.Of(heir).add("wager", e.EndedAt, sign)
		}
		if e.LevelWin && p.ID == e.Winner {
			f.levels.wins.Of(heir).online += sign
		}
	}
	f.ladders.count(e, sign)
}

// matchOutcome hashes what a void quotes of its match.
func matchOutcome(e *match.Voided) claims.Outcome {
	c, p := cmp.Or(e.Counted, &ladder.Entry{}), cmp.Or(e.Payout, &wager.Payout{})
	return claims.OutcomeOf([...]any{
		e.Players, e.Winner, e.EndedAt, e.LevelWin, e.Wagered,
		e.Counted != nil, c.Ladder, c.Season, replay.AsJSON(c.Ratings).Raw,
		p.Wager, replay.AsJSON(p.Cards).Raw, p.HeldUntil, p.Fee, p.Won, p.Withheld,
		amountsOutcome(p.FeeAmounts), amountsOutcome(p.WithheldAmounts),
	})
}

func (f *matches) void() {
	e := replay.Take[*match.Voided](f.Commit)
	players, r := f.Players.Pair(e.Players), reverse(f.Engine, e.Match, e.Void, matchOutcome(e))
	if e.Counted != nil && len(e.Counted.Ratings) > len(players) || e.Wagered && !isPayout(e.Payout) {
		replay.Fail("the void of %.64q does not quote the ratings or the payout of two players", e.Match)
	}
	if e.Wagered {
		undoPayout(r, e.Payout, players, sideOf(e.Players, e.Winner))
	}
	f.count(e, -1)
	r.finish(players[:]...)
}
