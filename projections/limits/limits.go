// Package limits is the view of the rewards that count against a player's limits.
package limits

import (
	_ "embed"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/rules"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View is mostly SQL over the tables of duels and trades.
var View = projections.View{
	Migrations: projections.Migrations{1: schema, 2: schema2 + resetsSchema},
	Fills:      map[int]func(*projections.Batch){2: fillRewards},
	Fold: func(b *projections.Batch) {
		foldResets(b)
		foldRewards(b)
	},
}

// LimitCounters are a player's counters, in the order of the rule set's limits.
type LimitCounters struct {
	Items []LimitCounter `json:"items" doc:"One for each limit, in the order of the rule set."`
	Rules int            `json:"rules" doc:"The rule-set version."`
}

// LimitCounter is one limit as it stands for a player.
type LimitCounter struct {
	ID        string            `json:"id" doc:"The limit's id in the rule set."`
	Window    ruleset.Window    `json:"window" enum:"hour,day,week,event" doc:"The period that it counts in."`
	Measure   ruleset.Measure   `json:"measure" enum:"duels,cards,stars" doc:"What it counts."`
	Active    bool              `json:"active" doc:"False while the limit's live event is not on."`
	Used      int64             `json:"used" doc:"How much the player has won in this period."`
	Max       int64             `json:"max" doc:"The most that the limit allows in a period."`
	Remaining int64             `json:"remaining" doc:"What is left of max. It is never negative."`
	ResetsAt  *calendar.Instant `json:"resets_at" doc:"When the period ends. Null once the limit's live event is over."`
}

// OfPlayer returns a player's counters at now, or at a cut before it.
func OfPlayer(r *projections.Reader, id player.ID, now calendar.Instant, cut projections.Cut) (LimitCounters, error) {
	current, err := players.Rules(r, id, cut)
	if err != nil {
		return LimitCounters{}, err
	}
	now = min(now, cut.At)
	counters, err := Count(r, id, current, now, cut)
	items := make([]LimitCounter, len(counters))
	for i, c := range counters {
		items[i] = LimitCounter{
			ID: c.Limit.ID, Window: c.Limit.Window, Measure: c.Limit.Measure, Active: c.Active,
			Used: c.Used, Max: c.Limit.Max, Remaining: c.Remaining(),
		}
		if c.Period.Until > now {
			items[i].ResetsAt = &c.Period.Until
		}
	}
	return LimitCounters{Items: items, Rules: current.Number}, err
}

// Count counts with the same function as the writer does, and so for the ids that were merged into the player's too.
func Count(
	r *projections.Reader, id player.ID, current rules.Version, now calendar.Instant, cut projections.Cut,
) ([]limits.Counter, error) {
	counters := limits.Counters(current.Rules, current.LiveEvents, now)
	family, err := players.Family(r, id, cut)
	if err != nil {
		return nil, err
	}
	sums := map[calendar.Instant][]limits.Reward{}
	for i, c := range counters {
		if !c.Active {
			continue
		}
		if _, summed := sums[c.Period.From]; !summed {
			if sums[c.Period.From], err = sumRewards(r, family, c.Period.From, cut); err != nil {
				return nil, err
			}
		}
		limits.Count(counters[i:i+1], sums[c.Period.From])
	}
	resets, err := resetsOf(r, id, cut)
	limits.Forgive(counters, resets)
	return counters, err
}
