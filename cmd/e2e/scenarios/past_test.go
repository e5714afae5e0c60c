package scenarios

import (
	"fmt"
	"strings"
	"time"
)

var _ = scenario(thePastIsWhatThePresentWas, aLongPastIsWhatThePresentWas, statementsOfPeriodsJoinUp)

func thePastIsWhatThePresentWas(w world) {
	game := bazaar.WithStarter().Replacing("trades: {fee: 0,", "trades: {fee: 1, resale_hold: 3h,").With(
		"public: true", "welcome_pack: {from: 2027-01-01T00:00:00Z, until: 2028-01-01T00:00:00Z, size: 2, rarities: {common: 1}}")
	l := dealer{w.serve(game).Caller}
	l.Register("ann", "bob", "cy")
	paths := []string{"players/ann?", "players/bob?", "players/ann/cards?", "players/bob/cards?",
		"players/ann/profile?", "ladders/plain?", "ladders/rated?limit=2&"}
	answers := map[string]string{}
	remember := func(asOf string) {
		for _, path := range paths {
			answers[path+asOf] = l.Get(path).OK().Body
		}
	}
	var first, second, playing string
	now := time.Date(2027, time.January, 31, 23, 0, 0, 0, time.UTC)
	l.Clock(now.Format(time.RFC3339))
	for i, step := range []func(){
		func() { l.Send("grant", `{"player":"ann","stars":90,"cards":[4,4,7],"reason":"r"}`).OK() },
		func() { l.Send("grant", `{"player":"bob","stars":90,"cards":[3,5],"reason":"r"}`).OK() },
		func() { l.Send("open-welcome-pack", `{"player":"ann"}`).OK() },
		func() { playing = l.StartDuel("ann", 1).Get("result.duel").Str },
		func() { l.Send("finish-duel", `{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`, playing).OK() },
		func() { l.swap("ann", 7, "bob", 5) },
		func() { l.Send("set-deck", `{"player":"ann","cards":[3,3,4,4]}`).OK() },
		func() { playing = l.kickOff("ann", "bob", `"wager":{"kind":"stars","stars":30}`) },
		func() { l.Send("finish-match", `{"match":%q,"winner":"bob","ending":"played"}`, playing).OK() },
		func() { first = l.beat("ann", "bob", `"mode":"ranked"`) },
		func() { second = l.beat("ann", "cy", `"mode":"ranked"`) },
		func() { l.Send("void-match", `{"match":%q,"reason":"r"}`, first).OK() },
		func() { l.beat("bob", "ann", `"mode":"ranked"`) },
		func() { l.Send("void-match", `{"match":%q,"reason":"r"}`, second).OK() },
		func() { l.Send("freeze", `{"player":"ann","server":"lobby"}`).OK() },
		func() { l.Send("unfreeze", `{"player":"ann","server":"lobby"}`).OK() },
		func() { l.Send("remove", `{"player":"bob","stars":3,"cards":[3,3],"reason":"r"}`).OK() },
		func() {
			l.Publish(game.Replacing("Comet", "Meteor").Replacing("wins_per_level: 1", "wins_per_level: 5"))
		},
		func() { l.beat("cy", "ann", `"mode":"casual"`) },
		func() { l.Send("void-match", `{"match":%q,"reason":"r"}`, playing).OK() },
	} {
		step()
		remember(fmt.Sprint("as_of_position=", position(l.Caller)))
		// Several steps share each instant. February begins in Lima before the last four.
		if i%4 == 3 {
			remember("as_of=" + now.Format(time.RFC3339))
			now = now.Add(90 * time.Minute)
			l.Clock(now.Format(time.RFC3339))
		}
	}
	for path, want := range answers {
		if got := l.Get(path).OK().Body; got != want {
			w.Errorf("%s answers\n%sand the present was\n%s", path, got, want)
		}
	}

	const january = "ladders/rated?as_of=2027-02-01T02:00:00Z&limit=2"
	l.Get(january).OK().Has("season", `"2027-01"`, "items.#.player", `["ann","cy"]`)
	l.Get("ladders/rated").OK().Has("season", `"2027-02"`, "items", "[]")
	const beforeTheVoid = "ladders/rated?limit=2&as_of_position="
	at := l.Get("commits?command=finish-match&id=" + second).Get("items.0.position").Raw
	l.Get(beforeTheVoid+at+"&cursor="+l.Get(beforeTheVoid+at).Get("next_cursor").Str).OK().Has("items.#.rank", "[3]", "next_cursor", "null")
	l.As("").Get("ladders/rated").OK()
	l.As("").Get(january).Fails(401, "unauthorized")
	l.Get("players/bob/cards?as_of_position=2").Fails(404, "unknown_player", "commit 3")
	l.Get("players/bob?as_of_position=999").Fails(404, "unknown_position")
	l.Get("players/bob?as_of_position=3&as_of=2027-02-01T00:00:00Z").Fails(400, "invalid_request", "not both")
}

// This history is long enough for several checkpoints of each kind, and epochs of each ladder.
func aLongPastIsWhatThePresentWas(w world) {
	const rounds = 150
	v := newVeterans(w.serve(saga).Caller, 2)
	answers := map[string]string{}
	voided := 0
	for round := 1; round <= rounds; round++ {
		v.playRound()
		switch round % 25 {
		case 7:
			v.Send("void-duel", `{"duel":%q,"reason":"r"}`, v.duels[0]).OK()
			v.Send("void-trade", `{"trade":%q,"reason":"r"}`, v.trades[0]).OK()
			v.Send("void-match", `{"match":%q,"reason":"r"}`, v.matches[1]).OK()
			voided++
		case 12:
			v.Send("ban-player", `{"player":"a%d","reason":"r"}`, round-5).OK()
		}
		if round == rounds/2 {
			v.Send("void-match", `{"match":%q,"reason":"r"}`, v.matches[0]).OK()
			v.Exchange("v0", "gift", "").OK()
		}
		if round%6 != 1 {
			continue
		}
		asOf := "as_of=" + v.now().Format(time.RFC3339)
		if round%12 == 1 {
			asOf = fmt.Sprint("as_of_position=", position(v.Caller))
		}
		second := v.Get("ladders/rated?limit=3").OK().Get("next_cursor").Str
		for _, path := range []string{
			"players/v0?", "players/v0/cards?", "players/v1/cards?", "players/v0/limits?", "players/v0/profile?", "players/v1/profiles?",
			"players/v0/stars?", "ladders/plain?", "ladders/rated?", "ladders/rated?limit=3&cursor=" + second + "&",
		} {
			answers[path+asOf] = v.Get(path).OK().Body
		}
		answers["players/v0/movements?limit=1&until="+v.now().Format(time.RFC3339)] = v.Get("players/v0/movements?limit=1").Body
		v.Get("players/v0/limits").Has(`items.#(id=="wins").used`, fmt.Sprint(round-voided), `items.#(id=="commons").used`, fmt.Sprint(round-voided))
	}
	for path, want := range answers {
		if got := v.Get(path).OK().Body; got != want {
			w.Errorf("%s answers\n%sand the present was\n%s", path, got, want)
		}
	}

	// A list of modes is added up result by result.
	for _, path := range []string{"players/v0/profile", "players/v0/head-to-head/v1"} {
		want := strings.Replace(v.Get(path+"?mode=ranked,ranked").OK().Body, "ranked,ranked", "ranked", 1)
		if got := v.Get(path + "?mode=ranked").OK().Body; got != want {
			w.Errorf("%s answers\n%sand its results come to\n%s", path, got, want)
		}
	}
	if receipts := v.List("players/v0/receipts", 2); len(receipts) != giftsOfAVeteran+1 {
		w.Errorf("the receipts are %v", receipts)
	}

	// An erasure reaches into the past. Eleven rounds ranked the veterans and ten pairs, since one match was voided.
	const early = "ladders/rated?as_of=2027-02-02T14:00:00Z"
	v.Get(early).OK().Has("players", "22", "items.#", "22", `items.#(player=="b2")#|#`, "1")
	v.Send("erase-player", `{"player":"b2","reason":"r"}`).OK()
	v.Get(early).OK().Has("players", "21", "items.#", "21", `items.#(player=="b2")#|#`, "0", "items.20.rank", "21")
}

func statementsOfPeriodsJoinUp(w world) {
	l := w.serve(small)
	l.Register("ann", "bob")
	l.Send("grant", `{"player":"ann","stars":50,"cards":[1,1,4],"reason":"r"}`).OK()
	l.Clock("2027-02-01T05:00:00Z")
	paid := l.Send("transfer-stars", `{"from":"ann","to":"bob","amount":20,"reason":"=HYPERLINK(\"x\"), año"}`).OK()
	l.Win("ann", 1, "S")
	l.Clock("2027-03-01T05:00:00Z")
	l.Grant("ann", 1)

	const january, february = `[{"asset":"stars","amount":50},{"asset":"card:1","amount":2},{"asset":"card:4","amount":1}]`,
		`[{"asset":"stars","amount":35},{"asset":"card:1","amount":2},{"asset":"card:3","amount":1},{"asset":"card:4","amount":1}]`
	const inFebruary = "players/ann/statement?from=2027-02-01T00:00:00-05:00&to=2027-03-01T00:00:00-05:00"
	l.Get("players/ann/statement?to=2027-02-01T05:00:00Z").OK().
		Has("from", "null", "opening", `[{"asset":"stars","amount":0}]`, "closing", january, "movements.#", "3")
	l.Get(inFebruary).OK().
		Has("opening", january, "closing", february, "movements.#.amount", "[-20,5,1]", "movements.#.balance", "[30,35,1]")
	l.Get("players/ann/statement?from=2027-03-01T05:00:00Z").OK().Has("opening", february, "closing.0.amount", "36")
	l.Get("players/ann/statement?from=2027-02-02T00:00:00Z&to=2027-02-03T00:00:00Z").OK().
		Has("opening", february, "closing", february, "movements", "[]")
	l.Get("players/ann/statement?from_position=%s&to_position=%[1]s", positionsOf(paid)).OK().
		Has("opening", january, "closing.0.amount", "30", "movements.#", "1")
	l.Get("players/eve/statement").Fails(404, "unknown_player")
	l.Get("players/ann/statement?from_position=5&to_position=4").Fails(400, "invalid_request", "is before")

	table := l.Get(inFebruary + "&format=csv").OK()
	lines := strings.Split(table.Body, "\r\n")
	if !strings.HasPrefix(table.Header.Get("Content-Type"), "text/csv") || len(lines) != 12 ||
		lines[1] != "opening,ann,,,stars,,50,,,,,," || lines[7] != "closing,ann,,,stars,,35,,,,,," ||
		!strings.Contains(lines[4], `,stars,-20,30,bob,transfer,"'=HYPERLINK(""x""), año",`) || !strings.Contains(lines[5], ",'@rewards,") {
		w.Errorf("the CSV is\n%s", table.Body)
	}
}
