package features

import (
	"cmp"
	"slices"

	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// carry adds the old id's wins to the heir's, and returns how many opponents that adds to the level.
func (f *Levels) carry(old, heir *replay.Player) (gained int) {
	f.wins.Of(heir).online += f.wins.Of(old).online
	for _, had := range f.wins.Of(old).tallies {
		t := f.tally(heir, had.opponent)
		if t.storyWins == 0 && had.storyWins > 0 {
			gained++
		}
		t.storyWins += had.storyWins
		for length, season := range had.seasons {
			if season > t.seasons[length] {
				t.seasons[length], t.wins[length] = season, 0
			}
			if season == t.seasons[length] {
				t.wins[length] += had.wins[length]
			}
		}
	}
	return gained
}

// carry counts the old id's gains for the heir.
func (f *rewardLimits) carry(old, heir *replay.Player) {
	had, u := f.usageOf(old), f.usageOf(heir)
	for _, g := range had.recent {
		f.add(heir, g)
	}
	if u.older == nil {
		u.older = map[origin]amounts{}
	}
	for o, sum := range had.older {
		u.older[o] = amounts{times: u.older[o].times + sum.times, stars: u.older[o].stars + sum.stars}
	}
	clear(u.counters)
}

// carry adds the old id's uses of each exchange to the heir's, and returns the tallies that changed.
func (c exchangeCaps) carry(old, heir player.ID) map[string]limits.Tally {
	changed := map[string]limits.Tally{}
	for id := range c.rules {
		if had := c.limits[[2]string{id, string(old)}]; had != nil {
			rule := cmp.Or(c.commit.Version.Exchange(id), &ruleset.Exchange{})
			c.limits.of(id, string(heir)).absorb(c.commit, *had, rule.Limit, id, changed)
		}
	}
	return changed
}

// carryLimits is the same for the purchases of shop packs.
func (f *packs) carryLimits(old, heir *replay.Player) map[string]limits.Tally {
	changed := map[string]limits.Tally{}
	for id := range f.counted {
		if had := f.counts[playerPack{player: old.ID, pack: id}]; had != nil {
			sold := cmp.Or(ruleset.Find(f.Version.ShopPacks(), func(p ruleset.ShopPack) bool { return p.ID == id }), &ruleset.ShopPack{})
			f.countsOf(heir, id).bought.absorb(f.Commit, had.bought, sold.Limit, id, changed)
		}
	}
	return changed
}

// absorb adds another count if that holds in the quota's period, and notes the sum under an id.
// With no quota, every count holds.
func (q *quotaCount) absorb(c *replay.Commit, other quotaCount, quota *ruleset.Quota, id string, changed map[string]limits.Tally) {
	holds := func(count quotaCount) bool {
		return count.used > 0 && (quota == nil || count.since >= c.Version.Start(quota.Per, c.At))
	}
	if !holds(other) {
		return
	}
	if !holds(*q) {
		*q = quotaCount{since: other.since, position: c.Position}
	}
	q.used += other.used
	changed[id] = limits.Tally{Since: q.since, Used: q.used}
}

// carry makes the old id's inventories the heir's.
func (f *stashes) carry(old, heir *replay.Player) {
	appendTo(&f.pending, old, heir)
	*f.pending.Of(old) = nil
	slices.SortFunc(*f.pending.Of(heir), func(a, b inventory) int { return cmp.Compare(b.position, a.position) })
}
