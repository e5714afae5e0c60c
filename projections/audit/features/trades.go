package features

import (
	"slices"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/projections/audit/replay"
)

// trades replays the rooms in which two players swap cards and currencies.
type trades struct {
	*replay.Engine
	levels *Levels
	limits *rewardLimits
	today  replay.ByPlayer[dailyCount]
}

func (f *trades) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Tidy(func(p *replay.Player) { f.today.Find(p).tidy(f.At) }),
		replay.Command("open-trade", replay.ByServer, f.open),
		replay.Command("offer-card", replay.ByServer, f.offerCard),
		replay.Command("offer", replay.ByServer, f.offer),
		replay.Command("confirm-trade", replay.ByServer, f.confirm),
		replay.Command("cancel-trade", replay.ByServer, f.cancel),
		replay.Command("void-trade", replay.ByAdmin, f.void),
		replay.Expiry(func(e *trade.Cancelled) { f.Open.Expire(e.Trade) }),
	}
}

type openTrade struct {
	replay.UnderWay
	feature   *trades
	pair      player.Pair
	terms     int
	offers    [2]ledger.Lot
	confirmed [2]bool
}

// sideOf returns the side of a player who must be one of a pair.
func sideOf(players player.Pair, id player.ID) int {
	side := slices.Index(players[:], id)
	if side < 0 {
		replay.Fail("%.64q is neither %s nor %s", id, players[0], players[1])
	}
	return side
}

func (f *trades) mayTrade(p *replay.Player, v *replay.Version) {
	f.levels.needsStanding(p, v)
	if f.today.Of(p).reached("trade", v.Trades.MaxPerDay, v, f.At) {
		replay.Fail("%s has already had the %d trades that a day allows", p.ID, *v.Trades.MaxPerDay)
	}
}

func (f *trades) open() {
	e, rules := replay.Peek[*trade.Opened](f.Commit), replay.Needs(f.Version.Trades, "trades")
	for _, p := range f.Players.Pair(e.Players) {
		f.mayTrade(p, f.Version)
	}
	replay.Emit(f.Commit, &trade.Opened{
		Trade: e.Trade, Players: e.Players, Rules: f.Version.Number,
		Fee: rules.Fee, FeeAmounts: rules.FeeAmounts, ExpiresAt: f.At.Add(rules.Expiry),
	})
	t := &openTrade{UnderWay: replay.UnderWay{ID: e.Trade, Version: f.Version}, feature: f, pair: e.Players}
	f.Open.Begin(t, e.ExpiresAt, e.Players[:]...)
}

func (f *trades) offerCard() {
	e := replay.Peek[*trade.Offered](f.Commit)
	t := replay.Continued[*openTrade](f.Open, e.Trade)
	f.replaceOffer(t, sideOf(t.pair, e.Player), ledger.Lot{Cards: []ruleset.CardID{e.Card}})
	replay.Emit(f.Commit, &trade.Offered{Trade: t.ID, Players: t.pair, Player: e.Player, Card: e.Card, Terms: t.terms})
}

func (f *trades) offer() {
	e := replay.Peek[*trade.OfferMade](f.Commit)
	t := replay.Continued[*openTrade](f.Open, e.Trade)
	rules, lot := t.Version.Trades, ledger.Lot{Cards: slices.Sorted(slices.Values(e.Cards))}
	for currency, amount := range e.Amounts.All() {
		if !slices.Contains(rules.Currencies, currency) || amount < 1 {
			replay.Fail("%d of the currency %.64q cannot be offered", amount, currency)
		}
		lot.Add(ledger.Money(currency).Times(amount))
	}
	if most := max(1, rules.MaxCards); lot.Empty() || len(lot.Cards) > most {
		replay.Fail("the offer is empty, or has more than the %d cards that a side may offer", most)
	}
	f.replaceOffer(t, sideOf(t.pair, e.Player), lot)
	replay.Emit(f.Commit, &trade.OfferMade{Trade: t.ID, Players: t.pair, Player: e.Player, Lot: lot, Terms: t.terms})
}

// replaceOffer makes new terms, unless the side offers what it did before.
func (f *trades) replaceOffer(t *openTrade, side int, lot ledger.Lot) {
	f.needsGoods(t.Players[side], lot)
	if !t.offers[side].Equal(lot) {
		t.offers[side] = lot
		t.terms++
		t.confirmed = [2]bool{}
	}
}

// needsGoods fails unless a player has the amounts of an offer, and its cards in the vault.
func (f *trades) needsGoods(p *replay.Player, lot ledger.Lot) {
	p.NeedsInVault(f.At, lot.Cards...)
	for currency, amount := range lot.Amounts.All() {
		if has := p.Holding(ledger.Money(currency)).Amount; has < amount {
			replay.Fail("%s offers %d %s, but has only %d", p.ID, amount, currency, has)
		}
	}
}

func (f *trades) confirm() {
	e := replay.Peek[*trade.Confirmed](f.Commit)
	t := replay.Continued[*openTrade](f.Open, e.Trade)
	side := sideOf(t.pair, e.Player)
	if t.offers[0].Empty() || t.offers[1].Empty() {
		replay.Fail("%s is confirmed before both have made an offer", t.ID)
	}
	replay.Emit(f.Commit, &trade.Confirmed{Trade: t.ID, Players: t.pair, Player: e.Player, Terms: t.terms})
	t.confirmed[side] = true
	if t.confirmed[1-side] {
		f.settle(t)
	} else if replay.Has[*trade.Settled](f.Commit) || replay.Has[*trade.OffersSettled](f.Commit) {
		replay.Fail("%s is settled, but %s has not confirmed its terms (number %d)", t.ID, t.pair[1-side], t.terms)
	}
}

func (f *trades) cancel() {
	e := replay.Peek[*trade.Cancelled](f.Commit)
	t := replay.Continued[*openTrade](f.Open, e.Trade)
	t.CutShort(player.ByPlayer, t.pair[sideOf(t.pair, e.By)])
}

func (t *openTrade) CutShort(cause player.Cause, by player.ID) {
	replay.Emit(t.feature.Commit, &trade.Cancelled{Trade: t.ID, Players: t.pair, Cause: cause, By: by})
	t.feature.Open.End(&t.UnderWay)
}
