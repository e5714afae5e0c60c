package features

import (
	"slices"
	"strings"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// reversal makes the postings of a void, and gathers what its event must say of them.
//
// A void quotes the outcome that it undoes. The replay goes on from that quote,
// and the claims show in the end whether it was true. A merged id's heir takes its place.
type reversal struct {
	*replay.Engine
	id            string
	recorded, due ledger.Void
}

func reverse(e *replay.Engine, id string, recorded ledger.Void, quoted claims.Outcome) *reversal {
	if strings.TrimSpace(recorded.Reason) == "" || recorded.Refund < 0 {
		replay.Fail("the void of %.64q has no reason, or a negative refund", id)
	}
	e.Summary.Voids++
	e.Claims.Add(claims.Voids, id, e.Position, quoted)
	return &reversal{Engine: e, id: id, recorded: recorded, due: ledger.Void{Reason: recorded.Reason, Refund: recorded.Refund}}
}

// takeBack takes what is left of an amount. hold is the end of the resale hold that it came with.
func (r *reversal) takeBack(from *replay.Player, to ledger.Account, asset ledger.Asset, amount int64, hold calendar.Instant) {
	from = r.Players.Heir(from.ID)
	if !to.IsSystem() {
		to = r.Players.Heir(player.ID(to)).Account()
	}
	if from.Account() == to {
		return
	}
	terms := ledger.Terms{Kind: ledger.Voiding, Cause: r.id, Reason: r.due.Reason, EndsHold: hold}
	lacking, withheld := r.Books.Seize(from, to, asset, amount, terms)
	note(&r.due.Shortfalls, from.ID, asset, lacking)
	note(&r.due.Withheld, player.ID(to), asset, withheld)
}

// takeAllBack is takeBack for each of some goods.
func (r *reversal) takeAllBack(from *replay.Player, to ledger.Account, goods []ledger.Quantity, hold calendar.Instant) {
	for _, q := range goods {
		r.takeBack(from, to, q.Asset, q.Amount, hold)
	}
}

// takeBackBound takes a bound copy of a card, if one is left.
func (r *reversal) takeBackBound(from *replay.Player, to ledger.Account, card ledger.Asset) {
	from = r.Players.Heir(from.ID)
	if from.Holding(card).Bound == 0 {
		note(&r.due.Shortfalls, from.ID, card, 1)
		return
	}
	r.Books.Post(from.Account(), to, card, 1, ledger.Terms{Kind: ledger.Voiding, Cause: r.id, Reason: r.due.Reason, Bound: true})
}

// giveBack pays from a system account.
func (r *reversal) giveBack(from ledger.Account, to *replay.Player, asset ledger.Asset, amount int64, kind ledger.Kind) {
	to = r.Players.Heir(to.ID)
	terms := ledger.Terms{Kind: kind, Cause: r.id, Reason: r.due.Reason}
	note(&r.due.Withheld, to.ID, asset, r.Books.Pay(r.Version, from, to.Account(), asset, amount, terms))
}

// giveAllBack is giveBack for each of some goods.
func (r *reversal) giveAllBack(from ledger.Account, to *replay.Player, goods []ledger.Quantity, kind ledger.Kind) {
	for _, q := range goods {
		r.giveBack(from, to, q.Asset, q.Amount, kind)
	}
}

// finish pays the refund to each of the players, and checks the event.
func (r *reversal) finish(players ...*replay.Player) {
	for _, p := range players {
		r.giveBack(ledger.Corrections, p, ledger.Stars, r.due.Refund, ledger.Refund)
	}
	replay.Expect("the void", r.recorded, r.due)
}

// note adds an amount to a player's entry in a list, as a void stores it.
func note(list *[]ledger.Goods, id player.ID, asset ledger.Asset, amount int64) {
	if amount == 0 {
		return
	}
	i := slices.IndexFunc(*list, func(g ledger.Goods) bool { return g.Player == id })
	if i < 0 {
		i = len(*list)
		*list = append(*list, ledger.Goods{Player: id})
	}
	(*list)[i].Add(asset.Times(amount))
}

// lotOutcome hashes amounts and cards, for an outcome that includes them.
func lotOutcome(lot ledger.Lot) (outcome claims.Outcome) {
	type link struct {
		before claims.Outcome
		next   ledger.Quantity
	}
	for _, q := range replay.Goods(lot.Amounts, lot.Cards...) {
		outcome = claims.OutcomeOf(link{outcome, q})
	}
	return outcome
}

// amountsOutcome is lotOutcome for amounts alone.
func amountsOutcome(amounts ruleset.Amounts) claims.Outcome {
	return lotOutcome(ledger.Lot{Amounts: amounts})
}
