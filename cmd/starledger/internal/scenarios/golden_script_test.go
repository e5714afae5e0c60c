package scenarios

import "starledger/cmd/starledger/internal/ledgertest"

func goldenGame() ledgertest.Game {
	return limited("id: stars, window: day, measure: stars, max: 7", "id: lantern, window: event, event: fair, measure: cards, card: 3, max: 1").
		With("events: [{id: fair, from: 2027-01-01T00:00:00Z, until: 2027-03-01T00:00:00Z}]").WithStarter()
}

// playGolden makes every kind of event, and then reads what they led to.
func playGolden(r *recorder) {
	starter := r.send("register-player", `{"player":"ann","name":"Añn <&> 🎴","style":"lucky"}`).Get("draw").Str
	r.send("register-player", `{"player":"bob"}`)
	r.send("register-player", `{"player":"bob"}`)
	r.send("revoke-key", `{"id":%s}`, r.send("create-key", `{"name":"lobby","role":"server"}`).Get("id").Raw)
	r.send("grant", `{"player":"ann","stars":500,"cards":[1,1,1],"reason":"a \\ \"reason\""}`)
	r.send("transfer-stars", `{"from":"ann","to":"bob","amount":200,"reason":"r"}`)
	var duels []string
	for _, rank := range []string{"S", "B", "D"} {
		duels = append(duels, r.send("start-duel", `{"player":"ann","opponent":1,"kind":"story"}`).Get("duel").Str)
		r.send("finish-duel", `{"duel":%q,"outcome":"win","rank":%q,"axis":"POW","player_seed":"seed"}`, duels[len(duels)-1], rank)
	}
	duels = append(duels, r.send("start-duel", `{"player":"bob","opponent":2,"kind":"free"}`).Get("duel").Str)
	r.send("publish-rules", `{"files":%s}`, goldenGame().Replacing("max: 7", "max: 8").JSON())
	r.Clock("2027-01-06T20:00:00Z")
	duels = append(duels, r.send("start-duel", `{"player":"bob","opponent":2,"kind":"free"}`).Get("duel").Str)

	r.read("players/ann", "players/bob", "players/ann/cards", "players/ann/movements", "players/ann/limits",
		"players/ann/odds?opponent=1&rank=B&axis=POW", "rules?version=2", "rules/versions", "keys", "draws/"+starter)
	for _, duel := range duels {
		r.read("draws/" + duel)
	}
}
