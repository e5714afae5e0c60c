package reprice

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

type awardKey struct {
	player       player.ID
	event, prize string
}

func (p *pricer) award(e *prize.Awarded, at calendar.Instant) priced {
	paid := reward.Worth{Stars: e.Stars, Amounts: e.Amounts}
	r := priced{Player: e.Player, Change: reward.Change{Reward: e.Award, Kind: reward.Prize, At: at, Was: paid, Now: paid}}
	key := awardKey{e.Player, e.Event, e.Prize}
	if version := p.rulesFor(e.Player); version != nil {
		entry := prizeOn(version.Rules, key, at)
		if entry == nil || version != p.real && p.hasHad(key, entry, version.Rules, at) {
			r.Now = reward.Worth{Blocked: true}
			return r
		}
		r.Now = p.trim(e, entry, version.Rules)
	}
	p.awards[key] = at
	return r
}

// prizeOn returns a prize of a live event that is on, or nil.
func prizeOn(rules *ruleset.RuleSet, key awardKey, at calendar.Instant) *ruleset.Prize {
	event := ruleset.Find(rules.Events, func(e ruleset.LiveEvent) bool { return e.ID == key.event })
	if event == nil || at < event.From || at >= event.Until {
		return nil
	}
	return ruleset.Find(event.Prizes, func(entry ruleset.Prize) bool { return entry.ID == key.prize })
}

func (p *pricer) hasHad(key awardKey, entry *ruleset.Prize, rules *ruleset.RuleSet, at calendar.Instant) bool {
	last, had := p.awards[key]
	return had && (entry.Every != ruleset.PerDay || rules.Timezone.Day(at).Contains(last))
}

// trim returns the worth of a prize, less what a ceiling would have withheld.
func (p *pricer) trim(e *prize.Awarded, entry *ruleset.Prize, rules *ruleset.RuleSet) reward.Worth {
	due, paid := reward.Total(entry.Reward()), e.Amounts.WithStars(e.Stars)
	for currency := range e.WithheldAmounts.WithStars(e.Withheld) {
		room := p.room(e.Player, currency, paid[currency], ceilingOf(p.real.Rules, currency), ceilingOf(rules, currency))
		due[currency] = min(due[currency], room)
	}
	return reward.Giving(due)
}
