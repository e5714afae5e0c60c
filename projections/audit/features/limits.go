package features

import (
	"maps"
	"slices"
	"sort"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/projections/audit/replay"
)

// exactFor is how long a reward's own time matters to a limit.
const exactFor = calendar.Duration(8 * 24 * time.Hour)

// rewardLimits counts what each player has gained against the rule set's limits.
type rewardLimits struct {
	*replay.Engine
	usage replay.ByPlayer[usage]
}

// gain is something that limits count: a duel's reward, or a card from a trade.
// A void adds one with negative amounts, at the time of the first.
type gain struct {
	origin
	amounts
}

type origin struct {
	at     calendar.Instant
	traded bool
	card   ruleset.CardID
	rarity ruleset.Rarity
}

type amounts struct {
	times, stars int64
}

// counts returns how much of a limit the gain uses.
func (g gain) counts(limit *ruleset.Limit) int64 {
	source := ruleset.SourceDuel
	if g.traded {
		source = ruleset.SourceTrade
	}
	switch {
	case !slices.Contains(limit.Sources, source):
		return 0
	case limit.Measure == ruleset.MeasureStars:
		return g.stars
	case limit.Measure == ruleset.MeasureDuels || g.card != 0 && limit.Covers(g.card, g.rarity):
		return g.times
	}
	return 0
}

// usage is what one player has gained, as far as any limit can still ask.
type usage struct {
	// recent are in order of time.
	recent []gain
	// older has the sums that live events need, with the event's start as their time.
	older map[origin]amounts
	// counters spare counting again. They follow the limits of one version.
	counters []counter
	version  int
	// resets has the latest of each limit.
	resets resetList
}

type counter struct {
	known bool
	from  calendar.Instant
	used  int64
}

func (u *usage) since(from calendar.Instant) int {
	return sort.Search(len(u.recent), func(i int) bool { return u.recent[i].at >= from })
}

// usageOf returns a player's usage, less what only versions before the current one needed.
func (f *rewardLimits) usageOf(p *replay.Player) *usage {
	u, v := f.usage.Of(p), f.Version
	if u.version != v.Number {
		u.version, u.counters = v.Number, make([]counter, len(v.Limits))
		maps.DeleteFunc(u.older, func(o origin, _ amounts) bool { return !slices.ContainsFunc(v.Counted, startsAt(o.at)) })
	}
	return u
}

// add counts a gain, under the current version.
func (f *rewardLimits) add(p *replay.Player, g gain) {
	u := f.usageOf(p)
	u.recent = slices.Insert(u.recent, u.since(g.at+1), g)
	for i := range u.counters {
		if g.at >= u.counters[i].from {
			u.counters[i].used += g.counts(&f.Version.Limits[i])
		}
	}
	f.retireOld(u)
}

func (f *rewardLimits) retireOld(u *usage) {
	for len(u.recent) > 0 && u.recent[0].at < f.At.Add(-exactFor) {
		u.retire(u.recent[0], f.Version.Counted)
		u.recent = u.recent[1:]
	}
}

func (f *rewardLimits) Handlers() []replay.Handler { return []replay.Handler{replay.Tidy(f.tidy)} }

// tidy keeps of a lapsed player only their resets, and the sums that a live event can still count.
func (f *rewardLimits) tidy(p *replay.Player) {
	horizon, u := f.At.Add(-exactFor), f.usage.Find(p)
	if u == nil || len(u.recent) > 0 && u.recent[len(u.recent)-1].at >= horizon {
		return
	}
	f.retireOld(f.usageOf(p))
	u.recent = nil
	if !slices.ContainsFunc(f.Version.Counted, func(e limits.LiveEvent) bool { return e.CountsFrom < horizon && e.Until > horizon }) {
		u.older = nil
	}
	if len(u.older)+len(u.resets) == 0 {
		f.usage.Drop(p)
	}
}

// retire adds a gain to the sums of the live events that count it.
func (u *usage) retire(g gain, events []limits.LiveEvent) {
	for i, event := range events {
		if g.at < event.CountsFrom || slices.ContainsFunc(events[:i], startsAt(event.CountsFrom)) {
			continue
		}
		if u.older == nil {
			u.older = map[origin]amounts{}
		}
		key := g.origin
		key.at = event.CountsFrom
		u.older[key] = amounts{times: u.older[key].times + g.times, stars: u.older[key].stars + g.stars}
	}
}

func startsAt(from calendar.Instant) func(limits.LiveEvent) bool {
	return func(e limits.LiveEvent) bool { return e.CountsFrom == from }
}

// periodOf returns what a limit of a version counts now, and false if it does not apply.
func periodOf(v *replay.Version, limit *ruleset.Limit, now calendar.Instant) (calendar.Period, bool) {
	period := v.Period(limit.Window, now)
	if limit.Window == ruleset.PerEvent {
		event := v.Counted[slices.IndexFunc(v.Counted, func(e limits.LiveEvent) bool { return e.ID == limit.Event })]
		period = calendar.Period{From: event.CountsFrom, Until: event.Until}
	}
	return period, period.Contains(now)
}

// room returns what the limit at an index of a version still allows, and false
// if it does not apply now.
func (u *usage) room(v *replay.Version, index int, now calendar.Instant) (int64, bool) {
	limit, c := &v.Limits[index], &counter{}
	if u.version == v.Number {
		c = &u.counters[index]
	}
	period, on := periodOf(v, limit, now)
	if !on {
		return 0, false
	}
	if !c.known || c.from != period.From {
		*c = counter{known: true, from: period.From}
		for _, g := range u.recent[u.since(c.from):] {
			c.used += g.counts(limit)
		}
		if limit.Window == ruleset.PerEvent {
			for o, sum := range u.older {
				if o.at == c.from {
					c.used += gain{o, sum}.counts(limit)
				}
			}
		}
	}
	used := max(0, c.used-u.resets.forgiven(limit, c.from))
	return max(0, limit.Max-used), true
}

// needsRoomToReceive fails if the cards of an offer would pass a limit of the trade's version.
func (f *rewardLimits) needsRoomToReceive(p *replay.Player, v *replay.Version, offer trade.Offer) {
	for i, limit := range v.Limits {
		var counted int64
		for j, card := range offer.Cards {
			if !slices.Contains(limit.Sources, ruleset.SourceTrade) || !limit.Covers(card, offer.Rarities[j]) {
				continue
			}
			counted++
			if room, applies := f.usageOf(p).room(v, i, f.At); applies && counted > room {
				replay.Fail("%s receives card %d past the limit %s", p.ID, card, limit.ID)
			}
		}
	}
}

// allowance works out what the limits leave for a duel that starts now.
func (f *rewardLimits) allowance(p *replay.Player) (a limits.Allowance) {
	for i, limit := range f.Version.Limits {
		room, applies := f.usageOf(p).room(f.Version, i, f.At)
		switch {
		case !applies || !slices.Contains(limit.Sources, ruleset.SourceDuel):
		case room > 0 && limit.Measure == ruleset.MeasureStars && (a.MaxStars == 0 || room < a.MaxStars):
			a.MaxStars = room
		case room > 0:
		case limit.General():
			a.BlockedBy = append(a.BlockedBy, limit.ID)
		default:
			a.CardLimits = append(a.CardLimits, limit.ID)
		}
	}
	return a
}
