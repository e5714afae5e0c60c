package scenarios

import (
	"fmt"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(aSeasonAndAWaitingVersionOutlastAnOutage, aCheckWarnsOfWhatFilesWouldUndo)

func aSeasonAndAWaitingVersionOutlastAnOutage(w world) {
	game := small.With("ladders: [{id: top, rating: glicko2, prizes: [{rank: 1, stars: 100, cards: [4]}, {rank: 2-3, stars: 10}]}]",
		"matches: {formats: [1], modes: [{id: casual, ladder: top}]}")
	l := w.serve(game)
	l.Register("ann", "bob", "cyd", "dan", "eve")
	for _, pair := range [][2]string{{"eve", "dan"}, {"eve", "ann"}, {"ann", "bob"}, {"cyd", "dan"}, {"ann", "dan"}} {
		l.Beat(pair[0], pair[1], "")
	}
	l.Send("ban-player", `{"player":"eve","reason":"r"}`).OK()
	l.NewKey("admin").Send("publish-rules", `{"files":%s,"effective_at":"2027-02-01T00:00:00-05:00"}`,
		game.Replacing("stars: 100,", "stars: 900,").JSON()).OK().Has("result.version", "1")
	sender := l.Get("rules/waiting").OK().Has("waiting.changes.0.path", `"ladders[top].prizes[1].stars"`).Get("waiting.sender").Raw
	l.Send("publish-rules", `{"files":%s}`, game.JSON()).Refused("rules_waiting")
	l.Get("ladders/top/seasons/2027-01").Fails(404, "season_not_ended")
	live := l.Get("ladders/top").OK()

	l.Restart()
	l.Clock("2027-02-03T12:00:00Z")
	l.Restart()
	final := l.Get("ladders/top/seasons/2027-01").OK().Has("ended_at", `"2027-02-01T05:00:00Z"`, "ranked", "4",
		"items.#.player", live.Get("items.#.player").Raw, "items.#.rating", live.Get("items.#.rating").Raw,
		"items.#.prize.amounts.stars", "[100,10,10]", "items.0.prize.cards", "[4]")
	if first, banned := l.Stars(final.Get("items.0.player").Str), l.Stars("eve"); first != 100 || banned != 0 {
		w.Errorf("the winner has %d stars, and the banned player %d", first, banned)
	}
	l.Get("rules").OK().Has("version", "2", "published_by", sender)
	l.Get("rules/waiting").OK().Has("waiting", "null")
}

func aCheckWarnsOfWhatFilesWouldUndo(w world) {
	folder := small.With("trades: {fee: 1}", "events: [{id: fair, from: 2027-01-01T00:00:00Z, until: 2027-01-09T00:00:00Z}]")
	l := w.serve(folder)
	check := func(files ledgertest.Game, more string) ledgertest.Response {
		return l.Do("POST", "rules/check", "", fmt.Sprintf(`{"files":%s%s}`, files.JSON(), more)).OK()
	}
	l.Publish(folder.Replacing("fee: 1", "fee: 2")).OK()
	current := folder.Replacing("fee: 1", "fee: 3").With("wagers: {}", "matches: {modes: [{id: a, wagers: true}]}")
	l.Publish(current).OK()
	check(current.Replacing("expiry: 2h", "expiry: 3h"), "").Has("change_count", "1", "warnings", "")
	check(folder.Replacing("expiry: 2h", "expiry: 3h"), "").
		Has("warnings.#.path", `["matches","wagers","trades.fee"]`, "warnings.2.code", `"undoes_change"`)
	check(current, `,"effective_at":"2027-01-09T00:00:00Z"`).Has("warnings.#.code", `["in_the_past"]`)
	l.Publish(current.Replacing("fee: 3", "fee: 1000000")).OK().Has("result.warnings.#.code", `["above_ceiling"]`)
}
