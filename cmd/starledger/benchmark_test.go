package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"starledger/cmd/starledger/internal/bench"
	"starledger/cmd/starledger/internal/ledgertest"
	"starledger/infra/pgtest"
)

const (
	benchPlayers = bench.DefaultPlayers
	benchClients = 64
)

var (
	benchRules = flag.String("rules", "", "the absolute path of the rule set for the speed and scale benchmarks (default: the sample game)")
	benchFor   = flag.Int("seconds", 20, "how long each work of those benchmarks runs")
)

// BenchmarkSpeed runs `starledger bench` against a server in its own process, on each
// set-up. Before each it measures a conventional SQL ledger, and it reports the ratios to that.
func BenchmarkSpeed(b *testing.B) {
	for _, setup := range ledgertest.Setups[:3] {
		b.Run(setup.String(), func(b *testing.B) {
			var baseline float64
			b.Run("baseline", func(b *testing.B) { baseline = runBaseline(b) })
			log, views := setup.Prepare(b).URLs(b)
			s := newShell(b)
			s = s.at(s.serve("--log", log, "--views", views))
			for _, result := range s.bench("--rules", *benchRules, "transfers", "paced", "hot", "batches") {
				reportWork(b, result, baseline)
			}
			// With more players, none reaches an hourly limit, and every win draws a card.
			reportWork(b, s.bench("--players", "30000", "duels")[0], baseline)
		})
	}
}

// bench runs `starledger bench`, for as long as that takes.
func (s shell) bench(args ...string) (results []bench.Result) {
	s.t.Helper()
	cmd := s.command(s.t.Context(), append([]string{"bench", "--json", "--duration", fmt.Sprint(*benchFor, "s")}, args...)...)
	var failure bytes.Buffer
	cmd.Stderr = &failure
	output, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("bench %v: %v: %s", args, err, failure.Bytes()[max(0, failure.Len()-2000):])
	}
	for line := range bytes.Lines(output) {
		results = append(results, bench.Result{})
		must(s.t, json.Unmarshal(line, &results[len(results)-1]))
	}
	return results
}

// report prints figures that were measured already, as a benchmark of their own.
func report(b *testing.B, name string, figures map[string]float64) {
	b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		for unit, value := range figures {
			b.ReportMetric(value, unit)
		}
	})
}

func reportWork(b *testing.B, result bench.Result, baseline float64) {
	figures := map[string]float64{"per-second": result.PerSecond, "p99-ms": result.P99, "max-ms": result.Max}
	if baseline > 0 {
		figures["x-baseline"] = result.PerSecond / baseline
	}
	if result.Retries+result.NoLoot > 0 {
		figures["retries"], figures["no-loot"] = float64(result.Retries), float64(result.NoLoot)
	}
	report(b, result.Work, figures)
}

// runBaseline drives one row-locking transaction a transfer with pgbench.
func runBaseline(b *testing.B) float64 {
	database := pgtest.Start(b).NewDatabase(b)
	if _, err := exec.LookPath("pgbench"); err != nil {
		b.Skip("skipped: pgbench is not installed")
	}
	output, err := exec.Command("psql", "-v", "ON_ERROR_STOP=1", "-f", "testdata/baseline/schema.sql", database).CombinedOutput()
	if err == nil {
		output, err = exec.Command("pgbench", "-n", "-M", "prepared", "-c", strconv.Itoa(benchClients), "-j", "2",
			"-T", strconv.Itoa(*benchFor), "-f", "testdata/baseline/transfer.sql", database).CombinedOutput()
	}
	found := regexp.MustCompile(`tps = ([0-9.]+)`).FindSubmatch(output)
	if err != nil || found == nil {
		b.Fatalf("%v: %s", err, output)
	}
	rate, err := strconv.ParseFloat(string(found[1]), 64)
	must(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, "per-second")
	return rate
}

// fund registers the players with 500,000 stars each.
func fund(admin ledgertest.Caller) {
	for first := 0; first < benchPlayers; first += 500 {
		var commands []string
		for i := first; i < first+500; i++ {
			commands = append(commands, fmt.Sprintf(`{"name":"register-player","key":"r%d","body":{"player":"p%[1]d"}}`, i),
				fmt.Sprintf(`{"name":"grant","key":"g%d","body":{"player":"p%[1]d","stars":500000,"reason":"funds"}}`, i))
		}
		admin.Do("POST", "commands", "", `{"commands":[`+strings.Join(commands, ",")+`]}`).OK().Has("results.#(status==200)#|#", "1000")
	}
	admin.Stars("p0")
}
