package rulefiles_test

import (
	"errors"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/commands/rulefiles"
	"starledger/commands/rulefiles/sample"
)

func duration(d time.Duration) calendar.Duration { return calendar.Duration(d) }

func year(y int) calendar.Instant { return calendar.At(time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC)) }

func TestDefaults(t *testing.T) {
	got := mustLoad(t, game(withCards+withDuels+`
stars: {}
level: {}
limits: [{id: none, window: day, measure: duels, max: 0}]
starter: {table: starter.csv}
welcome_pack: {size: 1, rarities: {common: 1}}
shop: {}
trades: {}
matches: {}
wagers: {}
ladders: [{id: all}]
freeze: {}
`, texts{
		"cards.csv":   "id,name,star_cost\n2,Gull,\n1,Crab,0\n",
		"drops.csv":   "opponent,pool,card,weight\n1,BCD,2,7\n1,BCD,1,0\n1,sa tec,1,7\n1,SA_POW,1,7\n",
		"starter.csv": "group,draws,card,weight\n1,2,2,3\n1,,1,4\n",
	}))
	only := func(card ruleset.CardID) []ruleset.WeightedCard {
		return []ruleset.WeightedCard{{Card: card, Weight: 7}}
	}
	equal(t, got, &ruleset.RuleSet{
		Timezone: calendar.UTC,
		Season:   ruleset.Monthly,
		Cards: []ruleset.Card{
			{ID: 1, Name: "Crab", StarCost: new(int64(0)), Rarity: ruleset.Common, Obtainable: true},
			{ID: 2, Name: "Gull", Rarity: ruleset.Common, Obtainable: true},
		},
		Stars: &ruleset.Stars{MaxBalance: 1e9, MaxPrize: 1e9},
		Duels: &ruleset.Duels{Expiry: duration(2 * time.Hour), Opponents: []ruleset.Opponent{{ID: 1, Name: "Pim", Pools: []ruleset.Pool{
			{Tier: ruleset.Base, Name: ruleset.PoolSAPow, Cards: only(1)},
			{Tier: ruleset.Base, Name: ruleset.PoolSATec, Cards: only(1)},
			{Tier: ruleset.Base, Name: ruleset.PoolBCD, Cards: only(2)},
		}}}},
		Limits: []ruleset.Limit{{
			ID: "none", Window: ruleset.PerDay, Measure: ruleset.MeasureDuels, Sources: []ruleset.Source{ruleset.SourceDuel},
		}},
		Starter: &ruleset.Starter{
			Groups: []ruleset.StarterGroup{{ID: 1, Draws: 2, Cards: []ruleset.WeightedCard{{Card: 1, Weight: 4}, {Card: 2, Weight: 3}}}},
			Size:   2, GroupWeight: 7, MaxCopies: 3, Styles: []ruleset.Style{{ID: "default"}},
		},
		Level: &ruleset.Level{OnlineWinsPerLevel: 5},
		WelcomePack: &ruleset.WelcomePack{
			From: year(1970), Until: year(9000), PackContents: ruleset.PackContents{Size: 1, Rarities: ruleset.RarityWeights{Common: 1}},
		},
		Shop:   &ruleset.Shop{},
		Trades: &ruleset.Trades{Expiry: duration(10 * time.Minute)},
		Matches: &ruleset.Matches{
			Formats: []int{1, 3, 5, 7}, DefaultFormat: 1, DefaultTicks: 20,
			ChallengeExpiry: duration(30 * time.Second), RematchWithin: duration(time.Minute), Expiry: duration(2 * time.Hour),
			RoundDelay: duration(3 * time.Second), ResultDelay: duration(5 * time.Second),
			Modes: []ruleset.Mode{{ID: "default", Judge: ruleset.JudgeReported, DefaultFormat: 1}},
		},
		Wagers:  &ruleset.Wagers{MaxStars: 1e9},
		Ladders: []ruleset.Ladder{{ID: "all", Rating: ruleset.Unrated}},
		Freeze: &ruleset.Freeze{
			BlockDamage: true, BlockInventories: true, BlockTeleports: true, AlertQuit: true, Reminder: duration(5 * time.Second),
		},
	})
}

func TestSectionsStandAlone(t *testing.T) {
	for rules, totals := range map[string]string{
		"{}": "",
		"matches: {formats: [2], allow_even_formats: true}\nfreeze: {}": "matches: 1 mode, 0 ladders\nalso: freeze\n",
		withCards + withDuels +
			"trades: {fee: 0, min_level: 1}": "cards: 6 (2 common, 1 uncommon, 2 rare, 1 very_rare), 5 obtainable, 2 passwords\n" +
			"duels: 1 opponent, 3 pools, 4 drop rows, total weight 30\nalso: trades\n",
	} {
		equal(t, mustLoad(t, game(rules, nil)).Totals(), "timezone: UTC\nseason: month\n"+totals)
	}
}

func TestSampleUsesEverySection(t *testing.T) {
	r := mustLoad(t, sample.Files())
	extensions := []string{"Currencies", "OwnRarities", "Exchanges", "Deck", "Snapshots", "Hidden", "CardNumbers"}
	for field, value := range reflect.ValueOf(*r).Fields() {
		if value.IsZero() && !slices.Contains(extensions, field.Name) {
			t.Errorf("the sample leaves out %s", field.Name)
		}
	}
	for _, axis := range []ruleset.Axis{"POW", "TEC"} {
		for _, rank := range []ruleset.Rank{"S", "A", "B", "C", "D"} {
			if r.Duels.Stars.For(rank, axis) == 0 || len(r.Duels.Opponent(1).Drops(ruleset.Base, ruleset.PoolFor(rank, axis))) == 0 {
				t.Errorf("a first win at %s %s lacks a reward", rank, axis)
			}
		}
	}
}

func TestStatedValuesAreRead(t *testing.T) {
	r := mustLoad(t, sample.Files())
	equal(t, r.Duels.TiersOf(r.Duels.Opponent(4)), ruleset.Tiers{RepeatedAt: 5, DominatedAt: 20})
	equal(t, r.Duels.Opponent(6).Drops(ruleset.Dominated, ruleset.PoolSATec),
		[]ruleset.WeightedCard{{Card: 35, Weight: 90}, {Card: 41, Weight: 60}, {Card: 44, Weight: 50}})
	equal(t, r.Limits[3], ruleset.Limit{
		ID: "very-rare-per-week", Window: ruleset.PerWeek, Measure: ruleset.MeasureCards, Max: 3,
		Rarity: ruleset.VeryRare, Sources: []ruleset.Source{ruleset.SourceDuel, ruleset.SourceTrade},
	})
	equal(t, r.Events, []ruleset.LiveEvent{{ID: "long-watch", From: year(2025), Until: year(2125), Prizes: []ruleset.Prize{
		{ID: "champion", Stars: 250, Cards: []ruleset.CardID{57}}, {ID: "daily-login", Stars: 3, Every: ruleset.PerDay},
	}}})
	equal(t, r.Shop.Packs[1], ruleset.ShopPack{ID: "deep-water", Price: 150, PackContents: ruleset.PackContents{
		Size: 2, Rarities: ruleset.RarityWeights{Uncommon: 3, Rare: 1}, Cards: []ruleset.CardID{32, 35, 38, 41, 46, 49, 52},
	}})
	equal(t, r.Trades, &ruleset.Trades{
		Fee: 5, MinLevel: 2, MinAccountAge: duration(24 * time.Hour), MaxPerDay: new(8),
		ResaleHold: duration(12 * time.Hour), Expiry: duration(15 * time.Minute),
	})
	equal(t, r.Matches.Modes, []ruleset.Mode{
		{ID: "casual", Judge: ruleset.JudgeReported, DefaultFormat: 1, Ladder: "harbour", Wagers: true},
		{ID: "ranked", Judge: ruleset.JudgeReported, DefaultFormat: 3, Ladder: "admiralty"},
		{ID: "signal-lamps", Judge: ruleset.JudgeReaction, DefaultFormat: 3, Arena: true, Ladder: "signals"},
	})
	equal(t, r.Wagers, &ruleset.Wagers{MaxStars: 200, Fee: 2, MaxPerDay: new(4)})
	equal(t, r.Ladders[1], ruleset.Ladder{
		ID: "admiralty", Rating: ruleset.Glicko2, MinTurns: 3, MinSeconds: 45, PairWinsPerDay: new(2),
		SameIPStreak: 3, QueueOnly: true, RequireReplay: true,
	})
	equal(t, r.Freeze.QuitCommands, []string{"warn %player% Left while frozen"})
}

func TestDigestIgnoresHowFilesWereSaved(t *testing.T) {
	want, resaved := mustLoad(t, sample.Files()), fstest.MapFS{}
	for name, file := range sampleFiles(t) {
		if name == rulefiles.RulesFile {
			rules := strings.NewReplacer(" cards.csv", ` .\tables\cards.csv`, " opponents.csv", " tables/opponents.csv",
				" drops.csv", " tables/drops.csv", " starter.csv", " ./tables/starter.csv", "public: true", "").Replace(string(file.Data))
			resaved[name] = &fstest.MapFile{Data: []byte(rules + "public: true\n")}
			continue
		}
		lines := strings.Split(strings.TrimSpace(string(file.Data)), "\n")
		lines[0] = strings.ToUpper(strings.ReplaceAll(lines[0], "_", " "))
		slices.Reverse(lines[1:])
		for i, line := range lines {
			cells := strings.Split(strings.NewReplacer(",yes", ",TRUE", ",no", ",FALSE", ",00", ",", ",0,0,0", ",0,0,").Replace(line), ",")
			slices.Reverse(cells)
			lines[i] = strings.Join(cells, ";") + ";;"
		}
		resaved["tables/"+name] = &fstest.MapFile{Data: []byte("\uFEFFLantern Tide;;\r\n\r\n" + strings.Join(lines, "\r\n;;\r\n"))}
	}
	got := mustLoad(t, resaved)
	equal(t, got, want)
	equal(t, got.Digest(), want.Digest())
	equal(t, got.Totals(), want.Totals())
}

func TestForbiddenMemories(t *testing.T) {
	const folder = "../../../shared/forbidden-memories"
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("skipped: %s is absent", folder)
	}
	r := mustLoad(t, os.DirFS(folder))
	equal(t, r.Totals(), `timezone: America/Lima
season: month
cards: 722 (345 common, 157 uncommon, 99 rare, 121 very_rare), 656 obtainable, 698 passwords
stars: up to 999999 a player
duels: 39 opponents, 117 pools, 8666 drop rows, total weight 239616
starter: 40 cards, 7 groups, 4 styles
welcome_pack: 5 cards
shop: 1 pack, passwords true
matches: 3 modes, 3 ladders
also: 6 limits, 1 event, level, trades, wagers, freeze
`)
	leadingZeros := 0
	for _, card := range r.Cards {
		if strings.HasPrefix(card.Password, "0") {
			leadingZeros++
		}
	}
	equal(t, leadingZeros, 74)
	equal(t, strings.Count(r.Card(449).Name, ","), 1)
}
