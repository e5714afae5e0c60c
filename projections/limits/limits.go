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

// View is SQL over the tables of duels and trades. It folds only the resets.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2 + resetsSchema}, Fold: foldResets}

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

// pastRewards is the view rewards as it was at the instant $3 and the position $4,
// when what has since been voided or repriced still counted as it was.
const pastRewards = `(
	select * from (
		select player, at, position, duel as cause, false as traded, card, rarity, stars from duel_ends
		where odds is not null and not exists (select 1 from repricings r where r.reward = duel and r.at <= $3 and r.position <= $4)
		union all
		select player, earned_at, position, reward, false, card, rarity, stars from repricings r
		where counted and r.at <= $3 and not exists (
			select 1 from repricings later
			where later.reward = r.reward and later.position > r.position and later.at <= $3 and later.position <= $4)
		union all
		select a.player, t.ended_at, a.ended_in, t.id, true, case when a.player = t.player_a then t.card_b else t.card_a end,
			case when a.player = t.player_a then t.rarity_b else t.rarity_a end, cast(0 as bigint)
		from activities a cross join trades t where a.kind = 'trade' and t.id = a.id and t.rarity_a is not null
		union all
		select player, at, position, trade, true, card, rarity, cast(0 as bigint) from traded_copies) w
	where at <= $3 and position <= $4
		and not exists (select 1 from voids v where v.subject = w.cause and v.at <= $3 and v.position <= $4)) rewards`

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

// sumRewards has the store sum some players' rewards since an instant by card, so the rows are few however much was won.
func sumRewards(r *projections.Reader, ids []player.ID, from calendar.Instant, cut projections.Cut) (rewards []limits.Reward, _ error) {
	source := "rewards"
	var past []any
	if cut != projections.Present {
		source = pastRewards
		past = []any{cut.At, cut.Position}
	}
	for _, id := range ids {
		err := r.Query(`
			select coalesce(card, 0), coalesce(rarity, ''), traded, count(*), cast(sum(stars) as bigint)
			from `+source+` where player = $1 and at >= $2 group by card, rarity, traded`,
			append([]any{string(id), from}, past...), func(row projections.Row) error {
				rewards = append(rewards, limits.Reward{At: from})
				sum := &rewards[len(rewards)-1]
				return row.Scan(&sum.Card, &sum.Rarity, &sum.Traded, &sum.Times, &sum.Stars)
			})
		if err != nil {
			return nil, err
		}
	}
	return rewards, nil
}
