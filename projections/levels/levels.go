// Package levels is the view of what players' levels are made of.
package levels

import (
	_ "embed"
	"maps"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var stepsTable = projections.NewTable("level_steps", `
	player text, position bigint, at timestamptz, story_opponents bigint, online_wins bigint,
	story_opponents_total bigint, online_wins_total bigint`, "")

var totalsLookup = projections.NewLookup(`with wanted (player) as (values %s)
	select w.player,
		coalesce((select story_opponents_total from level_steps s where s.player = w.player order by position desc limit 1), 0),
		coalesce((select online_wins_total from level_steps s where s.player = w.player order by position desc limit 1), 0)
	from wanted w where w.player is not null`, projections.Text)

// counts are what a level is made of.
type counts struct{ storyOpponents, onlineWins int64 }

type levelStep struct {
	commit *commit.Commit
	player player.ID
	counts
}

func fold(b *projections.Batch) {
	steps := stepsOf(b)
	totals := map[player.ID]counts{}
	for _, s := range steps {
		totals[s.player] = counts{}
	}
	b.Fail(totalsLookup.Run(b.Reader, projections.TextKeys(slices.Collect(maps.Keys(totals))), func(row projections.Row) error {
		var id player.ID
		var stored counts
		err := row.Scan(&id, &stored.storyOpponents, &stored.onlineWins)
		totals[id] = stored
		return err
	}))
	for _, s := range steps {
		total := totals[s.player]
		total.storyOpponents += s.storyOpponents
		total.onlineWins += s.onlineWins
		totals[s.player] = total
		b.Add(stepsTable, string(s.player), s.commit.Position, s.commit.At, s.storyOpponents, s.onlineWins,
			total.storyOpponents, total.onlineWins)
	}
}

func stepsOf(b *projections.Batch) (steps []levelStep) {
	step := func(c *commit.Commit, id player.ID, storyOpponents, onlineWins int) {
		steps = append(steps, levelStep{commit: c, player: id, counts: counts{int64(storyOpponents), int64(onlineWins)}})
	}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *player.Imported:
			step(c, e.Player, len(e.Beaten), e.OnlineWins)
		case *merge.Carried:
			step(c, e.Into, e.StoryOpponents, e.OnlineWins)
		case *duel.Ended:
			if e.FirstStoryWin {
				step(c, e.Player, +1, 0)
			}
		case *duel.Voided:
			if e.LastStoryWin {
				step(c, players.Heir(b, c, e.Player), -1, 0)
			}
		case *match.Ended:
			if e.Ending != match.Cancelled && e.LevelWin() {
				step(c, e.Winner, 0, +1)
			}
		case *match.Voided:
			if e.LevelWin {
				step(c, players.Heir(b, c, e.Winner), 0, -1)
			}
		}
	}
	return steps
}

// Of returns a player's level, going by the commits within a cut.
func Of(r *projections.Reader, rules *ruleset.RuleSet, id player.ID, through projections.Cut) (player.Level, error) {
	var story, online int
	_, err := r.One(`
		select story_opponents_total, online_wins_total from level_steps
		where player = $1 and at <= $2 and position <= $3 order by position desc limit 1`,
		[]any{string(id), through.At, through.Position}, &story, &online)
	return player.LevelOf(rules, story, online), err
}
