package audit

import (
	"slices"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/rulebook"
	"starledger/commands/playtest"
)

func strictWith(t testing.TB, oldAndNew ...string) rulebook.Draft {
	return playtest.SampleWith(t, slices.Concat(playtest.Lenient, playtest.Strict, oldAndNew)...).Draft
}

func newStrictHistory(t testing.TB) history {
	h := history{newGame(t, strictWith(t)), map[string]int64{"rules": 1}}
	h.as("wait", "register-player", `{"player":"ann"}`)
	h.send("register-player", `{"player":"bob","style":"diver"}`)
	h.as("choose", "choose-style", `{"player":"ann","style":"keeper"}`)
	h.send("set-arena", `{"arena":"a","enabled":true,"spawn_a":1,"spawn_b":2}`)

	const lamps, ranked = `{"players":["ann","bob"],"mode":"signal-lamps"}`, `{"players":["ann","bob"],"mode":"ranked"}`
	match := h.as("fast", "start-match", `{"players":["ann","bob"],"best_of":3,"ticks":40}`)("match")
	h.send("record-round", `{"match":%q,"attempt":1,"winner":"ann"}`, match)
	h.as("cancel", "cancel-match", `{"match":%q,"reason":"r"}`, match)
	h.as("abort", "abort-match", `{"match":%s}`, h.send("start-match", lamps).Get("match").Raw)
	h.as("hold", "finish-match", `{"match":%s,"winner":"ann","ending":"forfeit"}`, h.send("start-match", lamps).Get("match").Raw)
	h.wait(4 * time.Second)
	h.at["delay"] = h.state.Mark.Position
	h.as("train", "start-training", `{"player":"ann"}`)
	h.as("store", "store-snapshot", `{"player":"ann","server":"hub","data":%q}`, strings.Repeat("x", 2000))
	h.as("trained", "end-training", `{"player":"ann"}`)

	const draw = `{"match":%s,"winner":null,"ending":"played","turns":9,"seconds":99,"replay":"r"}`
	h.as("draw", "finish-match", draw, h.send("start-match", ranked).Get("match").Raw)
	h.wait(30 * time.Hour)
	h.as("idle", "finish-match", draw, h.send("start-match", ranked).Get("match").Raw)
	return h
}

func TestAForgeryOfTheStricterSettingsIsCaught(t *testing.T) {
	h := newStrictHistory(t)
	_, err := verify(t, h.log.Bytes(), Options{})
	must(t, err)
	under := func(oldAndNew ...string) []string { return h.publishing("rules", strictWith(t, oldAndNew...)) }

	h.wantFault(t, "a deck that is withheld", under("wait_for_style: true", "wait_for_style: false"), "wait", "lacks the event StarterDealt")
	h.wantFault(t, "a second deck", h.edited("choose", `"ann"`, `"bob"`), "choose", "no starter deck to come")
	h.wantFault(t, "a speed above the range", under("max_ticks: 40", "max_ticks: 39"), "fast", "outside the rule set's range")
	h.wantFault(t, "a speed below the range", h.edited("fast", `"ticks":40`, `"ticks":9`), "fast", "outside the rule set's range")
	h.wantFault(t, "an abort after an attempt",
		h.edited("cancel", `cancel-match`, `abort-match`, `"admin"`, `"aborted"`), "cancel", "after it has begun")
	h.wantFault(t, "an abort that blames an admin", h.edited("abort", `"aborted"`, `"admin"`), "abort", "cause")
	h.wantFault(t, "an arena that is not held", h.edited("hold", `,"arena_until":"[^"]+"`, ``), "hold", "arena_until")
	early := h.edited("train", `12:00:04Z","command`, `12:00:03.999Z","command`)
	early[h.at["delay"]-1] = strings.Replace(early[h.at["delay"]-1], "12:00:04Z", "12:00:03.999Z", 1)
	h.wantFault(t, "training in a held arena", early, "train", "no arena is ready and has room")
	h.wantFault(t, "an inventory that is too large", under("max_bytes: 65536", "max_bytes: 1900"), "store", "the most is 1900")
	h.wantFault(t, "an inventory that never comes due",
		h.edited("trained", `,\{"type":"SnapshotsDue[^}]*\}\}`, ``), "trained", "lacks the event SnapshotsDue")
	h.wantFault(t, "a draw that should not count", under("rate_draws: true", "rate_draws: false"), "draw", "counted")
	h.wantFault(t, "a deviation that grows too fast", under("idle_period: 12h", "idle_period: 16h"), "idle", "deviation_milli")
}

// The first release let anyone challenge a hidden player, so only the second format forbids it.
func TestAChallengeToAHiddenPlayerIsAFaultFromTheSecondFormatOn(t *testing.T) {
	for _, format := range []int{commit.FirstFormat, commit.SecondFormat} {
		h := history{newGame(t, playtest.SampleWith(t).Draft), map[string]int64{}}
		h.format = format
		h.send("player-joined", `{"player":"ann","server":"hub"}`)
		h.as("join", "player-joined", `{"player":"bob","server":"hub"}`)
		h.as("challenge", "challenge", `{"challenger":"ann","target":"bob"}`)
		lines := h.edited("join", `"server":"hub"`, `"server":"hub","hidden":true`)
		if format == commit.SecondFormat {
			h.wantFault(t, "second", lines, "challenge", "hidden from them")
			continue
		}
		_, err := verify(t, rehashed(t, lines), Options{})
		must(t, err)
	}
}
