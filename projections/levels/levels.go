// Package levels is the view of what players' levels are made of.
package levels

import (
	_ "embed"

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

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema}, Fold: fold}

var stepsTable = projections.NewTable("level_steps", `
	player text, position bigint, at timestamptz, story_opponents bigint, online_wins bigint`, "")

func fold(b *projections.Batch) {
	step := func(c *commit.Commit, id player.ID, storyOpponents, onlineWins int) {
		b.Add(stepsTable, string(id), c.Position, c.At, int64(storyOpponents), int64(onlineWins))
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
}

// Of adds up a player's level from the commits within a cut.
func Of(r *projections.Reader, rules *ruleset.RuleSet, id player.ID, through projections.Cut) (player.Level, error) {
	var story, online int
	_, err := r.One(`
		select cast(coalesce(sum(story_opponents), 0) as bigint), cast(coalesce(sum(online_wins), 0) as bigint)
		from level_steps where player = $1 and at <= $2 and position <= $3`,
		[]any{string(id), through.At, through.Position}, &story, &online)
	return player.LevelOf(rules, story, online), err
}
