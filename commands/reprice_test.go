package commands_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/reprice"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
	"starledger/infra/sqlite"
)

var rewards = flag.Int("rewards", 1_000_000, "how many won duels BenchmarkImpact replays")

var slip = []string{"POW: {S: 5,", "POW: {S: 500,"}

// winDuels has each of the players from p<first> on win once.
func winDuels(t testing.TB, r *commands.Realm, round, first, count int) {
	var starts, ends []*catalogue.Request
	for i := first; i < first+count; i++ {
		starts = append(starts, request("start-duel", fmt.Sprint("s", round, "-", i), fmt.Sprintf(`{"player":"p%d","opponent":1,"kind":"free"}`, i)))
	}
	for i, started := range must(r.Submit(t.Context(), commit.SenderRoot, starts)) {
		body := fmt.Sprintf(`{"duel":%s,"outcome":"win","rank":"S","axis":"POW"}`, gjson.GetBytes(started.Result, "duel").Raw)
		ends = append(ends, request("finish-duel", fmt.Sprint("e", round, "-", first+i), body))
	}
	must(r.Submit(t.Context(), commit.SenderRoot, ends))
}

func importPlayers(t testing.TB, r *commands.Realm, first, count int) {
	var imports []*catalogue.Request
	for i := first; i < first+count; i++ {
		imports = append(imports, request("import-player", fmt.Sprint("i", i), fmt.Sprintf(`{"player":"p%d"}`, i)))
	}
	must(r.Submit(t.Context(), commit.SenderRoot, imports))
}

// The first request has no time left to read. The one after it counts each reward once.
func TestAnImpactThatRunsOutOfTimeGoesOn(t *testing.T) {
	f := start(t, t.TempDir(), "")
	importPlayers(t, f.Realm, 0, 600)
	winDuels(t, f.Realm, 0, 0, 600)
	draft := playtest.SampleWith(t, slip...).Draft

	hurried, cancel := context.WithTimeout(t.Context(), commands.AnswerTimeout/2)
	defer cancel()
	if _, err := f.Impact(hurried, draft, 7); !errors.Is(err, commands.ErrStillReading) {
		t.Fatalf("a request with no time to read gets %v", err)
	}
	impact := must(f.Impact(t.Context(), draft, 7))
	if stars := impact.Currencies[0]; impact.Rewards != 600 || stars.Before.Created != 3000 || stars.After.Created != 300_000 {
		t.Errorf("the impact is %+v", impact)
	}
}

// BenchmarkImpact plays -rewards won duels, ten for each player, and times their impact from a SQLite log.
func BenchmarkImpact(b *testing.B) {
	data := b.TempDir()
	if err := keyfile.CreateMaster(data); err != nil {
		b.Fatal(err)
	}
	dir, log := must(datadir.Open(data)), must(sqlite.OpenLog(filepath.Join(data, "log.db")))
	node := commands.NewNode(commands.Config{
		Log: log, OpenIndex: must(sqlite.OpenIndexes(dir.Index())).Open, Snapshots: dir.Snapshots(), Secrets: must(keyfile.OpenMaster(data)),
		Clock: time.Now, KeyCache: 200_000, SnapshotEvery: 1 << 40, Logger: slog.New(slog.DiscardHandler),
		Opened: func(*commands.Realm) error { return nil }, Appended: func(string, int, int, time.Duration) {},
	})
	defer func() {
		node.Close()
		if err := errors.Join(log.Close(), dir.Close()); err != nil {
			b.Error(err)
		}
	}()
	if err := node.Start(b.Context()); err != nil {
		b.Fatal(err)
	}
	r := must(node.Create(b.Context(), "main", playtest.SampleWith(b).Draft))
	const rounds, atOnce = 10, 1000
	players := *rewards / rounds
	for round := -1; round < rounds; round++ {
		for first := 0; first < players; first += atOnce {
			if round < 0 {
				importPlayers(b, r, first, min(atOnce, players-first))
			} else {
				winDuels(b, r, round, first, min(atOnce, players-first))
			}
		}
	}

	draft, began := playtest.SampleWith(b, slip...).Draft, time.Now()
	var impact reprice.Impact
	err := commands.ErrStillReading
	for errors.Is(err, commands.ErrStillReading) {
		impact, err = r.Impact(b.Context(), draft, 7)
	}
	if err != nil || impact.Rewards != int64(players*rounds) || !impact.Large {
		b.Fatalf("the impact is %+v, %v", impact, err)
	}
	b.ReportMetric(time.Since(began).Seconds(), "s")
	b.ReportMetric(float64(impact.Rewards)/time.Since(began).Seconds(), "rewards/s")
	b.ReportMetric(0, "ns/op")
}
