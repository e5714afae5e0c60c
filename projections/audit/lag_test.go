package audit

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/pack"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
)

// lag makes a game's writer fall behind with what is due, as that of a large realm does.
type lag struct {
	random *rand.Rand
	// first counts what had to be done ahead of a command by its kind, and ahead the commands that went ahead of something.
	first map[string]int
	ahead int
}

// leavesTheRest commits what is urgent, and seldom lets the game do more.
func (l *lag) leavesTheRest(g *game) bool {
	for due, found := g.state.NextUrgent(); found && due.At <= g.now; due, found = g.state.NextUrgent() {
		g.end(due)
	}
	return l.random == nil || l.random.IntN(100) > 0
}

// catchUpWith does what a request touches. Its decision must then be the same as if all that is due had been done.
func (l *lag) catchUpWith(g *game, request *catalogue.Request, m realm.Moment) realm.Moment {
	for due, found := request.Overdue(g.state, m); found; due, found = request.Overdue(g.state, m) {
		l.first[string(due.Kind)]++
		g.end(due)
		l.leavesTheRest(g)
		must(g, request.Prepare(g.Context(), g.past.With(&g.state.Facts)))
		m.Past = g.past.Past(request.Subject())
	}
	// A correction's replay follows this game's state alone.
	if due, found := g.state.NextDeadline(); !found || due.At > g.now || strings.HasPrefix(request.Command.Name, "correct") {
		return m
	}
	l.ahead++
	done := &game{TB: g.TB, state: g.state.Clone(), sealer: g.sealer, secrets: g.secrets, now: g.now, format: g.format, ids: 1e9}
	for due, found := done.state.NextDeadline(); found && due.At <= g.now; due, found = done.state.NextDeadline() {
		done.end(due)
	}
	// Some ids and seeds follow from the position.
	done.state.Mark = g.state.Mark
	if got, want := verdict(g, request, g.state, m), verdict(g, request, done.state.Clone(), m); got != want {
		g.Fatalf("%s is decided as\n%s\nbut with nothing overdue as\n%s", request.Canonical, got, want)
	}
	return m
}

// chosenArena may differ, since an overdue match keeps its place until its end is committed.
var chosenArena = regexp.MustCompile(`"arena":"[^"]*"`)

func verdict(g *game, request *catalogue.Request, state *realm.State, m realm.Moment) string {
	ids := 0
	m.NewID = func() string {
		ids++
		return fmt.Sprintf("%012x", ids)
	}
	outcome, refusal := request.Decide(state, m)
	if refusal != nil {
		return refusal.Error()
	}
	events, err := json.Marshal(outcome.Events, json.Deterministic(true))
	must(g, err)
	return chosenArena.ReplaceAllString(string(events), "")
}

func TestACommandAheadOfOverdueThingsIsDecidedAsIfTheyWereDone(t *testing.T) {
	games, first, ahead := playtest.Games(t), map[string]int{}, 0
	for seed := range uint64(*seeds) {
		c := newCrowd(t, seed, games)
		c.format, c.lag = commit.Format, &lag{random: rand.New(rand.NewPCG(seed, 0)), first: first}
		c.play(2000).mustVerify(seed)
		ahead += c.lag.ahead
	}
	for _, kind := range []string{"duel", "trade", "match", "challenge", "freeze", "ban", "sweep"} {
		if first[kind] == 0 || ahead < 1000 {
			t.Errorf("%d commands went ahead, and none met an overdue %s: %v", ahead, kind, first)
		}
	}
}

func TestACommitmentFromBeforeARestoreIsNeverPlayed(t *testing.T) {
	g := newGame(t, playtest.SampleWith(t).Draft)
	g.format = commit.Format
	g.send("register-player", `{"player":"ann"}`)
	g.restore()
	// Without a lag, the game does not look for what the command touches.
	opened := g.state.Mark.Position + 1
	g.send("open-welcome-pack", `{"player":"ann"}`)
	wantFault(t, g.log.Bytes(), Options{}, opened, "was due to be replaced")
}

func TestAFirstPackDuringTheSweepOfARestoreLeavesNoOldCommitment(t *testing.T) {
	g := newGame(t, playtest.SampleWith(t).Draft)
	g.format, g.lag = commit.Format, &lag{first: map[string]int{}}
	old := g.send("register-player", `{"player":"ann"}`).Get("next_pack.draw").Str
	g.restore()
	g.saw = func(c *commit.Commit) {
		_, starts := c.Events[len(c.Events)-1].(*pack.SweepStarted)
		if c.Command == "publish-rules" && !starts {
			t.Fatal("the longer welcome window starts no sweep")
		}
	}
	g.publish(playtest.SampleWith(t, "until: 2125-01-01T00:00:00Z\n  grace", "until: 2126-01-01T00:00:00Z\n  grace").Draft)
	g.lag = nil
	g.wait(time.Second)
	g.send("grant", `{"player":"ann","stars":40,"reason":"r"}`)
	if drawn := g.send("buy-pack", `{"player":"ann","pack":"driftwood"}`).Get("draw").Str; drawn == old || old == "" {
		t.Errorf("the pack is drawn as %s, and the commitment from before the restore was %s", drawn, old)
	}
	_, err := verify(t, g.log.Bytes(), Options{})
	must(t, err)
}
