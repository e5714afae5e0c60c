package api

import (
	"starledger/projections"
	"starledger/projections/bans"
	"starledger/projections/players"
)

var standingReads = []*read{
	defineRead(read{
		id: "list-bans", path: "/bans",
		summary: "Who is banned now, why and until when",
	}, func(p *PageParams, v *viewer) (projections.Page[bans.BanRecord], error) {
		return bans.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "list-player-bans", path: "/players/:player/bans",
		summary: "The bans that a player has been under, newest first",
	}, func(p *historyParams, v *viewer) (projections.Page[bans.BanRecord], error) {
		return bans.OfPlayer(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "list-merges", path: "/players/:player/merges",
		summary: "The ids that were merged into a player's, and its own merge into another, newest first",
	}, func(p *historyParams, v *viewer) (projections.Page[players.MergeRecord], error) {
		return players.Merges(v.Reader, p.Player, p.paging())
	}),
}
