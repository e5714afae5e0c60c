package features

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// dealOf returns what a room's terms exchange.
func (f *trades) dealOf(t *openTrade) trade.Deal {
	v := t.Version
	deal := trade.Deal{
		Trade:      t.ID,
		Players:    t.pair,
		Fee:        v.Trades.Fee,
		FeeAmounts: v.Trades.FeeAmounts,
		HeldUntil:  f.Books.HoldEnd(v),
	}
	for side, lot := range t.offers {
		deal.Offers[side] = trade.Offer{Lot: lot, Rarities: make([]ruleset.Rarity, len(lot.Cards))}
		for i, id := range lot.Cards {
			if card := v.Card(id); card != nil {
				deal.Offers[side].Rarities[i] = card.Rarity
			}
		}
	}
	return deal
}

// isSwap reports whether a deal is of one card for another, which has events of its own.
func isSwap(deal trade.Deal) bool {
	a, b := deal.Offers[0], deal.Offers[1]
	return len(a.Cards) == 1 && len(b.Cards) == 1 && len(a.Amounts)+len(b.Amounts) == 0
}

func swapOf(deal trade.Deal) trade.Swap {
	a, b := deal.Offers[0], deal.Offers[1]
	return trade.Swap{
		Trade:      deal.Trade,
		Players:    deal.Players,
		Cards:      [2]ruleset.CardID{a.Cards[0], b.Cards[0]},
		Rarities:   [2]ruleset.Rarity{a.Rarities[0], b.Rarities[0]},
		Fee:        deal.Fee,
		FeeAmounts: deal.FeeAmounts,
		HeldUntil:  deal.HeldUntil,
	}
}

// settle takes both fees. Each side must then have its offer, and room for the other's, before anything changes hands.
func (f *trades) settle(t *openTrade) {
	v, deal := t.Version, f.dealOf(t)
	if isSwap(deal) {
		replay.Emit(f.Commit, &trade.Settled{Swap: swapOf(deal), Terms: t.terms})
	} else {
		replay.Emit(f.Commit, &trade.OffersSettled{Deal: deal, Terms: t.terms})
	}
	for side, p := range t.Players {
		f.mayTrade(p, v)
		f.Books.PostAll(p.Account(), ledger.Fees, replay.Goods(v.Trades.Cost()), ledger.Terms{Kind: ledger.TradeFee, Cause: t.ID})
		f.needsGoods(p, t.offers[side])
		f.limits.needsRoomToReceive(p, v, deal.Offers[1-side])
		for _, q := range t.offers[1-side].Goods() {
			f.Books.NeedsRoom(v, p, q)
		}
	}
	terms := ledger.Terms{Kind: ledger.Trade, Cause: t.ID, HeldUntil: deal.HeldUntil}
	for side, p := range t.Players {
		f.Books.PostAll(p.Account(), t.Players[1-side].Account(), t.offers[side].Goods(), terms)
	}
	f.count(deal, f.At, +1)
	f.Open.End(&t.UnderWay)
	f.Claims.Add(claims.Ends, t.ID, f.Position, tradeOutcome(deal, f.At))
}

// count adds a trade to its players' limits and caps, or with the sign -1 takes it out.
func (f *trades) count(deal trade.Deal, at calendar.Instant, sign int) {
	for side, p := range f.Players.Pair(deal.Players) {
		p = f.Players.Heir(p.ID)
		offer := deal.Offers[1-side]
		for i, card := range offer.Cards {
			got := origin{at: at, traded: true, card: card, rarity: offer.Rarities[i]}
			f.limits.add(p, gain{got, amounts{times: int64(sign)}})
		}
		f.today.Of(p).add("trade", at, sign)
	}
}

// tradeOutcome hashes what a void quotes of its trade.
func tradeOutcome(deal trade.Deal, at calendar.Instant) claims.Outcome {
	outcome := claims.OutcomeOf([...]any{deal.Players, deal.Fee, amountsOutcome(deal.FeeAmounts), deal.HeldUntil, at})
	for _, offer := range deal.Offers {
		if len(offer.Rarities) != len(offer.Cards) {
			replay.Fail("an offer has %d cards, and %d rarities", len(offer.Cards), len(offer.Rarities))
		}
		outcome = claims.OutcomeOf([...]any{outcome, lotOutcome(offer.Lot)})
		for _, rarity := range offer.Rarities {
			outcome = claims.OutcomeOf([...]any{outcome, rarity})
		}
	}
	return outcome
}

func (f *trades) void() {
	if replay.Has[*trade.Voided](f.Commit) {
		e := replay.Take[*trade.Voided](f.Commit)
		f.undo(e.Deal(), e.SettledAt, e.Void)
		return
	}
	e := replay.Take[*trade.OffersVoided](f.Commit)
	if isSwap(e.Deal) {
		replay.Fail("the void of one card for another is a TradeVoided.v1")
	}
	f.undo(e.Deal, e.SettledAt, e.Void)
}

func (f *trades) undo(deal trade.Deal, settledAt calendar.Instant, recorded ledger.Void) {
	players, r := f.Players.Pair(deal.Players), reverse(f.Engine, deal.Trade, recorded, tradeOutcome(deal, settledAt))
	for side, p := range players {
		r.takeAllBack(players[1-side], p.Account(), deal.Offers[side].Goods(), deal.HeldUntil)
		r.giveAllBack(ledger.Fees, p, replay.Goods(deal.FeeAmounts.WithStars(deal.Fee)), ledger.FeeBack)
	}
	f.count(deal, settledAt, -1)
	r.finish(players[:]...)
}
