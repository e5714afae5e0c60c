package limits

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Reset puts one of a player's counters back to 0. It names a limit, an exchange or a pack.
type Reset struct {
	Player   player.ID        `json:"player"`
	Limit    string           `json:"limit,omitzero" doc:"The id of a limit on rewards, if it is that."`
	Measure  ruleset.Measure  `json:"measure,omitzero" enum:"duels,cards,stars" doc:"What that limit counts."`
	Exchange string           `json:"exchange,omitzero" doc:"The id of an exchange, if it is that one's limit."`
	Pack     string           `json:"pack,omitzero" doc:"The id of a shop pack, if it is that one's limit."`
	Since    calendar.Instant `json:"since" doc:"From when the counter counts."`
	Used     int64            `json:"used" doc:"All that had been used since then, which no longer counts."`
	Reason   string           `json:"reason" doc:"Why it was reset, in the admin's words."`

	Correction string `json:"correction,omitzero" doc:"Set if a correction restates an earlier reset, since the rewards that it forgave have another worth."`
}

// EventType implements commit.Event.
func (*Reset) EventType() string { return "CounterReset.v1" }

// Format implements commit.Later.
func (*Reset) Format() int { return commit.SecondFormat }

// Quota names the exchange or the pack as Quotas do.
func (e *Reset) Quota() string {
	if e.Pack != "" {
		return PackQuota(e.Pack)
	}
	return ExchangeQuota(e.Exchange)
}

// Forgive takes off some counters what resets forgave in their periods. It takes
// the latest reset of each limit.
func Forgive(counters []Counter, resets []Reset) {
	for _, reset := range resets {
		for i, c := range counters {
			if c.Limit.ID == reset.Limit && c.Limit.Measure == reset.Measure && c.Period.From == reset.Since {
				counters[i].Used = max(0, c.Used-reset.Used)
			}
		}
	}
}

// Reset folds the reset of a limit. The rewards stay, since other limits count them too.
func (u *Usage) Reset(e *Reset) {
	if e.Limit == "" {
		return
	}
	resets, _ := u.Resets.Get(e.Player)
	others := slices.DeleteFunc(slices.Clone(resets), func(old Reset) bool { return old.Limit == e.Limit })
	u.Resets.Set(e.Player, append(others, Reset{Limit: e.Limit, Measure: e.Measure, Since: e.Since, Used: e.Used}))
}

// Forgiven returns what a player's latest reset of a limit took off it, if that was in the period from since.
func (u *Usage) Forgiven(id player.ID, limit string, since calendar.Instant) (used int64, found bool) {
	resets, _ := u.Resets.Get(id)
	for _, reset := range resets {
		if reset.Limit == limit && reset.Since == since {
			return reset.Used, true
		}
	}
	return 0, false
}

// Reset folds the reset of an exchange's or a pack's limit.
func (q *Quotas) Reset(e *Reset) {
	if e.Limit == "" {
		q.Set(e.Player, e.Quota(), &Tally{Since: e.Since})
	}
}
