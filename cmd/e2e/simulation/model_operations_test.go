package simulation

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/season"
)

func (m *model) withdrawRules(step) {
	m.require(m.waiting != nil, "no rule set is waiting")
	m.waiting = nil
}

// resetCounter leaves the limits on rewards to verify.
func (m *model) resetCounter(s step) {
	for _, kind := range []string{"exchange", "pack"} {
		if q := m.quotas[quotaKey{kind, s.text(kind), s.text("player")}]; q != nil {
			m.expect(s, "was", q.used)
			q.used = 0
		}
	}
}

// onTime follows a waiting rule set that takes effect, or a season's prize. The winner's rank is left to verify.
func (m *model) onTime(event commit.Event, now calendar.Instant) {
	paid, isPrize := event.(*season.PrizePaid)
	if !isPrize {
		m.require(m.waiting != nil && m.waitingUntil <= now, "no rule set is due")
		m.versions, m.waiting = append(m.versions, m.waiting), nil
		return
	}
	a, prize := m.account(string(paid.Player)), m.rules().Ladder(paid.Ladder).Prize(paid.Rank)
	a.pay(m.rules(), prize.Reward())
	a.free.addAll(numbers(prize.Cards))
}
