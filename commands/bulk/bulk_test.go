package bulk

import (
	"fmt"
	"strings"
	"testing"

	"starledger/aggregates/ruleset"
	"starledger/commands/textfile"
)

var game = func() *ruleset.RuleSet {
	rules := &ruleset.RuleSet{
		Stars:      &ruleset.Stars{},
		Currencies: []ruleset.Currency{{ID: "gold", Decimals: 2}},
		Cards:      []ruleset.Card{{ID: 7}, {ID: 8, TextID: "4x4"}},
	}
	rules.IndexCards()
	return rules
}()

func planOf(order Order, text string) (JobPlan, error) {
	return FromFile(order, game, "rows.csv", []byte(text), textfile.Decoder{})
}

func mustPlan(t *testing.T, order Order, text string) JobPlan {
	t.Helper()
	plan, err := planOf(order, text)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func wantSteps(t *testing.T, plan JobPlan, want ...string) {
	t.Helper()
	var got []string
	for _, step := range plan.Steps {
		got = append(got, fmt.Sprintf("%d %s %s", step.Line, step.Name, step.Body.encode()))
	}
	if strings.Join(got, "\n") != strings.Join(want, "\n") {
		t.Errorf("the steps are\n%s", strings.Join(got, "\n"))
	}
}

const rows = "player,stars,gold,cards\nbob,1500,,\n007,,12.50,7x2 4x4\ncyd,0,,\n"

func TestEachRowIsAStep(t *testing.T) {
	plan := mustPlan(t, Order{Kind: Grant}, rows)
	wantSteps(t, plan,
		`3 grant {"player":"007","amounts":{"gold":1250},"cards":["4x4",7,7]}`,
		`2 grant {"player":"bob","amounts":{"stars":1500}}`)
	if got := fmt.Sprint(plan.Total, plan.Notices); got != "{2 map[gold:1250 stars:1500] 3} [Rows with no amount and no card are left out: 1.]" {
		t.Error(got)
	}

	plan = mustPlan(t, Order{Kind: Remove, Each: map[string]string{"gold": "0.5"}}, "Player ID\nann\nann\n")
	wantSteps(t, plan, `2 remove {"player":"ann","amounts":{"gold":50}}`, `3 remove {"player":"ann","amounts":{"gold":50}}`)
	if !strings.Contains(fmt.Sprint(plan.Notices), "2 rows for 1 player") {
		t.Error(plan.Notices)
	}

	wantSteps(t, mustPlan(t, Order{Kind: Void, Refund: 2}, "id\nexchange-9\naward-3\nduel-x\n"),
		`2 void-exchange {"receipt":"exchange-9","refund":2}`,
		`3 void-prize {"award":"award-3","refund":2}`,
		`4 void-duel {"duel":"duel-x","refund":2}`)
}

func TestTheSameRowsAreTheSameJob(t *testing.T) {
	plan := mustPlan(t, Order{Kind: Grant, Reason: "one"}, rows)
	for _, text := range []string{
		"\ufeffOutage of June;;;\r\n\r\nCards;Gold;PLAYER;Stars;Name\r\n7,4x4,7;12,50;'007;;James\r\n;;bob;1.500;Bob\r\n",
		"player\tamounts.gold\tstars\tcards\n=\"007\"\t1250\t\t7.0 4x4 7\nbob\t\t1500.0\t\n",
	} {
		if again := mustPlan(t, Order{Kind: Grant, Reason: "another"}, text); again.Job != plan.Job {
			t.Errorf("%q is another job: %+v", text, again.Steps)
		}
	}
	refused := plan.RefusedCSV([]RefusedRow{{Step: 1, Code: "a", Detail: "b"}, {Step: 2}}, func(text string) string { return text })
	if retry := mustPlan(t, Order{Kind: Grant}, string(refused)); retry.Digest != plan.Digest || retry.Job == plan.Job {
		t.Errorf("the refused rows must be the same steps in another job, and are %s: %+v", retry.Job, retry.Steps)
	}
	if mustPlan(t, Order{Kind: Remove}, rows).Digest == plan.Digest || mustPlan(t, Order{Kind: Grant}, rows+"cyd,1,,\n").Job == plan.Job {
		t.Error("other steps are the same job")
	}
}

func TestAFileWithAFaultIsNoJob(t *testing.T) {
	grant, each := Order{Kind: Grant}, Order{Kind: Grant, Each: map[string]string{"stars": "5"}}
	for _, c := range []struct {
		order       Order
		text, fault string
	}{
		{grant, "", "the table is empty"},
		{grant, "player,stars\n", "has nothing to grant"},
		{grant, "player,coins\nann,5\n", "go under stars, gold or cards"},
		{grant, "player,strs,gold\nann,5,1\n", "did you mean stars?"},
		{grant, "player,stars\nann,1\nbob,-5\n", `line 3: stars: "-5" is negative`},
		{grant, "player,gold\nann,0.0051\n", "more than 2 decimals"},
		{grant, "player;stars\nann;1.500\n", "is ambiguous"},
		{grant, "player,stars\n,5\n", "is not a player id"},
		{grant, "player,stars\n7.65612E+16,5\n", "has lost digits"},
		{grant, "player,gold,amounts.gold\nann,1,1\n", "gold is given twice"},
		{grant, "player,cards\nann,7x101\n", "at most 100 copies"},
		{grant, "player,cards\nann,7 x 2\n", `has no card "x"`},
		{grant, "player,stars\nann,9007199254740991\nbob,1\n", "in all; split it"},
		{each, "player,gold\nann,1\n", "give them in one place"},
		{Order{Kind: Grant, Each: map[string]string{"gems": "5"}}, "player\nann\n", `the game has no "gems"`},
		{Order{Kind: Grant, Refund: 1}, rows, "are for voids"},
		{Order{Kind: Void}, "id\npack-1\n", "is not the id of a duel"},
	} {
		if _, err := planOf(c.order, c.text); err == nil || !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%q gives %v, want %q", c.text, err, c.fault)
		}
	}
}
