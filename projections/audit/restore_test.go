package audit

import (
	"math/rand/v2"
	"testing"
	"time"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/pack"
	"starledger/commands/playtest"
)

// restore makes the commit of a restore, and leaves what follows from it due.
func (g *game) restore() {
	g.commit(commit.Header{Command: "restore", Sender: commit.SenderLedger}, g.state.Restore(g.moment())...)
}

// A node that sees its log go back makes a restore at once, whatever was under way.
func TestARestoreMayFollowAnyCommit(t *testing.T) {
	games := playtest.Games(t)
	met := map[string]int{}
	// The game of seed 4 has so many players that its sweeps take two commits.
	for seed, steps := range map[uint64]int{0: 2000, 1: 2000, 4: 60} {
		c := newCrowd(t, seed, games)
		random := rand.New(rand.NewPCG(seed, 0))
		c.saw = func(done *commit.Commit) {
			c.See(done)
			moment := c.momentAfter(done)
			if random.IntN(30) == 0 || moment != "" && random.IntN(4) == 0 {
				met[moment]++
				c.now = c.now.Add(calendar.Duration(time.Duration(random.IntN(3)) * time.Minute))
				c.restore()
			}
		}
		c.restore()
		c.expire()
		summary := c.play(steps).mustVerify(seed)
		if want := int64(c.Accepted["RealmRestored.v1"]); summary.Restores != want {
			t.Errorf("seed %d: the summary counts %d restores of %d", seed, summary.Restores, want)
		}
	}
	for _, moment := range []string{"after a restore", "during a sweep", "after a new commitment", "when something is overdue"} {
		if met[moment] == 0 {
			t.Errorf("no restore came %s: %v", moment, met)
		}
	}
}

// momentAfter names the awkward moment for a restore that follows a commit, if it is one.
func (g *game) momentAfter(done *commit.Commit) string {
	switch e := done.Events[len(done.Events)-1].(type) {
	case *pack.SweepStarted:
		if e.Replace {
			return "after a restore"
		}
	case *pack.Swept:
		if e.Next != "" {
			return "during a sweep"
		}
	case *duel.Recommitted:
		return "after a new commitment"
	}
	if due, found := g.state.NextDeadline(); found && due.At < g.now {
		return "when something is overdue"
	}
	return ""
}

func TestASecondRestoreStartsTheReplacementsAgain(t *testing.T) {
	// The first game keeps the first format, in which no command comes during a sweep.
	c := newCrowd(t, 4, playtest.Games(t)[:1])
	h := history{c.game, map[string]int64{}}
	h.restore()
	due, _ := h.state.NextDeadline()
	h.commit(commit.Header{Command: "expire", Sender: commit.SenderLedger}, h.state.Expire(h.moment(), due)...)
	h.restore()
	h.at["first step"] = h.state.Mark.Position + 1
	h.expire()
	h.send("register-player", `{"player":"late"}`)
	c.mustVerify(4)

	wantFault(t, rehashed(t, h.without("first step")), Options{}, h.at["first step"], "the sweep of commitments ends, but has missed")
	h.at["last step"] = h.at["first step"] + 1
	wantFault(t, rehashed(t, h.without("last step")), Options{}, h.at["last step"], "was decided during the sweep")
}
