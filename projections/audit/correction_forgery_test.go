package audit

import (
	"slices"
	"testing"

	"starledger/commands/playtest"
)

// newSlipHistory has a slip of duels and exchanges, its correction, a debt and a void.
func newSlipHistory(t testing.TB) history {
	good := slices.Concat(playtest.Lenient, []string{"max: 4000}", "max: 1000}",
		"", "exchanges: [{id: quest, give: {stars: 2}, budget: {stars: 900}}]\n"})
	bad := slices.Concat(good, []string{"POW: {S: 5,", "POW: {S: 500,", "stars: 2}, budget", "stars: 20}, budget"})
	h := history{newGame(t, playtest.SampleWith(t, good...).Draft), map[string]int64{}}
	start := func(id string) string {
		return h.send("start-duel", `{"player":%q,"opponent":1,"kind":"free"}`, id).Get("duel").Str
	}
	win := func(label, duel string) {
		h.as(label, "finish-duel", `{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`, duel)
	}
	for _, id := range []string{"ann", "bob", "cy"} {
		h.send("register-player", `{"player":%q}`, id)
	}
	h.publish(playtest.SampleWith(t, bad...).Draft)
	first := start("ann")
	win("slip", first)
	win("slip", start("ann"))
	h.send("exchange", `{"player":"ann","exchange":"quest"}`)
	win("slip", start("bob"))
	h.send("remove", `{"player":"bob","stars":400,"reason":"spent"}`)
	h.send("reset-counter", `{"player":"bob","limit":"stars-per-week","reason":"r"}`)
	open := start("cy")
	h.publish(playtest.SampleWith(t, good...).Draft)
	win("blocked", start("ann"))

	h.as("correct", "correct", `{"paid_under":2,"as_if":1,"debt":true,"reason":"r"}`)
	for i, label := range []string{"ann", "bob", "cy", "finish"} {
		h.as(label, "correct-player", `{"job":"correct-v2","step":%d}`, i+1)
	}
	win("open", open)
	win("income", start("bob"))
	h.at["repayment"] = h.state.Mark.Position
	h.as("void", "void-duel", `{"duel":%q,"reason":"r"}`, first)
	return h
}

func TestAForgedCorrectionIsCaught(t *testing.T) {
	h := newSlipHistory(t)
	_, err := verify(t, h.log.Bytes(), Options{})
	must(t, err)

	h.wantFault(t, "the version in force", h.edited("correct", `"paid_under":2`, `"paid_under":3`), "correct", "while version 3 is in force")
	h.wantFault(t, "a shorter look back", h.edited("correct", `"since":"2027-02-17`, `"since":"2027-02-18`), "correct", "has since =")
	h.wantFault(t, "other terms than were applied", h.edited("correct", `"as_if":1`, `"as_if":2`), "ann", "no reward of ann that has the wrong")
	h.wantFault(t, "another worth", h.edited("bob", `"now":\{"stars":5\}`, `"now":{"stars":6}`), "bob", "now.stars = 6")
	h.wantFault(t, "a blocked win that is left out",
		h.edited("ann", `,\{"reward":"[^"]*","kind":"duel","at":"[^"]*","was":\{"blocked":true\},"now":\{"stars":5\}\}`, ""),
		"ann", "calls for its event PlayerCorrected")
	h.wantFault(t, "a budget that stays spent", h.edited("ann", `"used":2\b`, `"used":20`), "ann", "budget.stars.used = 20")
	h.wantFault(t, "a reset that still forgives the slip's stars", h.edited("bob", `"used":5\b`, `"used":500`), "bob", "used = 500")
	h.wantFault(t, "a debt that is written off", h.edited("bob", `"owed":`, `"written_off":`), "bob", "written_off")
	h.wantFault(t, "a smaller debt", h.edited("bob", `"debts":\{"stars":395`, `"debts":{"stars":39`), "bob", "debts.stars = 39")
	h.wantFault(t, "an open duel that keeps its pay", h.edited("cy", `"POW":\{"S":5,`, `"POW":{"S":500,`), "cy", "stars.POW.S = 500")
	h.wantFault(t, "a player who is left out",
		h.edited("cy", `\{"type":"DuelRepriced.*\],"hash"`, `{"type":"CorrectionFinished.v1","data":{"correction":"correct-v2"}}],"hash"`),
		"cy", "still have a difference: cy")
	h.wantFault(t, "a player who is corrected again",
		h.edited("finish", `"CorrectionFinished.v1","data":\{`, `"PlayerCorrected.v1","data":{"player":"ann",`), "finish", "no difference")
	h.wantFault(t, "income that repays nothing", h.without("repayment"), "repayment", "before bob has repaid")
	h.wantFault(t, "a void that takes the slip's stars again", h.edited("void", `"repriced":\{"stars":5\}`, `"repriced":{"stars":6}`,
		`"to":"@rewards","stars":5`, `"to":"@rewards","stars":6`), "void", "repriced.stars = 6")
}
