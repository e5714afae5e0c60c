package api

import (
	"cmp"
	"slices"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

type playerParams struct {
	Player player.ID `json:"player"`
}

type playerAtParams struct {
	Player player.ID `json:"player"`
	AsOfParams
}

// PageParams are the parameters of every list.
type PageParams struct {
	Limit  int    `json:"limit,omitzero" minimum:"1" maximum:"1000" default:"100"`
	Cursor string `json:"cursor,omitzero" maxLength:"200" doc:"The next_cursor of the page before."`
}

func (p PageParams) paging() projections.Paging {
	return projections.Paging{Limit: cmp.Or(p.Limit, projections.DefaultPageSize), Cursor: p.Cursor}
}

type historyParams struct {
	Player player.ID `json:"player"`
	PageParams
}

// WinParams name the win whose odds are asked for.
type WinParams struct {
	Opponent ruleset.OpponentID `json:"opponent" minimum:"1"`
	Rank     ruleset.Rank       `json:"rank" enum:"S,A,B,C,D"`
	Axis     ruleset.Axis       `json:"axis" enum:"POW,TEC"`
}

type playerOddsParams struct {
	Player player.ID `json:"player"`
	WinParams
}

type baseOddsParams struct {
	WinParams
	Tier ruleset.Tier `json:"tier,omitzero" enum:"base,repeated,dominated" default:"base"`
}

type drawParams struct {
	Draw string `json:"draw" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII"`
}

type rulesParams struct {
	Version int `json:"version,omitzero" minimum:"1" doc:"The default is the current version."`
}

// reads lists every read of a realm.
var reads = slices.Concat(coreReads, economyReads, matchReads, serverReads, overviewReads, versionReads)

var coreReads = []*read{
	defineRead(read{id: "get-player", path: "/players/:player", summary: "A player's account"},
		func(p *playerAtParams, v *viewer) (projections.Player, error) {
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.Player, error) { return v.Player(p.Player, v.now, cut) })
		}),

	defineRead(read{id: "get-cards", path: "/players/:player/cards", summary: "Every card that a player owns"},
		func(p *playerAtParams, v *viewer) (projections.Collection, error) {
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.Collection, error) { return v.Cards(p.Player, v.now, cut) })
		}),

	defineRead(read{id: "list-movements", path: "/players/:player/movements", summary: "A player's movements, newest first"},
		func(p *pastListParams, v *viewer) (projections.Page[projections.Movement], error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (projections.Page[projections.Movement], error) {
				return v.Movements(p.Player, paging)
			})
		}),

	defineRead(read{id: "get-limits", path: "/players/:player/limits", summary: "What a player has used of each limit"},
		func(p *playerAtParams, v *viewer) (projections.LimitCounters, error) {
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.LimitCounters, error) { return v.Limits(p.Player, v.now, cut) })
		}),

	defineRead(read{id: "get-player-odds", path: "/players/:player/odds", summary: "The table that a player's win would draw from"},
		func(p *playerOddsParams, v *viewer) (projections.DropTable, error) {
			return v.PlayerOdds(p.Player, p.Opponent, ruleset.PoolFor(p.Rank, p.Axis), v.now)
		}),

	defineRead(read{id: "get-odds", path: "/odds", summary: "An opponent's pool, before any player's adjustments", audience: everyone},
		func(p *baseOddsParams, v *viewer) (projections.DropTable, error) {
			return v.BaseOdds(p.Opponent, cmp.Or(p.Tier, ruleset.Base), ruleset.PoolFor(p.Rank, p.Axis))
		}),

	defineRead(read{id: "get-draw", path: "/draws/:draw", summary: "A draw's commitment, and its receipt once it is over", audience: everyone},
		func(p *drawParams, v *viewer) (projections.Receipt, error) { return v.Draw(p.Draw, v.realm.DrawSecret) }),

	defineRead(read{id: "get-rules", path: "/rules", summary: "One version of the rule set, and what it changed", audience: everyone},
		func(p *rulesParams, v *viewer) (projections.PublishedRules, error) {
			return v.Rules(p.Version, v.staff)
		}),

	defineRead(read{id: "list-rule-versions", path: "/rules/versions", summary: "The rule set's versions, newest first", audience: everyone},
		func(p *PageParams, v *viewer) (projections.Page[projections.Publication], error) {
			return v.Publications(p.paging(), v.staff)
		}),

	defineRead(read{id: "list-keys", path: "/keys", summary: "The realm's API keys, newest first", audience: staff},
		func(p *PageParams, v *viewer) (projections.Page[projections.Key], error) { return v.Keys(p.paging()) }),
}
