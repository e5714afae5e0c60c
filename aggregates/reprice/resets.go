package reprice

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
)

// reset follows an admin's reset of a counter, which would have forgiven what the rewards
// before it should have been worth. A limit on one card or rarity decides no worth.
func (p *pricer) reset(e *limits.Reset, at calendar.Instant) {
	if e.Correction != "" {
		return
	}
	if e.Exchange != "" {
		p.quotas[quotaKey{e.Player, e.Exchange}] = limits.Tally{Since: e.Since}
	}
	due := *e
	if p.gaps[e.Player] != nil {
		for _, won := range p.usage.Won(e.Player, p.real.Rules, p.real.LiveEvents, at) {
			if won.Limit.ID == e.Limit && won.Limit.General() {
				due.Used = won.Used
			}
		}
	}
	p.usage.Reset(&due)
}

// checkReset notes whether the reset that is now in force for a limit forgives another amount than it should.
func (r *Replay) checkReset(e *limits.Reset) {
	due, found := r.pricer.usage.Forgiven(e.Player, e.Limit, e.Since)
	r.change(e.Player, func(d *difference) {
		d.resets = slices.DeleteFunc(slices.Clone(d.resets), func(old limits.Reset) bool { return old.Limit == e.Limit })
		if found && due != e.Used {
			d.resets = append(d.resets, limits.Reset{Player: e.Player, Limit: e.Limit, Measure: e.Measure, Since: e.Since, Used: due})
		}
	})
}
