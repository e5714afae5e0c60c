package projections

import (
	"starledger/aggregates/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// LimitCounters are a player's counters, in the order of the rule set's limits.
type LimitCounters struct {
	Items []LimitCounter `json:"items"`
}

// LimitCounter is one limit as it stands for a player.
type LimitCounter struct {
	ID        string            `json:"id"`
	Window    ruleset.Window    `json:"window" enum:"hour,day,week,event"`
	Measure   ruleset.Measure   `json:"measure" enum:"duels,cards,stars"`
	Active    bool              `json:"active" doc:"False while the limit's live event is not on."`
	Used      int64             `json:"used"`
	Max       int64             `json:"max"`
	Remaining int64             `json:"remaining"`
	ResetsAt  *calendar.Instant `json:"resets_at" doc:"Null once the limit's live event is over."`
}

// Limits returns a player's counters at now.
func (r *Reader) Limits(id player.ID, now calendar.Instant) (LimitCounters, error) {
	current, err := r.playerRules(id)
	if err != nil {
		return LimitCounters{}, err
	}
	counters, err := r.counters(id, current, now)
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
	return LimitCounters{Items: items}, err
}

// counters counts with the same function as the writer does. The store sums the
// rewards of each window by card, so the rows are few however much was won.
func (r *Reader) counters(id player.ID, current ruleVersion, now calendar.Instant) ([]limits.Counter, error) {
	counters := limits.Counters(current.rules, current.liveEvents, now)
	sums := map[calendar.Instant][]limits.Reward{}
	for i, c := range counters {
		if !c.Active {
			continue
		}
		rewards, summed := sums[c.Period.From]
		if !summed {
			err := r.q.Query(r.ctx, `
				select coalesce(card, 0), coalesce(rarity, ''), traded, count(*), cast(sum(stars) as bigint)
				from rewards where player = $1 and at >= $2 group by card, rarity, traded`,
				[]any{string(id), c.Period.From}, func(row Row) error {
					rewards = append(rewards, limits.Reward{At: c.Period.From})
					sum := &rewards[len(rewards)-1]
					return row.Scan(&sum.Card, &sum.Rarity, &sum.Traded, &sum.Times, &sum.Stars)
				})
			if err != nil {
				return nil, err
			}
			sums[c.Period.From] = rewards
		}
		limits.Count(counters[i:i+1], rewards)
	}
	return counters, nil
}
