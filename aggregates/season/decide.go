package season

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
)

// end decides a season's final standings. Only a season of the length in force has
// prizes, so that a change of length that is rolled back pays nothing twice.
func (s *Seasons) end(_ feature.Moment, due feature.Deadline) []commit.Event {
	board, _ := s.open.Get(due.ID)
	rules := s.world.Rules()
	settings := cmp.Or(rules.Ladder(board.Ladder), &ruleset.Ladder{})
	pays := ruleset.Seasons[ruleset.LengthOf(board.Season)] == rules.Season

	leaders, ranked := s.leaders(board, settings.MinMatches, due.At)
	ended := &Ended{Ladder: board.Ladder, Season: board.Season, EndedAt: due.At, Ranked: ranked}
	for i, c := range leaders {
		ended.Standings = append(ended.Standings, FinalStanding{
			Rank: i + 1, Player: c.id, Wins: len(c.Wins), Losses: int(c.Losses), Draws: int(c.Draws), Rating: c.Rating,
			Prize: pays && settings.Prize(i+1) != nil,
		})
	}
	return []commit.Event{ended}
}

// pay decides the next prize of an ended season. What does not fit under a ceiling is withheld.
func (s *Seasons) pay(m feature.Moment, _ feature.Deadline) []commit.Event {
	w, payout := s.world, s.payout.Value
	winner := payout.Winners[0]
	prize := w.Rules().Ladder(payout.Ladder).Prize(winner.Rank)
	paid := &PrizePaid{Ladder: payout.Ladder, Season: payout.Season, Rank: winner.Rank, Player: winner.Player}
	plan := w.Books.Plan(w.NextID("ladder-prize"), "", m.Now)
	for _, q := range ledger.BundleOf(prize.Reward(), prize.Cards...) {
		withheld := q.Amount
		if w.Books.CanIssue(q) == nil {
			withheld = plan.Pay(w.Rules(), ledger.Prizes, ledger.Of(winner.Player), ledger.Terms{Kind: ledger.Prize}, q)
		}
		paid.Paid.Add(q.Asset.Times(q.Amount - withheld))
		paid.Withheld.Add(q.Asset.Times(withheld))
	}
	return plan.Events(paid)
}
