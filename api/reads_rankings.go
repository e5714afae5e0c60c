package api

import (
	"cmp"

	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/rankings"
	"starledger/projections/seasons"
)

// SeasonParams name one season of one ladder.
type SeasonParams struct {
	Ladder string `json:"ladder" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The ladder's id."`
	Season string `json:"season,omitzero" maxLength:"16" example:"2027-01" doc:"A month, a week or all. The default is the current one."`
}

type ladderParams struct {
	SeasonParams
	AsOfParams
	PageParams
}

func (p ladderParams) scans() bool { return p.AsOf != nil || p.AsOfPosition != 0 }

// defaultAround is how many neighbours are shown on either side of a player.
const defaultAround = 5

type placeParams struct {
	SeasonParams
	Player player.ID `json:"player"`
	Around int       `json:"around,omitzero" minimum:"1" maximum:"100" default:"5" doc:"How many neighbours to give on either side."`
}

type endedSeasonParams struct {
	Ladder string `json:"ladder" maxLength:"64" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The ladder's id."`
	Season string `json:"season" maxLength:"16" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"A month such as 2027-01, or a week."`
}

type ladderSearchParams struct {
	SeasonParams
	Q     string `json:"q" minLength:"1" maxLength:"100" doc:"The starts of some words of a name. Case, accents and punctuation are ignored."`
	Limit int    `json:"limit,omitzero" minimum:"1" maximum:"100" default:"25" doc:"The most players to give."`
}

var rankingReads = []*read{
	defineRead(read{
		id: "list-ladders", path: "/ladders", audience: everyone,
		summary: "The ladders and their seasons",
	}, func(_ *struct{}, v *viewer) (rankings.LadderList, error) {
		return rankings.Ladders(v.Reader, v.now)
	}),

	defineRead(read{
		id: "get-ladder", path: "/ladders/:ladder", audience: everyone,
		summary: "One season of a ladder, best first",
	}, func(p *ladderParams, v *viewer) (rankings.LadderPage, error) {
		if p.scans() {
			return rankings.LadderAt(v.Reader, p.Ladder, p.Season, v.now, p.cut, p.paging())
		}
		return rankings.Ladder(v.Reader, p.Ladder, p.Season, v.now, p.paging())
	}),

	defineRead(read{
		id: "get-place", path: "/ladders/:ladder/players/:player", audience: everyone,
		summary: "A player's place on a ladder, and their neighbours",
	}, func(p *placeParams, v *viewer) (rankings.Neighbourhood, error) {
		return rankings.Around(v.Reader, p.Ladder, p.Season, p.Player, cmp.Or(p.Around, defaultAround), v.now)
	}),

	defineRead(read{
		id: "get-final-standings", path: "/ladders/:ladder/seasons/:season", audience: everyone,
		summary: "A season of a ladder as it ended, with the prizes paid",
	}, func(p *endedSeasonParams, v *viewer) (seasons.EndedSeason, error) {
		return seasons.Get(v.Reader, p.Ladder, p.Season)
	}),

	defineRead(read{
		id: "search-ladder", path: "/ladders/:ladder/search", audience: everyone,
		summary: "The ranked players of a season whose name matches a text",
	}, func(p *ladderSearchParams, v *viewer) (rankings.FoundStandings, error) {
		return rankings.Search(v.Reader, p.Ladder, p.Season, p.Q, cmp.Or(p.Limit, defaultFound), v.now)
	}),

	defineRead(read{
		id: "list-flags", path: "/flags", audience: staff,
		summary: "The pairs who kept playing from one address, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[rankings.Flag], error) {
		return rankings.Flags(v.Reader, p.paging())
	}),
}
