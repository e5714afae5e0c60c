//go:build linux

package processes

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/bench"
)

var (
	scalePlayers = flag.Int("players", 800, "how many players come each day in the scale benchmark")
	scaleDays    = flag.Int("days", 60, "how many days the scale benchmark plays")
)

// What the scale benchmark asks to be free. The disk must hold a second copy of the views, and write-ahead logs.
const (
	diskAtLeast, diskPerVisit     = 3 << 30, 60 << 10
	memoryAtLeast, memoryPerVisit = 2 << 30, 1 << 10
)

// BenchmarkScale grows a realm by play, and measures what its history changes and what a player's day costs.
func BenchmarkScale(b *testing.B) {
	if *scaleDays < 10 {
		b.Fatal("-days must be at least 10")
	}
	needRoom(b, uint64(*scalePlayers)*uint64(*scaleDays))
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			stores, tenth := setup.Prepare(b), *scaleDays/10
			r := newGrown(b, stores)
			report(b, "growing", r.play(*scaleDays-tenth-1))
			r.playBeside(newGrown(b, stores), tenth)
			report(b, "whole", figures{
				"accounts": r.accounts, "commits": r.position(), "peak-MiB": r.peakMiB(),
				"commands/visit": r.commands / r.visits, "reads/visit": r.reads / r.visits,
			})
			r.measureRestarts()
			r.measureStorage()

			began := time.Now()
			must(b, r.command(b.Context(), "rebuild", "--realm", bench.Realm).Run())
			took := time.Since(began).Seconds()
			report(b, "rebuild", figures{"seconds": took, "commits/s": r.position() / took, "peak-MiB": r.peakMiB()})
		})
	}
}

// needRoom fails at once on a machine that would run out of disk or memory on the way.
func needRoom(b *testing.B, visits uint64) {
	var disk syscall.Statfs_t
	must(b, syscall.Statfs(os.TempDir(), &disk))
	if free, needed := disk.Bavail*uint64(disk.Bsize), diskAtLeast+visits*diskPerVisit; free < needed {
		b.Fatalf("%s has %d MiB free, and this size needs %d; lower -players or -days, or set TMPDIR", os.TempDir(), free>>20, needed>>20)
	}
	memory, err := os.ReadFile("/proc/meminfo")
	must(b, err)
	kiB, err := strconv.ParseUint(captures(`MemAvailable:\s*(\d+) kB`, string(memory))[0], 10, 64)
	must(b, err)
	if free, needed := kiB<<10, memoryAtLeast+visits*memoryPerVisit; free < needed {
		b.Fatalf("%d MiB of memory are free, and this size needs %d; lower -players or -days", free>>20, needed>>20)
	}
}

// grown is a server whose bench realm is being played in.
type grown struct {
	shell
	b        *testing.B
	server   *process
	database string
	// These are the totals so far. A visit is one player's day.
	accounts, visits, commands, reads float64
}

// newGrown returns a ledger after its first day, on which every player is new.
func newGrown(b *testing.B, stores ledgertest.Stores) *grown {
	s, views := onNewStores(b, stores)
	r := &grown{b: b, shell: s, database: views}
	r.start()
	r.play(1, "--rules", *benchRules)
	return r
}

// start returns the seconds until the server has answered a command and a read.
func (r *grown) start() float64 {
	began := time.Now()
	r.server = r.serve("--test-clock", "2027-01-01T12:00:00Z")
	r.server.Ready()
	r.shell = r.at(r.server)
	if r.visits > 0 {
		realm := r.server.In(bench.Realm)
		realm.Send("player-joined", `{"player":"late","server":"bench-0"}`).OK()
		realm.Get("players/late").OK()
	}
	return time.Since(began).Seconds()
}

// play returns the figures of some more days.
func (r *grown) play(days int, args ...string) figures {
	result := r.bench(append(args, "play", "--players", strconv.Itoa(*scalePlayers), "--days", strconv.Itoa(days), "--duration", "24h")...)[0]
	r.accounts += float64(result.Played.NewPlayers)
	r.visits += float64(result.Played.Visits)
	r.commands += float64(result.Count)
	r.reads += float64(result.Played.Reads)
	all := figuresOf(result)
	all["visits/s"] = float64(result.Played.Visits) / result.Seconds
	all["refused"] = float64(result.Played.Refused)
	return all
}

// playBeside takes turns with a young ledger, a day at a time, so that the machine's drift is not taken for the cost of history.
func (r *grown) playBeside(young *grown, days int) {
	defer young.server.kill()
	measured := rounds{}
	for range days {
		early, late := young.play(1), r.play(1)
		late["x-young"] = late["per-second"] / early["per-second"]
		measured.add("young", early)
		measured.add("old", late)
	}
	report(r.b, "young", measured.at("young", days/2))
	report(r.b, "old", measured.at("old", days/2))
}

func (r *grown) position() float64 {
	return r.server.Get("/v1/realms").OK().Get(`items.#(realm=="bench").position`).Float()
}

// peakMiB returns the server's largest resident size since the last call.
func (r *grown) peakMiB() float64 {
	proc := fmt.Sprint("/proc/", r.server.cmd.Process.Pid)
	status, err := os.ReadFile(proc + "/status")
	must(r.b, err)
	must(r.b, os.WriteFile(proc+"/clear_refs", []byte("5"), 0))
	return r.number(captures(`VmHWM:\s*(\d+) kB`, string(status))[0]) / 1024
}

func (r *grown) number(text string) float64 {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	must(r.b, err)
	return number
}

// measureRestarts restarts after a crash, which replays the commits since the last snapshot, and after a clean stop.
func (r *grown) measureRestarts() {
	r.server.kill()
	crashed := r.start()
	replayed := captures(`msg="realm loaded" realm=bench .*replayed=(\d+)`, r.server.output.String())
	must(r.b, r.server.cmd.Process.Signal(syscall.SIGTERM))
	<-r.server.exited
	clean := r.start()
	report(r.b, "restart", figures{
		"crash-seconds": crashed, "crash-replayed": r.number(replayed[0]), "clean-seconds": clean, "clean-MiB": r.peakMiB(),
	})
}

func (r *grown) measureStorage() {
	sizes := figures{}
	data := filepath.Join(r.dir, defaultData)
	must(r.b, fs.WalkDir(os.DirFS(data), ".", func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); info != nil && (strings.Contains(path, bench.Realm) || info.Size() > 1<<20) {
			part, _, _ := strings.Cut(strings.ReplaceAll(path, ".", "/"), "/")
			sizes[part+"-B/visit"] += float64(info.Size()) / r.visits
		}
		return err
	}))
	if r.database != "" {
		for part, schema := range map[string]string{"log": "= 'starledger'", "views": "like '%bench'"} {
			query := "select sum(pg_total_relation_size(relid)) from pg_stat_user_tables where schemaname " + schema
			size, err := exec.Command("psql", "-Atc", query, r.database).Output()
			must(r.b, err)
			sizes[part+"-B/visit"] = r.number(string(size)) / r.visits
		}
	}
	report(r.b, "stored", sizes)
}
