package ruleset_test

import (
	"fmt"
	"testing"

	"starledger/aggregates/ruleset"
)

func TestDiffTablesCountsEveryRowAndNoSetting(t *testing.T) {
	after := smallGame()
	after.Limits[0].Max = 1
	after.Cards[0].Name, after.Cards[1].Name, after.Cards[1].Attack = "Krill", "Skua", 9
	for id := range ruleset.CardID(1500) {
		after.Cards = append(after.Cards, ruleset.Card{ID: 10 + id})
	}
	pool := ruleset.Pool{Tier: ruleset.Base, Name: ruleset.PoolSAPow, Cards: []ruleset.WeightedCard{{Card: 1, Weight: 1}, {Card: 2, Weight: 1}}}
	after.Duels.Opponents = []ruleset.Opponent{{ID: 2, Name: "Odo", Pools: []ruleset.Pool{pool}}}
	after.Starter = &ruleset.Starter{Groups: []ruleset.StarterGroup{{ID: 1, Draws: 1, Cards: pool.Cards}}}

	var sums []string
	for _, sum := range ruleset.DiffTables(smallGame(), after) {
		sums = append(sums, fmt.Sprint(sum.Table, " ", sum.Kind, " ", sum.Column, " ", sum.Count, len(sum.Rows)))
	}
	equal(t, sums, []string{
		"cards changed name 2 2", "cards changed attack 1 1", "cards added  1500 1000",
		"drops removed  1 1", "drops added  2 2", "opponents removed  1 1", "opponents added  1 1", "starter added  3 3",
	})
}
