package wager

import (
	"starledger/aggregates/books"
	"starledger/aggregates/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Payout is how the stakes left escrow.
type Payout struct {
	Stakes
	Won       int64            `json:"won,omitzero" doc:"The loser's stars that the winner got."`
	Withheld  int64            `json:"withheld,omitzero" doc:"The winnings or returned fees that a ceiling had no room for."`
	HeldUntil calendar.Instant `json:"held_until,omitzero" doc:"When the card that was won enters the vault."`
}

func (s *Stakes) card(side int) []ruleset.CardID {
	if len(s.Cards) == 0 {
		return nil
	}
	return s.Cards[side : side+1]
}

// Place plans the fees, and the stakes' way into escrow.
func (s *Stakes) Place(plan *books.Plan, players player.Pair) {
	for side, id := range players {
		plan.Move(books.Moved{From: books.Of(id), To: books.Fees, Stars: s.Fee, Kind: books.WagerFee})
		plan.Move(books.Moved{From: books.Of(id), To: books.Escrow, Stars: s.Stars, Cards: s.card(side), Kind: books.Stake})
	}
}

// giveBack returns a side's own stake, which always fits: it counted for the ceiling all along.
func (s *Stakes) giveBack(plan *books.Plan, id player.ID, side int) {
	plan.Unstake(id)
	plan.Move(books.Moved{From: books.Escrow, To: books.Of(id), Stars: s.Stars, Cards: s.card(side), Kind: books.StakeBack})
}

// Return plans the way back of both stakes and fees.
func (s *Stakes) Return(plan *books.Plan, rules *ruleset.RuleSet, players player.Pair) *Payout {
	payout := &Payout{Stakes: *s}
	for side, id := range players {
		s.giveBack(plan, id, side)
		payout.Withheld += plan.Pay(rules, books.Fees, id, s.Fee, books.FeeBack)
	}
	return payout
}

// Award plans both stakes' way to the winner. holdEnd is for the card that they win.
func (s *Stakes) Award(plan *books.Plan, rules *ruleset.RuleSet, players player.Pair, winner player.ID, holdEnd calendar.Instant) *Payout {
	side := players.Side(winner)
	s.giveBack(plan, winner, side)
	payout := &Payout{Stakes: *s, Withheld: plan.PassOn(rules, books.Escrow, winner, s.Stars, books.Winnings)}
	if payout.Won = s.Stars - payout.Withheld; len(s.Cards) > 0 {
		payout.HeldUntil = holdEnd
		plan.Move(books.Moved{From: books.Escrow, To: books.Of(winner), Cards: s.card(1 - side), HeldUntil: holdEnd, Kind: books.Winnings})
	}
	return payout
}

// Reverse plans the void of an award: the loser gets their stake back, and both their fees.
func (p *Payout) Reverse(reversal *books.Reversal, players player.Pair, winner player.ID) {
	loser := players.Other(winner)
	reversal.TakeStars(winner, books.Of(loser), p.Won)
	reversal.GiveBack(books.Withheld, loser, p.Withheld, books.Voiding)
	for _, card := range p.card(players.Side(loser)) {
		reversal.TakeCard(winner, books.Of(loser), card, p.HeldUntil)
	}
	for _, id := range players {
		reversal.GiveBack(books.Fees, id, p.Fee, books.FeeBack)
	}
}
