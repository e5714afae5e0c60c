package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"starledger/projections"
	"starledger/projections/overview"
	"starledger/projections/players"
)

const defaultFound = 25

type findParams struct {
	Text  string `json:"q" maxLength:"100" pattern:"^[^\\x00-\\x1f]*$" patternDescription:"text without control characters" doc:"The start of an id, or the starts of any words of a name. Capitals, accents and punctuation are ignored."`
	Limit int    `json:"limit,omitzero" minimum:"1" maximum:"1000" default:"25" doc:"The most players in the answer."`
}

type namesParams struct {
	Players string `json:"players" maxLength:"13000" doc:"Up to 200 ids, with commas between."`
}

var playerReads = []*read{
	defineRead(read{
		id: "get-player", path: "/players/:player", audience: owner,
		summary: "A player's account",
	}, func(p *playerAtParams, v *viewer) (overview.Player, error) {
		return overview.PlayerAt(v.Reader, p.Player, v.now, p.cut)
	}),

	defineRead(read{
		id: "list-players", path: "/players", audience: staff,
		summary: "Every player, in order of id",
	}, func(p *PageParams, v *viewer) (projections.Page[players.Listing], error) {
		return players.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "find-players", path: "/player-search", audience: staff,
		summary: "The players whose id or name matches a text",
	}, func(p *findParams, v *viewer) (players.Found, error) {
		return players.Search(v.Reader, p.Text, cmp.Or(p.Limit, defaultFound))
	}),

	defineRead(read{
		id: "get-names", path: "/player-names",
		summary: "The display names of some players",
	}, func(p *namesParams, v *viewer) (players.Names, error) {
		ids, err := parsePlayers(strings.Split(p.Players, ","))
		if err != nil {
			return players.Names{}, fmt.Errorf("%w: %s", projections.ErrInvalid, err.Error())
		}
		return players.NamesOf(v.Reader, slices.Collect(maps.Keys(ids)))
	}),
}
