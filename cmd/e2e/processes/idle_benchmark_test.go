//go:build linux

package processes

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

var idleRealms = flag.Int("realms", 200, "the realms of the idle benchmark")

const (
	// idleAfter covers what follows a realm's last request: its keys go to the index within
	// 30 s and their uses to the views within a minute, and then its files are closed.
	idleAfter = 85 * time.Second
	// idleFor is long beside the second within which PostgreSQL counts a busy session's transactions.
	idleFor = 20 * time.Second
)

// BenchmarkIdle measures a node whose realms have been used, and are then left alone.
// With a follower, the figures are those of the second node, but for the transactions of both.
func BenchmarkIdle(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { measureIdle(b, ledgertest.Setups[0], false) })
	b.Run("postgres", func(b *testing.B) { measureIdle(b, ledgertest.Setups[1], false) })
	b.Run("follower", func(b *testing.B) { measureIdle(b, ledgertest.Setups[1], true) })
}

func measureIdle(b *testing.B, setup ledgertest.Setup, withFollower bool) {
	log, views := setup.Prepare(b).URLs(b)
	s := serverShell(b)
	args := []string{"--log", log, "--views", views, "--key-dir", "keys", "--webhook-allow", "127.0.0.1"}
	p := s.serve(args...)
	nodes := []*process{p}
	if withFollower {
		p = s.serve(append(args, "--data", "second")...)
		nodes = append(nodes, p)
	}
	receiver := ledgertest.NewReceiver(b)
	for i := range *idleRealms {
		useRealm(nodes[i%len(nodes)].Caller, fmt.Sprint("idle-", i), receiver)
	}
	time.Sleep(idleAfter)

	transactions := func() float64 {
		if log == "" {
			return 0
		}
		return queryFigure(b, log, "select (xact_commit + xact_rollback)::float from pg_stat_database where datname = current_database()")
	}
	secondsBefore, transactionsBefore := p.threadSeconds(), transactions()
	time.Sleep(idleFor)
	files, err := os.ReadDir(p.proc("fd"))
	must(b, err)
	measured := figures{
		"MiB":            p.residentMiB(),
		"files":          float64(len(files)),
		"%-of-a-core":    100 * (p.threadSeconds() - secondsBefore) / idleFor.Seconds(),
		"transactions/s": (transactions() - transactionsBefore) / idleFor.Seconds(),
	}
	// Each realm's first command and read must still work, and show what waking costs.
	began := time.Now()
	for i := range *idleRealms {
		realm := p.In(fmt.Sprint("idle-", i))
		realm.Grant("ann", 1)
		realm.Stars("ann")
	}
	measured["wake-ms"] = time.Since(began).Seconds() * 1000 / float64(*idleRealms)
	report(b, fmt.Sprint(*idleRealms, "-realms"), measured)
}

// useRealm creates a realm of the sample game, and starts each kind of its background work.
func useRealm(root ledgertest.Caller, id string, receiver *ledgertest.Receiver) {
	root.Do(http.MethodPost, "/v1/realms", "", fmt.Sprintf(`{"realm":%q}`, id)).Is(http.StatusCreated)
	admin := root.In(id).NewKey("admin")
	admin.Register("ann")
	admin.Webhook(receiver.URL, `"topics":["books"]`)
	admin.Grant("ann", 5)
	receiver.Next()
	admin.Stars("ann")
	admin.Get("metrics").OK()
}

func (p *process) proc(name string) string {
	return fmt.Sprintf("/proc/%d/%s", p.cmd.Process.Pid, name)
}

func (p *process) residentMiB() float64 {
	status, err := os.ReadFile(p.proc("status"))
	must(p.T, err)
	kiB, err := strconv.ParseFloat(captures(`VmRSS:\s*(\d+) kB`, string(status))[0], 64)
	must(p.T, err)
	return kiB / 1024
}

// threadSeconds sums the time that the threads have run. The process's own count goes
// by ticks of the kernel, which mostly miss short spells of work.
func (p *process) threadSeconds() (seconds float64) {
	threads, err := filepath.Glob(p.proc("task/*/schedstat"))
	must(p.T, err)
	for _, thread := range threads {
		counts, err := os.ReadFile(thread)
		must(p.T, err)
		nanoseconds, err := strconv.ParseFloat(strings.Fields(string(counts))[0], 64)
		must(p.T, err)
		seconds += nanoseconds / 1e9
	}
	return seconds
}
