//go:build unix

package main

import (
	"strings"
	"testing"
	"time"

	"starledger/cmd/starledger/internal/ledgertest"
)

// BenchmarkRecovery fills a log with b.N transfers, and reports how many commits a
// second each command then gets through, process start included.
func BenchmarkRecovery(b *testing.B) {
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores := setup.Prepare(b)
			log, views := stores.URLs(b)
			s := newShell(b).with("STARLEDGER_LOG="+log, "STARLEDGER_VIEWS="+views)
			p := s.serve("--rules", ledgertest.SmallGame().Dir(b))
			s = s.at(p)
			p.Ready().Register("earliest")
			fund(p.Caller)
			transfer(b, p.Caller, b.N)
			commits := p.Grant("p0", 1).Get("position").Float()
			p.Stars("p0")
			measure := func(unit, want string, args ...string) {
				began := time.Now()
				if output := s.ok(args...); !strings.Contains(output, want) {
					b.Fatalf("%v printed %s", args, output)
				}
				b.ReportMetric(commits/time.Since(began).Seconds(), unit+"-commits/s")
			}
			measure("search", "register-player", "log", "--player", "earliest")
			measure("rebuild", "Rebuilt", "rebuild")
			measure("backup", "Saved", "backup", "saved")
			other, _ := stores.URLs(b)
			measure("restore", "Imported", "restore", "saved", "--data", "new", "--log", other)
			b.ReportMetric(0, "ns/op")
		})
	}
}
