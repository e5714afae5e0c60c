package api

import (
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// idParams name a duel, trade, challenge or match.
type idParams struct {
	ID string `json:"id" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII"`
}

type holderParams struct {
	Card ruleset.CardID `json:"card" minimum:"1"`
	PageParams
}

type flowParams struct {
	From  string `json:"from,omitzero" format:"date" doc:"The first day."`
	Until string `json:"until,omitzero" format:"date" doc:"The last day."`
	PageParams
}

var economyReads = []*read{
	defineRead(read{id: "get-deck", path: "/players/:player/deck", summary: "The deck that a player has recorded"},
		func(p *playerParams, v *viewer) (projections.Deck, error) { return v.Deck(p.Player) }),

	defineRead(read{id: "get-player-packs", path: "/players/:player/packs", summary: "The commitments for a player's welcome pack and next shop pack"},
		func(p *playerParams, v *viewer) (projections.PlayerPacks, error) {
			return v.PlayerPacks(p.Player, v.now)
		}),

	defineRead(read{id: "get-trading", path: "/players/:player/trading", summary: "Whether a player can trade, what they lack, and how their level adds up"},
		func(p *playerParams, v *viewer) (projections.Eligibility, error) {
			return v.Eligibility(p.Player, v.now)
		}),

	defineRead(read{id: "list-player-trades", path: "/players/:player/trades", summary: "A player's trades, newest first"},
		func(p *pastListParams, v *viewer) (projections.Page[projections.Trade], error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (projections.Page[projections.Trade], error) {
				return v.PlayerTrades(p.Player, paging)
			})
		}),

	defineRead(read{id: "list-player-duels", path: "/players/:player/duels", summary: "A player's story and free duels, newest first"},
		func(p *pastListParams, v *viewer) (projections.Page[projections.Duel], error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (projections.Page[projections.Duel], error) {
				return v.Duels(p.Player, paging)
			})
		}),

	defineRead(read{id: "list-purchases", path: "/players/:player/purchases", summary: "A player's purchases, packs and prizes, newest first"},
		func(p *pastListParams, v *viewer) (projections.Page[projections.Purchase], error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (projections.Page[projections.Purchase], error) {
				return v.Purchases(p.Player, paging)
			})
		}),

	defineRead(read{id: "get-packs", path: "/packs", summary: "The odds of the welcome pack and of each shop pack", audience: everyone},
		func(_ *struct{}, v *viewer) (projections.Packs, error) { return v.Packs() }),

	defineRead(read{id: "get-duel", path: "/duels/:id", summary: "One story or free duel"},
		func(p *idParams, v *viewer) (projections.Duel, error) { return v.Duel(p.ID) }),

	defineRead(read{id: "get-trade", path: "/trades/:id", summary: "One trade room, with both offers"},
		func(p *idParams, v *viewer) (projections.Trade, error) { return v.Trade(p.ID) }),

	defineRead(read{id: "list-trades", path: "/trades", summary: "Every trade, newest first"},
		func(p *PageParams, v *viewer) (projections.Page[projections.Trade], error) {
			return v.Trades(p.paging())
		}),

	defineRead(read{id: "list-holders", path: "/cards/:card/holders", summary: "Who holds a card, in order of player"},
		func(p *holderParams, v *viewer) (projections.Page[projections.Holder], error) {
			return v.Holders(p.Card, p.paging())
		}),

	defineRead(read{id: "list-flows", path: "/flows", summary: "Stars and cards created and destroyed, by day and kind, newest first"},
		func(p *flowParams, v *viewer) (projections.Flows, error) { return v.Flows(p.From, p.Until, p.paging()) }),
}
