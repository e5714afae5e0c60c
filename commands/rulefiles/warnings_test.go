package rulefiles_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/commands/playtest"
	"starledger/commands/rulefiles"
	"starledger/commands/rulefiles/sample"
)

var today = calendar.At(time.Date(2027, 2, 24, 12, 0, 0, 0, time.UTC))

func TestTheSampleGamesGetNoWarning(t *testing.T) {
	for _, name := range []string{sample.LanternTide, sample.CinderMarket} {
		files, err := sample.Game(name)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, mustLoad(t, files).Warnings(today), nil)
	}
}

func TestSettingsThatCannotWorkAreWarnedOf(t *testing.T) {
	const past = "until: 2027-02-24T12:00:00Z"
	for want, edits := range map[string][]string{
		"above_ceiling trades.fee":                          {"fee: 5", "fee: 1000000"},
		"above_ceiling wagers.fee":                          {"fee: 2", "fee: 1000000"},
		"above_ceiling wagers.max_stars":                    {"max_stars: 200", "max_stars: 1000000"},
		"above_ceiling shop.packs[driftwood].price":         {"price: 40", "price: 1000000"},
		"above_ceiling cards[61]":                           {"58,Heart", "61,Kraken,Fin,1,1,87654321,1000000,rare,yes\n58,Heart"},
		"above_ceiling events[long-watch].prizes[champion]": {"max_balance: 999999", "max_balance: 249"},
		"above_ceiling ladders[signals].prizes[1]": {
			"max_balance: 999999", "max_balance: 300", "{id: signals,", "{id: signals, prizes: [{rank: 1, stars: 301}],",
		},
		"above_ceiling duels.stars.POW.S":         {"POW: {S: 5", "POW: {S: 4001"},
		"in_the_past events[long-watch].until":    {"until: 2125-01-01T00:00:00Z", past},
		"in_the_past welcome_pack.until":          {"until: 2125-01-01T00:00:00Z\n  grace: 48h", past + "\n  grace: 0s"},
		"in_the_past shop.packs[driftwood].until": {"price: 40", "price: 40, " + past},
		"in_the_past exchanges[gift].until":       {"", "exchanges: [{id: gift, give: {stars: 1}, " + past + "}]\n"},
		"unreachable limits[duels-per-hour].max":  {"max: 30}", "max: 0}"},
		"unreachable trades.max_per_day":          {"max_per_day: 8", "max_per_day: 0"},
		"unreachable wagers.max_per_day":          {"max_per_day: 4", "max_per_day: 0"},
		"unreachable wagers":                      {", wagers: true}", "}"},
		"unreachable trades.min_level":            {"min_level: 2", "min_level: 7", "level: {online_wins_per_level: 4}", ""},
		"unreachable matches.expiry":              {"round_delay: 2s", "round_delay: 1h"},
		"unreachable ladders[admiralty]":          {", ladder: admiralty}", "}"},

		"unreachable ladders[signals].pair_wins_per_day": {"pair_wins_per_day: 10", "pair_wins_per_day: 0"},
		"no_effect limits[hourly].max":                   {"limits:\n", "limits:\n  - {id: hourly, window: hour, measure: cards, max: 201}\n"},
		"no_effect shop.packs[driftwood].pity":           {"price: 40", "price: 40, limit: {times: 2}, pity: {rarity: rare, packs: 3}"},
		"no_effect ladders[signals].prizes": {
			"season: month", "season: none", "{id: signals,", "{id: signals, prizes: [{rank: 1, stars: 1}],",
		},
	} {
		t.Run(want, func(t *testing.T) { wantWarning(t, playtest.SampleWith(t, edits...).Rules, want) })
	}
}

func TestSectionsThatNothingUsesAreWarnedOf(t *testing.T) {
	noRareCards := func(r *ruleset.RuleSet) {
		r.Cards = slices.DeleteFunc(r.Cards, func(c ruleset.Card) bool { return c.Rarity == ruleset.VeryRare })
		r.Exchanges = []ruleset.Exchange{{ID: "dust", Take: ruleset.Side{Choice: &ruleset.CardChoice{Rarity: ruleset.VeryRare, Count: 1}}}}
	}
	for want, change := range map[string]func(*ruleset.RuleSet){
		"no_effect limits[cards-per-day]":             func(r *ruleset.RuleSet) { r.Duels = nil },
		"no_effect limits[very-rare-per-week].rarity": noRareCards,
		"unreachable exchanges[dust].take":            noRareCards,
		"unreachable shop.passwords":                  func(r *ruleset.RuleSet) { *r = *r.WithoutPasswords() },
		"unreachable deck.size":                       func(r *ruleset.RuleSet) { r.Deck = &ruleset.Deck{Size: 61, MaxCopies: 1} },
		"no_effect level":                             func(r *ruleset.RuleSet) { r.Matches = nil },
		"no_effect duels.opponents[1].pools[dominated BCD]": func(r *ruleset.RuleSet) {
			r.Duels.Tiers = ruleset.Tiers{}
			r.Duels.Opponents[0] = ruleset.Opponent{ID: 1, Pools: []ruleset.Pool{{Tier: ruleset.Dominated, Name: ruleset.PoolBCD}}}
		},
	} {
		t.Run(want, func(t *testing.T) {
			rules := playtest.SampleWith(t).Rules
			change(rules)
			wantWarning(t, rules, want)
		})
	}
}

func wantWarning(t *testing.T, rules *ruleset.RuleSet, want string) {
	warnings := rules.Warnings(today)
	if !slices.ContainsFunc(warnings, func(w ruleset.Warning) bool { return fmt.Sprint(w.Code, " ", w.Path) == want }) {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestALaddersPrizesAreReadAndWrittenBack(t *testing.T) {
	with := func(prizes string) (*ruleset.RuleSet, error) {
		files := playtest.SampleWith(t).Files
		for i, file := range files {
			files[i].Content = []byte(strings.Replace(string(file.Content), "{id: signals,", "{id: signals, prizes: "+prizes+",", 1))
		}
		return rulefiles.LoadFiles(files)
	}
	rules, err := with("[{rank: 1, stars: 500, cards: [57]}, {rank: 3-10, stars: 9}]")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, rules.Ladder("signals").Prizes, []ruleset.LadderPrize{
		{FromRank: 1, ToRank: 1, Stars: 500, Cards: []ruleset.CardID{57}}, {FromRank: 3, ToRank: 10, Stars: 9},
	})
	equal(t, rules.Extended(), true)
	writesItselfBack(t, rules)

	for prizes, fault := range map[string]string{
		"[{stars: 1}]":               "rank is missing",
		"[{rank: 1}]":                "it gives nothing",
		"[{rank: 1, stars: 501}]":    "more than stars.max_prize",
		"[{rank: 2-1, stars: 1}]":    "such as 2-10",
		"[{rank: 1-1001, stars: 1}]": "from 1 to 1000",

		"[{rank: 1-2, stars: 1}, {rank: 2, stars: 1}]": "without overlap",
	} {
		if _, err := with(prizes); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s gives %v, want %q", prizes, err, fault)
		}
	}
}
