package commands_test

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ledger"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
	"starledger/commands/rulefiles"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
	"starledger/infra/sqlite"
)

var largePlayers = flag.Int("players", 1_000_000, "how many players the realm of BenchmarkLongestWait has")

// large is a test realm on SQLite in which every player has played a ladder match. It sells no pack yet.
type large struct {
	testing.TB
	*commands.Realm
	config commands.Config
	node   *commands.Node
	// withPacks is its rule set with the shop's packs.
	withPacks *ruleset.RuleSet
	keys      atomic.Int64
	// longestAppend tells a slow disk from a slow writer.
	longestAppend atomic.Int64
}

func largeID(n int) string { return uuid.NewSHA1(uuid.Nil, []byte(strconv.Itoa(n))).String() }

func (l *large) ok(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func newLarge(t testing.TB, players int) *large {
	l, data := &large{TB: t}, t.TempDir()
	l.ok(keyfile.CreateMaster(data))
	dir, log := must(datadir.Open(data)), must(sqlite.OpenLog(filepath.Join(data, "log.db")))
	l.config = commands.Config{
		Log: log, Snapshots: dir.Snapshots(), Secrets: must(keyfile.OpenMaster(data)),
		OpenIndex: func(id string) (commands.Index, error) { return must(sqlite.OpenIndexes(dir.Index())).Open(id) },
		Clock:     time.Now, TestClock: new(calendar.At(time.Date(2027, 1, 10, 12, 0, 0, 0, time.UTC))),
		KeyCache: commands.DefaultKeyCache, SnapshotEvery: commands.DefaultSnapshotEvery, Logger: slog.New(slog.DiscardHandler),
		Opened: func(*commands.Realm) error { return nil },
		Appended: func(_ string, _, _ int, took time.Duration) {
			l.longestAppend.Store(max(l.longestAppend.Load(), int64(took)))
		},
	}
	l.node = commands.NewNode(l.config)
	t.Cleanup(func() {
		l.node.Close()
		l.ok(errors.Join(log.Close(), dir.Close()))
	})
	l.ok(l.node.Start(t.Context()))
	l.withPacks = playtest.SampleWith(t, "same_ip_streak: 3}", "same_ip_streak: 3, prizes: [{rank: 1-1000, stars: 10}]}").Rules
	l.withPacks.WelcomePack = nil
	without := *l.withPacks
	without.Shop = nil
	l.Realm = must(l.node.Create(t.Context(), "main", must(rulebook.NewDraft(&without))))
	l.whileStopped(func(state *realm.State) {
		const atOnce = 10_000
		for first := 0; first < players; first += atOnce {
			l.plant(state, "move-clock", []commit.Event{&realm.ClockMoved{}}, playedMatches(first, min(first+atOnce, players)))
		}
	})
	return l
}

func playedMatches(first, end int) (events []commit.Event) {
	for n := first; n < end; n += 2 {
		pair := player.Pair{player.ID(largeID(n)), player.ID(largeID(n + 1))}
		for _, id := range pair {
			events = append(events, &player.Registered{Player: id}, &ledger.Moved{From: ledger.Corrections, To: ledger.Of(id), Stars: 100})
		}
		events = append(events, &match.Started{Match: "match", Players: pair},
			&match.Ended{Match: "match", Players: pair, Winner: pair[0], Counted: &ladder.Entry{Ladder: "harbour", Season: "2027-01"}})
	}
	return events
}

// plant appends a commit to the log, and folds it with more events than the log has. That is far quicker than playing them.
func (l *large) plant(state *realm.State, command string, stored, more []commit.Event) {
	header := commit.Header{Format: state.Format, At: state.At, Command: command, Sender: commit.SenderLedger, Rules: 1}
	c, record, err := commit.Seal(state.Mark, header, stored)
	l.ok(err)
	l.ok(l.config.Log.Append(l.Context(), "main", state.Mark, []commit.Record{record}))
	c.Events = slices.Concat(stored, more)
	l.ok(state.Apply(c))
}

// whileStopped changes the node's snapshot, and returns once the next node is the writer.
func (l *large) whileStopped(change func(*realm.State)) {
	l.submit(l.request("grant", `{"player":"nobody","stars":1,"reason":"r"}`))
	l.node.Close()
	var state *realm.State
	l.ok(l.config.Snapshots.Load("main", func(r io.Reader) (err error) {
		state, err = realm.Load(r)
		return err
	}))
	change(state)
	l.ok(l.config.Snapshots.Save("main", state.Save))
	l.node = commands.NewNode(l.config)
	l.ok(l.node.Start(l.Context()))
	l.Realm = l.node.Realms()[0]
	for l.Facts() == nil || l.Facts().Writer == state.Writer {
		time.Sleep(time.Millisecond)
	}
}

func (l *large) request(name, body string, args ...any) *catalogue.Request {
	return request(name, fmt.Sprint(l.keys.Add(1)), fmt.Sprintf(body, args...))
}

func (l *large) submit(requests ...*catalogue.Request) []commands.Answer {
	return must(l.Submit(l.Context(), commit.SenderRoot, requests))
}

func (l *large) publishPacks() *catalogue.Request {
	return l.request("publish-rules", `{"files":%s}`, must(json.Marshal(must(rulefiles.Write(l.withPacks)))))
}

// startDuels opens a duel for each of the first players, spread over some servers, and returns the last one's id.
func (l *large) startDuels(count, servers int) (last string) {
	for first := 0; first < count; first += 1000 {
		var starts []*catalogue.Request
		for n := first; n < min(first+1000, count); n++ {
			starts = append(starts, l.request("start-duel", `{"player":%q,"opponent":1,"kind":"free","server":"s%d"}`, largeID(n), n%servers))
		}
		for _, started := range l.submit(starts...) {
			if last = gjson.GetBytes(started.Result, "duel").Str; last == "" {
				l.Fatalf("a duel does not start: %+v", started)
			}
		}
	}
	return last
}

// pass moves the clock, and returns when all that is due is done.
func (l *large) pass(d time.Duration) {
	l.ok(l.MoveClock(l.Context(), l.Now().Add(calendar.Duration(d))))
}

func (l *large) position() int64 { return l.Facts().Mark.Position }

func TestCommandsGoAheadOfMassExpiriesButForThoseThatTheyTouch(t *testing.T) {
	const duels = 1000
	l := newLarge(t, duels)
	last := l.startDuels(duels, 1)
	answers := l.submit(
		l.request("server-stopped", `{"server":"s0"}`),
		l.request("finish-duel", `{"duel":%q,"outcome":"loss"}`, last),
		l.request("start-duel", `{"player":%q,"opponent":1,"kind":"free"}`, largeID(duels-2)))
	if answers[1].Refusal == nil || answers[2].Result == nil || answers[2].Position-answers[0].Position > duels/2 {
		t.Errorf("the answers are %+v", answers)
	}
	// The rest needs no command.
	for end, deadline := answers[0].Position+duels+2, time.Now().Add(time.Minute); l.position() < end; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the log stays at %d of %d", l.position(), end)
		}
	}

	l.startDuels(duels-2, 1)
	before := l.position()
	l.pass(2 * time.Hour)
	if made := l.position() - before; made != duels {
		t.Errorf("the clock's move is answered after %d commits, of its own and %d expiries", made, duels-1)
	}
}

func TestAPackThatIsBoughtAheadOfTheSweepHasAnEarlierCommitment(t *testing.T) {
	const players = 3000
	l := newLarge(t, players)
	buyer := ""
	for n := range players {
		buyer = max(buyer, largeID(n))
	}
	answers := l.submit(l.publishPacks(), l.request("buy-pack", `{"player":%q,"pack":"driftwood"}`, buyer))
	events := must(l.Commit(t.Context(), answers[1].Position-1)).Events
	committed, _ := events[0].(*draw.Committed)
	if len(events) != 1 || committed == nil || committed.Draw != gjson.GetBytes(answers[1].Result, "draw").Str {
		t.Errorf("%+v follows %d events", answers, len(events))
	}
	l.pass(0)
	if l.position() == answers[1].Position {
		t.Error("the purchase waited for the whole sweep")
	}
}

func TestTheFinalStandingsOfALargeSeasonAreItsBest(t *testing.T) {
	const players = 6000
	l := newLarge(t, players)
	var winners []string
	for n := 0; n < players; n += 2 {
		winners = append(winners, largeID(n))
	}
	slices.Sort(winners)
	// The last by id wins again, and the first is banned.
	best, banned := winners[len(winners)-1], winners[0]
	started := l.submit(l.request("start-match", `{"players":[%q,%q]}`, best, largeID(1)))[0]
	l.submit(l.request("finish-match", `{"match":%s,"winner":%q,"ending":"played","turns":9,"seconds":99}`,
		gjson.GetBytes(started.Result, "match").Raw, best))
	l.submit(l.request("ban-player", `{"player":%q,"reason":"r"}`, banned))
	before := l.position()
	l.pass(31 * 24 * time.Hour)

	ended := gjson.ParseBytes(must(json.Marshal(must(l.Commit(t.Context(), before+2)).Events[0])))
	want := must(json.Marshal(append([]string{best}, winners[1:ruleset.MaxFinalRanks]...)))
	if got := ended.Get("standings.#.player").Raw; got != string(want) || ended.Get("ranked").Int() != players-1 {
		t.Errorf("%d are ranked, as\n%.200s\nand not\n%.200s", ended.Get("ranked").Int(), got, want)
	}
}

// BenchmarkLongestWait has the ledger do each kind of bulk work in a realm of -players, of whom a
// twentieth are in a duel. Four clients send joins meanwhile. It has no HTTP and no views.
func BenchmarkLongestWait(b *testing.B) {
	l := newLarge(b, *largePlayers)
	duels := *largePlayers / 20
	l.measure(b, "nothing", func() { time.Sleep(2 * time.Second) })
	l.measure(b, "first-pack", func() { l.pass(0) }, l.publishPacks())
	l.startDuels(duels, 1)
	l.measure(b, "expiries", func() { l.pass(2 * time.Hour) })
	l.startDuels(duels, 10)
	l.measure(b, "server-stop", func() { l.pass(0) }, l.request("server-stopped", `{"server":"s0"}`))
	l.pass(2 * time.Hour)
	l.measure(b, "season-end", func() { l.pass(31 * 24 * time.Hour) })
	l.startDuels(duels, 1)
	l.whileStopped(func(state *realm.State) { l.plant(state, commands.RestoreCommand, state.Restore(realm.Moment{}), nil) })
	l.measure(b, "restore", func() { l.pass(0) })
}

// measure sends the commands that cause some work, and waits for it. It reports the longest that any command took.
func (l *large) measure(b *testing.B, name string, await func(), causes ...*catalogue.Request) {
	var mu sync.Mutex
	var waits []time.Duration
	timed := func(request *catalogue.Request) {
		began := time.Now()
		answer := l.submit(request)[0]
		took := time.Since(began)
		if answer.Result == nil {
			b.Errorf("%s: %+v", request.Command.Name, answer)
		}
		mu.Lock()
		defer mu.Unlock()
		waits = append(waits, took)
	}
	l.longestAppend.Store(0)
	var done atomic.Bool
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for more := true; more; more = !done.Load() {
				timed(l.request("player-joined", `{"player":%q,"server":"lobby"}`, largeID(rand.N(*largePlayers))))
				time.Sleep(time.Millisecond)
			}
		})
	}
	began := time.Now()
	for _, cause := range causes {
		timed(cause)
	}
	await()
	took := time.Since(began)
	done.Store(true)
	clients.Wait()
	slices.Sort(waits)
	b.Run(name, func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(took.Seconds(), "work-s")
		b.ReportMetric(float64(len(waits)), "commands")
		b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
		b.ReportMetric(waits[len(waits)-1].Seconds()*1000, "longest-ms")
		b.ReportMetric(time.Duration(l.longestAppend.Load()).Seconds()*1000, "longest-append-ms")
	})
}
