package scenarios

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(aPlayersDataHasAllOfTheirsAndNothingOfAnothers)

func aPlayersDataHasAllOfTheirsAndNothingOfAnothers(w world) {
	l := w.serve(ledgertest.SmallGame().With("freeze: {}", "trades: {}", "ladders: [{id: top, same_ip_streak: 1}]",
		"matches: {modes: [{id: quick, ladder: top}]}"))
	l.Join("ann", "hub", `,"name":"Annika","ip":"203.0.113.7"`)
	l.Join("rival", "hub", `,"name":"Rivalka","ip":"203.0.113.7","permissions":["freeze"]`)
	l.Join("former", "hub", `,"name":"Formerly"`)
	l.GrantCards("ann", "[1]").OK()
	l.GrantCards("rival", "[2]").OK()
	l.Trade("ann", 1, "rival", 2)
	l.Beat("rival", "ann", "")
	l.SendKeyed("ann-to-rival", "transfer-stars", `{"from":"ann","to":"rival","amount":5,"reason":"for rival"}`).Refused("insufficient_stars")
	l.Send("start-match", `{"players":["ann","rival"]}`).OK()
	l.Send("store-snapshot", `{"player":"ann","server":"hub","data":{"sword":9007199254740993}}`).OK()
	l.Send("store-snapshot", `{"player":"rival","server":"hub","data":"shield"}`).OK()
	l.Send("merge-player", `{"from":"former","into":"ann","reason":"one person"}`).OK()
	l.Order("freeze", "ann", `,"staff":"rival","reason":"asked by rival"`).OK()

	first := l.Get("players/ann/data").OK().Has("ids", `["ann","former"]`, "account.name", `"Annika"`, "cards.items.0.card", "2")
	records := l.List("players/ann/data", 2)
	all := first.Body + fmt.Sprint(records)
	for _, own := range []string{"Formerly", "9007199254740993", "AddressSeen", "TradeSettled", "MatchEnded", "insufficient_stars", "asked by"} {
		if !strings.Contains(all, own) {
			w.Errorf("the data lacks %q:\n%s", own, all)
		}
	}
	for _, others := range []string{"rival", "Rivalka", "shield"} {
		if strings.Contains(all, others) {
			w.Errorf("the data has %q:\n%s", others, all)
		}
	}

	listed := map[int64]int{}
	for _, record := range records {
		listed[record.Get("position").Int()]++
	}
	for _, id := range []string{"ann", "former"} {
		l.Get("commits?player=%s", id).OK().Get("items.#.position").ForEach(func(_, position gjson.Result) bool {
			if times := listed[position.Int()]; times != 1 {
				w.Errorf("commit %s of %s is listed %d times", position, id, times)
			}
			return true
		})
	}
	l.Get("players/former/data").OK().Has("ids", `["ann","former"]`)
	l.Get("players/nobody/data").Fails(404, "unknown_player")
	l.Get("players/ann/data?cursor=7.").Is(400)
}
