package reprice

import (
	"starledger/aggregates/duel"
	"starledger/aggregates/limits"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// difference is what is left to correct for one player. As in any table, it is never changed in place.
type difference struct {
	// rewards are those that are not at their due worth, and weight is the sum of their weights.
	rewards []reward.Change
	weight  int
	// unsettled is the difference of rewards that have been repriced.
	unsettled ruleset.Amounts
	// duel is what an open duel should pay, if it pays otherwise.
	duel *duel.Repriced
	// resets are what admins' resets of counters should have been, where they were otherwise.
	resets []limits.Reset
}

func (d *difference) add(change reward.Change) {
	d.rewards, d.weight = append(d.rewards, change), d.weight+weightOf(change)
}

// reprice follows a correction that gave some rewards another worth. If that was an earlier
// correction, with other terms, the new worth may differ from the due one in its turn.
func (d *difference) reprice(made []reward.Change) {
	unsettled, worths := reward.Sum(reward.Total(d.unsettled)), map[string]reward.Worth{}
	for _, change := range made {
		unsettled.AddAll(change.Difference())
		worths[change.Reward] = change.Now
	}
	before := d.rewards
	d.rewards, d.weight, d.unsettled = nil, 0, ruleset.Amounts(unsettled)
	for _, change := range before {
		if worth, repriced := worths[change.Reward]; repriced {
			change.Was = worth
			delete(worths, change.Reward)
		}
		if !change.Was.Equal(change.Now) {
			d.add(change)
		}
	}
	for _, change := range made {
		if _, wasDue := worths[change.Reward]; wasDue {
			change.Was, change.Now = change.Now, change.Was
			d.add(change)
		}
	}
}

// stepWeight bounds the rewards that one step reprices, so that its commit stays small.
const stepWeight = 1000

// weightOf is 1 for a duel, and more for a reward that takes more room.
func weightOf(c reward.Change) int {
	return 1 + len(c.Was.Amounts) + len(c.Was.Price) + len(c.Now.Amounts) + len(c.Now.Price) + len(c.Budgeted)
}

// parts returns how many steps settle a player.
func (d difference) parts() int64 {
	if len(d.rewards) == 0 && len(d.unsettled) == 0 && d.duel == nil && len(d.resets) == 0 {
		return 0
	}
	return int64(max(1, (d.weight+stepWeight-1)/stepWeight))
}

// nextPart returns the rewards of the next step.
func (d difference) nextPart() []reward.Change {
	weight := 0
	for i, change := range d.rewards {
		if weight >= stepWeight {
			return d.rewards[:i]
		}
		weight += weightOf(change)
	}
	return d.rewards
}
