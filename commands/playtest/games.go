package playtest

import (
	"slices"
	"strings"
	"testing"

	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
	"starledger/commands/rulefiles/sample"
)

// Game is a rule set that is ready to be published.
type Game struct {
	rulebook.Draft
	// Files is nil for a rule set that was edited after it was read.
	Files []rulefiles.File
}

// Lenient lets new players trade and wager.
var Lenient = []string{
	"min_level: 2", "min_level: 0", "min_account_age: 24h", "min_account_age: 0s", "challenge_cooldown: 10s", "challenge_cooldown: 0s",
}

// Strict turns on the settings of starters, matches, ladders and inventories that the sample game leaves out.
var Strict = []string{
	"  max_copies: 3\n", "  max_copies: 3\n  wait_for_style: true\n",
	"max_per_arena: 0", "max_per_arena: 1\n  hold_arena: true\n  min_ticks: 10\n  max_ticks: 40",
	"queue_only: true", "min_matches: 3\n    idle_period: 12h\n    rate_draws: true",
	"[msg, reply, helpop]", "[msg, cmi msg]",
	"\nwagers:", "\nsnapshots: {max_bytes: 65536}\nwagers:",
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// SampleWith returns the sample game with some texts of its rules.yaml, or else of its
// cards.csv, replaced. The empty text is the start of rules.yaml.
func SampleWith(t testing.TB, oldAndNew ...string) Game {
	files, err := rulefiles.Collect(sample.Files())
	must(t, err)
	named := func(name string) *rulefiles.File {
		return &files[slices.IndexFunc(files, func(f rulefiles.File) bool { return f.Name == name })]
	}
	for pair := range slices.Chunk(oldAndNew, 2) {
		file := named("rules.yaml")
		if !strings.Contains(string(file.Content), pair[0]) {
			file = named("cards.csv")
		}
		if !strings.Contains(string(file.Content), pair[0]) {
			t.Fatalf("the sample game has no %q", pair[0])
		}
		file.Content = []byte(strings.Replace(string(file.Content), pair[0], pair[1], 1))
	}
	rules, err := rulefiles.LoadFiles(files)
	must(t, err)
	draft, err := rulebook.NewDraft(rules)
	must(t, err)
	return Game{Draft: draft, Files: files}
}

// Games differ in all that a publication can change under things in progress.
func Games(t testing.TB) []Game {
	with := func(changes ...string) Game { return SampleWith(t, append(changes, Lenient...)...) }
	market := func(changes ...string) Game { return with(slices.Concat(marketChanges, changes)...) }
	without := func(drop func(*ruleset.RuleSet)) Game {
		rules := with().Rules
		drop(rules)
		draft, err := rulebook.NewDraft(rules)
		must(t, err)
		return Game{Draft: draft}
	}
	return []Game{
		with(),
		SampleWith(t, "timezone: UTC", "timezone: America/New_York",
			"season: month", "season: week", "max_per_arena: 0", "max_per_arena: 1"),
		market("max_balance: 999999", "max_balance: 600", "max: 30}", "max: 2}", "max: 4000}", "max: 23}", "max: 500000}", "max: 90}",
			"rarity: very_rare, max: 3", "rarity: common, max: 2", "repeated_at: 8, dominated_at: 20", "repeated_at: 1, dominated_at: 6"),
		with("timezone: UTC", "timezone: Asia/Kathmandu", "season: month", "season: none",
			"max: 500000}", "max: 200}", "resale_hold: 12h", "resale_hold: 0s",
			"formats: [1, 3, 5]", "formats: [1, 2, 3]", "allow_even_formats: false", "allow_even_formats: true", "fee: 5", "fee: 0",
			"until: 2125-01-01T00:00:00Z\n  grace", "until: 2027-03-01T00:00:00Z\n  grace", "  queue_only: true", "  queue_only: false"),
		market("    from: 2025-01-01T00:00:00Z", "    from: 2027-03-10T00:00:00Z",
			"max: 500000}", "max: 60}", "max_balance: 999999", "max_balance: 1000",
			"max_per_day: 8", "max_per_day: 1", "expiry: 15m", "expiry: 300h", "ladder: admiralty}", "ladder: admiralty, wagers: true}",
			"window: week, measure: cards, rarity: very_rare, max: 3",
			"window: event, event: long-watch, measure: cards, rarity: common, max: 9"),
		without(func(r *ruleset.RuleSet) {
			r.Trades, r.Level, r.Freeze, r.Shop, r.WelcomePack, r.Starter = nil, nil, nil, nil, nil, nil
			r.Duels.Copies, r.Limits, r.Events = nil, nil, nil
			r.Matches.Modes[0].Ladder = ""
		}),
		without(func(r *ruleset.RuleSet) {
			*r = ruleset.RuleSet{Timezone: r.Timezone, Season: r.Season, Cards: r.Cards[1:50]}
		}),
		market(otherMarket...),
		with(Strict...),
		// The crowd takes the last for a slip of the first.
		with("POW: {S: 5,", "POW: {S: 500,"),
	}
}
