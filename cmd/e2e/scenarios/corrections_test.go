package scenarios

import (
	"fmt"
	"net/http"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/projections/audit"
)

var _ = scenario(aCorrectedRealmIsAsIfTheSlipHadNotHappened, aDebtIsShownAndRepaid, anImpactReplaysRecentPlay,
	aCorrectionRestatesSeveralResetsAtOnce)

var (
	honest = small.With(
		"currencies: [{id: gold}]",
		"limits: [{id: week, window: week, measure: stars, max: 1200}, {id: day, window: day, measure: duels, max: 20}]",
		"shop: {passwords: true}",
		"exchanges: [{id: quest, give: {gold: 10}, limit: {times: 5, per: day}, budget: {gold: 90000}}]",
		"events: [{id: fair, from: 2020-01-01T00:00:00Z, until: 2120-01-01T00:00:00Z, prizes: [{id: gift, stars: 7}]}]")
	slipped = honest.Replacing("POW: {S: 5,", "POW: {S: 500,").Replacing("gold: 10}", "gold: 1000}").Replacing("stars: 7}", "stars: 2}")
)

// takeSteps takes some steps of a correction's job.
func takeSteps(l ledgertest.Caller, job string, first, last int) {
	l.T.Helper()
	for step := first; step <= last; step++ {
		l.Send("correct-player", `{"job":%q,"step":%d}`, job, step).OK()
	}
}

// Two realms see the same play. One has the slip and its correction, and the other has neither.
func aCorrectedRealmIsAsIfTheSlipHadNotHappened(w world) {
	node := w.serve(honest)
	l, twin := node.Caller, node.CreateRealm("twin", honest)
	both := func(play func(ledgertest.Caller)) {
		play(l)
		play(twin)
	}
	wins := func(player string, count int) {
		for range count {
			both(func(c ledgertest.Caller) { c.Win(player, 1, "S") })
		}
	}
	players := []string{"capped", "early", "late", "open", "quester", "spender", "untouched"}
	both(func(c ledgertest.Caller) { c.Register(players...) })
	wins("capped", 1)
	wins("untouched", 1)

	l.Publish(slipped)
	wins("capped", 4)
	wins("late", 3)
	wins("spender", 1)
	l.Send("buy-card", `{"player":"spender","password":"00000004"}`).OK()
	both(func(c ledgertest.Caller) {
		c.Exchange("quester", "quest", `,"times":2`).OK()
		c.Send("award-prize", `{"player":"quester","event":"fair","prize":"gift"}`).OK()
	})
	early, twinEarly := l.StartDuel("early", 1), twin.StartDuel("early", 1)
	open, twinOpen := l.StartDuel("open", 1), twin.StartDuel("open", 1)

	l.Send("publish-rules", `{"version":1}`).OK()
	l.Finish(early, "S").Has("result.stars", "500")
	twin.Finish(twinEarly, "S")
	wins("capped", 2)
	before := l.Get("players/capped/limits").OK().Has("items.0.remaining", "0")
	cards, uncorrected := l.Get("players/capped/cards").OK().Get("items").Raw, position(l)

	l.Do(http.MethodPost, "correction-previews", "", `{"paid_under":2,"as_if":1}`).OK().Has(
		"players", "6", "open_duels", "1", "written_off.stars", "395", "paid.stars", "5", "taken.gold", "1980",
		"wins_without_card", "3", "largest.0.player", `"quester"`)
	if position(l) != uncorrected {
		w.Error("the preview wrote to the log")
	}
	l.Send("correct", `{"paid_under":2,"as_if":1,"reason":"A slip"}`).OK().Has("result.job", `"correct-v2"`, "result.steps", "7")
	takeSteps(l, "correct-v2", 1, 2)
	// This win is blocked, since its player's turn has not come. Then the writer forgets what it has read.
	wins("late", 1)
	node.Restart()
	l, twin = node.Caller, node.In("twin")
	l.Get("corrections/correct-v2").OK().Has("status", `"open"`, "done", "2", "players", "2")
	takeSteps(l, "correct-v2", 3, 7)
	l.Finish(open, "S").Has("result.stars", "5")
	twin.Finish(twinOpen, "S")

	for _, player := range players {
		for _, read := range [][2]string{{"", "level"}, {"", "balances"}, {"/limits", "items"}, {"/exchanges", "items"}} {
			got, want := l.Get("players/"+player+read[0]).OK().Get(read[1]).Raw, twin.Get("players/"+player+read[0]).OK().Get(read[1]).Raw
			if shortfall := player == "spender" && read[1] == "balances"; got != want && !shortfall {
				w.Errorf("%s has the %s %s%s, and without the slip %s", player, read[0], read[1], got, want)
			}
		}
		l.StartDuel(player, 1).Has("result.max_stars", twin.StartDuel(player, 1).Get("result.max_stars").Raw)
	}
	l.Player("spender").Has("stars", "0", "debts", "")
	l.Get("corrections/correct-v2/players?only=shortfalls").OK().Has("items.#.player", `["spender"]`, "items.0.written_off.stars", "395")
	l.Get("corrections").OK().Has("items.0.status", `"finished"`, "items.0.players", "6", "items.0.wins_without_card", "4")
	l.Get("players/capped/cards").OK().Has("items", cards)
	l.Get("players/capped/limits?as_of_position=%d", uncorrected).OK().Has("items", before.Get("items").Raw)
	l.Get("players/capped/limits?as_of_position=%d", position(l)).OK().Has("items.0.used", "35", "items.1.used", "7")

	l.Send("correct", `{"paid_under":2,"as_if":1,"reason":"Again"}`).Refused("already_corrected")
	l.Do(http.MethodPost, "correction-previews", "", `{"paid_under":2,"as_if":3}`).Fails(http.StatusConflict, "already_corrected")
	duel := early.Get("result.duel").Str
	l.Get("duels/"+duel).OK().Has("stars", "500", "repriced.stars", "5")
	l.Grant("early", 1000)
	l.Send("void-duel", `{"duel":%q,"reason":"Cheated"}`, duel).OK().Has("result.movements.0.stars", "5")
	l.Get("players/early/limits").OK().Has("items.0.used", "0")
	verified(w.T, l.Get("export").OK().Body, audit.Options{})
}

func aCorrectionRestatesSeveralResetsAtOnce(w world) {
	rules := small.With("limits: [{id: week, window: week, measure: stars, max: 5000}, {id: day, window: day, measure: stars, max: 5000}]")
	l := w.serve(rules).Caller
	reset := func(limit string) { l.Send("reset-counter", `{"player":"ann","limit":%q,"reason":"r"}`, limit).OK() }
	l.Register("ann")
	l.Publish(rules.Replacing("POW: {S: 5,", "POW: {S: 500,"))
	l.Win("ann", 1, "S")
	l.Send("publish-rules", `{"version":1}`).OK()
	reset("week")
	reset("day")
	l.Win("ann", 1, "S")
	l.Send("correct", `{"paid_under":2,"as_if":1,"reason":"A slip"}`).OK()
	takeSteps(l, "correct-v2", 1, 2)
	l.Get("players/ann/limits").OK().Has("items.#.used", "[5,5]")
	reset("day")
	l.Win("ann", 1, "S")
	l.Get("players/ann/limits").OK().Has("items.#.used", "[10,5]")
}

func aDebtIsShownAndRepaid(w world) {
	l := w.serve(honest).Caller
	l.Register("ann")
	l.Publish(slipped)
	l.Win("ann", 1, "S")
	l.Send("buy-card", `{"player":"ann","password":"00000004"}`).OK()
	l.Send("publish-rules", `{"version":1}`).OK()
	l.Send("correct", `{"paid_under":2,"as_if":1,"debt":true,"reason":"A slip"}`).OK()
	takeSteps(l, "correct-v2", 1, 2)
	server, indebted := l.NewKey("server"), position(l)
	server.Player("ann").Has("stars", "0", "debts.stars", "395")

	server.Win("ann", 1, "S")
	server.Player("ann").Has("stars", "0", "debts.stars", "390")
	server.Get("players/ann/movements").OK().Has("items.0.kind", `"debt_repayment"`)
	l.Register("heir")
	l.Send("merge-player", `{"from":"ann","into":"heir","reason":"A new account"}`).OK()
	server.Player("ann").Has("debts", "")
	server.Player("heir").Has("debts.stars", "390")
	l.Grant("heir", 400)
	server.Player("heir").Has("stars", "10", "debts", "")
	l.Get("players/ann?as_of_position=%d", indebted).OK().Has("debts.stars", "395")
	verified(w.T, l.Get("export").OK().Body, audit.Options{})
}

func anImpactReplaysRecentPlay(w world) {
	l := w.serve(honest).Caller
	l.Register("ann", "bob", "gone")
	l.Clock("2027-03-01T12:00:00Z")
	l.Win("gone", 1, "S")
	l.Clock("2027-03-10T12:00:00Z")
	for range 4 {
		l.Win("ann", 1, "S")
	}
	l.Win("bob", 1, "B")
	l.Exchange("bob", "quest", `,"times":3`).OK()
	l.Send("buy-card", `{"player":"ann","password":"00000007"}`).OK()
	impact := func(game ledgertest.Game, more string) ledgertest.Response {
		return l.Do(http.MethodPost, "rules/impact", "", fmt.Sprintf(`{"files":%s%s}`, game.JSON(), more))
	}
	const stars = `currencies.#(currency=="stars")`

	impact(honest, "").OK().Has("large", "false", "rewards", "6", "players", "2",
		stars+".paid", `{"created":23,"destroyed":5}`, stars+".after", `{"created":23,"destroyed":5}`)
	impact(honest, `,"days":10`).OK().Has("rewards", "7", stars+".before.created", "28")
	impact(slipped.Replacing("1,base,SA-POW,3,100", "1,base,SA-POW,3,50\n1,base,SA-POW,4,50"), "").OK().Has(
		"large", "true", "warnings.1", `"stars from duel: created would be 52.3 times as much."`,
		stars+".sources.#.source", `["card_purchase","duel"]`, stars+".sources.1.after.created", "1203",
		`currencies.#(currency=="gold").after.created`, "3000",
		"limits", `[{"limit":"week","before":0,"after":1}]`,
		"cards.#.rarity", `["common","uncommon","rare"]`, "cards.#.before", "[1,4,0]", "cards.#.after", "[1,1.5,1.5]")
	impact(honest.Replacing("times: 5", "times: 2"), "").OK().Has(
		"limits", `[{"limit":"exchange:quest","before":0,"after":1}]`, `currencies.#(currency=="gold").after.created`, "0")
	l.Do(http.MethodPost, "rules/impact", "", `{"based_on":1,"edits":[{"path":"duels.stars.POW.B","value":"30"}]}`).OK().
		Has(stars+".after.created", "50")
	impact(honest, `,"days":91`).Fails(http.StatusBadRequest, "invalid_request", "days")
	impact(honest.Replacing("max: 20", "max: lots"), "").Fails(http.StatusBadRequest, "invalid_rule_set")
}

// A player with more rewards than one commit should hold takes several steps, and is settled once.
func TestAPlayerWithManyRewardsIsCorrectedInParts(t *testing.T) {
	w := embedded(t)
	game := small.With("currencies: [{id: gold}]", "exchanges: [{id: quest, give: {gold: 10}}]")
	l := w.serve(game).Caller
	l.Register("ann")
	l.Publish(game.Replacing("gold: 10", "gold: 30"))
	batch := ""
	for i := range 400 {
		batch += fmt.Sprintf(`,{"name":"exchange","key":"k%d","body":{"player":"ann","exchange":"quest"}}`, i)
	}
	l.Do(http.MethodPost, "commands", "", `{"commands":[`+batch[1:]+`]}`).OK()
	l.Send("publish-rules", `{"version":1}`).OK()
	l.Send("correct", `{"paid_under":2,"as_if":1,"reason":"A slip"}`).OK().Has("result.steps", "3")
	takeSteps(l, "correct-v2", 1, 1)
	l.Player("ann").Has("balances.gold", "12000")
	takeSteps(l, "correct-v2", 2, 3)
	l.Player("ann").Has("balances.gold", "4000")
	l.Get("corrections/correct-v2").OK().Has("status", `"finished"`, "players", "1", "sources.0.rewards", "400")
	verified(w.T, l.Get("export").OK().Body, audit.Options{})
}
