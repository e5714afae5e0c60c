package simulation

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// quotaKey names a limit by its player, and a budget by its currency or "cards".
type quotaKey struct{ kind, rule, subject string }

// quota is a count, which a new one replaces when its first use is before the current period.
type quota struct {
	since calendar.Instant
	used  int64
}

// claim is what a command adds to a quota.
type claim struct {
	quotaKey
	per          ruleset.Window
	amount, most int64
}

// counting returns the quota that a claim adds to.
func (m *model) counting(s step, c claim) *quota {
	q := m.quotas[c.quotaKey]
	if q != nil && (q.since == s.answer.At || q.used > 0 && q.since >= m.rules().Period(c.per, s.answer.At).From) {
		return q
	}
	return &quota{since: s.answer.At}
}

func (m *model) exceeds(s step, claims []claim) bool {
	return slices.ContainsFunc(claims, func(c claim) bool { return m.counting(s, c).used+c.amount > c.most })
}

// use counts some claims, and returns what takes them back.
func (m *model) use(s step, claims []claim) (undo func()) {
	m.require(!m.exceeds(s, claims), "a limit or a budget has no room for %+v", claims)
	var counted []*quota
	for _, c := range claims {
		q := m.counting(s, c)
		q.used += c.amount
		m.quotas[c.quotaKey] = q
		counted = append(counted, q)
	}
	return func() {
		for i, q := range counted {
			if q.used >= claims[i].amount {
				q.used -= claims[i].amount
			}
		}
	}
}

// limitClaims returns the claim on a player's limit, unless that is nil.
func limitClaims(s step, kind, rule string, limit *ruleset.Quota, times int64) []claim {
	if limit == nil {
		return nil
	}
	return []claim{{quotaKey: quotaKey{kind, rule, s.text("player")}, per: limit.Per, amount: times, most: limit.Times}}
}

// deal is what an exchange command asks for.
type deal struct {
	rule          ruleset.Exchange
	took, gave    goods
	limit, budget []claim
}

// deal works a command out, whose rule and cards must be sound.
func (m *model) deal(s step) (d deal) {
	d.rule = find(m, m.rules().Exchanges, func(e ruleset.Exchange) bool { return e.ID == s.text("exchange") })
	times := cmp.Or(s.body.Get("times").Int(), 1)
	took, gave := m.chosen(s, d.rule, int(times))
	d.took, d.gave = m.total(s, d.rule.Take, took, times), m.total(s, d.rule.Give, gave, times)
	d.limit = limitClaims(s, "exchange", d.rule.ID, d.rule.Limit, times)
	budget := cmp.Or(d.rule.Budget, &ruleset.Budget{})
	spend := func(subject string, amount, most int64) {
		if amount > 0 && most > 0 {
			d.budget = append(d.budget, claim{quotaKey: quotaKey{"budget", d.rule.ID, subject}, per: budget.Per, amount: amount, most: most})
		}
	}
	for currency, most := range budget.Amounts.All() {
		spend(string(currency), d.gave.amounts[currency], most)
	}
	spend("cards", int64(len(d.gave.cards)), budget.Cards)
	return d
}

// chosen splits the cards of a request, which are for one time or for all.
func (m *model) chosen(s step, rule ruleset.Exchange, times int) (took, gave []int64) {
	cards := m.cards(s.body.Get("cards"))
	takes, gives := cmp.Or(rule.Take.Choice, &ruleset.CardChoice{}).Count, cmp.Or(rule.Give.Choice, &ruleset.CardChoice{}).Count
	switch len(cards) {
	case takes + gives:
		return slices.Repeat(cards[:takes], times), slices.Repeat(cards[takes:], times)
	case (takes + gives) * times:
		return cards[:takes*times], cards[takes*times:]
	}
	m.require(false, "%d cards were named, for %d at a time", len(cards), takes+gives)
	return nil, nil
}

// total returns what one side of an exchange comes to.
func (m *model) total(s step, side ruleset.Side, chosen []int64, times int64) goods {
	total := goods{amounts: ruleset.Amounts{}, cards: append(slices.Repeat(numbers(side.Cards), int(times)), chosen...)}
	for currency, amount := range side.Amounts {
		total.amounts[currency] = amount * times
	}
	for currency, amount := range amountsIn(s.body) {
		if most, open := side.UpTo[currency]; open {
			m.require(amount <= most, "%d %s is more than the %d allowed", amount, currency, most)
			total.amounts[currency] = amount * times
		}
	}
	for _, id := range chosen {
		card := m.rules().Card(ruleset.CardID(id))
		m.require(card != nil && card.Rarity == side.Choice.Rarity, "card %d is not %s", id, side.Choice.Rarity)
	}
	return total
}

func (m *model) exchange(s step) {
	a, d, ref := m.active(s.text("player")), m.deal(s), s.text("ref")
	m.require(d.rule.OpenAt(s.answer.At), "the exchange is not on")
	m.require(m.receipts[ref] == "" && (ref != "" || !d.rule.NeedsRef), "the ref %q is missing, or paid as %s", ref, m.receipts[ref])
	if ref != "" {
		m.receipts[ref] = s.result.Get("receipt").Str
	}
	claims := slices.Concat(d.limit, d.budget)
	uncount := m.use(s, claims)
	gifts := func(a *account) copies {
		if d.rule.Bound {
			return a.bound
		}
		return a.free
	}
	m.charge(a, d.took.amounts)
	m.take(a.free, d.took.cards...)
	m.payInFull(a, m.rules(), d.gave.amounts)
	gifts(a).addAll(d.gave.cards)
	m.require(d.took.equal(m.goodsIn(s.result.Get("took"))) && d.gave.equal(m.goodsIn(s.result.Get("gave"))),
		"it should take %v and give %v: %s", d.took, d.gave, s.result)
	m.expectBalances(s, a)
	var made *thing
	made = m.done(s, "receipt", func(r *reversal) {
		a := a.heir()
		recount(claims, made.worth)
		uncount()
		r.money(a, made.worth.Gives())
		r.cards(gifts(a), d.gave.cards...)
		a.pay(m.rules(), made.worth.Price)
		a.free.addAll(d.took.cards)
	})
	made.worth = reward.Giving(d.gave.amounts)
	made.worth.Price = reward.Total(d.took.amounts)
}
