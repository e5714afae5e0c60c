package api

import (
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
	"starledger/projections"
)

type rivalParams struct {
	Player player.ID       `json:"player"`
	Server presence.Server `json:"server,omitzero" doc:"Only the players on this server."`
	PageParams
}

type mayRunParams struct {
	Player  player.ID `json:"player"`
	Command string    `json:"command" maxLength:"2000" doc:"As the player typed it."`
}

type hearsParams struct {
	Player  player.ID `json:"player"`
	Speaker player.ID `json:"speaker"`
	Channel string    `json:"channel,omitzero" enum:"local,global" default:"local"`
}

type freezePage = projections.Page[projections.FreezeRecord]

var serverReads = []*read{
	defineRead(read{id: "get-presence", path: "/players/:player/presence", summary: "Where a player is, and their permissions"},
		func(p *playerParams, v *viewer) (projections.Presence, error) { return v.Presence(p.Player) }),

	defineRead(read{id: "list-opponents", path: "/players/:player/opponents", summary: "The other online players who are not hidden, free ones first"},
		func(p *rivalParams, v *viewer) (projections.Page[projections.Rival], error) {
			return v.Rivals(p.Player, p.Server, p.paging())
		}),

	defineRead(read{id: "check-command", path: "/players/:player/may-run", summary: "Whether a player may run one of the game's commands"},
		func(p *mayRunParams, v *viewer) (projections.CommandCheck, error) {
			return v.MayRun(p.Player, p.Command, v.now)
		}),

	defineRead(read{id: "check-hearing", path: "/players/:player/hears/:speaker", summary: "Whether a player gets what another says"},
		func(p *hearsParams, v *viewer) (projections.Hearing, error) {
			return v.Hears(p.Player, p.Speaker, p.Channel == "global")
		}),

	defineRead(read{id: "list-audience", path: "/players/:player/audience", summary: "The online players who hear a player outside the global chat"},
		func(p *historyParams, v *viewer) (projections.Page[player.ID], error) {
			return v.Audience(p.Player, p.paging())
		}),

	defineRead(read{id: "list-snapshots", path: "/players/:player/snapshots", summary: "A player's snapshots that no server has restored, newest first"},
		func(p *historyParams, v *viewer) (projections.Page[stash.Snapshot], error) {
			return v.Snapshots(p.Player, p.paging())
		}),

	defineRead(read{id: "list-player-freezes", path: "/players/:player/freezes", summary: "The freezes that a player has been under, newest first"},
		func(p *pastListParams, v *viewer) (freezePage, error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (freezePage, error) {
				return v.FreezesOf(p.Player, v.now, paging)
			})
		}),

	defineRead(read{id: "list-staff-freezes", path: "/staff/:player/freezes", summary: "The freezes that a staff member began or ended, newest first"},
		func(p *historyParams, v *viewer) (freezePage, error) { return v.FreezesBy(p.Player, v.now, p.paging()) }),

	defineRead(read{id: "list-freezes", path: "/freezes", summary: "Who is frozen now, by whom and for how long"},
		func(p *PageParams, v *viewer) (freezePage, error) { return v.Frozen(v.now, p.paging()) }),

	defineRead(read{id: "list-arenas", path: "/arenas", summary: "The arenas, with their load"},
		func(p *PageParams, v *viewer) (projections.Page[projections.Arena], error) {
			return v.Arenas(p.paging())
		}),
}
