// Package duels is the view of story and free duels, and of the wins against each opponent.
package duels

import (
	_ "embed"
	"strconv"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema}, Fold: fold}

var (
	duelStartsTable = projections.NewTable("duel_starts", `
		duel text, position bigint, at timestamptz, player text, opponent bigint, kind text, tier text,
		rules bigint, allowance text, commitment text, expires_at timestamptz`, "")
	duelEndsTable = projections.NewTable("duel_ends", `
		duel text, position bigint, at timestamptz, player text, outcome text, rank text, axis text, secret text,
		player_seed text, odds text, card bigint, rarity text, stars bigint, stars_withheld bigint`, "")
	winsTable = projections.NewTable("wins", "player text, opponent bigint, season_length text, season text, season_wins bigint",
		"on conflict (player, opponent, season_length) do update set season = excluded.season, season_wins = excluded.season_wins")
)

// addWins adds the wins of the player $1 to those of $2, and keeps the later season of each length.
const addWins = `
	insert into wins (player, opponent, season_length, season, season_wins)
	select cast($2 as text), opponent, season_length, season, season_wins from wins where player = $1
	on conflict (player, opponent, season_length) do update set
		season = excluded.season,
		season_wins = excluded.season_wins + case when excluded.season = wins.season then wins.season_wins else 0 end
	where excluded.season >= wins.season`

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *duel.Started:
			b.Add(duelStartsTable, e.Duel, c.Position, c.At, string(e.Player), int64(e.Opponent),
				string(e.Kind), string(e.Tier), int64(e.Rules), projections.ToJSON(e.Allowance), e.Commitment.String(), e.ExpiresAt)
		case *duel.Recommitted:
			b.Exec(duelStartsTable, `update duel_starts set commitment = $1, renewed_at = $2 where duel = $3`,
				e.Commitment.String(), c.At, e.Duel)
		case *duel.Repriced:
			b.Exec(duelStartsTable, `update duel_starts set allowance = $1 where duel = $2`, projections.ToJSON(e.Allowance), e.Duel)
		case *duel.Ended:
			end(b, c, e)
		case *duel.Voided:
			if e.SeasonWin {
				b.Exec(winsTable, `update wins set season_wins = season_wins - 1 where player = $1 and opponent = $2 and season = $3`,
					string(players.Heir(b, c, e.Player)), int64(e.Opponent), e.Season)
			}
		case *player.Merge:
			b.Exec(winsTable, addWins, string(e.From), string(e.Into))
		}
	}
}

func end(b *projections.Batch, c *commit.Commit, e *duel.Ended) {
	var loot duel.Loot
	var odds string
	if e.Loot != nil {
		loot = *e.Loot
		odds = projections.ToJSON(loot.Odds)
	}
	b.Add(duelEndsTable, e.Duel, c.Position, c.At, string(e.Player), string(e.Outcome),
		projections.OrNull(string(e.Rank)), projections.OrNull(string(e.Axis)), e.Secret.String(), e.PlayerSeed,
		projections.OrNull(odds), projections.OrNull(int64(loot.Card)), projections.OrNull(string(loot.Rarity)),
		loot.Stars, loot.Withheld())
	if e.Outcome == duel.Win {
		length := string(ruleset.Seasons[ruleset.LengthOf(e.Season)])
		key := length + strconv.Itoa(int(e.Opponent)) + " " + string(e.Player)
		b.Set(winsTable, key, string(e.Player), int64(e.Opponent), length, e.Season, int64(e.SeasonWins))
	}
}
