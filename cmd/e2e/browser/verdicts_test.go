package browser

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
	"starledger/projections/draws"
)

// drawsGame pays three duels an hour, and gives its very rare card once.
var drawsGame = ledgertest.SmallGame().WithStarter().With("public: true",
	"limits: [{id: hourly, window: hour, measure: duels, max: 3}, {id: eclipse, window: day, measure: cards, card: 5, max: 1}]",
	"shop: {packs: [{id: small, price: 0, size: 2, rarities: {common: 9, rare: 1}, pity: {rarity: rare, packs: 2}}]}")

// played has a compact receipt of each sort.
type played struct{ won, voided, emptied, blocked, lost, open, deck, firstPack, secondPack string }

func playDraws(l *ledgertest.Node) played {
	receipt := func(id string) string { return l.Get("draws/%s/compact", id).OK().Body }
	drawn := func(answer ledgertest.Response) string { return receipt(answer.OK().Get("result.draw").Str) }
	started := func() string { return l.StartDuel("ann", 1).Get("result.duel").Str }
	var p played
	p.deck = drawn(l.Send("register-player", `{"player": "ann", "style": "lucky"}`))
	p.won = receipt(l.WonDuel("ann", 1, "S"))
	voided := l.WonDuel("ann", 2, "C")
	p.emptied = receipt(l.WonDuel("ann", 2, "C"))
	p.blocked = receipt(l.WonDuel("ann", 1, "S"))
	l.Send("void-duel", `{"duel": %q, "reason": "a bug"}`, voided).OK()
	p.voided = receipt(voided)
	lost := started()
	l.Send("finish-duel", `{"duel": %q, "outcome": "loss"}`, lost).OK()
	p.lost = receipt(lost)
	p.firstPack = drawn(l.Send("buy-pack", `{"player": "ann", "pack": "small"}`))
	p.secondPack = drawn(l.Send("buy-pack", `{"player": "ann", "pack": "small"}`))
	p.open = receipt(started())
	return p
}

// forged returns a receipt with a change, and with picks that still follow from its secret.
func forged(t *testing.T, receipt string, change forgery) string {
	var r draws.CompactReceipt
	err := json.Unmarshal([]byte(receipt), &r)
	change(&r)
	redraw(&r)
	text, writeErr := json.Marshal(r)
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// verdictScript sends the form with the values $1, and gives the tone and the text of the verdict or error.
const verdictScript = `(async () => {
	const found = async (selector) => {
		while (!document.querySelector(selector)) await new Promise((wake) => setTimeout(wake, 10));
		return document.querySelector(selector);
	};
	const form = await found('main form');
	for (const control of form.querySelectorAll('[name]')) control.value = ($1)[control.name] ?? '';
	form.requestSubmit();
	const shown = await found('.verdict, [role=alert]');
	return shown.classList[shown.classList.length - 1] + ': ' + shown.innerText + document.querySelector('.steps')?.innerText;
})()`

// checkVerdicts has the page that evaluate runs scripts in check true and forged receipts.
func checkVerdicts(t *testing.T, p played, evaluate func(expression string) string) {
	type values = map[string]string
	named := func(receipt string) values {
		return values{"draw": gjson.Get(receipt, "draw").Str, "commitment": gjson.Get(receipt, "commitment").Str}
	}
	with := func(known values, name, value string) values {
		known[name] = value
		return known
	}
	pasted := func(receipt string, change forgery) values {
		return with(named(receipt), "receipt", forged(t, receipt, change))
	}
	type receipt = draws.CompactReceipt
	otherPool := func(r *receipt) { r.Odds.Pool, r.Tables[0][0].ID = "SA-TEC", 4 }
	const green, red, amber = "^good: This draw checks out\n", "^bad: This draw does not check out", "^warn: This draw could not be checked"
	for name, c := range map[string]struct {
		values values
		says   string
	}{
		"a win":          {named(p.won), green + ".*against Novice at rank S POW.*the pool SA-POW, at the base tier"},
		"no commitment":  {with(named(p.won), "commitment", ""), "^info: This draw checks out, in part"},
		"a starter deck": {named(p.deck), green},
		"a pity":         {with(named(p.secondPack), "earlier", named(p.firstPack)["draw"]), green + ".*follows from these packs"},
		"an open duel":   {named(p.open), "^info: This draw is not over yet"},
		"a loss":         {named(p.lost), "^info: Nothing was drawn"},
		"a void":         {named(p.voided), green + ".*This duel was voided on 6 Jan 2027, 12:00:00 GMT-5"},
		"a limit":        {named(p.blocked), "^info: Nothing was drawn.*a limit was reached: Duels with a reward per hour"},
		"an empty pool":  {named(p.emptied), "^info: Nothing was drawn.*left no card to draw.*reached the limit eclipse"},

		"a cut commitment":   {with(named(p.won), "commitment", named(p.won)["commitment"][:40]+"…"), "^bad: Your commitment is cut short: it has 40"},
		"no hex":             {with(named(p.won), "commitment", "lucky"), "^bad: That is not a commitment"},
		"another commitment": {with(named(p.won), "commitment", named(p.lost)["commitment"]), red},
		"an unknown draw":    {values{"draw": "duel-0"}, "^bad: There is no draw “duel-0”"},

		"a table without rules": {pasted(p.won, func(r *receipt) { r.Rules, r.Tables[0][0].ID = 0, 5 }), red + ".*names no version"},
		"an unknown version":    {pasted(p.won, func(r *receipt) { r.Rules = 9 }), red + ".*no version 9"},
		"no time":               {pasted(p.won, func(r *receipt) { r.CommittedAt = nil }), amber},
		"a duel as a wager":     {pasted(p.won, func(r *receipt) { r.Kind, r.Outcome = "wager", "drawn" }), red},
		"a loss with a card":    {pasted(p.won, func(r *receipt) { r.Outcome = "loss" }), red + ".*but it has a pick"},
		"a win without a card":  {pasted(p.won, func(r *receipt) { r.Picks = nil }), red + ".*call for more"},
		"and without a pool":    {pasted(p.won, func(r *receipt) { r.Picks, r.Odds = nil, nil }), amber},
		"an invented limit":     {pasted(p.blocked, func(r *receipt) { r.BlockedBy = []string{"eclipse"} }), red},
		"an emptied pack":       {pasted(p.firstPack, func(r *receipt) { r.Picks = nil }), red},
		"another pool":          {pasted(p.won, otherPool), red + ".*draws from the pool SA-POW, not from SA-TEC"},
		// Only the player can tell that this one is false, so the verdict must say what it rests on.
		"and its rank": {pasted(p.won, func(r *receipt) { otherPool(r); r.Axis = "TEC" }), "at rank S TEC. Make sure.*the pool SA-TEC"},
	} {
		if got := evaluate(script(verdictScript, c.values)); !regexp.MustCompile("(?s)" + c.says).MatchString(got) {
			t.Errorf("%s: the page says %q, want %q", name, got, c.says)
		}
	}
}

func TestAVerdictIsNeverFalselyGreenOrStale(t *testing.T) {
	t.Parallel()
	l := serve(t, drawsGame)
	p := playDraws(l)
	var failing atomic.Value
	front := proxy(t, l.URL, func(r *http.Response) error {
		if part, _ := failing.Load().(string); part != "" && strings.Contains(r.Request.URL.String(), part) {
			return errors.New("lost")
		}
		return nil
	})
	front.Start()
	b := browse(t, front.URL)
	b.load("/realms/main/check")
	checkVerdicts(t, p, func(expression string) string { return eval[string](b, expression) })

	id := func(receipt string) string { return gjson.Get(receipt, "draw").Str }
	commitment := gjson.Get(p.won, "commitment").Str
	for part, receipt := range map[string]string{"rules?version": p.won, "limit=1000": p.won, id(p.firstPack): p.secondPack} {
		failing.Store(part)
		b.visit("check?draw=" + id(receipt))
		b.sees("This draw could not be checked")
	}
	b.accessible("a draw that could not be checked")
	failing.Store("")

	const typed = `[...new FormData(document.querySelector('main form')).values()].filter(Boolean).join()`
	b.visit("check?seed=mine&draw=" + id(p.won) + "&commitment=" + commitment)
	b.sees("This draw does not check out")
	b.accessible("a false draw")
	b.fill("seed", "")
	b.lacks("This draw")
	b.click("Or paste a receipt")
	b.fill("receipt", p.won)
	b.click("Check the draw")
	b.sees("This draw checks out")
	b.fill("draw", id(p.lost))
	b.lacks("This draw")
	b.await(typed+` === $1`, id(p.lost))
	b.click("Check the draw")
	b.sees("Nothing was drawn")
	b.await(`location.search === $1`, "?draw="+id(p.lost))
	b.fill("receipt", p.won)
	b.await(typed+` === $1`, p.won)
}
