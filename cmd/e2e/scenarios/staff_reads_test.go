package scenarios

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var _ = scenario(aNameIsFoundByAnyOfItsWords, readsSayWhoAndWhy)

func aNameIsFoundByAnyOfItsWords(w world) {
	l := w.serve(bustling)
	for id, name := range map[string]string{
		"p1": "Łukasz Straße", "p2": "Đặng Lukas", "p3": ".Steve", "p4": "Steve the Longwindedstoryteller", "p5": "★Star", "p6": "Old Name",
	} {
		l.Send("register-player", `{"player":%q,"name":%q}`, id, name).OK()
	}
	l.Register("NoName")
	l.Get("player-search?q=name").Has("items.#.player", `["p6"]`)
	l.Join("p6", "lobby", `,"name":"New Title"`)
	for q, want := range map[string]string{
		"lukas":                 `["p1","p2"]`,
		"STRASSE":               `["p1"]`,
		"lukas dang":            `["p2"]`,
		"steve":                 `["p3","p4"]`,
		"longwindedstoryteller": `["p4"]`,
		"longwindedstorytime":   "[]",
		"★":                     `["p5"]`,
		"name":                  "[]",
		"title":                 `["p6"]`,
		"noname":                `["NoName"]`,
	} {
		l.Get("player-search?q=%s", url.QueryEscape(q)).OK().Has("items.#.player", want, "more", "false")
	}
}

func readsSayWhoAndWhy(w world) {
	l := w.serve(bustling.Replacing("measure: duels, max: 5", "measure: duels, max: 1"))
	created := l.Send("create-key", `{"name":"Mo","role":"admin"}`).OK()
	mo, sender := l.As(created.Get("result.key").Str), created.Get("result.id").Str
	l.Register("ann", "bob")
	l.Win("ann", 1, "S")
	l.Win("ann", 1, "S")
	l.Get("players/ann/duels").Has("items.#.blocked_by", `[["duels"]]`, "items.0.blocked_by", `["duels"]`, "items.0.card", "null")

	// A cancelled match is no result, but it is among a player's matches.
	l.Send("start-match", `{"players":["ann","bob"]}`).OK()
	frozen := mo.Send("freeze", `{"player":"ann","server":"console","reason":"too quick"}`).OK().Get("position").Raw
	released := l.Send("unfreeze", `{"player":"ann","server":"console"}`).OK().Get("position").Raw
	l.Get("players/bob/matches").Has("items", "[]")
	l.Get("matches?player=bob").Has("items.#.[status,summary.cause]", `[["cancelled","freeze"]]`)
	l.Get("matches?player=bob&until=2027-01-01T00:00:00Z").Has("items", "[]")
	l.Get("matches?player=zed").Fails(404, "unknown_player")

	l.Get("players/ann/freezes").Has("items.0.position", frozen, "items.0.release.position", released)
	l.Get("actions?positions=%s,%s", frozen, released).Has("items.#.[command,sender,reason]",
		fmt.Sprintf(`[["freeze",%q,"too quick"],["unfreeze","root"]]`, sender))
	l.Get("commits/"+frozen).Has("reason", `"too quick"`)
	l.Get("actions?positions=1,x").Fails(400, "invalid_request", `"x" is not`)
	l.Get("actions?positions=1"+strings.Repeat(",1", 100)).Fails(400, "invalid_request", "the most is 100")
	l.Get("actions?positions=999").Fails(404, "unknown_position")

	l.Send("revoke-key", `{"id":%q}`, sender).OK()
	l.Get("sender-names?senders=root,%s", sender).Has("names", fmt.Sprintf(`{%q:"Mo"}`, sender))
	terms := l.Get("log-terms").OK().Get("commands").Array()
	for _, command := range l.Get("commits").Get("items.#.command").Array() {
		if !slices.ContainsFunc(terms, func(term gjson.Result) bool { return term.Str == command.Str }) {
			w.Errorf("the log's terms lack %s", command)
		}
	}
}
