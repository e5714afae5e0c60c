package audit

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/google/uuid"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/rulebook"
	"starledger/commands/playtest"
)

var active = flag.Int("active", 20, "how many players are active at a time in BenchmarkMemory")

// A player's stay is some days with some wins on each. So many groups of players take turns.
const stayDays, winsADay, groups = 10, 10, 10

// BenchmarkMemory measures the live heap of a realm's state and of the verifier's. The active players
// are always as many. From 2 stays to 10, eight more groups come and lapse. From 10 stays to 100, the
// same accounts come back in turn, so only the history grows.
func BenchmarkMemory(b *testing.B) {
	// The sample game's live event lasts a century, and counts each card that a player wins in it.
	measureMemory(b, "event", playtest.SampleWith(b).Draft)
	over := []string{"until: 2125-01-01T00:00:00Z\n    prizes", "until: 2026-01-01T00:00:00Z\n    prizes"}
	measureMemory(b, "no-event", playtest.SampleWith(b, over...).Draft)
}

func measureMemory(b *testing.B, game string, rules rulebook.Draft) {
	early, once, tenfold := memoryAfter(b, rules, 2), memoryAfter(b, rules, groups), memoryAfter(b, rules, 10*groups)
	for i, name := range []string{"state", "verifier"} {
		b.Run(game+"/"+name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			b.ReportMetric((once[i]-early[i])/float64((groups-2)**active), "B/lapsed-player")
			b.ReportMetric(once[i]/1024, "KiB")
			b.ReportMetric(tenfold[i]/once[i], "x-at-tenfold-history")
		})
	}
}

// memoryAfter returns the bytes that the state holds after some stays, and those that the verifier does.
func memoryAfter(b *testing.B, rules rulebook.Draft, stays int) [2]float64 {
	file, err := os.Create(filepath.Join(b.TempDir(), "log"))
	must(b, err)
	defer func() { must(b, file.Close()) }()
	g := newGame(b, rules)
	g.past, g.format = nil, commit.Format
	for day := range stays * stayDays {
		g.wait(24 * time.Hour)
		first := day / stayDays % groups * *active
		for n := first; n+1 < first+*active; n += 2 {
			playADay(g, day, n)
		}
		_, err := g.log.WriteTo(file)
		must(b, err)
	}
	state := freedBy(func() { g.state = nil })
	runtime.KeepAlive(g)

	a := New(Options{})
	// What these hold is bounded, and would hide the rest.
	a.engine.Claims.PerRun, a.engine.Journal.InMemory = 20_000, 4<<10
	_, err = file.Seek(0, io.SeekStart)
	must(b, err)
	_, err = a.Verify(b.Context(), file)
	must(b, err)
	must(b, a.Close())
	claims := a.engine.Claims
	verifier := freedBy(func() { *a = Audit{} })
	runtime.KeepAlive(claims)
	return [2]float64{state, verifier}
}

// playADay has two players join, win their duels, play a match and leave.
func playADay(g *game, day, first int) {
	var ids []string
	for n := first; n < first+2; n++ {
		id := uuid.NewSHA1(uuid.Nil, []byte(strconv.Itoa(n))).String()
		ids = append(ids, id)
		g.send("player-joined", `{"player":%q,"server":"lobby","connection":"login-%d"}`, id, day)
		for win := range winsADay {
			duel := g.send("start-duel", `{"player":%q,"opponent":%d,"kind":"story"}`, id, 1+(day+win)%6).Get("duel")
			g.send("finish-duel", `{"duel":%q,"outcome":"win","rank":"%c","axis":%q}`, duel.Str, "SABCD"[win%5], []string{"POW", "TEC"}[win%2])
		}
	}
	match := g.send("start-match", `{"players":[%q,%q]}`, ids[0], ids[1]).Get("match")
	g.send("finish-match", `{"match":%q,"winner":%q,"ending":"played","turns":9,"seconds":99}`, match.Str, ids[day%2])
	for _, id := range ids {
		g.send("player-left", `{"player":%q,"server":"lobby","cause":"quit","connection":"login-%d"}`, id, day)
	}
}

// freedBy returns how many bytes of the heap are no longer live after drop.
func freedBy(drop func()) float64 {
	live := func() float64 {
		var stats runtime.MemStats
		// The second collection empties the pools.
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := live()
	drop()
	return before - live()
}
