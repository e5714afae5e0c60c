package api

import limitsview "starledger/projections/limits"

var limitReads = []*read{
	defineRead(read{
		id: "get-limits", path: "/players/:player/limits", audience: owner,
		summary: "What a player has used of each limit",
	}, func(p *playerAtParams, v *viewer) (limitsview.LimitCounters, error) {
		return limitsview.OfPlayer(v.Reader, p.Player, v.now, p.cut)
	}),
}
