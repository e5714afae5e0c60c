//go:build linux

package processes

import (
	"flag"
	"net/http"
	"strconv"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/bench"
)

var rebuildPlayers = flag.Int("rebuilt", 30_000, "the players of the rebuild benchmark, whose log has ten commits for each")

// BenchmarkRebuild rebuilds the views of a realm that has players and their transfers. With -beside,
// another binary does the same on a realm of its own, and the ratios are this build's over that one's.
// This build then starts on that realm, which it has to replay, and whose views it may have to migrate.
func BenchmarkRebuild(b *testing.B) {
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores := setup.Prepare(b)
			s, _ := onNewStores(b, stores)
			this := measureRebuild(b, s)
			if *benchBeside != "" {
				s, _ := onNewStores(b, stores)
				other := measureRebuild(b, s.using(*benchBeside))
				this["upgrade-seconds"] = measureStart(b, s)
				report(b, "beside", other)
				this["x-beside"] = this["commits-per-second"] / other["commits-per-second"]
				this["cpu-x-beside"] = this["cpu-us/commit"] / other["cpu-us/commit"]
			}
			report(b, "this", this)
		})
	}
}

// onNewStores returns a shell whose servers use an empty log and views, and the URL of those views.
func onNewStores(b *testing.B, stores ledgertest.Stores) (_ shell, views string) {
	log, views := stores.URLs(b)
	return newShell(b).with("STARLEDGER_LOG="+log, "STARLEDGER_VIEWS="+views), views
}

// measureStart returns the seconds until a server answers a read of the bench realm.
func measureStart(b *testing.B, s shell) float64 {
	began := time.Now()
	server := s.serve()
	defer server.kill()
	for server.In(bench.Realm).Get("players/p0").Status != http.StatusOK {
		if time.Since(began) > time.Hour {
			b.Fatal("the realm did not come up")
		}
		time.Sleep(100 * time.Millisecond)
	}
	return time.Since(began).Seconds()
}

func measureRebuild(b *testing.B, s shell) figures {
	server := s.serve()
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
