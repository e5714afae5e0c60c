//go:build unix

package processes

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

var (
	correctedPlayers = flag.Int("corrected", 100_000, "how many players BenchmarkCorrection corrects")
	otherRate        = flag.Int("other-rate", 500, "how many other commands it sends a second meanwhile")
)

// sendAll sends a command for each of some players, in batches, and returns a field of each result.
func sendAll(b *testing.B, c ledgertest.Caller, count int, name, field string, body func(i int) string) (results []string) {
	for first := 0; first < count; first += 1000 {
		var commands []string
		for i := first; i < min(first+1000, count); i++ {
			commands = append(commands, fmt.Sprintf(`{"name":%q,"key":"%s-%d","body":%s}`, name, name, i, body(i)))
		}
		var answer ledgertest.Response
		ledgertest.Eventually(b, "a batch is answered", func() bool {
			answer = c.Do("POST", "commands", "", `{"commands":[`+strings.Join(commands, ",")+`]}`)
			return !answer.Transient()
		})
		for _, result := range answer.OK().Has("results.#(status!=200)", "").Get("results.#.body.result." + field).Array() {
			results = append(results, result.Str)
		}
	}
	return results
}

// latenciesDuring sends grants at a steady rate for as long as work runs. Each is timed from
// when it was due, so a stall counts for all that it delays. They come back sorted.
func latenciesDuring(b *testing.B, c ledgertest.Caller, work func()) (latencies []time.Duration) {
	var mu sync.Mutex
	var senders sync.WaitGroup
	done := make(chan struct{})
	send := func(due time.Time) {
		answer := c.Send("grant", `{"player":"p%d","stars":1,"reason":"r"}`, rand.IntN(*correctedPlayers))
		mu.Lock()
		defer mu.Unlock()
		latencies = append(latencies, time.Since(due))
		if answer.Status != 200 {
			b.Errorf("a grant got %s", answer)
		}
	}
	senders.Go(func() {
		for i, began := 0, time.Now(); ; i++ {
			due := began.Add(time.Duration(i) * time.Second / time.Duration(*otherRate))
			select {
			case <-done:
				return
			case <-time.After(time.Until(due)):
				senders.Go(func() { send(due) })
			}
		}
	})
	work()
	close(done)
	senders.Wait()
	slices.Sort(latencies)
	return latencies
}

// BenchmarkCorrection has each of -corrected players win under a slip, runs starledger
// correct, and reports the latency of other commands meanwhile and before.
func BenchmarkCorrection(b *testing.B) {
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			game, count := ledgertest.SmallGame().With("limits: [{id: week, window: week, measure: stars, max: 4000}]"), *correctedPlayers
			log, views := setup.Prepare(b).URLs(b)
			s := newShell(b)
			p := s.serve("--log", log, "--views", views, "--rules", game.Dir(b))
			c := p.Ready()
			sendAll(b, c, count, "import-player", "player", func(i int) string { return fmt.Sprintf(`{"player":"p%d"}`, i) })
			c.Publish(game.Replacing("POW: {S: 5,", "POW: {S: 500,"))
			duels := sendAll(b, c, count, "start-duel", "duel", func(i int) string {
				return fmt.Sprintf(`{"player":"p%d","opponent":1,"kind":"free"}`, i)
			})
			sendAll(b, c, count, "finish-duel", "secret", func(i int) string {
				return fmt.Sprintf(`{"duel":%q,"outcome":"win","rank":"S","axis":"POW"}`, duels[i])
			})
			c.Send("publish-rules", `{"version":1}`).OK()
			ledgertest.Eventually(b, "the views catch up", func() bool { return !c.Get("players/p0").Transient() })

			before := latenciesDuring(b, c, func() { time.Sleep(5 * time.Second) })
			began := time.Now()
			during := latenciesDuring(b, c, func() {
				output, err := s.at(p).command(b.Context(), "correct", "--paid-under", "2", "--as-if", "1", "--reason", "A slip").CombinedOutput()
				if err != nil {
					b.Errorf("%v: %s", err, output)
				}
			})
			b.ReportMetric(time.Since(began).Seconds(), "s")
			c.Get("corrections/correct-v2").OK().Has("players", fmt.Sprint(count), "taken.stars", fmt.Sprint(495*count))
			b.ReportMetric(before[len(before)*99/100].Seconds()*1000, "p99-before-ms")
			b.ReportMetric(during[len(during)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(during[len(during)-1].Seconds()*1000, "slowest-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}
