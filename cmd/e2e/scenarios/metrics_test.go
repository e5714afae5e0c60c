package scenarios

import (
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

var _ = scenario(theMetricsFollowTheEconomy)

func hasSeries(t testing.TB, metrics string, series ...string) {
	t.Helper()
	for _, line := range series {
		if !strings.Contains(metrics, "\nstarledger_"+line+"\n") {
			t.Errorf("the metrics lack %s:\n%s", line, metrics)
		}
	}
}

func theMetricsFollowTheEconomy(w world) {
	l := w.serve(ledgertest.MarketGame())
	auditor := l.NewKey("auditor")
	auditor.Get("metrics").OK()
	l.Register("ann", "bob", "cy")
	l.Join("bob", "hub", "")
	l.Exchange("ann", "quest", `,"amounts":{"gold":700}`).OK()
	l.Exchange("ann", "quest", `,"amounts":{"gold":300}`).OK()
	l.Exchange("ann", "entry", "").OK()
	l.Exchange("cy", "entry", "").Refused("insufficient_funds")
	l.Send("pay", `{"from":"ann","to":"bob","currency":"gold","amount":5}`).OK()
	l.GrantCards("cy", "[1,1,2]")
	hasSeries(w, auditor.Get("metrics").OK().Body,
		`currency_supply{currency="gold",realm="main"} 850`,
		`currency_supply{currency="gems",realm="main"} 0`,
		`currency_supply{currency="cards",realm="main"} 3`,
		`currency_created_total{currency="gold",exchange="quest",kind="exchange",realm="main"} 1000`,
		`currency_payouts_total{currency="gold",exchange="quest",kind="exchange",realm="main"} 2`,
		`currency_created_total{currency="cards",exchange="",kind="grant",realm="main"} 3`,
		`currency_destroyed_total{currency="gold",exchange="entry",kind="exchange",realm="main"} 150`,
		`budget_limit{currency="gold",exchange="quest",realm="main"} 120000`,
		`budget_used{currency="gold",exchange="quest",realm="main"} 1000`,
		`refusals_total{code="insufficient_funds",realm="main"} 1`,
		`players_active{realm="main",window="5m"} 2`,
		`players_online{realm="main"} 1`,
		`rules_version{realm="main"} 1`)

	l.Clock("2027-01-07T12:00:00Z")
	hasSeries(w, auditor.Get("metrics").OK().Body,
		`budget_used{currency="gold",exchange="quest",realm="main"} 0`,
		`players_active{realm="main",window="1h"} 0`,
		`players_active{realm="main",window="24h"} 2`)
	if public := l.As("").Get("/metrics").OK().Body; strings.Contains(public, "gold") || strings.Contains(public, "players_") {
		w.Errorf("strangers are told of the economy:\n%s", public)
	}
}
