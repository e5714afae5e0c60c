package features

import (
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// dailyFor covers today in any zone.
const dailyFor = calendar.Duration(48 * time.Hour)

// dailyCount is when a player lately did things that have a cap for each day.
type dailyCount []occurrence

type occurrence struct {
	what string
	at   calendar.Instant
}

// add notes something, or with the sign -1 takes it back.
func (d *dailyCount) add(what string, at calendar.Instant, sign int) {
	if sign > 0 {
		*d = slices.DeleteFunc(*d, func(old occurrence) bool { return old.at.Add(dailyFor) < at })
		*d = append(*d, occurrence{what, at})
	} else if i := slices.Index(*d, occurrence{what, at}); i >= 0 {
		*d = slices.Delete(*d, i, i+1)
	}
}

// tidy forgets all of it, once none of it can be of today.
func (d *dailyCount) tidy(now calendar.Instant) {
	if d != nil && !slices.ContainsFunc(*d, func(o occurrence) bool { return o.at.Add(dailyFor) >= now }) {
		*d = nil
	}
}

// reached reports whether today has had as many as a cap allows, which is nil for none.
func (d *dailyCount) reached(what string, most *int, v *replay.Version, now calendar.Instant) bool {
	count := 0
	for _, o := range *d {
		if o.what == what && v.Period(ruleset.PerDay, now).Contains(o.at) {
			count++
		}
	}
	return most != nil && count >= *most
}
