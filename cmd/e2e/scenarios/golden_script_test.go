package scenarios

import "starledger/cmd/e2e/ledgertest"

// goldenGame has every section of a rule set, but no packs yet: publishing them starts a sweep.
func goldenGame() ledgertest.Game {
	return limited("id: stars, window: day, measure: stars, max: 7",
		"id: lantern, window: event, event: fair, measure: cards, card: 3, max: 1").WithStarter().With(
		"public: true",
		"events: [{id: fair, from: 2027-01-01T00:00:00Z, until: 2027-03-01T00:00:00Z, prizes: [{id: cup, stars: 9, cards: [4]}]}]",
		"shop: {passwords: true}", "level: {online_wins_per_level: 1}", "trades: {fee: 1, expiry: 15m}", "wagers: {max_stars: 9, fee: 1}",
		"matches: {formats: [1, 3], default_format: 1, challenge_expiry: 1h, challenge_cooldown: 0s, rematch_within: "+
			"1h, expiry: 1h, modes: [",
		"  {id: casual, judge: reported, wagers: true, ladder: top}, {id: lamps, judge: reaction, arena: true, ladder: rated}]}",
		"ladders: [{id: top, same_ip_streak: 2}, {id: rated, rating: glicko2}]",
		`freeze: {allowed_commands: [msg], alert_quit: true, quit_commands: ["warn %player%"], display: {title: Wait}}`)
}

func goldenGameWithPacks() ledgertest.Game {
	return goldenGame().Replacing("max: 7", "max: 8").
		Replacing("passwords: true", "passwords: true, packs: [{id: basic, price: 2, size: 2, rarities: {common: 1}}]").
		With("welcome_pack: {from: 2027-01-01T00:00:00Z, until: 2027-01-07T00:00:00Z, grace: 1h, size: 2, rarities: {common: 1}}")
}

// playGolden sends every command and makes every kind of event.
func playGolden(r *recorder) {
	playAccounts(r)
	playShops(r)
	playServers(r)
	playLateReports(r)
	playMatches(r)
	playFreezes(r)
	playStandings(r)
	playErasure(r)
	playMarket(r)
	playCorrection(r)
	playStrictRules(r)
	playStaff(r)

	r.send("start-duel", `{"player":"bob","opponent":2,"kind":"free"}`)
	playWebhooks(r)
	r.restore()
	r.Clock("2027-01-07T02:00:00Z")
	r.later("draws/" + r.send("start-duel", `{"player":"bob","opponent":2,"kind":"free"}`).Get("duel").Str)
	r.later("players/ann?as_of=2027-01-06T17:00:00Z", "rules?version=1", "ladders/rated", "players/cy", "players/cy/snapshots")
	playOperations(r)
}

func playErasure(r *recorder) {
	r.send("player-joined", `{"player":"gone","server":"hub","name":"Gone","ip":"203.0.113.9"}`)
	r.send("erase-player", `{"player":"gone","reason":"r"}`)
	r.refused("player-joined", `{"player":"gone","server":"hub","name":"Gone"}`)
	r.later("players/gone")
}

func playAccounts(r *recorder) {
	r.later("draws/" + r.send("register-player", `{"player":"ann","name":"Añn <&> 🎴","style":"lucky"}`).Get("draw").Str)
	r.send("register-player", `{"player":"bob"}`)
	r.refused("register-player", `{"player":"bob"}`)
	r.send("import-player",
		`{"player":"cy","stars":30,"cards":[{"card":2,"free":2,"bound":1}],"created_at":"2026-05-01T00:00:00Z",`+
			`"beaten":[1],"online_wins":2}`)
	old := r.send("create-key", `{"name":"old","role":"server"}`)
	r.send("revoke-key", `{"id":%s}`, old.Get("id").Raw)
	r.send("upgrade-format", `{}`)
	r.revokedKey, r.serverKey = old.Get("key").Str, r.send("create-key", `{"name":"lobby","role":"server"}`).Get("key").Str
	r.send("grant", `{"player":"ann","stars":500,"cards":[1,1,1,2,4,7],"reason":"a \\ \"reason\""}`)
	r.send("grant", `{"player":"bob","cards":[2,2,2,5],"reason":"r"}`)
	r.send("remove", `{"player":"ann","stars":1,"cards":[7],"reason":"r"}`)
	r.send("transfer-stars", `{"from":"ann","to":"bob","amount":200,"reason":"r"}`)
	for _, rank := range []string{"D", "S", "B"} {
		duel := r.send("start-duel", `{"player":"ann","opponent":1,"kind":"story"}`).Get("duel").Str
		r.send("finish-duel", `{"duel":%q,"outcome":"win","rank":%q,"axis":"POW","player_seed":"seed"}`, duel, rank)
		r.later("draws/" + duel)
		if rank == "D" {
			r.send("void-duel", `{"duel":%q,"reason":"r","refund":1}`, duel)
			r.samples["duels"], r.samples["draws"] = duel, duel
		}
	}
	r.send("set-deck", `{"player":"ann","cards":[1,1,2,3]}`)
}

func playShops(r *recorder) {
	r.send("publish-rules", `{"files":%s}`, goldenGameWithPacks().JSON())
	r.later("draws/" + r.send("open-welcome-pack", `{"player":"ann","player_seed":"seed"}`).Get("draw").Str)
	r.later("draws/" + r.send("buy-pack", `{"player":"ann","pack":"basic"}`).Get("draw").Str)
	r.send("buy-card", `{"player":"ann","password":"00000007"}`)
	r.refused("buy-card", `{"player":"cy","password":"00000005"}`)
	r.send("award-prize", `{"player":"ann","event":"fair","prize":"cup"}`)

	trade := r.send("open-trade", `{"players":["ann","bob"]}`).Get("trade").Str
	r.send("offer-card", `{"trade":%q,"player":"ann","card":4}`, trade)
	terms := r.send("offer-card", `{"trade":%q,"player":"bob","card":5}`, trade).Get("terms").Int()
	r.send("confirm-trade", `{"trade":%q,"player":"ann","terms":%d}`, trade, terms)
	r.send("confirm-trade", `{"trade":%q,"player":"bob","terms":%d}`, trade, terms)
	r.send("void-trade", `{"trade":%q,"reason":"r"}`, trade)
	r.send("cancel-trade", `{"trade":%s,"player":"bob"}`, r.send("open-trade", `{"players":["ann","bob"]}`).Get("trade").Raw)
	r.samples["trades"] = trade
}

func playServers(r *recorder) {
	r.send("server-started", `{"server":"hub"}`)
	r.send("player-joined", `{"player":"ann","server":"hub","ip":"192.0.2.1","permissions":["freeze"]}`)
	r.send("player-joined", `{"player":"bob","server":"hub","ip":"192.0.2.1"}`)
	r.send("player-joined", `{"player":"cy","server":"hub","name":"Cy"}`)
	r.send("player-left", `{"player":"cy","server":"elsewhere","cause":"transfer"}`)
	r.send("update-presence", `{"player":"cy","hidden":true}`)
	r.send("player-joined", `{"player":"dee","server":"side"}`)
	r.send("server-stopped", `{"server":"side"}`)
	r.send("set-arena", `{"arena":"pit","enabled":true,"spawn_a":{"x":1.5},"spawn_b":[2,"b"]}`)
	r.send("set-arena", `{"arena":"spare","enabled":false}`)
	r.send("delete-arena", `{"arena":"spare"}`)
	r.send("start-training", `{"player":"cy","server":"hub"}`)
	r.send("end-training", `{"player":"cy"}`)
	r.send("mark-busy", `{"player":"cy","reason":"fishing","duration":"90s"}`)
	r.send("clear-busy", `{"player":"cy"}`)
}

// playLateReports leaves a server beating, which is lost when the clock moves.
func playLateReports(r *recorder) {
	const report = `{"player":"zoe","server":"watched","connection":%q,"happened_at":"2027-01-06T16:59:%dZ"%s}`
	r.send("server-started", `{"server":"watched","heartbeat":"10s"}`)
	r.send("player-left", report, "b", 30, `,"cause":"quit"`)
	r.send("player-joined", report, "b", 20, "")
	r.send("player-joined", report, "a", 10, "")
	r.send("player-joined", report, "c", 40, "")
	r.send("freeze", `{"player":"zoe","server":"watched"}`)
	r.send("player-left", report, "c", 50, `,"cause":"transfer"`)
	r.send("register-player", `{"player":"yan"}`)
	r.send("start-duel", `{"player":"yan","opponent":1,"kind":"story","server":"watched"}`)
}

func playMatches(r *recorder) {
	r.send("decline-challenge", `{"player":"bob","challenge":%s}`,
		r.send("challenge", `{"challenger":"ann","target":"bob"}`).Get("challenge").Raw)
	challenge := r.send("challenge", `{"challenger":"bob","target":"ann","wager":{"kind":"random"}}`).Get("challenge").Str
	started := r.send("accept-challenge", `{"player":"ann","challenge":%q,"player_seed":"seed"}`, challenge)
	r.later("draws/" + started.Get("stakes.draw").Str)
	r.send("finish-match", `{"match":%s,"winner":"ann","ending":"played","turns":9,"seconds":90}`, started.Get("match").Raw)
	r.send("cancel-challenge", `{"player":"ann","challenge":%s}`, r.send("rematch", `{"player":"ann"}`).Get("challenge").Raw)

	const oneAddress = `"players":["ann","bob"],"ips":["192.0.2.1","192.0.2.1"]`
	staked := r.send("start-match", `{%s,"wager":{"kind":"stars","stars":3}}`, oneAddress).Get("match").Str
	r.send("record-round", `{"match":%q,"attempt":1,"winner":"bob"}`, staked)
	r.send("void-match", `{"match":%q,"reason":"r"}`, staked)
	rated := r.send("start-match", `{%s,"mode":"lamps","server":"hub"}`, oneAddress).Get("match").Str
	r.send("record-round", `{"match":%q,"attempt":1,"sides":[{"player":"ann","pops":4,"mean_ms":210.5,"best_ms":180,"score":9},`+
		`{"player":"bob","failed_at_tick":7,"pops":2,"score":3}]}`, rated)
	r.send("cancel-match", `{"match":%s,"reason":"r"}`, r.send("start-match", `{"players":["ann","cy"]}`).Get("match").Raw)
	r.samples["challenges"], r.samples["matches"] = challenge, rated
}

func playFreezes(r *recorder) {
	r.send("freeze", `{"player":"cy","server":"hub","staff":"ann","reason":"speed","duration":"48h"}`)
	snapshot := r.send("store-snapshot", `{"player":"cy","server":"hub","data":{"fly":true}}`).Get("snapshot").Str
	r.send("player-left", `{"player":"cy","server":"hub","cause":"quit"}`)
	r.send("player-joined", `{"player":"cy","server":"hub"}`)
	r.send("unfreeze", `{"player":"cy","server":"hub"}`)
	r.send("confirm-restored", `{"player":"cy","snapshot":%q}`, snapshot)
	r.send("toggle-freeze", `{"player":"cy","server":"hub"}`)
}

// failGolden keeps the answers to requests that are wrong, for their codes.
func failGolden(r *recorder) {
	for _, e := range []exchange{
		{Method: "POST", Path: "commands/grant", Body: `{"player":"ann"}`, Status: 400},
		{Method: "POST", Path: "commands/grant", Key: "new", Body: `{"player":"ann","what":1}`, Status: 400},
		{Method: "POST", Path: "commands/grant", Key: "a\tb", Body: `{}`, Status: 400},
		{
			Method: "POST",
			Path:   "commands/publish-rules",
			Key:    "new",
			Body:   `{"files":[{"name":"rules.yaml","content":"YTogYg=="}]}`,
			Status: 400,
		},
		{Method: "POST", Path: "/v1/test-clock", Body: `{"now":"2027-01-01T00:00:00Z"}`, Status: 400},
		{Method: "GET", Path: "keys?cursor=x", Status: 400},
		{Method: "GET", Path: "feed?after=99999", Status: 400},
		{Method: "GET", Path: "players/ann", As: r.revokedKey, Status: 401},
		{Method: "GET", Path: "keys", As: r.serverKey, Status: 403},
		{Method: "GET", Path: "nothing", Status: 404},
		{Method: "GET", Path: "players/nobody", Status: 404},
		{Method: "GET", Path: "/v1/realms/nowhere/rules", Status: 404},
		{Method: "POST", Path: "commands/nothing", Key: "new", Status: 404},
		{Method: "PUT", Path: "rules", Status: 405},
		{Method: "GET", Path: "export?after=99999", Status: 409},
		{Method: "POST", Path: "/v1/realms", Body: `{"realm":"main"}`, Status: 409},
		{Method: "POST", Path: "commands/register-player", Key: "golden-0", Body: `{"player":"zed"}`, Status: 422},
	} {
		r.keep(e)
	}
}
