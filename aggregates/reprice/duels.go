package reprice

import (
	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// openDuel is a duel that is priced again, from its start to its end.
type openDuel struct {
	// real is what the ledger has promised, and due what it would have.
	real, due duel.Repriced
	// counters are the player's at the start, as they would have been.
	counters []limits.Counter
}

// misprices reports whether a win could give other than it should.
func (d *openDuel) misprices() bool {
	real, due := d.real.Allowance, d.due.Allowance
	return real.Rewarded() != due.Rewarded() || due.Rewarded() && (real.MaxStars != due.MaxStars || d.real.Pay != d.due.Pay)
}

func (p *pricer) start(e *duel.Started, at calendar.Instant) {
	version := p.rulesFor(e.Player)
	if version == nil {
		return
	}
	d := &openDuel{counters: p.usage.Counters(e.Player, version.Rules, version.LiveEvents, at)}
	d.real = duel.Repriced{Duel: e.Duel, Player: e.Player, Allowance: e.Allowance, Pay: duel.PayOf(p.real.Rules)}
	d.due = duel.Repriced{Duel: e.Duel, Player: e.Player, Allowance: limits.Allow(d.counters), Pay: duel.PayOf(version.Rules)}
	d.due.Allowance.CardLimits = e.Allowance.CardLimits
	p.duels[e.Duel] = d
}

// promise follows a correction of an open duel.
func (p *pricer) promise(e *duel.Repriced) {
	if d := p.duels[e.Duel]; d != nil {
		d.real = *e
	}
}

func (p *pricer) end(e *duel.Ended, at calendar.Instant) (r priced, won bool) {
	d := p.duels[e.Duel]
	delete(p.duels, e.Duel)
	if e.Outcome != duel.Win {
		return r, false
	}
	paid := e.Loot.Worth()
	r = priced{Player: e.Player, duel: d, Change: reward.Change{Reward: e.Duel, Kind: reward.Duel, At: at, Was: paid, Now: paid}}
	if e.Loot != nil {
		r.Card, r.Rarity = e.Loot.Card, e.Loot.Rarity
	}
	if d != nil {
		r.Now = p.win(d, e)
	}
	if !r.Now.Blocked {
		p.usage.Record(e.Player, duel.Counted(r.Change, r.Now), p.events)
	}
	return r, true
}

// win returns what a win would have been worth.
func (p *pricer) win(d *openDuel, e *duel.Ended) reward.Worth {
	if !d.due.Allowance.Rewarded() {
		return reward.Worth{Blocked: true}
	}
	stars := d.due.Stars.For(e.Rank, e.Axis)
	if most := d.due.Allowance.MaxStars; most > 0 {
		stars = min(stars, most)
	}
	if e.Loot != nil && e.Loot.OverCeiling > 0 {
		stars = min(stars, p.room(e.Player, ruleset.StarsID, e.Loot.Stars, d.real.MaxBalance, d.due.MaxBalance))
	}
	return reward.Worth{Stars: stars}
}
