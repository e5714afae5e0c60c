// Package counter owns an admin's reset of what a player has used of a limit.
package counter

import (
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
)

// The refusals about resets.
const (
	UnknownLimit commit.Code = "unknown_limit"
	NothingUsed  commit.Code = "nothing_used"
)

// Counters is the feature. The counts themselves are the world's.
type Counters struct {
	world *feature.World
}

// Declare registers the feature.
func (c *Counters) Declare(world *feature.World) feature.Declaration {
	c.world = world
	return feature.Declaration{Events: []feature.Event{{Topic: "players", ForServers: true, Fold: feature.On(c.foldReset)}}}
}

func (c *Counters) foldReset(e *limits.Reset) {
	c.world.Usage.Reset(e)
	c.world.Quotas.Reset(e)
}

// Reset completes an event that names a player, a counter and a reason. It also
// returns what the counter shows now.
func (c *Counters) Reset(m feature.Moment, e *limits.Reset) (was int64, err error) {
	if err := c.world.Roster.AllExist(e.Player); err != nil {
		return 0, err
	}
	if e.Limit != "" {
		was, err = c.resetLimit(e, m.Now)
	} else {
		was, err = c.resetQuota(e, m.Now)
	}
	if err == nil && was == 0 {
		err = commit.Refuse(NothingUsed, "%s has used nothing of that limit in its current period", e.Player)
	}
	return was, err
}

func (c *Counters) resetLimit(e *limits.Reset, now calendar.Instant) (was int64, _ error) {
	current, usage := c.world.Rulebook.Current(), &c.world.Usage
	i := slices.IndexFunc(current.Rules.Limits, func(l ruleset.Limit) bool { return l.ID == e.Limit })
	if i < 0 {
		return 0, commit.Refuse(UnknownLimit, "the rule set has no limit %q", e.Limit)
	}
	won := usage.Won(e.Player, current.Rules, current.LiveEvents, now)[i]
	e.Measure, e.Since, e.Used = won.Limit.Measure, won.Period.From, won.Used
	return usage.Counters(e.Player, current.Rules, current.LiveEvents, now)[i].Used, nil
}

func (c *Counters) resetQuota(e *limits.Reset, now calendar.Instant) (was int64, _ error) {
	rules := c.world.Rules()
	var quota *ruleset.Quota
	if exchange := rules.Exchange(e.Exchange); exchange != nil {
		quota = exchange.Limit
	}
	if pack := ruleset.Find(rules.ShopPacks(), func(p ruleset.ShopPack) bool { return p.ID == e.Pack }); pack != nil {
		quota = pack.Limit
	}
	if quota == nil {
		return 0, commit.Refuse(UnknownLimit, "the rule set has no limit on the %s", e.Quota())
	}
	tally := c.world.Quotas.Get(e.Player, e.Quota())
	e.Since, e.Used = tally.Since, tally.In(rules.Period(quota.Per, now))
	return e.Used, nil
}
