package scenarios

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(
	aResultSaysWhetherItCounted, aSeasonHasItsOrder, tiesKeepTheirRanksAcrossPages, aRatedLadderCountsWalkovers, aPairOnOneAddressIsFlagged,
)

const ranked = `,"mode":"ranked"`

func aResultSaysWhetherItCounted(w world) {
	l := w.duellists(arcade)
	finish := func(match, more, because string) {
		w.Helper()
		l.Send("finish-match", `{"match":%q,%s}`, match, more).OK().
			Has("result.counted", fmt.Sprint(because == ""), "result.not_counted_because", because)
	}
	start := func() string { return l.StartMatch("ann", "bob", "") }
	const enough = `"winner":"ann","ending":"played","turns":4,"seconds":60`
	finish(start(), `"winner":null,"ending":"played","turns":4,"seconds":60`, `"no_winner"`)
	finish(start(), `"winner":"ann","ending":"inactivity","turns":4,"seconds":60`, `"inactivity"`)
	finish(start(), `"winner":"ann","ending":"played","turns":3,"seconds":60`, `"too_few_turns"`)
	finish(start(), `"winner":"ann","ending":"forfeit","turns":4,"seconds":59`, `"too_short"`)
	finish(start(), enough, "")
	finish(start(), `"winner":"bob","ending":"forfeit","turns":4,"seconds":60`, "")
	third := l.Beat("bob", "ann", "")
	l.Clock("2027-01-06T23:59:59-05:00")
	finish(start(), enough, `"pair_cap"`)
	l.Beat("ann", "eve", "")
	l.Send("void-match", `{"match":%q,"reason":"r"}`, third).OK()
	finish(start(), enough, "")
	finish(start(), enough, `"pair_cap"`)
	l.Clock("2027-01-07T00:00:00-05:00")
	finish(start(), enough, "")
	l.Get("ladders/friendly").Has("items.#.player", `["ann","bob","eve"]`, "items.#.wins", "[4,1,0]", "items.#.losses", "[1,3,1]")
	l.Get("players/ann/profile").Has("wins", "9")

	l.Publish(arcade.Replacing("same_ip_streak: 3", "queue_only: true, require_replay: true"))
	finish(reply(l, "accept", "bob", challenge(l, "ann", "bob", ""), "").OK().Get("result.match").Str,
		enough+`,"replay":"r1"`, `"not_from_queue"`)
	finish(start(), enough, `"no_replay"`)
	finish(start(), enough+`,"replay":"r2"`, "")
}

func aSeasonHasItsOrder(w world) {
	l := w.duellists(arcade.With("public: true"))
	l.Register("gus", "hal")
	public := l.As("")
	public.Get("ladders/friendly").OK().
		Has("season", `"2027-01"`, "ends_at", `"2027-02-01T05:00:00Z"`, "items", "[]", "next_cursor", "null")
	l.Beat("fay", "gus", "")
	l.Clock("2027-01-07T00:00:00Z")
	l.Beat("eve", "gus", "")
	l.Beat("bob", "gus", "")
	l.Beat("ann", "hal", "")
	l.Beat("hal", "ann", "")
	l.Beat("hal", "gus", "")
	// Wins, then losses, then the earlier last win, then the id.
	const order = `["hal","fay","bob","eve","ann","gus"]`
	public.Get("ladders/friendly").Has("items.#.player", order, "items.#.rank", "[1,2,3,4,5,6]", "players", "6", "items.0.rating", "")
	public.Get("ladders/friendly/players/fay?around=2").OK().
		Has("rank", "2", "items.#.player", `["hal","fay","bob","eve"]`, "items.#.rank", "[1,2,3,4]")
	public.Get("ladders/friendly/players/nobody").OK().Has("rank", "null", "items", "[]")

	// A void gives back the earlier last win.
	l.Clock("2027-01-31T23:59:59-05:00")
	l.Send("void-match", `{"match":%q,"reason":"r"}`, l.Beat("fay", "gus", "")).OK()
	open := l.StartMatch("ann", "bob", "")
	challenge(l, "eve", "fay", "").OK()

	// The ledger is down over the month's end, and is started twice.
	l.Stop()
	l.Options.TestClock = new(l.Options.TestClock.Add(calendar.Duration(27 * 24 * time.Hour)))
	l.Restart()
	l.Clock("2027-02-03T00:00:00Z")
	before := position(l.Caller)
	l.Restart()
	// The second start makes itself the writer, and expires nothing again.
	l.Send("register-player", `{"player":"ida"}`).OK().Has("position", fmt.Sprint(before+2))
	l.Get("matches/"+open).Has("status", `"cancelled"`)
	l.Beat("gus", "hal", "")
	l.Get("ladders/friendly").Has("season", `"2027-02"`, "items.#.player", `["gus","hal"]`)
	l.Get("ladders/friendly?season=2027-01").Has("items.#.player", order, "ends_at", `"2027-02-01T05:00:00Z"`)
	l.Get("ladders/friendly?season=january").Fails(400, "invalid_request", "season")
	l.Get("ladders/none").Fails(404, "unknown_ladder")

	l.Publish(arcade.Replacing("friendly", "casual").With("season: week"))
	l.Get("ladders").Has("items.#.ladder", `["casual","ranked","friendly"]`,
		"items.2.seasons", `["2027-02","2027-01"]`, "items.2.retired", "true")
	l.Get("ladders/casual").Has("season", `"2027-W05"`, "ends_at", `"2027-02-08T05:00:00Z"`)
	l.Get("ladders/friendly?season=2027-01").Has("items.#", "6")
}

// crowdLadder gives each of some pairs one counted match, a batch at a time.
func crowdLadder(l ledgertest.Caller, pairs int, more string, winner func(pair int) int) (matches []string) {
	run := position(l)
	for first := 0; first < pairs; first += 250 {
		var starts, ends []string
		for i := first; i < min(first+250, pairs); i++ {
			starts = append(starts, fmt.Sprintf(`{"name":"register-player","key":"a%d","body":{"player":"p%d"}}`, i, 2*i),
				fmt.Sprintf(`{"name":"register-player","key":"b%d","body":{"player":"p%d"}}`, i, 2*i+1),
				fmt.Sprintf(`{"name":"start-match","key":"s%d-%d","body":{"players":["p%d","p%d"]%s}}`, i, run, 2*i, 2*i+1, more))
		}
		for i, match := range l.Do("POST", "commands", "", batchOf(starts...)).OK().Get("results.#.body.result.match").Array() {
			matches = append(matches, match.Str)
			ends = append(ends,
				fmt.Sprintf(`{"name":"finish-match","key":%s,"body":{"match":%[1]s,"winner":"p%d","ending":"played",`+
					`"turns":9,"seconds":99}}`,
					match.Raw, 2*(first+i)+winner(first+i)))
		}
		l.Do("POST", "commands", "", batchOf(ends...)).OK().Has("results.#(status==200)#|#", fmt.Sprint(len(ends)))
	}
	return matches
}

// settled waits until the views have caught up with a flood of commands.
func settled(l ledgertest.Caller) ledgertest.Caller {
	ledgertest.Eventually(l.T, "the views have caught up", func() bool { return !l.Get("ladders").Transient() })
	return l
}

// checkRanks pages through a ladder, and compares some rows with their players' own places.
func (w world) checkRanks(l ledgertest.Caller, players, pageSize int) {
	w.Helper()
	rows, seen := settled(l).List("ladders/friendly", pageSize), map[string]bool{}
	for i, row := range rows {
		seen[row.Get("player").Str] = true
		if row.Get("rank").Int() != int64(i+1) {
			w.Fatalf("row %d is %s", i+1, row)
		}
		if i%pageSize == 0 || i%97 == 0 || i == len(rows)-1 {
			l.Get("ladders/friendly/players/%s?around=1", row.Get("player").Str).
				Has("rank", row.Get("rank").Raw, "items.0", rows[max(0, i-1)].Raw, "players", fmt.Sprint(players))
		}
	}
	for _, row := range []gjson.Result{rows[0], rows[len(rows)-1]} {
		l.Get("ladders/friendly/search?q=%s", row.Get("player").Str).Has("items.0", row.Raw)
	}
	if len(rows) != players || len(seen) != players {
		w.Fatalf("%d rows have %d different players, want %d", len(rows), len(seen), players)
	}
}

func tiesKeepTheirRanksAcrossPages(w world) {
	l := w.serve(arcade)
	crowdLadder(l.Caller, 250, "", func(int) int { return 0 })
	w.checkRanks(l.Caller, 500, 100)
	l.Get("ladders/friendly?cursor=garbage").Fails(400, "invalid_cursor")
}

func TestRanksHoldWhileBlocksSplitAndEmpty(t *testing.T) {
	for _, setup := range ledgertest.Setups[:2] {
		t.Run(setup.String(), func(t *testing.T) {
			w := world{T: t, stores: setup.Prepare(t)}
			l := w.serve(arcade)
			first := crowdLadder(l.Caller, 1100, "", func(pair int) int { return pair % 2 })
			w.checkRanks(l.Caller, 2200, 700)
			crowdLadder(l.Caller, 700, "", func(pair int) int { return pair % 3 % 2 })
			w.checkRanks(l.Caller, 2200, 700)
			var voids []string
			for _, match := range first[100:] {
				voids = append(voids, fmt.Sprintf(`{"name":"void-match","key":"v%s","body":{"match":%[1]q,"reason":"r"}}`, match))
			}
			l.Do("POST", "commands", "", batchOf(voids...)).OK()
			w.checkRanks(l.Caller, 1400, 300)
		})
	}
}

func aRatedLadderCountsWalkovers(w world) {
	l := w.duellists(arcade.With("level: {online_wins_per_level: 1}"))
	first := l.StartMatch("ann", "bob", ranked)
	l.FinishMatch(first, "ann").OK().
		Has("result.summary.sides.#.rating", "[1662.311,1337.689]", "result.summary.sides.1.rating_change", "-162.311")
	l.Get("ladders/ranked").Has("rated", "true", "items.#.rating", "[1662.311,1337.689]", "items.0.deviation", "290.319")
	l.Restart()
	for _, ending := range []string{"forfeit", "inactivity"} {
		l.Send("finish-match", `{"match":%q,"winner":"eve","ending":%q}`, l.StartMatch("eve", "bob", ranked), ending).
			OK().Has("result.counted", "true")
	}
	l.Send("finish-match", `{"match":%q,"winner":"eve","ending":"played"}`, l.StartMatch("eve", "bob", ranked)).
		Has("result.not_counted_because", `"too_few_turns"`)
	// Two wins against a weak player are worth less than one against a stronger.
	l.Beat("fay", "ann", ranked)
	before := l.Get("ladders/ranked").Has("items.#.player", `["fay","eve","ann","bob"]`, "items.#.wins", "[1,2,1,0]")
	l.Player("eve").Has("level", "0")
	l.Player("ann").Has("level", "1")

	l.Send("void-match", `{"match":%q,"reason":"r"}`, first).OK()
	l.Player("ann").Has("level", "0")
	after := l.Get("ladders/ranked")
	rating := func(r ledgertest.Response, player string) float64 {
		return r.Get(`items.#(player=="` + player + `").rating`).Num
	}
	if lost := rating(before, "ann") - rating(after, "ann"); fmt.Sprintf("%.3f", lost) != "162.311" ||
		rating(before, "fay") != rating(after, "fay") {
		w.Errorf("the void took %v from ann, and left %s", lost, after)
	}
	// The writer goes on from the rating that the ladder shows.
	side := l.FinishMatch(l.StartMatch("ann", "eve", ranked), "ann").OK().Get("result.summary.sides.0")
	if got := side.Get("rating").Num - side.Get("rating_change").
		Num; fmt.Sprintf("%.3f", got) != fmt.Sprintf("%.3f", rating(after, "ann")) {
		w.Errorf("the next match began from %v, and the ladder had %v", got, rating(after, "ann"))
	}
	l.Clock("2027-02-02T00:00:00Z")
	l.FinishMatch(l.StartMatch("bob", "fay", ranked), "bob").OK().Has("result.summary.sides.0.rating", "1662.311")
}

func aPairOnOneAddressIsFlagged(w world) {
	l := w.duellists(arcade.Replacing("pair_wins_per_day: 3, same", "same"))
	const shared = `,"ips":["203.0.113.7","[::ffff:203.0.113.7]:25565"]`
	staff, server := l.Feed(""), l.NewKey("server").Feed("")
	l.TryMatch("ann", "bob", `,"ips":["203.0.113","x"]`).Fails(400, "invalid_request", "ips.0")
	for _, more := range []string{shared, shared, `,"ips":["203.0.113.7","203.0.113.8"]`, shared, shared} {
		l.Beat("ann", "bob", more)
	}
	l.Beat("ann", "eve", "")
	l.Beat("ann", "bob", shared)
	l.Join("ann", "hub", `,"ip":"203.0.113.7"`)
	l.Join("bob", "hub", `,"ip":"203.0.113.7"`)
	l.Beat("bob", "ann", "")
	l.Get("flags").OK().Has("items", "[]")
	third := l.StartMatch("ann", "bob", "")
	last := l.FinishMatch(third, "ann").OK().Has("result.counted", "true").Get("position").Int()
	address := l.Get("flags").Has("items.#", "1", "items.0.players", `["ann","bob"]`, "items.0.streak", "3",
		"items.0.match", `"`+third+`"`).Get("items.0.address").Str

	seen, hidden := fmt.Sprint(staff.Until(last)), fmt.Sprint(server.Until(last), l.Get("matches/"+third))
	if strings.Contains(seen, "203.0.113") || !strings.Contains(seen, address) || strings.Contains(hidden, address) {
		w.Errorf("the hash is %s; admins see %s; servers see %s", address, seen, hidden)
	}
}
