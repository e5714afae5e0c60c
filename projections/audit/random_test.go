package audit

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
	"starledger/projections/audit/replay"
)

var seeds = flag.Int("seeds", 7, "how many random games are verified")

// crowd is a game under random play.
type crowd struct {
	*game
	*playtest.Crowd
}

func newCrowd(t testing.TB, seed uint64, games []playtest.Game) *crowd {
	c := &crowd{newGame(t, games[int(seed)%len(games)].Draft), playtest.NewCrowd(seed, games)}
	c.saw = c.See
	// So many that a sweep of commitments takes two commits.
	for i := 0; seed%5 == 4 && i < 260; i++ {
		c.send("import-player", `{"player":"idle%d"}`, i)
	}
	return c
}

func (c *crowd) Try(name, body string, args ...any) { c.try(name, body, args...) }
func (c *crowd) Wait(d time.Duration)               { c.wait(d) }
func (c *crowd) Publish(g playtest.Game)            { c.publish(g.Draft) }

func (c *crowd) Operate(random *rand.Rand) {
	c.reportDeliveries(random)
	switch old := c.sender; random.IntN(3) {
	case 0:
		c.own("restore", commit.SenderLedger, c.state.Restore(c.moment())...)
	case 1:
		c.own("elect-writer", commit.SenderLedger, &realm.WriterElected{Node: "other"})
		c.send("upgrade-format", `{}`)
	default:
		// The new key is often made by the old one, which may be denied that.
		created, _ := c.try("create-key", `{"name":"lobby",%s}`, c.someKey(random))
		if !created.Exists() {
			c.sender = commit.SenderRoot
			created = c.send("create-key", `{"name":"lobby",%s}`, c.someKey(random))
		}
		c.sender = created.Get("id").Str
		c.try("revoke-key", `{"id":%q,"descendants":%t}`, old, c.format == commit.Format && random.IntN(4) == 0)
	}
}

// someKey returns the fields of a key that the log's format allows.
func (c *crowd) someKey(random *rand.Rand) string {
	keys := []string{`"role":"server"`, `"role":"admin"`}
	if c.format == commit.Format {
		keys = append(keys, `"role":"support"`, `"role":"moderator"`, `"role":"server","server":"hub"`,
			`"role":"admin","daily_cap":{"cards":40}`, `"role":"admin","permissions":["play","create-key","grant"]`,
			fmt.Sprintf(`"role":"admin","expires_at":%q`, c.now.Add(calendar.Duration(time.Hour))))
	}
	return keys[random.IntN(len(keys))]
}

func (c *crowd) play(steps int) *crowd {
	for range steps {
		c.Move(c)
	}
	return c
}

func (c *crowd) mustVerify(seed uint64) Summary {
	c.Helper()
	summary, err := verify(c, c.log.Bytes(), Options{})
	if fault, ok := errors.AsType[*Fault](err); ok {
		c.Fatalf("seed %d: %v\n%s", seed, err, strings.Split(c.log.String(), "\n")[fault.Position-1])
	}
	must(c, err)
	if summary.Mark != c.state.Mark || summary.Format != c.state.Format {
		c.Errorf("seed %d: the audit ended at %v in format %d, and the log at %v in format %d",
			seed, summary.Mark, summary.Format, c.state.Mark, c.state.Format)
	}
	return summary
}

// A new command or event fails this test until the crowd makes it and the replay knows it.
func TestHonestPlayAlwaysVerifies(t *testing.T) {
	games, accepted := playtest.Games(t), map[string]int{"RealmCreated.v1": 1}
	for seed := range uint64(*seeds) {
		c := newCrowd(t, seed, games).play(5000)
		c.format = commit.Format
		c.play(5000).mustVerify(seed)
		for name, count := range c.Accepted {
			accepted[name] += count
		}
	}
	for _, event := range realm.Events {
		if accepted[event.EventType()] == 0 {
			t.Errorf("no random game made the event %s", event.EventType())
		}
	}
	engine := New(Options{}).engine
	for _, entry := range catalogue.Commands {
		by := engine.SenderOf(entry.Name)
		if accepted[entry.Name] == 0 || by == 0 || (by == replay.ByServer) != entry.Allows("server") {
			t.Errorf("%s was accepted %d times, has the role %s, and the replay takes it from sender %d",
				entry.Name, accepted[entry.Name], entry.Role, by)
		}
	}
}
