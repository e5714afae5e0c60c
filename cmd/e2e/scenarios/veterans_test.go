package scenarios

import (
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

// saga has one season, and a live event, that last as long as any history.
var saga = bazaar.WithStarter().
	Replacing("season: month", "season: none").
	Replacing("trades: {fee: 0,", "trades: {fee: 0, resale_hold: 7h,").
	Replacing("  challenge_expiry: 1h", "  challenge_expiry: 1h\n  challenge_cooldown: 0s").
	With(
		"currencies: [{id: gold}]",
		"exchanges: [{id: gift, give: {gold: 5, cards: [7]}, bound: true}]",
		"events: [{id: age, from: 2027-01-01T00:00:00Z, until: 2127-01-01T00:00:00Z}]",
		`limits:
  - {id: daily, window: day, measure: stars, max: 900000}
  - {id: weekly, window: week, measure: cards, card: 2, max: 900000, sources: [duel, trade]}
  - {id: wins, window: event, event: age, measure: duels, max: 900000}
  - {id: commons, window: event, event: age, measure: cards, rarity: common, max: 900000, sources: [trade]}`,
	)

const (
	sagaRound = 3 * time.Hour
	// giftsOfAVeteran are all the exchanges that each makes, in their first rounds.
	giftsOfAVeteran = 3
)

var sagaStart = time.Date(2027, time.February, 1, 5, 0, 0, 0, time.UTC)

// veterans are pairs of players, v0 with v1 and so on, who do some of everything in each round.
// Two newcomers also play one rated match in each.
type veterans struct {
	ledgertest.Caller
	count, rounds int
	// duels, matches and trades are the ids of the last round's, by player or by pair.
	duels, matches, trades []string

	queued []string
	sent   int
}

func newVeterans(l ledgertest.Caller, count int) *veterans {
	v := &veterans{Caller: l, count: count}
	v.Clock(v.now().Format(time.RFC3339))
	v.Register("warden", "suspect")
	v.Join("warden", "hub", `,"permissions":["freeze"]`)
	for i := range count {
		v.Register(veteran(i))
		v.Grant(veteran(i), 1000)
		v.Join(veteran(i), "hub", "")
	}
	v.Join("suspect", "hub", "")
	return v
}

func veteran(i int) string { return fmt.Sprint("v", i) }

// now is the time of the last round.
func (v *veterans) now() time.Time { return sagaStart.Add(time.Duration(v.rounds) * sagaRound) }

func (v *veterans) queue(name, body string, args ...any) {
	v.sent++
	v.queued = append(v.queued, fmt.Sprintf(`{"name":%q,"key":"saga-%d","body":%s}`, name, v.sent, fmt.Sprintf(body, args...)))
}

// flush sends the queued commands, which must all be accepted, and returns the ids in one field of their results.
func (v *veterans) flush(field string) (ids []string) {
	v.T.Helper()
	for _, result := range v.Do("POST", "commands", "", batchOf(v.queued...)).OK().Get("results").Array() {
		if result.Get("status").Int() != 200 {
			v.T.Fatalf("round %d: %s", v.rounds, result.Raw)
		}
		if id := result.Get("body.result." + field); id.Type == gjson.String {
			ids = append(ids, id.Str)
		}
	}
	v.queued = nil
	return ids
}

func (v *veterans) playRound() {
	v.rounds++
	v.Clock(v.now().Format(time.RFC3339))
	v.duel()
	v.match()
	v.trade()
}

func (v *veterans) duel() {
	for i := range v.count {
		v.queue("start-duel", `{"player":%q,"opponent":%d,"kind":"story"}`, veteran(i), 1+v.rounds%2)
	}
	v.duels = v.flush("duel")
	for i, duel := range v.duels {
		v.queue("finish-duel", `{"duel":%q,"outcome":"win","rank":%q,"axis":"POW"}`, duel, "SBC"[(i+v.rounds)%3:][:1])
	}
}

func (v *veterans) match() {
	newcomers := []string{fmt.Sprint("a", v.rounds), fmt.Sprint("b", v.rounds)}
	for _, id := range newcomers {
		v.queue("register-player", `{"player":%q}`, id)
	}
	var sides []string
	for i := 0; i < v.count; i += 2 {
		sides = append(sides, veteran(i), veteran(i+1))
		v.queue("start-match", `{"players":[%q,%q],"mode":%q}`, veteran(i), veteran(i+1), []string{"casual", "ranked"}[v.rounds%2])
	}
	v.queue("start-match", `{"players":[%q,%q],"mode":"ranked"}`, newcomers[0], newcomers[1])
	sides = slices.Concat(sides, newcomers)
	v.matches = v.flush("match")
	for pair, match := range v.matches {
		v.queue("finish-match", `{"match":%q,"winner":%q,"ending":"played"}`, match, sides[2*pair+(v.rounds+pair)%5%2])
	}
}

func (v *veterans) trade() {
	for i := range v.count {
		v.queue("grant", `{"player":%q,"cards":[%d],"reason":"r"}`, veteran(i), 1+i%2)
		v.queue("transfer-stars", `{"from":%q,"to":%q,"amount":%d,"reason":"r"}`, veteran(i), veteran((i+1)%v.count), 1+v.rounds%7)
		if v.rounds <= giftsOfAVeteran {
			v.queue("exchange", `{"player":%q,"exchange":"gift"}`, veteran(i))
		}
	}
	for i := 0; i < v.count; i += 2 {
		v.queue("open-trade", `{"players":[%q,%q]}`, veteran(i), veteran(i+1))
	}
	v.trades = v.flush("trade")
	for pair, trade := range v.trades {
		for side := range 2 {
			v.queue("offer-card", `{"trade":%q,"player":%q,"card":%d}`, trade, veteran(2*pair+side), 1+side)
		}
		for side := range 2 {
			v.queue("confirm-trade", `{"trade":%q,"player":%q,"terms":2}`, trade, veteran(2*pair+side))
		}
	}
	v.queue("challenge", `{"challenger":"v0","target":"v1","mode":"casual"}`)
	v.queue("freeze", `{"player":"suspect","staff":"warden","server":"hub"}`)
	v.queue("unfreeze", `{"player":"suspect","staff":"warden","server":"hub"}`)
	v.flush("")
}
