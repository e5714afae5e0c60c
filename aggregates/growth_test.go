package aggregates_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/table"
)

// A snapshot holds all of the state, so its size shows what the writer keeps.
func TestRefsAndLimitsDoNotGrowTheState(t *testing.T) {
	game := sampleWith(t, []string{"", `currencies: [{id: gold}]
exchanges: [{id: quest, give: {gold: 1}, needs_ref: true, limit: {times: 5, per: hour}, budget: {gold: 900, per: day}}]
`})
	box := newSandbox(t, game.Draft, justDecide)
	const players = 4
	for n := range players {
		box.Try("import-player", `{"player":"p%d"}`, n)
	}
	refs := 0
	sizeAfter := func(exchanges int) int {
		for range exchanges {
			refs++
			body := fmt.Appendf(nil, `{"player":"p%d","exchange":"quest","ref":"order-%d"}`, refs%players, refs)
			if _, refusal := box.send("exchange", body); refusal != nil {
				t.Fatal(refusal)
			}
			if refs%10 == 0 {
				box.Try("void-exchange", `{"ref":"order-%d","reason":"r"}`, refs)
			}
			box.Wait(10 * time.Minute)
		}
		var snapshot bytes.Buffer
		must(t, box.state.Save(&snapshot))
		return snapshot.Len()
	}
	early, late := sizeAfter(200), sizeAfter(2000)
	t.Logf("the state takes %d bytes after 200 exchanges, and %d after 2,200", early, late)
	// Larger balances and positions take a few more bytes.
	if late > early+64 {
		t.Errorf("2,000 more exchanges grew the state from %d to %d bytes", early, late)
	}
	if _, refusal := box.send("exchange", []byte(`{"player":"p0","exchange":"quest","ref":"order-1"}`)); refusal == nil {
		t.Error("the first ref paid again")
	}
}

// Each row about a player has their id, so the snapshot shows how many they have.
func TestALapsedPlayerKeepsOnlyTheRowsOfAnAccount(t *testing.T) {
	game := sampleWith(t, []string{"until: 2125-01-01T00:00:00Z\n    prizes", "until: 2027-06-01T00:00:00Z\n    prizes"})
	box := newSandbox(t, game.Draft, justDecide)
	send := func(name, body string, args ...any) gjson.Result {
		result, refusal := box.send(name, fmt.Appendf(nil, body, args...))
		if refusal != nil {
			t.Fatalf("%s: %v", name, refusal)
		}
		return gjson.ParseBytes(result)
	}
	rowsAfter := func(days int) int {
		box.Wait(time.Duration(days) * 24 * time.Hour)
		for range table.PruneEvery {
			send("grant", `{"player":"other","stars":1,"reason":"r"}`)
		}
		var snapshot bytes.Buffer
		must(t, box.state.Save(&snapshot))
		return bytes.Count(snapshot.Bytes(), []byte("lapser"))
	}
	send("upgrade-format", `{}`)
	send("import-player", `{"player":"lapser"}`)
	send("import-player", `{"player":"other"}`)
	send("grant", `{"player":"lapser","stars":1,"reason":"r"}`)
	account := rowsAfter(0)

	duel := send("start-duel", `{"player":"lapser","opponent":1,"kind":"free"}`).Get("duel")
	send("finish-duel", `{"duel":%s,"outcome":"win","rank":"S","axis":"POW"}`, duel.Raw)
	send("reset-counter", `{"player":"lapser","limit":"cards-per-day","reason":"r"}`)
	match := send("start-match", `{"players":["lapser","other"],"mode":"ranked","best_of":1}`).Get("match")
	send("finish-match", `{"match":%s,"winner":"lapser","ending":"played","turns":9,"seconds":99,"replay":"r"}`, match.Raw)

	// The wins against an opponent stay for good, and the sum of the rewards for as long as the live event.
	if active, lapsed, later := rowsAfter(0), rowsAfter(45), rowsAfter(90); active < account+8 || lapsed != account+2 || later != account+1 {
		t.Errorf("an account has %d rows; after play it has %d, then %d, and after the event %d", account, active, lapsed, later)
	}
}
