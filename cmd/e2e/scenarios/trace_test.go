package scenarios

import (
	"fmt"
	"strings"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(aRewardIsTracedThroughTradesAndWagers, aTraceSaysWhatWasTakenBack, oneWayPairsAreListed)

// bazaar is the small game with free trades and wagers, and two ladders.
var bazaar = small.With(
	"level: {online_wins_per_level: 1}",
	"trades: {fee: 0, expiry: 15m}",
	`matches:
  formats: [1]
  default_format: 1
  challenge_expiry: 1h
  expiry: 2h
  modes:
    - {id: casual, judge: reported, ladder: plain, wagers: true}
    - {id: ranked, judge: reported, ladder: rated}`,
	"wagers: {max_stars: 200, fee: 0}",
	"ladders: [{id: plain}, {id: rated, rating: glicko2}]",
	"freeze: {}",
)

// dealer plays the exchanges between players.
type dealer struct{ ledgertest.Caller }

// swap trades a card of each player's, and returns the trade's id.
func (d dealer) swap(a string, cardA int, b string, cardB int) string {
	d.T.Helper()
	trade := d.Send("open-trade", `{"players":[%q,%q]}`, a, b).OK().Get("result.trade").Str
	d.Send("offer-card", `{"trade":%q,"player":%q,"card":%d}`, trade, a, cardA).OK()
	terms := d.Send("offer-card", `{"trade":%q,"player":%q,"card":%d}`, trade, b, cardB).OK().Get("result.terms").Raw
	for _, player := range []string{a, b} {
		d.Send("confirm-trade", `{"trade":%q,"player":%q,"terms":%s}`, trade, player, terms).OK()
	}
	return trade
}

func (d dealer) kickOff(a, b, settings string) string {
	d.T.Helper()
	return d.Send("start-match", `{"players":[%q,%q],%s}`, a, b, settings).OK().Get("result.match").Str
}

// beat plays a match, and returns its id.
func (d dealer) beat(winner, loser, settings string) string {
	d.T.Helper()
	match := d.kickOff(loser, winner, settings)
	d.Send("finish-match", `{"match":%q,"winner":%q,"ending":"played"}`, match, winner).OK()
	return match
}

func (d dealer) pay(from, to string, stars int) ledgertest.Response {
	d.T.Helper()
	return d.Send("transfer-stars", `{"from":%q,"to":%q,"amount":%d,"reason":"r"}`, from, to, stars).OK()
}

// hops checks a trace, whose hops are written as "ann>bob card:3 1/1 trade@1".
func (w world) hops(trace ledgertest.Response, cutBy string, want ...string) {
	w.Helper()
	var got []string
	for _, h := range trace.OK().Has("cut_by", cutBy).Get("hops").Array() {
		got = append(got, fmt.Sprintf("%s>%s %s %s/%s %s@%s",
			h.Get("from"), h.Get("to"), h.Get("asset"), h.Get("traced"), h.Get("amount"), h.Get("kind"), h.Get("depth")))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		w.Errorf("the hops are %q, want %q", got, want)
	}
}

func aRewardIsTracedThroughTradesAndWagers(w world) {
	l := dealer{w.serve(bazaar).Caller}
	for _, player := range []string{"ann", "bob", "cy", "di", "eve"} {
		l.Register(player)
		l.Send("grant", `{"player":%q,"stars":100,"cards":[1],"reason":"r"}`, player).OK()
	}
	l.pay("ann", "eve", 1)
	started := l.StartDuel("ann", 1)
	duel := started.Get("result.duel").Str
	l.Get("trace?duel="+duel).Fails(404, "unknown_duel")
	l.Finish(started, "S").Has("result.card", "3", "result.stars", "5")

	// What bob hands on before he has any of the reward is not traced.
	l.pay("bob", "eve", 9)
	trade := l.swap("ann", 3, "bob", 1)
	l.Send("cancel-match", `{"match":%q,"reason":"r"}`, l.kickOff("bob", "eve", `"wager":{"kind":"rarest"}`)).OK()
	l.beat("cy", "bob", `"wager":{"kind":"rarest"}`)
	l.pay("ann", "di", 2)
	wager := l.beat("eve", "ann", `"wager":{"kind":"stars","stars":50}`)
	l.pay("ann", "di", 7)
	l.Clock("2027-01-07T00:00:00Z")
	l.swap("cy", 3, "di", 1)

	all := []string{"ann>bob card:3 1/1 trade@1", "bob>cy card:3 1/1 winnings@2", "ann>di stars 2/2 transfer@1",
		"ann>eve stars 3/50 winnings@1", "cy>di card:3 1/1 trade@3"}
	trace := l.Get("trace?duel=" + duel)
	w.hops(trace, "[]", all...)
	trace.Has("player", `"ann"`, "reward", `[{"asset":"stars","amount":5},{"asset":"card:3","amount":1}]`,
		"hops.0.cause", `"`+trade+`"`, "hops.3.cause", `"`+wager+`"`,
		"pairs.#.to", `["eve","cy","di"]`, "pairs.0.given", "50")
	l.Get("commits/"+trace.Get("hops.3.position").Raw).Has("command", `"finish-match"`)
	w.hops(l.Get("trace?depth=2&duel="+duel), `["depth"]`, all[:4]...)
	w.hops(l.Get("trace?limit=1&duel="+duel), `["limit"]`, all[0])
	w.hops(l.Get("trace?to=2027-01-07T00:00:00Z&duel="+duel), "[]", all[:4]...)
	const holders = `[["di","card:3",1],["di","stars",2],["eve","stars",3]]`
	trace.Has("holders.#.[player,asset,traced]", holders, "taken_back", "[]")
	later := l.Get("trace?from=2027-01-07T00:00:00Z&duel=" + duel)
	w.hops(later, "[]", all[4])
	later.Has("earlier_hops", "4", "holders.#.[player,asset,traced]", holders)

	w.hops(l.Get("trace?player=bob"), "[]", "bob>eve stars 9/9 transfer@1", "bob>ann card:1 1/1 trade@1",
		"bob>cy card:3 1/1 winnings@1", "cy>di card:3 1/1 trade@2")
	w.hops(l.Get("trace?player=bob&from=2027-01-07T00:00:00Z"), "[]")
	l.Get("trace?player=zed").Fails(404, "unknown_player")
	l.Get("trace").Fails(400, "invalid_request", "either player or duel")
	l.Get("trace?player=ann&depth=11").Fails(400, "invalid_request", "depth")
}

func aTraceSaysWhatWasTakenBack(w world) {
	l := dealer{w.serve(bazaar).Caller}
	l.Register("ann", "bob")
	l.Grant("ann", 100)
	win := func() string {
		started := l.StartDuel("ann", 1)
		l.Finish(started, "S")
		return started.Get("result.duel").Str
	}
	const takenBack = "taken_back.#.[from,to,asset,traced,kind]"

	// The void of one duel leaves the reward of another alone.
	kept, voided := win(), win()
	l.Send("void-duel", `{"duel":%q,"reason":"r"}`, voided).OK()
	l.pay("ann", "bob", 4)
	trace := l.Get("trace?duel=" + voided)
	w.hops(trace, "[]")
	trace.Has(takenBack, `[["ann","@rewards","card:3",1,"void"],["ann","@rewards","stars",5,"void"]]`, "holders", "[]")

	l.Send("remove", `{"player":"bob","stars":1,"reason":"r"}`).OK()
	l.Get("trace?duel="+kept).Has(takenBack, `[["bob","@corrections","stars",1,"removal"]]`,
		"holders.#.[player,asset,traced,balance]", `[["ann","card:3",1,1],["ann","stars",1,101],["bob","stars",3,3]]`)
	l.Send("remove", `{"player":"ann","stars":1,"reason":"r"}`).OK()
	l.Get("trace?player=ann").Has("taken_back.#.from", `["bob"]`, "holders.#.player", `["bob"]`)
}

func oneWayPairsAreListed(w world) {
	l := dealer{w.serve(bazaar.Replacing("00000004,400,rare", "00000004,,rare")).Caller}
	for _, player := range []string{"ann", "bob", "cy", "di"} {
		l.Register(player)
		l.Send("grant", `{"player":%q,"stars":500,"cards":[1,1,2,3,4],"reason":"r"}`, player).OK()
	}
	// A Lantern for a Pebble is 30 for 10, and with the wager 130 for 10.
	l.swap("ann", 3, "bob", 1)
	wager := l.beat("bob", "ann", `"wager":{"kind":"stars","stars":100}`)
	l.beat("cy", "di", `"wager":{"kind":"stars","stars":100}`)
	l.beat("di", "cy", `"wager":{"kind":"stars","stars":90}`)
	l.Clock("2027-01-07T00:00:00Z")
	// No rare card has a price, so the Comet counts as the dearest card of all.
	l.swap("di", 4, "ann", 2)

	const annBob = `{"from":"ann","to":"bob","given":130,"returned":10,"exchanges":2,` +
		`"given_goods":{"amounts":{"stars":100},"cards":1},"returned_goods":{"cards":1}}`
	const diAnn = `{"from":"di","to":"ann","given":999999,"returned":20,"exchanges":1,` +
		`"given_goods":{"cards":1},"returned_goods":{"cards":1}}`
	l.Get("one-way-pairs").OK().Has("items", "["+diAnn+","+annBob+"]", "total", "2", "from_position", "null")
	l.Get("one-way-pairs?limit=1").OK().Has("items", "["+diAnn+"]", "total", "2")
	l.Get("one-way-pairs?to=2027-01-07T00:00:00Z&ratio=13").OK().Has("items", "["+annBob+"]")
	l.Get("one-way-pairs?from=2027-01-07T00:00:00Z").OK().Has("items", "["+diAnn+"]")
	l.Get("one-way-pairs?ratio=14").OK().Has("total", "1")
	l.Get("one-way-pairs?ratio=1").OK().Has("items.2", `{"from":"di","to":"cy","given":100,"returned":90,"exchanges":2,`+
		`"given_goods":{"amounts":{"stars":100}},"returned_goods":{"amounts":{"stars":90}}}`)
	l.Get("trace?player=ann").OK().Has("pairs", "["+diAnn+","+annBob+"]")

	l.Send("void-match", `{"match":%q,"reason":"r"}`, wager).OK()
	l.Get("one-way-pairs").OK().Has("items", "["+diAnn+"]")
}
