package api

import (
	"starledger/projections"
	"starledger/projections/exchanges"
	"starledger/projections/overview"
)

var exchangeReads = []*read{
	defineRead(read{
		id: "get-player-exchanges", path: "/players/:player/exchanges", audience: owner,
		summary: "Which exchanges a player can make now, what is left of limits and budgets, and when they reset",
	}, func(p *playerParams, v *viewer) (overview.PlayerExchanges, error) {
		return overview.ExchangesOf(v.Reader, p.Player, v.now)
	}),

	defineRead(read{
		id: "list-receipts", path: "/players/:player/receipts", audience: owner,
		summary: "The exchanges that a player has made, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[exchanges.ExchangeReceipt], error) {
		return exchanges.OfPlayer(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "get-receipt", path: "/receipts/:id",
		summary: "What one exchange took and gave",
	}, func(p *idParams, v *viewer) (exchanges.ExchangeReceipt, error) {
		return exchanges.Get(v.Reader, p.ID)
	}),
}
