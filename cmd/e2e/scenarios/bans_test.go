package scenarios

import (
	"fmt"

	"starledger/api/client"
)

var _ = scenario(aBanClosesTheRanksUp, serversAreToldOfABan, aPeriodsMatchesAreVoidedAsOneJob)

func aBanClosesTheRanksUp(w world) {
	l := w.duellists(arcade.With("public: true"))
	for _, mode := range []string{"", ranked} {
		l.Beat("ann", "bob", mode)
		l.Beat("ann", "eve", mode)
		l.Beat("bob", "eve", mode)
	}
	l.Clock("2027-02-02T00:00:00Z")
	february := l.Beat("ann", "bob", "")
	l.Beat("ann", "fay", "")
	public, before := l.As(""), position(l.Caller)
	rated := public.Get("ladders/ranked?season=2027-01").Has("items.#.player", `["ann","bob","eve"]`).Get("items").Raw

	during := l.NewKey("admin").Send("ban-player", `{"player":"ann","reason":"Autoclicker"}`).OK().Get("position").Int()
	for _, ladder := range []string{"friendly", "ranked"} {
		public.Get("ladders/%s?season=2027-01", ladder).Has("items.#.player", `["bob","eve"]`, "items.#.rank", "[1,2]", "players", "2")
	}
	public.Get("ladders/friendly/players/ann").Has("rank", "null", "provisional", "")
	public.Get("ladders/friendly/players/eve?season=2027-01").Has("rank", "2")
	// Neither a void nor a new rule set ranks her again.
	l.Send("void-match", `{"match":%q,"reason":"r"}`, february).OK()
	l.Publish(arcade.With("public: true").Replacing("same_ip_streak: 3", "same_ip_streak: 4"))
	public.Get("ladders/friendly").Has("items.#.player", `["fay"]`, "players", "1")

	l.Send("unban-player", `{"player":"ann","reason":"Appeal"}`).OK()
	public.Get("ladders/ranked?season=2027-01").Has("items", rated)
	public.Get("ladders/friendly").Has("items.#.player", `["ann","fay"]`, "items.#.wins", "[1,0]")
	l.Get("ladders/friendly?as_of_position=%d", before).Has("items.#.player", `["ann","bob","fay"]`)
	l.Get("ladders/friendly?as_of_position=%d", during).Has("items.#.player", `["bob","fay"]`)
	l.Get("players/ann?as_of_position=%d", during).Has("standing", `"banned"`, "ban.reason", `"Autoclicker"`)
	l.Player("ann").Has("standing", `"open"`, "ban", "")
	l.Get("players/ann/bans").Has("items.#.end.cause", `["lifted"]`, "items.0.end.reason", `"Appeal"`, "items.0.end.sender", `"root"`)
}

func serversAreToldOfABan(w world) {
	l := w.duellists(arcade)
	server := l.NewKey("server")
	server.Join("ann", "hub", "").Has("result.ban", "")
	server.Join("bob", "hub", "")
	server.Beat("ann", "bob", "")
	match := server.StartMatch("ann", "bob", "")
	feed := server.Feed("topic=bans")

	const until = `"2027-01-06T18:00:00Z"`
	l.Send("ban-player", `{"player":"ann","reason":"Autoclicker","duration":"1h"}`).OK().Has("result.ban.until", until)
	feed.Next().Has("events.#.type", `["PlayerBanned.v1","MatchEnded.v1"]`, "events.0.data.until", until)
	l.Get("matches/%s", match).Has("status", `"cancelled"`, "summary.cause", `"ban"`)
	server.Join("ann", "hub", "").Has("result.ban.reason", `"Autoclicker"`, "result.ban.until", until)
	server.TryMatch("bob", "ann", "").Refused("player_banned", "until 2027-01-06T18:00:00Z")
	server.Get("players/bob/opponents").Has("items", "[]")
	server.Get("bans").Has("items.#.player", `["ann"]`, "items.0.end", "null")
	l.Get("player-search?q=ann").Has("items.0.banned", "true")

	l.Clock("2027-01-06T18:00:00Z")
	feed.Next().Has("events.0.type", `"PlayerUnbanned.v1"`, "events.0.data.expired", "true")
	server.Get("bans").Has("items", "[]")
	server.Get("ladders/friendly").Has("items.#.player", `["ann","bob"]`)
	server.TryMatch("bob", "ann", "").OK()
}

func aPeriodsMatchesAreVoidedAsOneJob(w world) {
	l := w.duellists(arcade)
	l.Beat("ann", "bob", "")
	l.Clock("2027-01-07T12:00:00Z")
	first, between := l.Beat("eve", "bob", ""), l.Beat("ann", "eve", "")
	l.Send("void-match", `{"match":%q,"reason":"r"}`, l.Beat("ann", "fay", "")).OK()
	l.Beat("bob", "fay", "")
	l.Send("merge-player", `{"from":"eve","into":"ann","reason":"r"}`).OK()
	last := l.Beat("fay", "ann", "")
	l.Clock("2027-01-08T12:00:00Z")
	l.Beat("ann", "bob", "")
	l.Send("ban-player", `{"player":"ann","reason":"r"}`).OK()

	const path = "players/ann/void-plan?from=2027-01-07T12:00:00Z&to=2027-01-08T12:00:00Z"
	moderator := l.NewKey("admin")
	moderator.Get(path).OK().
		Has("steps.#.body.match", fmt.Sprintf("[%q,%q,%q]", last, between, first), "steps.#.outcome", `["loss","win","win"]`)
	c, err := client.New(client.Options{URL: l.URL, Key: moderator.Key})
	if err != nil {
		w.Fatal(err)
	}
	plan := client.Plan{Reason: "Autoclicker"}
	if err := c.Read(w.Context(), path, &plan); err != nil {
		w.Fatal(err)
	}
	job, err := c.RunJob(w.Context(), plan, func(client.Job) {})
	if err != nil || job.Done != 3 || job.Refused != 0 {
		w.Fatalf("the job ended as %+v: %v", job, err)
	}
	l.Get("players/ann/matches").Has("items.#.voided", "[false,true,true,true,false]")
	l.Get("ladders/friendly").Has("items.#.player", `["bob","fay"]`, "items.#.wins", "[1,0]", "items.#.losses", "[2,1]")
	l.Get(path).Has("steps", "[]")
	l.Get("players/nobody/void-plan").Fails(404, "unknown_player")
	l.Get("players/ann/void-plan?from=2027-01-02T00:00:00Z&to=2027-01-01T00:00:00Z").Fails(400, "invalid_request", "before")
}
