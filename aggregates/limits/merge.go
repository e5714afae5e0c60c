package limits

import (
	"cmp"
	"slices"
	"strings"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Merge folds a merge: the old id's rewards count for the new one.
func (u *Usage) Merge(e *player.Merge) {
	old := u.take(e.From)
	if len(old.Rewards) == 0 {
		return
	}
	own := u.take(e.Into)
	both := History{Rewards: slices.Concat(own.Rewards, old.Rewards)}
	slices.SortStableFunc(both.Rewards, func(a, b Reward) int { return cmp.Compare(a.At, b.At) })
	// A reward that is as old as one of the sums counts as a sum of one.
	for _, h := range [...]History{own, old} {
		if h.Merged > 0 {
			both.Merged = max(both.Merged, len(both.Rewards)-len(since(both.Rewards, h.Rewards[h.Merged-1].At+1)))
		}
	}
	u.Players.Set(e.Into, both)
	u.Players.Delete(e.From)
}

// Merge folds a merge for one kind of action: the old id's count for the new one.
func (d *Daily) Merge(e *player.Merge, what string) {
	actions, _ := d.Players.Get(e.From)
	for _, action := range actions {
		if action.What == what {
			d.Record(e.Into, action)
		}
	}
}

// Join returns the tallies that a merge changes for the new id, of the things whose names start with
// a prefix, and by the rest of the name. quotaOf returns nil for a thing that now has no limit.
func (q *Quotas) Join(
	rules *ruleset.RuleSet, from, into player.ID, prefix string, quotaOf func(id string) *ruleset.Quota, now calendar.Instant,
) map[string]Tally {
	joined, first := map[string]Tally{}, string(from)+" "+prefix
	for key, old := range q.Tallies.From(first) {
		id, found := strings.CutPrefix(key, first)
		if !found {
			break
		}
		period := ruleset.Forever
		if quota := quotaOf(id); quota != nil {
			period = rules.Period(quota.Per, now)
		}
		// The new id keeps the start of its own count, by which a void finds the uses in it.
		if old.In(period) > 0 {
			joined[id] = q.Get(into, prefix+id).Add(period, old.Since, old.Used)
		}
	}
	return joined
}
