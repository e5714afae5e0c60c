package scenarios

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

// BenchmarkLadder reads a ladder of 100,000 players over HTTP. Half of them have
// one win and half one loss, all at one instant, which is as many ties as there can be.
func BenchmarkLadder(b *testing.B) {
	const players = 100_000
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			l := ledgertest.Serve(b, setup.Prepare(b).Options(b, arcade))
			crowdLadder(l.Caller, players/2, "", func(pair int) int { return pair % 2 })
			settled(l.Caller).Get("ladders/friendly").Has("players", fmt.Sprint(players))
			for _, read := range []struct {
				name string
				path func() string
			}{
				{"top-page", func() string { return "ladders/friendly" }},
				{"own-place", func() string { return fmt.Sprint("ladders/friendly/players/p", rand.N(players)) }},
				{"search", func() string { return fmt.Sprint("ladders/friendly/search?q=p", rand.N(players)) }},
			} {
				b.Run(read.name, func(b *testing.B) {
					var took []time.Duration
					for b.Loop() {
						began := time.Now()
						l.Get(read.path()).OK()
						took = append(took, time.Since(began))
					}
					slices.Sort(took)
					b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
				})
			}
		})
	}
}
