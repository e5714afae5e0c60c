package api

import (
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/matches"
	"starledger/projections/profiles"
)

type matchesParams struct {
	Player player.ID `json:"player,omitzero" doc:"Only this player's matches. Unlike their results, these include the cancelled and the unfinished."`
	UntilParams
}

type matchHistoryParams struct {
	Player   player.ID `json:"player"`
	Opponent player.ID `json:"opponent,omitzero" doc:"Only the matches against this player."`
	UntilParams
}

// ModeParams narrow a profile to some modes.
type ModeParams struct {
	Mode string `json:"mode,omitzero" maxLength:"1000" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"Count only the matches of this mode, or of several with commas between them."`
}

type profileParams struct {
	Player player.ID `json:"player"`
	ModeParams
	AsOfParams
}

type pairParams struct {
	Player   player.ID `json:"player"`
	Opponent player.ID `json:"opponent" doc:"The other player."`
	ModeParams
}

var matchReads = []*read{
	defineRead(read{
		id: "get-match", path: "/matches/:id",
		summary: "One match, with its attempts and summary",
	}, func(p *idParams, v *viewer) (matches.MatchDetail, error) {
		return matches.Get(v.Reader, p.ID)
	}),

	defineRead(read{
		id: "list-matches", path: "/matches",
		summary: "Every match, the last to start first",
	}, func(p *matchesParams, v *viewer) (projections.Page[matches.Match], error) {
		if p.Player != "" {
			return matches.StartedBy(v.Reader, p.Player, p.paging())
		}
		return matches.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "list-player-matches", path: "/players/:player/matches", audience: owner,
		summary: "A player's results, newest first",
	}, func(p *matchHistoryParams, v *viewer) (projections.Page[matches.HistoryRow], error) {
		return matches.OfPlayer(v.Reader, p.Player, p.Opponent, p.paging())
	}),

	defineRead(read{
		id: "get-profile", path: "/players/:player/profile", audience: owner,
		summary: "The sum of a player's matches",
	}, func(p *profileParams, v *viewer) (profiles.Profile, error) {
		return profiles.At(v.Reader, p.Player, profiles.Scope{Modes: p.Mode}, p.cut)
	}),

	defineRead(read{
		id: "list-profiles", path: "/players/:player/profiles", audience: owner,
		summary: "The sum of a player's matches in each mode",
	}, func(p *playerAtParams, v *viewer) (profiles.ModeProfiles, error) {
		return profiles.ByMode(v.Reader, p.Player, p.cut)
	}),

	defineRead(read{
		id: "get-head-to-head", path: "/players/:player/head-to-head/:opponent",
		summary: "The sum of a player's matches against one opponent",
	}, func(p *pairParams, v *viewer) (profiles.Profile, error) {
		return profiles.At(v.Reader, p.Player, profiles.Scope{Opponent: p.Opponent, Modes: p.Mode}, projections.Present)
	}),
}
