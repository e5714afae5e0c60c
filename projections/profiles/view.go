// Package profiles is the view of each player's results in matches, and of their sums.
package profiles

import (
	"cmp"
	_ "embed"
	"math"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{
	Migrations: projections.Migrations{1: schema, 2: schema2},
	Fills:      map[int]func(*projections.Batch){2: fillCheckpoints},
	Fold:       fold,
}

var (
	resultsTable = projections.NewTable("results", `
		player text, position bigint, at timestamptz, match_id text, opponent text, outcome text, rounds_won bigint,
		rounds_lost bigint, pops bigint, best_us bigint, ladder text, season text, rating_change text`, "")
	profilesTable = projections.NewTable("profiles", `
		player text, matches bigint, wins bigint, losses bigint, rounds_won bigint, rounds_lost bigint, pops bigint,
		best_us bigint, streak bigint, best_streak bigint`,
		`on conflict (player) do update set matches = excluded.matches, wins = excluded.wins, losses = excluded.losses,
		rounds_won = excluded.rounds_won, rounds_lost = excluded.rounds_lost, pops = excluded.pops, best_us = excluded.best_us,
		streak = excluded.streak, best_streak = excluded.best_streak`)
)

func fold(b *projections.Batch) {
	changed := map[player.ID]*Profile{}
	for c, event := range b.Events() {
		cut := projections.Cut{At: c.At, Position: c.Position}
		switch e := event.(type) {
		case *match.Ended:
			if e.Ending == match.Cancelled {
				continue
			}
			for side, id := range e.Players {
				if changed[id] == nil {
					stored, err := storedProfile(b.Reader, id)
					b.Fail(err)
					changed[id] = &stored
				}
				changed[id].add(addResult(b, c, e, side))
				if projections.Sampled(c.Position, checkpointEvery) {
					checkpoint{player: id, opponent: e.Players[1-side], cut: cut}.save(b)
				}
			}
		case *match.Voided:
			for side, id := range e.Players {
				b.Exec(resultsTable, `update results set voided_position = $1 where player = $2 and match_id = $3`,
					c.Position, string(id), e.Match)
				sums := checkpoint{player: id, opponent: e.Players[1-side], cut: cut, void: true}.save(b)
				changed[id] = new(sums[allModes])
			}
		}
	}
	for id, p := range changed {
		b.Add(profilesTable, string(id), p.Matches, p.Wins, p.Losses, p.RoundsWon, p.RoundsLost, p.Pops,
			nullable(p.bestUS), p.Streak, p.BestStreak)
	}
}

// addResult gives one side of a match its row.
func addResult(b *projections.Batch, c *commit.Commit, e *match.Ended, side int) result {
	own := e.Sides[side]
	r := result{
		outcome:   OutcomeFor(e.Players[side], e.Winner),
		roundsWon: int64(own.Rounds), roundsLost: int64(e.Sides[1-side].Rounds), pops: own.Pops,
	}
	if own.BestMS != nil {
		r.bestUS = new(int64(math.Round(*own.BestMS * 1000)))
	}
	counted := cmp.Or(e.Counted, &ladder.Entry{})
	var change any
	if len(counted.Ratings) > 0 {
		change = projections.ToJSON(counted.Ratings[side])
	}
	b.Add(resultsTable, string(e.Players[side]), c.Position, c.At, e.Match, string(e.Players[1-side]), string(r.outcome),
		r.roundsWon, r.roundsLost, r.pops, nullable(r.bestUS),
		projections.OrNull(counted.Ladder), projections.OrNull(counted.Season), change)
	return r
}

func nullable(value *int64) any {
	if value == nil {
		return nil
	}
	return *value
}
