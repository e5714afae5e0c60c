package api

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"starledger/aggregates/player"
	"starledger/projections"
)

const (
	defaultDays  = 30
	defaultFound = 25
)

// DaysParams say how far a chart goes back.
type DaysParams struct {
	Days int `json:"days,omitzero" minimum:"1" maximum:"366" default:"30" doc:"How many days, the last one included."`
}

type starsParams struct {
	Player player.ID `json:"player"`
	DaysParams
	AsOfParams
}

type findParams struct {
	Text  string `json:"q" maxLength:"100" pattern:"^[^\\x00-\\x1f]*$" patternDescription:"text without control characters" doc:"The start of an id, or of a name in any case and with or without accents."`
	Limit int    `json:"limit,omitzero" minimum:"1" maximum:"1000" default:"25"`
}

type namesParams struct {
	Players string `json:"players" maxLength:"13000" doc:"Up to 200 ids, with commas between."`
}

var overviewReads = []*read{
	defineRead(read{id: "list-players", path: "/players", summary: "Every player, in order of id", audience: staff},
		func(p *PageParams, v *viewer) (projections.Page[projections.Listing], error) {
			return v.Players(p.paging())
		}),

	defineRead(read{id: "find-players", path: "/player-search", summary: "The players whose id or name starts with a text", audience: staff},
		func(p *findParams, v *viewer) (projections.Found, error) {
			return v.FindPlayers(p.Text, cmp.Or(p.Limit, defaultFound))
		}),

	defineRead(read{id: "get-names", path: "/player-names", summary: "The display names of some players"},
		func(p *namesParams, v *viewer) (projections.Names, error) {
			ids, err := parsePlayers(strings.Split(p.Players, ","))
			if err != nil {
				return projections.Names{}, fmt.Errorf("%w: %s", projections.ErrInvalid, err.Error())
			}
			return v.Names(slices.Collect(maps.Keys(ids)))
		}),

	defineRead(read{id: "get-star-history", path: "/players/:player/stars", summary: "A player's stars at the end of each of the last days"},
		func(p *starsParams, v *viewer) (projections.StarHistory, error) {
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.StarHistory, error) {
				return v.StarHistory(p.Player, cmp.Or(p.Days, defaultDays), v.now, cut)
			})
		}),

	defineRead(read{id: "list-days", path: "/days", summary: "The star supply, and the duels, trades and matches, of each of the last days"},
		func(p *DaysParams, v *viewer) (projections.Days, error) {
			return v.Days(cmp.Or(p.Days, defaultDays), v.now)
		}),
}

// realmStatus is the health of one realm on one node.
type realmStatus struct {
	realmInfo
	Log     string `json:"log" doc:"The log's store."`
	Writing bool   `json:"writing" doc:"True if this node is the realm's writer."`
	Queued  int64  `json:"queued" doc:"The commands that wait for the writer on this node."`

	Views      string               `json:"views" doc:"The views' store."`
	ViewsLag   int64                `json:"views_lag" doc:"How many commits the views lack."`
	ViewsFault string               `json:"views_fault,omitzero" doc:"Why the views cannot answer."`
	Rebuild    *projections.Rebuild `json:"rebuild" doc:"This node's latest rebuild of the views, or null."`
}

func getStatus(_ context.Context, _ *struct{}, at place) (realmStatus, error) {
	views := at.Views.Realm(at.realm.ID())
	status := realmStatus{
		realmInfo: describeRealm(at.realm), Log: at.Node.LogName(), Writing: at.realm.Writing(), Queued: at.realm.Queued(),
		Views: views.StoreName(), ViewsLag: views.Lag(),
	}
	if fault := at.Node.Fault(); fault != nil {
		status.Fault = fault.Error()
	}
	if fault := views.Fault(); fault != nil {
		status.ViewsFault = fault.Error()
	}
	if rebuild, err := views.LastRebuild(); err == nil {
		status.Rebuild = &rebuild
	}
	return status, nil
}
