package api

import (
	"starledger/projections"
	"starledger/projections/overview"
	"starledger/projections/trades"
)

var tradeReads = []*read{
	defineRead(read{
		id: "get-trading", path: "/players/:player/trading", audience: owner,
		summary: "Whether a player can trade, what they lack, and how their level adds up",
	}, func(p *playerParams, v *viewer) (overview.Eligibility, error) {
		return overview.EligibilityOf(v.Reader, p.Player, v.now)
	}),

	defineRead(read{
		id: "get-trade", path: "/trades/:id",
		summary: "One trade room, with both offers",
	}, func(p *idParams, v *viewer) (trades.Trade, error) {
		return trades.Get(v.Reader, p.ID)
	}),

	defineRead(read{
		id: "list-trades", path: "/trades",
		summary: "Every trade, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[trades.Trade], error) {
		return trades.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "list-player-trades", path: "/players/:player/trades", audience: owner,
		summary: "A player's trades, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[trades.Trade], error) {
		return trades.OfPlayer(v.Reader, p.Player, p.paging())
	}),
}
