package features

import (
	"slices"
	"strings"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// counters replays an admin's resets of what players have used of limits.
type counters struct {
	*replay.Engine
	limits    *rewardLimits
	exchanges *exchanges
	packs     *packs
}

func (f *counters) Handlers() []replay.Handler {
	return []replay.Handler{replay.Command("reset-counter", replay.ByAdmin, f.reset)}
}

func (f *counters) reset() {
	e := replay.Peek[*limits.Reset](f.Commit)
	p := f.Players.Open(e.Player)
	due := &limits.Reset{Player: p.ID, Reason: e.Reason}
	exchange := f.Version.Exchange(e.Exchange)
	pack := ruleset.Find(f.Version.ShopPacks(), func(sold ruleset.ShopPack) bool { return sold.ID == e.Pack })
	switch {
	case exchange != nil && exchange.Limit != nil:
		due.Exchange = exchange.ID
		f.restart(f.exchanges.caps.limits.of(exchange.ID, string(p.ID)), exchange.Limit, due)
	case pack != nil && pack.Limit != nil:
		due.Pack = pack.ID
		f.restart(&f.packs.countsOf(p, pack.ID).bought, pack.Limit, due)
	default:
		f.forgive(f.limits.usageOf(p), e.Limit, due)
	}
	if due.Used <= 0 || strings.TrimSpace(e.Reason) == "" {
		replay.Fail("a reset needs a reason, and a counter that %s has used", p.ID)
	}
	replay.Emit(f.Commit, due)
}

func (f *counters) restart(count *quotaCount, quota *ruleset.Quota, due *limits.Reset) {
	if count.since >= f.Version.Start(quota.Per, f.At) {
		due.Since, due.Used = count.since, count.used
	}
	count.used = 0
}

func (f *counters) forgive(u *usage, id string, due *limits.Reset) {
	i := slices.IndexFunc(f.Version.Limits, func(l ruleset.Limit) bool { return l.ID == id })
	if i < 0 {
		replay.Fail("it resets a limit that rule-set version %d does not have", f.Version.Number)
	}
	if _, applies := u.room(f.Version, i, f.At); !applies {
		replay.Fail("it resets the limit %s, which does not apply now", id)
	}
	due.Limit, due.Measure = id, f.Version.Limits[i].Measure
	due.Since, due.Used = u.counters[i].from, u.counters[i].used
	u.resets = append(u.resets.without(id), due)
}

// resetList has the latest reset of each limit.
type resetList []*limits.Reset

func (l resetList) without(limit string) resetList {
	return slices.DeleteFunc(slices.Clone(l), func(old *limits.Reset) bool { return old.Limit == limit })
}

// forgiven returns what a reset took off a limit in the period that starts at from.
func (l resetList) forgiven(limit *ruleset.Limit, from calendar.Instant) int64 {
	for _, reset := range l {
		if reset.Limit == limit.ID && reset.Measure == limit.Measure && reset.Since == from {
			return reset.Used
		}
	}
	return 0
}
