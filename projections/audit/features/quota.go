package features

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// quotaCount is how much of a quota or a budget is used. It starts again when its
// first use falls before the current period, or when voids have undone every use.
type quotaCount struct {
	used int64
	// since and position are the time and the commit of its first use.
	since    calendar.Instant
	position int64
}

// use counts an amount, and returns the tally that the event must record. It fails if
// the period then has more than most. The message calls the cap by name.
func (q *quotaCount) use(c *replay.Commit, per ruleset.Window, most, amount int64, name string) *limits.Tally {
	// A count that starts again within its first instant is the same count.
	if q.since != c.At && (q.used == 0 || q.since < c.Version.Start(per, c.At)) {
		*q = quotaCount{since: c.At, position: c.Position}
	}
	if amount > most-q.used {
		replay.Fail("%s is %d, of which %d are used, so it has no room for %d", name, most, q.used, amount)
	}
	q.used += amount
	return &limits.Tally{Since: q.since, Used: q.used}
}

// undo takes back the use at a position, and returns the tally that the void must
// record. That is nil if the count has started again since, or was reset.
func (q *quotaCount) undo(position, amount int64) *limits.Tally {
	if q.position > position || q.used < amount {
		return nil
	}
	q.used -= amount
	return &limits.Tally{Since: q.since, Used: q.used}
}
