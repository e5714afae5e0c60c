package economy

import (
	"fmt"
	"maps"
	"testing"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
)

func TestExchangesPastTheBoundShareOneFlowAndStakesAreNoFlow(t *testing.T) {
	m := NewMeter(nil)
	m.countPosting(ledger.Posting{From: "ann", To: ledger.Escrow, Asset: ledger.Stars, Amount: 5})
	for i := range 2 * (MaxFlows + 50) {
		m.countPosting(ledger.Posting{From: ledger.OfExchange(fmt.Sprint(i / 2)), To: "ann", Asset: ledger.Stars, Amount: 3})
	}
	other := m.flows[Flow{Currency: "stars", Exchange: OtherExchanges}]
	if len(m.flows) != MaxFlows+1 || other != (Volume{Created: 300, Payouts: 100}) {
		t.Errorf("there are %d flows, and the others have %+v", len(m.flows), other)
	}
}

func TestAPlayerCountsOnceAndIsForgottenAfterADay(t *testing.T) {
	a := newActivity()
	at := func(d time.Duration) calendar.Instant { return calendar.Instant(0).Add(calendar.Duration(d)) }
	a.saw(at(0), "ann", "bob", "cy")
	a.saw(at(90*time.Minute), "ann", "bob")
	a.saw(at(2*time.Hour), "ann", "ann")
	if got := a.count(at(2 * time.Hour)); !maps.Equal(got, map[string]int{"5m": 1, "1h": 2, "24h": 3}) {
		t.Errorf("the counts are %v", got)
	}
	a.saw(at(25*time.Hour), player.ID("dee"))
	if got := a.count(at(25 * time.Hour)); got["24h"] != 3 || len(a.last) != 3 {
		t.Errorf("a day later the counts are %v, and %d players are kept", got, len(a.last))
	}
}
