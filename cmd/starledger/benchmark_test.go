package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"starledger/cmd/starledger/internal/ledgertest"
	"starledger/infra/pgtest"
)

const (
	benchPlayers = 10_000
	benchClients = 64
)

// BenchmarkTransfers reports durable one-star transfers a second, end to end: a
// server in its own process, HTTP, an API key, a random idempotency key, a synced
// write, and the time for the views to catch up. Where PostgreSQL is installed, it
// also gives the ratio to a conventional SQL ledger, measured in the same run.
func BenchmarkTransfers(b *testing.B) {
	var baseline float64
	b.Run("baseline", func(b *testing.B) { baseline = runBaseline(b) })
	for _, setup := range ledgertest.Setups[:3] {
		b.Run(setup.String(), func(b *testing.B) {
			log, views := setup.Prepare(b).URLs(b)
			p := newShell(b).serve("--log", log, "--views", views, "--rules", ledgertest.SmallGame().Dir(b))
			admin := p.Ready().NewKey("admin")
			fund(admin)
			b.ResetTimer()
			latencies := transfer(b, admin, b.N)
			admin.Stars("p0")
			b.StopTimer()

			rate := float64(b.N) / b.Elapsed().Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(rate, "transfers/s")
			b.ReportMetric(float64(latencies[len(latencies)*99/100].Microseconds())/1000, "p99-ms")
			if baseline > 0 {
				b.ReportMetric(rate/baseline, "x-baseline")
			}
		})
	}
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
			"-t", strconv.Itoa(max(1, b.N/benchClients)), "-f", "testdata/baseline/transfer.sql", database).CombinedOutput()
	}
	found := regexp.MustCompile(`tps = ([0-9.]+)`).FindSubmatch(output)
	if err != nil || found == nil {
		b.Fatalf("%v: %s", err, output)
	}
	rate, err := strconv.ParseFloat(string(found[1]), 64)
	must(b, err)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rate, "transfers/s")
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

// transfer sends count transfers, and returns their latencies in order. It writes
// HTTP by hand, since the driver shares its cores with the server, as pgbench does.
func transfer(b *testing.B, admin ledgertest.Caller, count int) []time.Duration {
	latencies := make([]time.Duration, count)
	var next atomic.Int64
	var clients errgroup.Group
	for range benchClients {
		clients.Go(func() (err error) {
			conn, err := net.Dial("tcp", strings.TrimPrefix(admin.URL, "http://"))
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, conn.Close()) }()
			reader := bufio.NewReader(conn)
			var body, request []byte
			for i := next.Add(1) - 1; i < int64(count) && err == nil; i = next.Add(1) - 1 {
				from := rand.N(benchPlayers)
				body = fmt.Appendf(body[:0], `{"from":"p%d","to":"p%d","amount":1,"reason":"benchmark"}`, from, (from+1+rand.N(benchPlayers-1))%benchPlayers)
				request = fmt.Appendf(request[:0], "POST /v1/realms/main/commands/transfer-stars HTTP/1.1\r\nHost: ledger\r\nAuthorization: Bearer %s\r\n"+
					"Idempotency-Key: %016x%016x\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", admin.Key, rand.Uint64(), rand.Uint64(), len(body), body)
				began := time.Now()
				if _, err = conn.Write(request); err == nil {
					err = readAccepted(reader)
				}
				latencies[i] = time.Since(began)
			}
			return err
		})
	}
	must(b, clients.Wait())
	slices.Sort(latencies)
	return latencies
}

// readAccepted reads one response, which must have status 200 and a length.
func readAccepted(reader *bufio.Reader) error {
	line, err := reader.ReadSlice('\n')
	accepted, length := bytes.HasPrefix(line, []byte("HTTP/1.1 200")), 0
	for err == nil && len(line) > len("\r\n") {
		line, err = reader.ReadSlice('\n')
		if digits, found := bytes.CutPrefix(line, []byte("Content-Length: ")); found {
			length, err = strconv.Atoi(string(bytes.TrimSpace(digits)))
		}
	}
	if err != nil {
		return err
	}
	if !accepted {
		body, _ := reader.Peek(length)
		return fmt.Errorf("a transfer failed: %s", body)
	}
	_, err = reader.Discard(length)
	return err
}
