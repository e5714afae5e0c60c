package api

import (
	"cmp"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/duels"
	"starledger/projections/odds"
)

// WinParams name the win whose odds are asked for.
type WinParams struct {
	Opponent ruleset.OpponentID `json:"opponent" minimum:"1" doc:"The opponent's number in the rule set."`
	Rank     ruleset.Rank       `json:"rank" enum:"S,A,B,C,D" doc:"How well the duel is won, S being best."`
	Axis     ruleset.Axis       `json:"axis" enum:"POW,TEC" doc:"Won by power or by technique. It matters for ranks S and A."`
}

type playerOddsParams struct {
	Player player.ID `json:"player"`
	WinParams
}

type baseOddsParams struct {
	WinParams
	Tier ruleset.Tier `json:"tier,omitzero" enum:"base,repeated,dominated" default:"base" doc:"The tier whose pool is wanted."`
}

var duelReads = []*read{
	defineRead(read{
		id: "get-duel", path: "/duels/:id",
		summary: "One story or free duel",
	}, func(p *idParams, v *viewer) (duels.Duel, error) {
		return duels.Get(v.Reader, p.ID)
	}),

	defineRead(read{
		id: "list-player-duels", path: "/players/:player/duels", audience: owner,
		summary: "A player's story and free duels, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[duels.Duel], error) {
		return duels.OfPlayer(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "get-player-odds", path: "/players/:player/odds", audience: owner,
		summary: "The table that a player's win would draw from",
	}, func(p *playerOddsParams, v *viewer) (odds.DropTable, error) {
		return odds.OfPlayer(v.Reader, p.Player, p.Opponent, ruleset.PoolFor(p.Rank, p.Axis), v.now)
	}),

	defineRead(read{
		id: "get-odds", path: "/odds", audience: everyone,
		summary: "An opponent's pool, before any player's adjustments",
	}, func(p *baseOddsParams, v *viewer) (odds.DropTable, error) {
		return odds.Base(v.Reader, p.Opponent, cmp.Or(p.Tier, ruleset.Base), ruleset.PoolFor(p.Rank, p.Axis))
	}),
}
