package features

import (
	"slices"
	"sort"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// lookedAtDuel is an open duel, with what it has been promised and what it should have been.
type lookedAtDuel struct {
	real, due       limits.Allowance
	realPay, duePay duel.Pay
}

func payOf(v *replay.Version) (pay duel.Pay) {
	if v.Duels != nil && v.Stars != nil {
		pay.Stars, pay.MaxBalance = v.Duels.Stars, v.Stars.MaxBalance
	}
	return pay
}

func (d *lookedAtDuel) promise(allowance limits.Allowance, pay duel.Pay) {
	d.real, d.realPay = allowance, pay
}

// misprices is false for no duel.
func (d *lookedAtDuel) misprices() bool {
	if d == nil {
		return false
	}
	realBlocked, dueBlocked := len(d.real.BlockedBy) > 0, len(d.due.BlockedBy) > 0
	if realBlocked || dueBlocked {
		return realBlocked != dueBlocked
	}
	return d.real.MaxStars != d.due.MaxStars || d.realPay != d.duePay
}

func (l *secondLook) startDuel(p *lookedAt, e *duel.Started) {
	v := l.rulesFor(p)
	if v == nil {
		return
	}
	p.duel = &lookedAtDuel{real: e.Allowance, realPay: payOf(l.real), duePay: payOf(v)}
	for i := range v.Limits {
		limit := &v.Limits[i]
		period, on := periodOf(v, limit, l.at)
		if !on || !limit.General() || !slices.Contains(limit.Sources, ruleset.SourceDuel) {
			continue
		}
		used := max(0, p.won(limit, period.From)-p.resets.forgiven(limit, period.From))
		room, due := limit.Max-used, &p.duel.due
		if room <= 0 {
			due.BlockedBy = append(due.BlockedBy, limit.ID)
		} else if limit.Measure == ruleset.MeasureStars && (due.MaxStars == 0 || room < due.MaxStars) {
			due.MaxStars = room
		}
	}
}

// won returns how much of a limit the player's wins from an instant on should have used.
func (p *lookedAt) won(limit *ruleset.Limit, from calendar.Instant) (used int64) {
	for _, win := range p.wins[p.firstWinFrom(from):] {
		used += win.counts(limit)
	}
	return used
}

func (p *lookedAt) firstWinFrom(from calendar.Instant) int {
	return sort.Search(len(p.wins), func(i int) bool { return p.wins[i].at >= from })
}

func (l *secondLook) endDuel(p *lookedAt, e *duel.Ended) {
	d := p.duel
	p.duel = nil
	if e.Outcome != duel.Win {
		return
	}
	c := winOf(e.Duel, l.at, e.Loot)
	c.Now = c.Was
	if d != nil {
		c.Now = p.winWorth(d, e)
		p.earn(c)
	}
	if !c.Now.Blocked {
		p.wins = append(p.wins, winAt(c, c.Now, +1))
	}
}

// winOf returns a win with what its loot was worth.
func winOf(id string, at calendar.Instant, loot *duel.Loot) reward.Change {
	c := reward.Change{Reward: id, Kind: reward.Duel, At: at, Was: reward.Worth{Blocked: loot == nil}}
	if loot != nil {
		c.Card, c.Rarity, c.Was.Stars = loot.Card, loot.Rarity, loot.Stars
	}
	return c
}

// voidedWin returns the win that a void undoes, with the worth that it had by then.
func voidedWin(e *duel.Voided) reward.Change {
	c := winOf(e.Duel, e.EndedAt, e.Loot)
	if e.Repriced != nil {
		c.Was = *e.Repriced
	}
	return c
}

func (p *lookedAt) winWorth(d *lookedAtDuel, e *duel.Ended) reward.Worth {
	if len(d.due.BlockedBy) > 0 {
		return reward.Worth{Blocked: true}
	}
	stars := d.duePay.Stars.For(e.Rank, e.Axis)
	if d.due.MaxStars > 0 && stars > d.due.MaxStars {
		stars = d.due.MaxStars
	}
	if e.Loot != nil && e.Loot.OverCeiling > 0 {
		stars = p.fit(ruleset.StarsID, stars, e.Loot.Stars, d.duePay.MaxBalance-d.realPay.MaxBalance)
	}
	return reward.Worth{Stars: stars}
}

func (p *lookedAt) voidWin(e *duel.Voided) {
	c := voidedWin(e)
	p.wins = slices.Insert(p.wins, p.firstWinFrom(c.At+1), winAt(c, p.void(e.Duel, c.Was), -1))
}

// reprice gives an open duel the terms of a correction.
func (d *openDuel) reprice(e *duel.Repriced) {
	started := *d.started
	started.Allowance, started.Repriced = e.Allowance, &e.Pay
	d.started = &started
}
