package simulation

import (
	"maps"

	"starledger/aggregates/debt"
	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// correct follows a step of a correction, or a repayment. It takes the due worths and
// tallies from the events, since verify works those out. What was paid before, and what
// moves now, it knows itself.
func (m *model) correct(events []commit.Event) {
	for _, event := range events {
		switch e := event.(type) {
		case *reward.Repriced:
			m.reprice(m.account(string(e.Player)), e.Rewards)
		case *exchange.Recounted:
			if e.Limit != nil {
				m.recount(quotaKey{"exchange", e.Exchange, string(e.Player)}, *e.Limit)
			}
			for subject, tally := range e.Budget {
				m.recount(quotaKey{"budget", e.Exchange, subject}, tally)
			}
		case *duel.Repriced:
			m.in(e.Duel, func(t *thing) { t.repriced = e })
		case *reprice.Settled:
			m.settle(m.account(string(e.Player)))
		case *debt.Repaid:
			a := m.account(string(e.Player))
			var all reversal
			reward.Sum(a.debts).SubtractAll(all.money(a, a.debts))
			m.require(maps.Equal(a.debts, e.Debts), "%s should still owe %v, not %v", e.Player, a.debts, e.Debts)
		}
	}
}

// recount may meet no quota, since a merge leaves those of past periods behind.
func (m *model) recount(key quotaKey, tally limits.Tally) {
	if m.quotas[key] == nil {
		m.quotas[key] = &quota{since: tally.Since}
	}
	m.quotas[key].used = tally.Used
}

func (m *model) reprice(a *account, changes []reward.Change) {
	for _, change := range changes {
		t := m.ended[change.Reward]
		if t == nil || t.voided || m.account(t.players[0]).heir() != a {
			m.require(false, "%s is no reward of this player that stands", change.Reward)
			return
		}
		m.require(t.worth.Equal(change.Was), "%s was worth %+v, not %+v", t.id, t.worth, change.Was)
		t.worth = change.Now
		a.unsettled.AddAll(change.Difference())
	}
}

func (m *model) settle(a *account) {
	for currency, amount := range a.unsettled {
		if amount > 0 {
			a.pay(m.rules(), ruleset.Amounts{currency: amount})
			continue
		}
		taken := min(-amount, a.money[currency])
		a.money[currency] -= taken
		if m.correctsWithDebt {
			reward.Sum(a.debts).Add(currency, -amount-taken)
		}
	}
	clear(a.unsettled)
}

// couldRepay reports whether the player has some of a currency that they owe.
func (a *account) couldRepay() bool {
	for currency := range a.debts {
		if a.money[currency] > 0 {
			return true
		}
	}
	return false
}

// recount makes an exchange's claims those of its worth.
func recount(claims []claim, worth reward.Worth) {
	for i, c := range claims {
		if worth.Blocked {
			claims[i].amount = 0
		} else if c.kind == "budget" && c.subject != "cards" {
			claims[i].amount = worth.Gives()[ruleset.CurrencyID(c.subject)]
		}
	}
}
