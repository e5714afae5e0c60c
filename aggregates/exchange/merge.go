package exchange

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// JoinLimits returns the uses that a merge counts for the new id, by exchange.
func (x *Exchanges) JoinLimits(from, into player.ID, now calendar.Instant) map[string]limits.Tally {
	rules := x.world.Rules()
	return x.world.Quotas.Join(rules, from, into, quotaName(""), func(id string) *ruleset.Quota {
		if rule := rules.Exchange(id); rule != nil {
			return rule.Limit
		}
		return nil
	}, now)
}

// SetLimits folds what JoinLimits returned.
func (x *Exchanges) SetLimits(id player.ID, tallies map[string]limits.Tally) {
	for _, exchange := range slices.Sorted(maps.Keys(tallies)) {
		x.world.Quotas.Set(id, quotaName(exchange), new(tallies[exchange]))
	}
}
