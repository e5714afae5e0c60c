package api

import (
	"cmp"

	"starledger/aggregates/player"
	"starledger/projections"
)

type matchHistoryParams struct {
	Player   player.ID `json:"player"`
	Opponent player.ID `json:"opponent,omitzero"`
	UntilParams
}

type pairParams struct {
	Player   player.ID `json:"player"`
	Opponent player.ID `json:"opponent"`
}

// SeasonParams name one season of one ladder.
type SeasonParams struct {
	Ladder string `json:"ladder" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII"`
	Season string `json:"season,omitzero" maxLength:"16" example:"2027-01" doc:"The default is the current season."`
}

type ladderParams struct {
	SeasonParams
	AsOfParams
	PageParams
}

// defaultAround is how many neighbours are shown on either side of a player.
const defaultAround = 5

type placeParams struct {
	SeasonParams
	Player player.ID `json:"player"`
	Around int       `json:"around,omitzero" minimum:"1" maximum:"100" default:"5" doc:"How many neighbours to give on either side."`
}

var matchReads = []*read{
	defineRead(read{id: "get-challenge-menu", path: "/players/:player/challenges", summary: "A player's standing challenges, last speed and format, and cooldown"},
		func(p *playerParams, v *viewer) (projections.ChallengeMenu, error) {
			return v.ChallengeMenu(p.Player, v.now)
		}),

	defineRead(read{id: "get-challenge", path: "/challenges/:id", summary: "One challenge"},
		func(p *idParams, v *viewer) (projections.Challenge, error) { return v.Challenge(p.ID) }),

	defineRead(read{id: "get-profile", path: "/players/:player/profile", summary: "The sum of a player's matches"},
		func(p *playerAtParams, v *viewer) (projections.Profile, error) {
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.Profile, error) { return v.ProfileAt(p.Player, cut) })
		}),

	defineRead(read{id: "list-player-matches", path: "/players/:player/matches", summary: "A player's results, newest first"},
		func(p *matchHistoryParams, v *viewer) (projections.Page[projections.HistoryRow], error) {
			return listUntil(v, p.UntilParams, func(paging projections.Paging) (projections.Page[projections.HistoryRow], error) {
				return v.History(p.Player, p.Opponent, paging)
			})
		}),

	defineRead(read{id: "get-head-to-head", path: "/players/:player/head-to-head/:opponent", summary: "The sum of a player's matches against one opponent"},
		func(p *pairParams, v *viewer) (projections.Profile, error) { return v.HeadToHead(p.Player, p.Opponent) }),

	defineRead(read{id: "get-match", path: "/matches/:id", summary: "One match, with its attempts and summary"},
		func(p *idParams, v *viewer) (projections.MatchDetail, error) { return v.Match(p.ID) }),

	defineRead(read{id: "list-matches", path: "/matches", summary: "Every match, the last to start first"},
		func(p *PageParams, v *viewer) (projections.Page[projections.Match], error) {
			return v.Matches(p.paging())
		}),

	defineRead(read{id: "list-ladders", path: "/ladders", summary: "The ladders and their seasons", audience: everyone},
		func(_ *struct{}, v *viewer) (projections.LadderList, error) { return v.Ladders(v.now) }),

	defineRead(read{id: "get-ladder", path: "/ladders/:ladder", summary: "One season of a ladder, best first", audience: everyone},
		func(p *ladderParams, v *viewer) (projections.LadderPage, error) {
			if !p.scans() {
				return v.Ladder(p.Ladder, p.Season, v.now, p.paging())
			}
			return asOf(v, p.AsOfParams, func(cut projections.Cut) (projections.LadderPage, error) {
				return v.LadderAt(p.Ladder, p.Season, v.now, cut, p.paging())
			})
		}),

	defineRead(read{id: "get-place", path: "/ladders/:ladder/players/:player", summary: "A player's place on a ladder, and their neighbours", audience: everyone},
		func(p *placeParams, v *viewer) (projections.Neighbourhood, error) {
			return v.Neighbourhood(p.Ladder, p.Season, p.Player, cmp.Or(p.Around, defaultAround), v.now)
		}),

	defineRead(read{id: "list-flags", path: "/flags", summary: "The pairs who kept playing from one address, newest first", audience: staff},
		func(p *PageParams, v *viewer) (projections.Page[projections.Flag], error) { return v.Flags(p.paging()) }),
}
