package audit

import (
	"errors"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"starledger/aggregates/challenge"
	"starledger/aggregates/commit"
	"starledger/aggregates/duel"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/stash"
	"starledger/aggregates/trade"
	"starledger/commands/catalogue"
)

var seeds = flag.Int("seeds", 7, "how many random games are verified")

// lenient lets new players trade and wager.
var lenient = []string{"min_level: 2", "min_level: 0", "min_account_age: 24h", "min_account_age: 0s", "challenge_cooldown: 10s", "challenge_cooldown: 0s"}

// ruleSets differ in all that a publication can change under things in progress.
func ruleSets(t testing.TB) []rulebook.Draft {
	with := func(changes ...string) rulebook.Draft { return rulesWith(t, append(changes, lenient...)...) }
	without := func(drop func(*ruleset.RuleSet)) rulebook.Draft {
		rules := with().Rules
		drop(rules)
		draft, err := rulebook.NewDraft(rules)
		must(t, err)
		return draft
	}
	return []rulebook.Draft{
		with(),
		rulesWith(t, "timezone: UTC", "timezone: America/New_York", "season: month", "season: week", "max_per_arena: 0", "max_per_arena: 1"),
		with("max_balance: 999999", "max_balance: 600", "max: 30}", "max: 2}", "max: 4000}", "max: 23}", "max: 500000}", "max: 90}",
			"rarity: very_rare, max: 3", "rarity: common, max: 2", "repeated_at: 8, dominated_at: 20", "repeated_at: 1, dominated_at: 6"),
		with("timezone: UTC", "timezone: Asia/Kathmandu", "season: month", "season: none", "max: 500000}", "max: 200}", "resale_hold: 12h", "resale_hold: 0s",
			"formats: [1, 3, 5]", "formats: [1, 2, 3]", "allow_even_formats: false", "allow_even_formats: true", "fee: 5", "fee: 0",
			"until: 2125-01-01T00:00:00Z\n  grace", "until: 2027-03-01T00:00:00Z\n  grace", "  queue_only: true", "  queue_only: false"),
		with("    from: 2025-01-01T00:00:00Z", "    from: 2027-03-10T00:00:00Z", "max: 500000}", "max: 60}", "max_balance: 999999", "max_balance: 1000",
			"max_per_day: 8", "max_per_day: 1", "expiry: 15m", "expiry: 300h", "ladder: admiralty}", "ladder: admiralty, wagers: true}",
			"window: week, measure: cards, rarity: very_rare, max: 3", "window: event, event: long-watch, measure: cards, rarity: common, max: 9"),
		without(func(r *ruleset.RuleSet) {
			r.Trades, r.Level, r.Freeze, r.Shop, r.WelcomePack, r.Starter, r.Duels.Copies, r.Limits, r.Events = nil, nil, nil, nil, nil, nil, nil, nil, nil
			r.Matches.Modes[0].Ladder = ""
		}),
		without(func(r *ruleset.RuleSet) {
			*r = ruleset.RuleSet{Timezone: r.Timezone, Season: r.Season, Cards: r.Cards[1:50]}
		}),
	}
}

// crowd sends random commands, most of them about things that it has lately seen.
type crowd struct {
	*game
	*rand.Rand
	drafts     []rulebook.Draft
	duels      []string
	trades     []*trade.Opened
	challenges []*challenge.Sent
	matches    []*match.Started
	snapshots  []*stash.Snapshot
	// steps are the terms of each trade, and the attempts of each match.
	steps map[string]int
	// accepted counts commands and events by name.
	accepted map[string]int
}

func newCrowd(t testing.TB, seed uint64, drafts []rulebook.Draft) *crowd {
	c := &crowd{
		game: newGame(t, drafts[int(seed)%len(drafts)]), Rand: rand.New(rand.NewPCG(seed, 0)), drafts: drafts,
		duels: []string{"none"}, trades: []*trade.Opened{{Trade: "none", Players: player.Pair{"a", "b"}}},
		challenges: []*challenge.Sent{{Challenge: "none", Challenger: "a", Target: "b"}}, matches: []*match.Started{{Match: "none", Players: player.Pair{"a", "b"}}},
		snapshots: []*stash.Snapshot{{Snapshot: "none", Player: "a"}}, steps: map[string]int{}, accepted: map[string]int{},
	}
	c.saw = c.see
	// So many that a sweep of commitments takes two commits.
	for i := 0; seed%5 == 4 && i < 260; i++ {
		c.send("import-player", `{"player":"idle%d"}`, i)
	}
	return c
}

func (c *crowd) see(done *commit.Commit) {
	if done.Refusal() == nil {
		c.accepted[done.Command]++
	}
	for _, event := range done.Events {
		c.accepted[event.EventType()]++
		switch e := event.(type) {
		case *duel.Started:
			c.duels = append(c.duels, e.Duel)
		case *trade.Opened:
			c.trades = append(c.trades, e)
		case *trade.Offered:
			c.steps[e.Trade] = e.Terms
		case *challenge.Sent:
			c.challenges = append(c.challenges, e)
		case *match.Started:
			c.matches = append(c.matches, e)
		case *match.Attempt:
			c.steps[e.Match] = e.Attempt
		case *stash.Snapshot:
			c.snapshots = append(c.snapshots, e)
		}
	}
}

func oneOf[T any](c *crowd, choices ...T) T { return choices[c.IntN(len(choices))] }

func lately[T any](c *crowd, all []T, most int) T { return oneOf(c, all[max(0, len(all)-most):]...) }

func (c *crowd) play(steps int) *crowd {
	var urn []func(*crowd)
	for _, move := range moves {
		for range move.weight {
			urn = append(urn, move.play)
		}
	}
	for range steps {
		oneOf(c, urn...)(c)
	}
	return c
}

// A new command or event fails this test until the crowd makes it and the replay knows it.
func TestHonestPlayAlwaysVerifies(t *testing.T) {
	drafts, accepted := ruleSets(t), map[string]int{"RealmCreated.v1": 1}
	for seed := range uint64(*seeds) {
		c := newCrowd(t, seed, drafts).play(10_000)
		summary, err := verify(t, c.log.Bytes(), Options{})
		if fault, ok := errors.AsType[*Fault](err); ok {
			t.Fatalf("seed %d: %v\n%s", seed, err, strings.Split(c.log.String(), "\n")[fault.Position-1])
		}
		if must(t, err); summary.Mark != c.state.Mark {
			t.Errorf("seed %d: the audit ended at %v, and the log at %v", seed, summary.Mark, c.state.Mark)
		}
		for name, count := range c.accepted {
			accepted[name] += count
		}
	}
	for _, event := range realm.Events {
		if accepted[event.EventType()] == 0 {
			t.Errorf("no random game made the event %s", event.EventType())
		}
	}
	for _, entry := range catalogue.Commands {
		if by := commands[entry.Name].by; accepted[entry.Name] == 0 || by == 0 || (by == byServer) != entry.Allows("server") {
			t.Errorf("%s was accepted %d times, has the role %s, and the replay takes it from sender %d", entry.Name, accepted[entry.Name], entry.Role, by)
		}
	}
}
