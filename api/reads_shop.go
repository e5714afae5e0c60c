package api

import (
	"starledger/projections"
	"starledger/projections/purchases"
)

var shopReads = []*read{
	defineRead(read{
		id: "list-purchases", path: "/players/:player/purchases", audience: owner,
		summary: "A player's purchases, packs and prizes, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[purchases.Purchase], error) {
		return purchases.OfPlayer(v.Reader, p.Player, p.paging())
	}),
}
