package browser

import (
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAGameWithOnlyItsOwnCurrencies(t *testing.T) {
	t.Parallel()
	const ann, bob = "auth0|5f7c8e", "[U:1:123]"
	l := serve(t, ledgertest.MarketGame())
	l.Register(ann, bob, ".Steve")
	l.Exchange(ann, "quest", `,"amounts":{"gold":43612},"times":2`).OK()
	l.Exchange(ann, "store", `,"amounts":{"gems":400},"ref":"<b>order</b>"`).OK()
	l.Clock("2027-01-08T12:00:00-05:00")
	l.Exchange(ann, "bundle", "").OK()
	l.Exchange(ann, "entry", "").OK()
	l.Send("pay", `{"from":%q,"to":%q,"currency":"gold","amount":2005}`, ann, bob).OK()
	l.Send("buy-card", `{"player":%q,"password":"00000001"}`, ann).OK()
	room := l.Send("open-trade", `{"players":[%q,%q]}`, ann, bob).OK().Get("result.trade").Str
	l.Send("offer", `{"trade":%q,"player":%q,"cards":[1,1],"amounts":{"gold":50}}`, room, ann).OK()

	b := browse(t, l.URL)
	page := func(name string, texts ...string) {
		b.Helper()
		b.sees(texts...)
		b.lacks("★", "Stars", "stars", "Duels", "undefined", "NaN", "[object")
		b.look("market-" + name)
	}
	b.signIn(l.Key)
	page("overview", "Gold in play", "878.24", "Gold supply", "Exchange: quest", "872.24", "Exchange: entry", "20.05\u00a0Gold")
	b.click("Gems")
	b.sees("Gems supply", "Exchange: store")
	b.click("Players")
	page("players", "858.19", ".Steve")
	b.click(ann)
	page("player", "Gold over time", "858.19", "−20.05", "@exchange:bundle", "#3 base/4", "Bundle, in all")

	b.click("Grant")
	b.fill("amounts.gold", "1.005", "reason", "sorry")
	b.pick("Cards", "ex1 002", "Black Knight")
	b.click("Review")
	b.sees("up to 2 decimals")
	b.fill("amounts.gold", "1.1")
	b.click("Review")
	b.sees("1.10\u00a0Gold, Black Knight")
	b.click("Grant")
	b.sees("859.29")
	b.click("Remove")
	b.fill("amounts.gold", "900", "reason", "too many")
	b.click("Review")
	b.sees(ann + " has 859.29\u00a0Gold, 40.71 short of 900.00.")
	b.fill("amounts.gold", "", "amounts.gems", "40")
	b.click("Review")
	b.sees("60\u00a0Gems")
	b.click("Remove")
	b.sees("too many", "Removal")
	l.Get("players/auth0%7C5f7c8e").Has("balances", `{"dust":0,"gems":60,"gold":85929}`)

	for _, void := range [][2]string{{"Exchanges", "exchange"}, {"Purchases", "purchase"}} {
		b.click(void[0])
		b.await(`location.search.includes($1)`, void[1])
		page(void[1]+"s", "Lightwarden")
		b.click("Void")
		b.fill("reason", "a bug")
		b.click("Review")
		b.sees("this would move", "Gold")
		b.click("Void the " + void[1])
		b.sees("Voided")
	}
	l.Get("players/auth0%7C5f7c8e").Has("balances.gold", "86329")

	b.click("Exchanges", "Which exchanges they can make now")
	b.sees("Available")
	b.sharedRules()

	for _, visit := range [][]string{
		{"receipt", "receipts/exchange-6", "<b>order</b>", "400\u00a0Gems"},
		{"trade", "trades/" + room, "0.50\u00a0Gold, Lightwarden ×2", "0.10\u00a0Gold"},
		{"rules", "rules", "up to 500.00\u00a0Gold", "3 times per day", "1 epic card", "7.00\u00a0Gold"},
		{"cards", "cards", "EX1_001", "2.50\u00a0Gold"},
		{"trace", "trace?player=auth0%7C5f7c8e", "20.05", bob},
		{"pairs", "trace", "20.05\u00a0Gold\tNothing"},
		{"version", "versions/1", "What the first version has"},
		{"edit", "edit?section=trades", "Resale hold"},
	} {
		b.visit(visit[1])
		page(visit[0], visit[2:]...)
	}
}
