package scenarios

import (
	"strings"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(playersLookUpCardsResetsAndDraws, aRuleSetHidesSettingsFromKeylessReaders, aLadderIsSearchedForThoseItShows)

func playersLookUpCardsResetsAndDraws(w world) {
	game := small.With("public: true",
		"limits: [{id: hourly, window: hour, measure: duels, max: 2}, {id: eclipse, window: week, measure: cards, card: 5, max: 1}]",
		"welcome_pack: {size: 1, rarities: {common: 3, rare: 1}}",
		"shop: {packs: [{id: some, price: 1, size: 1, rarities: {common: 1, rare: 1}, cards: [1, 4]}]}")
	l := w.serve(game)
	anyone := l.As("")

	const drops = "drops.#.[opponent,pool,tier,from_wins,until_wins,weight,total]"
	anyone.Get("cards/4/odds").OK().Has(drops, `[[1,"SA-TEC","base",0,100,100],[1,"BCD","dominated",12,100,100]]`,
		"packs", `[{"pack":"some","chance":0.5},{"chance":0.25}]`)
	anyone.Get("cards/2/odds").Has(drops, `[[1,"BCD","base",0,12,50,100]]`, "packs", `[{"chance":0.25}]`)
	anyone.Get("cards/5/odds").Has("drops.#.weight", `[100,50,50]`, "drop_count", "3", "packs", "[]")
	anyone.Get("cards/6/odds").Has("drops", "[]", "packs", "[]")
	anyone.Get("cards/99/odds").Fails(404, "unknown_card")

	l.Register("ann")
	l.Clock("2027-01-31T23:30:00-05:00")
	resets, counters := anyone.Get("calendar").OK(), l.Get("players/ann/limits")
	resets.Has("season", `"2027-01"`, "resets.hour", counters.Get("items.0.resets_at").Raw, "resets.week", counters.Get("items.1.resets_at").Raw)
	l.Clock("2027-02-02T10:30:00-05:00")
	anyone.Get("calendar").Has("now", `"2027-02-02T15:30:00Z"`, "resets",
		`{"hour":"2027-02-02T16:00:00Z","day":"2027-02-03T05:00:00Z","week":"2027-02-08T05:00:00Z","season":"2027-03-01T05:00:00Z"}`)

	win := func() string { return l.WonDuel("ann", 2, "C") }
	paid, emptied, blocked := win(), win(), win()
	l.Send("void-duel", `{"duel":%q,"reason":"a bug"}`, paid).OK()
	anyone.Get("draws/"+paid).Has("rank", `"C"`, "axis", `"POW"`, "voided_at", `"2027-02-02T15:30:00Z"`, "blocked_by", "", "picks.#", "1")
	anyone.Get("draws/"+emptied).Has("odds.card_limits", `["eclipse"]`, "voided_at", "", "picks.#", "0")
	anyone.Get("draws/"+blocked).Has("blocked_by", `["hourly"]`, "odds", "", "picks.#", "0")

	l.Publish(game.Replacing("season: month", "season: none"))
	anyone.Get("calendar").Has("season", `"all"`, "resets.season", "null")
}

func aRuleSetHidesSettingsFromKeylessReaders(w world) {
	open := small.With("public: true", "matches: {}")
	guarded := open.With("ladders: [{id: top, same_ip_streak: 7777}]", `freeze: {quit_commands: ["ban %player% gotcha"]}`)
	l := w.serve(open)
	l.Publish(guarded)
	l.Publish(guarded.Replacing("7777", "8888").Replacing("gotcha", "caught"))
	shows := func(c ledgertest.Caller, version string, want bool, texts ...string) {
		w.Helper()
		body := c.Get("rules?version=" + version).OK().Body
		for _, text := range texts {
			if strings.Contains(body, text) != want {
				w.Errorf("that version %s shows %q should be %v: %s", version, text, want, body)
			}
		}
	}
	streak, quit := []string{"streak\":8888", "\"7777\"", "\"8888\""}, []string{"gotcha", "caught"}
	anyone, server := l.As(""), l.NewKey("server")
	shows(anyone, "3", true, append(streak, quit...)...)

	l.Publish(guarded.With("hidden: [same_ip_streak]"))
	shows(anyone, "3", false, streak...)
	shows(anyone, "3", true, quit...)

	l.Publish(guarded.With("hidden: [same_ip_streak, quit_commands]"))
	for _, version := range []string{"2", "3", "4", "5"} {
		shows(anyone, version, false, append(quit, "7777", "8888")...)
	}
	anyone.Get("rules?version=2").Has("rules.hidden", `["quit_commands","same_ip_streak"]`, "rules.ladders.0.same_ip_streak", "0")
	shows(server, "3", true, append(streak, quit...)...)
	shows(l.Caller, "5", true, "7777", "gotcha")
	l.Send("publish-rules", `{"files":%s}`, guarded.With("hidden: [cards]").JSON()).Fails(400, "invalid_rule_set", "same_ip_streak")
}

func aLadderIsSearchedForThoseItShows(w world) {
	l := w.serve(small.With("public: true", "matches: {modes: [{id: a, ladder: top}]}", "ladders: [{id: top, min_matches: 2}]"))
	for id, name := range map[string]string{
		"best": "Łukasz Nowak", "second": "Nowak", "new": "Provisional Nowak", "idle": "Idle Nowak", "cheat": "Banned Nowak",
	} {
		l.Send("register-player", `{"player":%q,"name":%q}`, id, name).OK()
	}
	l.Register("nameless")
	for _, loser := range []string{"second", "second", "nameless", "nameless", "cheat", "cheat", "new"} {
		l.Beat("best", loser, "")
	}
	l.Send("ban-player", `{"player":"cheat","reason":"cheating"}`).OK()
	search := func(query string) ledgertest.Response { return l.As("").Get("ladders/top/search?" + query) }
	const found = "items.#.[player,rank]"
	search("q=nowak").OK().Has(found, `[["second",3],["best",1]]`, "more", "false")
	search("q=nowak&limit=1").Has(found, `[["second",3]]`, "more", "true")
	search("q=NOW+lukasz").Has(found, `[["best",1]]`)
	search("q=nameless").Has(found, `[["nameless",2]]`)
	for _, query := range []string{"q=provisional", "q=idle", "q=banned", "q=nowak&season=2026-12"} {
		search(query).Has("items", "[]", "more", "false")
	}
	search("q=+").Fails(400, "invalid_request", "q")
	l.As("").Get("ladders/nope/search?q=a").Fails(404, "unknown_ladder")
}
