package api

import "starledger/projections/challenges"

var challengeReads = []*read{
	defineRead(read{
		id: "get-challenge-menu", path: "/players/:player/challenges", audience: owner,
		summary: "A player's standing challenges, last speed and format, and cooldown",
	}, func(p *playerParams, v *viewer) (challenges.ChallengeMenu, error) {
		return challenges.Menu(v.Reader, p.Player, v.now)
	}),

	defineRead(read{
		id: "get-challenge", path: "/challenges/:id",
		summary: "One challenge",
	}, func(p *idParams, v *viewer) (challenges.Challenge, error) {
		return challenges.Get(v.Reader, p.ID)
	}),
}
