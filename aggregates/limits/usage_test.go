package limits

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
)

const day = calendar.Instant(24 * time.Hour / time.Millisecond)

// randomRules has a limit of every kind, and live events that come, go and move.
func randomRules(random *rand.Rand, now calendar.Instant) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{Timezone: []calendar.Zone{"Pacific/Kiritimati", "Pacific/Pago_Pago", calendar.UTC}[random.IntN(3)]}
	windows := []ruleset.Limit{{Window: ruleset.PerHour}, {Window: ruleset.PerDay}, {Window: ruleset.PerWeek}}
	for _, id := range []string{"a", "b"} {
		if random.IntN(4) > 0 {
			from := now + calendar.Instant(random.IntN(60)-55)*day
			rules.Events = append(rules.Events, ruleset.LiveEvent{
				ID: id, From: from, Until: from + calendar.Instant(1+random.IntN(150))*day,
			})
			windows = append(windows, ruleset.Limit{Window: ruleset.PerEvent, Event: id})
		}
	}
	for _, window := range windows {
		for _, limit := range []ruleset.Limit{
			{Measure: ruleset.MeasureDuels}, {Measure: ruleset.MeasureStars}, {Measure: ruleset.MeasureCards},
			{Measure: ruleset.MeasureCards, Card: 2}, {Measure: ruleset.MeasureCards, Rarity: ruleset.Rare},
		} {
			limit.Window, limit.Event, limit.Sources = window.Window, window.Event, []ruleset.Source{ruleset.SourceDuel}
			rules.Limits = append(rules.Limits, limit)
		}
	}
	return rules
}

func TestMergedRewardsCountAsAllRewardsWould(t *testing.T) {
	merges, lapses := 0, 0
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var usage Usage
		var all []Reward
		now := 20_000 * day
		rules := randomRules(random, now)
		events := Track(nil, rules, now)
		for range 600 {
			now += calendar.Instant(random.Int64N(int64(day)))
			if random.IntN(15) == 0 {
				now += calendar.Instant(random.Int64N(20 * int64(day)))
			}
			usage.Tidy(events, now)
			lapses += usage.Lapsed.Len()
			if random.IntN(30) == 0 {
				rules = randomRules(random, now)
				events = Track(events, rules, now)
			}
			reward := Reward{At: now, Times: 1, Card: ruleset.CardID(random.IntN(4)), Stars: random.Int64N(6)}
			reward.Rarity = []ruleset.Rarity{"", ruleset.Common, ruleset.Rare, ruleset.Rare}[reward.Card]
			usage.Record("ann", reward, events)
			all = append(all, reward)

			history, _ := usage.Players.Get("ann")
			kept, whole := Counters(rules, events, now), Counters(rules, events, now)
			Count(kept, history.Rewards)
			Count(whole, all)
			if !slices.EqualFunc(kept, whole, func(a, b Counter) bool { return a.Used == b.Used }) {
				t.Fatalf("seed %d: kept rewards count %v, all count %v", seed, kept, whole)
			}
			if len(history.Rewards) > 60 {
				t.Fatalf("seed %d: %d of %d rewards are kept", seed, len(history.Rewards), len(all))
			}
			merges += min(1, history.Merged)
		}
	}
	if merges == 0 || lapses == 0 {
		t.Errorf("rewards were merged %d times, and packed %d times", merges, lapses)
	}
}
