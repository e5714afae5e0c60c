package season

import (
	"cmp"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// contender is a ranked player, with what breaks a tie.
type contender struct {
	FinalStanding
	lastWin calendar.Instant
}

// compare orders players as the ladder's page does.
func compare(a, b contender) int {
	return cmp.Or(
		cmp.Compare(cmp.Or(b.Rating, ladder.Initial.Rating), cmp.Or(a.Rating, ladder.Initial.Rating)),
		cmp.Compare(b.Wins, a.Wins),
		cmp.Compare(a.Losses, b.Losses),
		cmp.Compare(a.lastWin, b.lastWin),
		cmp.Compare(a.Player, b.Player),
	)
}

// contenders returns a board's players who have enough matches, and are neither banned nor closed.
func (s *Seasons) contenders(board Board, minMatches int) (ranked []contender) {
	entry := &ladder.Entry{Ladder: board.Ladder, Season: board.Season}
	for _, id := range s.playersOf(board) {
		record, _ := s.records.Get(board.key() + string(id))
		c := contender{FinalStanding: FinalStanding{
			Player: id, Wins: len(record.Wins), Losses: int(record.Losses), Draws: int(record.Draws),
		}}
		if c.Wins+c.Losses+c.Draws < max(1, minMatches) || s.standingOf(id) != player.Open {
			continue
		}
		if c.Wins > 0 {
			c.lastWin = record.Wins[c.Wins-1]
		}
		if rating, rated := s.ladders.RatingOf(id, entry); rated {
			c.Rating = rating.Rating
		}
		ranked = append(ranked, c)
	}
	return ranked
}

// end decides a season's final standings. Only a season of the length in force has
// prizes, so that a change of length that is rolled back pays nothing twice.
func (s *Seasons) end(_ feature.Moment, due feature.Deadline) []commit.Event {
	board, _ := s.open.Get(due.ID)
	rules := s.world.Rules()
	settings := cmp.Or(rules.Ladder(board.Ladder), &ruleset.Ladder{})
	pays := ruleset.Seasons[ruleset.LengthOf(board.Season)] == rules.Season

	ranked := s.contenders(board, settings.MinMatches)
	slices.SortFunc(ranked, compare)
	ended := &Ended{Ladder: board.Ladder, Season: board.Season, EndedAt: due.At, Ranked: len(ranked)}
	for i, c := range ranked[:min(len(ranked), ruleset.MaxFinalRanks)] {
		c.Rank = i + 1
		c.Prize = pays && settings.Prize(c.Rank) != nil
		ended.Standings = append(ended.Standings, c.FinalStanding)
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
