package scenarios

import (
	"strings"
)

var _ = scenario(statementsOfPeriodsJoinUp)

func statementsOfPeriodsJoinUp(w world) {
	l := w.serve(small)
	l.Register("ann", "bob")
	l.Send("grant", `{"player":"ann","stars":50,"cards":[1,1,4],"reason":"r"}`).OK()
	l.Clock("2027-02-01T05:00:00Z")
	paid := l.Send("transfer-stars", `{"from":"ann","to":"bob","amount":20,"reason":"=HYPERLINK(\"x\"), año"}`).OK()
	l.Win("ann", 1, "S")
	l.Clock("2027-03-01T05:00:00Z")
	l.Grant("ann", 1)

	const january, february = `[{"asset":"stars","amount":50},{"asset":"card:1","amount":2},{"asset":"card:4","amount":1}]`,
		`[{"asset":"stars","amount":35},{"asset":"card:1","amount":2},{"asset":"card:3","amount":1},{"asset":"card:4","amount":1}]`
	const inFebruary = "players/ann/statement?from=2027-02-01T00:00:00-05:00&to=2027-03-01T00:00:00-05:00"
	l.Get("players/ann/statement?to=2027-02-01T05:00:00Z").OK().Has("from", "null", "opening", `[{"asset":"stars","amount":0}]`, "closing", january, "movements.#", "3")
	l.Get(inFebruary).OK().Has("opening", january, "closing", february, "movements.#.amount", "[-20,5,1]", "movements.#.balance", "[30,35,1]")
	l.Get("players/ann/statement?from=2027-03-01T05:00:00Z").OK().Has("opening", february, "closing.0.amount", "36")
	l.Get("players/ann/statement?from=2027-02-02T00:00:00Z&to=2027-02-03T00:00:00Z").OK().Has("opening", february, "closing", february, "movements", "[]")
	l.Get("players/ann/statement?from_position=%s&to_position=%[1]s", positionsOf(paid)).OK().Has("opening", january, "closing.0.amount", "30", "movements.#", "1")
	l.Get("players/eve/statement").Fails(404, "unknown_player")
	l.Get("players/ann/statement?from_position=5&to_position=4").Fails(400, "invalid_request", "is before")

	table := l.Get(inFebruary + "&format=csv").OK()
	lines := strings.Split(table.Body, "\r\n")
	if !strings.HasPrefix(table.Header.Get("Content-Type"), "text/csv") || len(lines) != 12 ||
		lines[1] != "opening,ann,,,stars,,50,,,,,," || lines[7] != "closing,ann,,,stars,,35,,,,,," ||
		!strings.Contains(lines[4], `,stars,-20,30,bob,transfer,"'=HYPERLINK(""x""), año",`) || !strings.Contains(lines[5], ",'@rewards,") {
		w.Errorf("the CSV is\n%s", table.Body)
	}
}
