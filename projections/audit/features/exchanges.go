package features

import (
	"slices"

	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/claims"
	"starledger/projections/audit/replay"
)

// The most that one exchange may be repeated, and the most copies on one of its sides.
const (
	maxTimes     = 1_000_000
	maxExchanged = 10_000
)

// exchanges replays what the rule set's exchanges take and give.
type exchanges struct {
	*replay.Engine
	caps exchangeCaps
}

func newExchanges(e *replay.Engine) *exchanges {
	return &exchanges{Engine: e, caps: newExchangeCaps(e.Commit)}
}

func (f *exchanges) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("exchange", replay.ByServer, f.exchange),
		replay.Command("void-exchange", replay.ByAdmin, f.void),
	}
}

func (f *exchanges) exchange() {
	e := replay.Peek[*exchange.Made](f.Commit)
	p, rule := f.Players.Unfrozen(e.Player), f.ruleOf(e)
	deal := exchange.Deal{
		Receipt:  f.Numbered("exchange"),
		Player:   p.ID,
		Exchange: rule.ID,
		Times:    e.Times,
		Ref:      e.Ref,
		Took:     f.total(rule.Take, e.Took, e.Times),
		Gave:     f.total(rule.Give, e.Gave, e.Times),
		Bound:    rule.Bound && rule.Give.Copies() > 0,
	}
	for _, card := range deal.Gave.Cards {
		if rule.Give.Choice != nil && !f.Version.NeedsCard(card).Obtainable {
			replay.Fail("card %d is chosen, but is not obtainable", card)
		}
	}
	replay.Emit(f.Commit, &exchange.Made{Deal: deal, Usage: f.caps.use(rule, &deal)})

	account, terms := ledger.OfExchange(rule.ID), ledger.Terms{Kind: ledger.Exchange, Cause: deal.Receipt}
	p.NeedsInVault(f.At, deal.Took.Cards...)
	f.Books.PostAll(p.Account(), account, deal.Took.Goods(), terms)
	terms.Bound = deal.Bound
	for _, q := range deal.Gave.Goods() {
		f.Books.PayInFull(f.Version, account, p, q, terms)
	}
	if deal.Ref != "" {
		f.Claims.Add(claims.UsesRef, deal.Ref, f.Position, 0)
	}
	f.Claims.Add(claims.Ends, deal.Receipt, f.Position, exchangeOutcome(&deal, f.At))
	f.Summary.Exchanges++
}

// ruleOf returns the rule of an exchange, which must allow it now.
func (f *exchanges) ruleOf(e *exchange.Made) *ruleset.Exchange {
	rule := f.Version.Exchange(e.Exchange)
	switch {
	case rule == nil:
		replay.Fail("rule-set version %d has no exchange %.64q", f.Version.Number, e.Exchange)
	case f.At < rule.From || rule.Until != 0 && f.At >= rule.Until:
		replay.Fail("the exchange %s is not on", rule.ID)
	case rule.NeedsRef && e.Ref == "":
		replay.Fail("the exchange %s needs a ref", rule.ID)
	case e.Times < 1 || e.Times > maxTimes || e.Times*int64(max(rule.Take.Copies(), rule.Give.Copies())) > maxExchanged:
		replay.Fail("the exchange %s cannot be made %d times at once", rule.ID, e.Times)
	}
	return rule
}

// total works out what one side comes to over all times. From the recorded lot it
// takes only what the rule leaves to the request.
func (f *exchanges) total(side ruleset.Side, recorded ledger.Lot, times int64) (due ledger.Lot) {
	for currency, most := range side.UpTo.All() {
		amount := recorded.Amounts[currency]
		if amount < 0 || amount%times != 0 || amount/times > most {
			replay.Fail("%d %s is not %d times an amount of up to %d", amount, currency, times, most)
		}
		due.Add(ledger.Money(currency).Times(amount))
	}
	if len(side.UpTo) > 0 && due.Empty() {
		replay.Fail("the exchange names none of the amounts that its rule leaves open")
	}
	for currency, amount := range side.Amounts {
		if amount > ruleset.MaxBalance/times {
			replay.Fail("%d times %d %s is more than anyone can own", times, amount, currency)
		}
		due.Add(ledger.Money(currency).Times(amount * times))
	}
	if len(side.Cards) > 0 {
		due.Cards = slices.Repeat(side.Cards, int(times))
	}
	if side.Choice != nil {
		f.needsChoice(side.Choice, recorded.Cards, times)
		due.Cards = recorded.Cards
	}
	return due
}

func (f *exchanges) needsChoice(choice *ruleset.CardChoice, cards []ruleset.CardID, times int64) {
	if due := int64(choice.Count) * times; int64(len(cards)) != due {
		replay.Fail("%d cards are chosen, but the rule calls for %d", len(cards), due)
	}
	for _, id := range cards {
		if card := f.Version.NeedsCard(id); card.Rarity != choice.Rarity {
			replay.Fail("card %d is %s, but the rule calls for %s", id, card.Rarity, choice.Rarity)
		}
	}
}

// exchangeOutcome hashes what a void quotes of its exchange.
func exchangeOutcome(d *exchange.Deal, at calendar.Instant) claims.Outcome {
	return claims.OutcomeOf([...]any{d.Player, d.Exchange, d.Times, d.Ref, d.Bound, at, lotOutcome(d.Took), lotOutcome(d.Gave)})
}

func (f *exchanges) void() {
	e := replay.Take[*exchange.Voided](f.Commit)
	p, account := f.Players.Get(e.Player), ledger.OfExchange(e.Exchange)
	r := reverse(f.Engine, e.Receipt, e.Void, exchangeOutcome(&e.Deal, e.MadeAt))
	worth := voidedWorth(e)
	replay.Expect("the void", e.Usage, f.caps.undo(&e.Deal, worth))
	for _, q := range replay.Goods(worth.Amounts.WithStars(worth.Stars), e.Gave.Cards...) {
		if e.Bound && q.Asset.IsCard() {
			r.takeBackBound(p, account, q.Asset)
		} else {
			r.takeBack(p, account, q.Asset, q.Amount, 0)
		}
	}
	r.giveAllBack(account, p, replay.Goods(worth.Price, e.Took.Cards...), ledger.Voiding)
	r.finish(p)
}
