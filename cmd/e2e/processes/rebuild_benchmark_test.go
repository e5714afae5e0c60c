//go:build linux

package processes

import (
	"flag"
	"strconv"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/bench"
)

var rebuildPlayers = flag.Int("rebuilt", 30_000, "the players of the rebuild benchmark, whose log has ten commits for each")

// BenchmarkRebuild rebuilds the views of a realm that has players and their transfers. With -beside,
// another binary does the same on a realm of its own, and the ratios are this build's over that one's.
func BenchmarkRebuild(b *testing.B) {
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores := setup.Prepare(b)
			this := measureRebuild(b, newShell(b), stores)
			if *benchBeside != "" {
				other := measureRebuild(b, newShell(b).using(*benchBeside), stores)
				report(b, "beside", other)
				this["x-beside"] = this["commits-per-second"] / other["commits-per-second"]
				this["cpu-x-beside"] = this["cpu-us/commit"] / other["cpu-us/commit"]
			}
			report(b, "this", this)
		})
	}
}

func measureRebuild(b *testing.B, s shell, stores ledgertest.Stores) figures {
	log, views := stores.URLs(b)
	server := s.serve("--log", log, "--views", views)
	defer server.kill()
	c := contender{server: server, driver: newShell(b).at(server)}
	players := strconv.Itoa(*rebuildPlayers)
	// Each player has a registration and a grant.
	c.driver.bench("--players", players, "--duration", "24h", "--count", strconv.Itoa(8**rebuildPlayers), "batches")

	began, before := time.Now(), c.processorSeconds()
	must(b, c.driver.command(b.Context(), "rebuild", "--realm", bench.Realm).Run())
	seconds, used := time.Since(began).Seconds(), c.processorSeconds()-before
	commits := server.In(bench.Realm).Get("rebuild").OK().Get("position").Float()
	return figures{"commits-per-second": commits / seconds, "cpu-us/commit": used * 1e6 / commits}
}
