package features

import (
	"slices"

	"starledger/aggregates/prize"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

func (l *secondLook) award(p *lookedAt, e *prize.Awarded) {
	had := award{event: e.Event, prize: e.Prize, at: l.at}
	same := func(a award) bool { return a.event == e.Event && a.prize == e.Prize }
	if v := l.rulesFor(p); v != nil {
		c := reward.Change{Reward: e.Award, Kind: reward.Prize, At: l.at, Was: reward.Worth{Stars: e.Stars, Amounts: e.Amounts}}
		c.Now = l.prizeWorth(p, v, e, ruleset.Find(p.awards, same))
		p.earn(c)
		if c.Now.Blocked {
			return
		}
	}
	p.awards = append(slices.DeleteFunc(p.awards, same), had)
}

// prizeWorth returns what an award should have been worth. last is when the player had that prize before, if ever.
func (l *secondLook) prizeWorth(p *lookedAt, v *replay.Version, e *prize.Awarded, last *award) reward.Worth {
	var entry *ruleset.Prize
	for _, event := range v.Events {
		if event.ID == e.Event && event.From <= l.at && l.at < event.Until {
			entry = ruleset.Find(event.Prizes, func(entry ruleset.Prize) bool { return entry.ID == e.Prize })
		}
	}
	if entry == nil {
		return reward.Worth{Blocked: true}
	}
	if v != l.real && last != nil && (entry.Every == "" || v.Period(ruleset.PerDay, l.at).Contains(last.at)) {
		return reward.Worth{Blocked: true}
	}
	gives, paid, withheld := signedSum{}, e.Amounts.WithStars(e.Stars), e.WithheldAmounts.WithStars(e.Withheld)
	for id, amount := range entry.Reward() {
		if withheld[id] > 0 {
			real, _ := l.real.Currency(id)
			due, _ := v.Currency(id)
			amount = p.fit(id, amount, paid[id], due.MaxBalance-real.MaxBalance)
		}
		gives.add(id, amount)
	}
	return worthOf(gives)
}
