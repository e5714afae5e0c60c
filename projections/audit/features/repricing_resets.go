package features

import (
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
)

// reset follows a reset of a counter, by an admin or as a correction restates it.
func (l *secondLook) reset(p *lookedAt, e *limits.Reset) {
	if e.Exchange != "" {
		if p.quotas == nil {
			p.quotas = map[string]*dueCount{}
		}
		p.quotas[e.Exchange] = &dueCount{since: e.Since}
	}
	if e.Limit == "" {
		return
	}
	if e.Correction == "" {
		due := &limits.Reset{Player: e.Player, Limit: e.Limit, Measure: e.Measure, Since: e.Since, Used: e.Used}
		limit := ruleset.Find(l.real.Limits, func(limit ruleset.Limit) bool { return limit.ID == e.Limit })
		if p.affected && limit.General() {
			due.Used = p.won(limit, e.Since)
		}
		p.resets = append(p.resets.without(e.Limit), due)
	}
	p.wrongResets = p.wrongResets.without(e.Limit)
	for _, due := range p.resets {
		if due.Limit == e.Limit && due.Since == e.Since && due.Used != e.Used {
			p.wrongResets = append(p.wrongResets, due)
		}
	}
}
