package rulefiles_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestFaultsOfCards(t *testing.T) {
	cards := func(rows string) texts { return texts{"cards.csv": cardsCSV + rows} }
	checkRefusals(t, []refusal{
		{"repeated id", withCards, cards("2,Tern\n"), `cards.csv:8: id 2 is already on line 3`},
		{"password without its zeros", withCards, cards("7,Tern,,,,11\n"), `cards.csv:8: password: the card on line 2 has the same one`},
		{"long password", withCards, cards("7,Tern,,,,123456789\n"), `cards.csv:8: password: 123456789 is outside 0 to 99999999`},
		{"rounded password", withCards, cards("7,Tern,,,,8.96E+07\n"),
			`cards.csv:8: password: "8.96E+07" may have lost digits; format the column as a plain number`},
		{"every cell of a row", withCards, cards("7,,rarre,-1,perhaps,\n"), `
cards.csv:8: name is empty
cards.csv:8: rarity: "rarre" is not known; did you mean rare?
cards.csv:8: star_cost: -1 is outside 0 to 1000000000
cards.csv:8: obtainable: "perhaps" is not known; use yes or no`},
		{"control character", withCards, cards("7,\"Te\nrn\"\n8,\x1b[0m\n"), `
cards.csv:8: name: "Te\nrn" holds a line break or another control character
cards.csv:10: name: "\x1b[0m" holds a line break or another control character`},
		{"long name", withCards, cards("7," + strings.Repeat("a", 201)),
			`cards.csv:8: name: "` + strings.Repeat("a", 64) + `…" is longer than 200 characters`},
		{"total", withCards, cards("Total,,,1000169\n"),
			`cards.csv:8: "Total" looks like a note or a total, not a row; remove it or move it above the header`},
		{"mistyped column", withCards, texts{"cards.csv": "id,name,Rarety\n1,Crab,rare\n"},
			`cards.csv:1: unknown column "Rarety"; did you mean rarity?`},
		{"no rows", withCards, texts{"cards.csv": "Cards\nid,name\n"}, `cards.csv:2: the table has no rows below its header`},
		{"unreadable table spares its references", withCards + withDuels, texts{"cards.csv": "id,title\n1,Crab\n"},
			`cards.csv:1: the column name is missing`},
		{"unreadable id spares only likely references", withCards + withDuels, texts{
			"cards.csv": strings.Replace(cardsCSV, "1,Crab", "l,Crab", 1),
			"drops.csv": strings.Replace(dropsCSV, "SA-TEC,3", "SA-TEC,99", 1),
		}, `
cards.csv:2: id: "l" is not a whole number
drops.csv:4: card 99 is not in cards.csv`},
	})
}

func TestFaultsOfDuels(t *testing.T) {
	const rules = withCards + withDuels
	duels := func(keys string) string {
		return withCards + "duels:\n  opponents: opponents.csv\n  drops: drops.csv\n  " + keys + "\n"
	}
	drops := func(old, replacement string) texts {
		return texts{"drops.csv": strings.Replace(dropsCSV, old, replacement, 1)}
	}
	more := func(rows string) texts { return texts{"drops.csv": dropsCSV + rows} }
	checkRefusals(t, []refusal{
		{"no cards", withDuels, nil, `rules.yaml:1: duels: needs the cards section, which is left out`},
		{"no tables", withCards + "duels: {expiry: 1h}\n", nil, `
rules.yaml:2: duels.opponents is missing
rules.yaml:2: duels.drops is missing`},
		{"stars without the currency", duels("stars: {POW: {S: 5, A: 4}}"), nil,
			`rules.yaml:5: duels.stars.POW.S: needs the stars section, which is left out`},
		{"unknown rank", duels("stars: {TEC: {E: 0}}"), nil, `rules.yaml:5: duels.stars.TEC: unknown key "E"; use S, A, B, C or D`},
		{"tiers out of order", duels("tiers: {repeated_at: 30, dominated_at: 10}"), nil,
			`rules.yaml:5: duels.tiers: repeated_at (30) must be less than dominated_at (10)`},
		{"override out of order", duels("tiers: {repeated_at: 10}"), texts{"opponents.csv": "id,name,dominated_at\n1,Pim,10\n"},
			`opponents.csv:2: repeated_at (10) must be less than dominated_at (10)`},
		{"override of zero", rules, texts{"opponents.csv": "id,name,repeated_at\n1,Pim,0\n"},
			`opponents.csv:2: repeated_at: 0 is outside 1 to 1000000000`},
		{"copies", duels("copies: {threshold: 0, divisor: 1001}"), nil, `
rules.yaml:5: duels.copies.threshold: 0 is outside 1 to 1000000000
rules.yaml:5: duels.copies.divisor: 1001 is outside 1 to 1000`},
		{"repeated opponent", rules, texts{"opponents.csv": opponentsCSV + "1,Quill\n"}, `opponents.csv:3: id 1 is already on line 2`},
		{"opponent without pools", rules, texts{"opponents.csv": opponentsCSV + "2,Quill\n"},
			`opponents.csv:3: opponent 2 (Quill) has no base SA-POW, SA-TEC or BCD pool in drops.csv`},
		{"pool of another tier only", rules, drops("base,BCD", "repeated,BCD"),
			`opponents.csv:2: opponent 1 (Pim) has no base BCD pool in drops.csv`},
		{"unknown opponent", rules, more("9,base,BCD,1,5\n9,base,BCD,2,5\n"), `drops.csv:6: opponent 9 is not in opponents.csv`},
		{"unequal totals", rules, drops("2,4", "2,5"),
			`drops.csv:2: the weights of opponent 1's base SA-POW pool, which starts here, sum to 11, but those of its base BCD pool to 10; ` +
				`all pools of an opponent need the same total`},
		{"unequal total of a tier", rules, more("1,dominated,BCD,1,9\n"),
			`drops.csv:6: the weights of opponent 1's dominated BCD pool, which starts here, sum to 9, but those of its base BCD pool to 10; ` +
				`all pools of an opponent need the same total`},
		{"pool of zeros", rules, drops("3,10", "3,0"),
			`drops.csv:4: the weights of opponent 1's base SA-TEC pool, which starts here, sum to 0, which is outside 1 to 1000000000000`},
		{"unknown card", rules, drops("2,4", "7,4"), `drops.csv:3: card 7 is not in cards.csv`},
		{"unobtainable card", rules, drops("2,4", "5,4"), `drops.csv:3: card 5 (Ghost) is not obtainable`},
		{"repeated card", rules, more("1,base,SA-POW,2,4\n"), `drops.csv:6: card 2 is already in opponent 1's base SA-POW pool, on line 3`},
		{"bad weight spares the total", rules, drops("2,4", "2,9223372036854775807"),
			`drops.csv:3: weight: 9223372036854775807 is outside 0 to 1000000000`},
		{"bad pool spares the total", rules, drops("SA-POW,2", "SA-PWO,2"),
			`drops.csv:3: pool: "SA-PWO" is not known; did you mean SA-POW?`},
		{"bad tier spares the pool", rules, drops("base,BCD", "basic,BCD"),
			`drops.csv:5: tier: "basic" is not known; use base, repeated or dominated`},
		{"broken row spares the total", rules, drops("2,4", "2,4,0"),
			`drops.csv:3: the row has 6 cells but the header has 5; put a value that holds "," in quotes`},
		{"faults of several files", duels("expiry: 5"), texts{"cards.csv": cardsCSV + "7,\n", "drops.csv": dropsCSV + "1,base,BCD,2,\n"}, `
cards.csv:8: name is empty
drops.csv:6: weight is empty
rules.yaml:5: duels.expiry: "5" is not a duration such as 90s, 10m or 48h`},
	})
}

func TestTotalWeightIsBounded(t *testing.T) {
	cards := "id,name\n" + rows(1001, "%d,Card\n")
	drops := "opponent,pool,card,weight\n1,SA-POW,1,1\n1,SA-TEC,1,1\n" + rows(1001, "1,BCD,%d,1000000000\n")
	checkRefusals(t, []refusal{{"pool", withCards + withDuels, texts{"cards.csv": cards, "drops.csv": drops},
		`drops.csv:4: the weights of opponent 1's base BCD pool, which starts here, sum to 1001000000000, which is outside 1 to 1000000000000`}})
}

// rows repeats a row with the numbers from 1 to n.
func rows(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestFaultsOfStarter(t *testing.T) {
	starter := func(keys string) string { return withCards + "starter:\n  table: starter.csv\n  " + keys + "\n" }
	table := func(rows string) texts { return texts{"starter.csv": "group,draws,card,weight\n" + rows} }
	guaranteed := func(cards string) string { return starter("styles: [{id: a, guaranteed: [" + cards + "]}]") }
	checkRefusals(t, []refusal{
		{"no cards", "starter: {table: starter.csv}", nil, `rules.yaml:1: starter: needs the cards section, which is left out`},
		{"groups", starter("groups: 3"), nil, `rules.yaml:4: starter.groups: is 3, but starter.csv has 2 groups`},
		{"size", starter("size: 6"), nil, `rules.yaml:4: starter.size: is 6, but the draws of the groups in starter.csv sum to 5`},
		{"stated weight", starter("group_weight: 12"), nil,
			`rules.yaml:4: starter.group_weight: is 12, but the weights of every group in starter.csv sum to 10`},
		{"one group's weight", starter("group_weight: 10"), table("1,1,1,10\n2,1,2,9\n"),
			`starter.csv:3: the weights of group 2, which starts here, sum to 9, but starter.group_weight is 10`},
		{"large deck", starter("max_copies: 1000"), table("1,1000,1,1\n2,1,2,1\n"),
			`starter.csv:1: the draws of the groups sum to 1001, which is outside 1 to 1000`},
		{"many groups", starter(""), table(rows(101, "%d,1,1,1\n")), `starter.csv:1: the table has 101 groups; the most is 100`},
		{"draws differ", starter("size: 2"), table("1,1,1,5\n1,2,2,5\n1,2,3,5\n"),
			`starter.csv:3: draws: group 1 has 2 here but 1 on line 2`},
		{"no draws", starter(""), table("1,,1,5\n"), `starter.csv:2: draws is empty in every row of group 1`},
		{"repeated card", starter(""), table("1,1,1,5\n1,1,1,5\n"), `starter.csv:3: card 1 is already in group 1, on line 2`},
		{"unobtainable card", starter(""), table("1,1,5,5\n"), `starter.csv:2: card 5 (Ghost) is not obtainable`},
		{"bad group spares the sums", starter("groups: 2"), table("1,1,1,5\nx,1,2,5\n"), `starter.csv:3: group: "x" is not a whole number`},
		{"too few cards", starter("max_copies: 1"), nil,
			`starter.csv:2: group 1 has 4 draws, but with max_copies 1 only 2 can always be dealt`},
		{"an earlier group can take the cards", starter(""), table("1,2,1,5\n1,2,2,5\n2,2,2,5\n"),
			`starter.csv:4: group 2 has 2 draws, but with max_copies 3 only 1 can always be dealt`},
		{"unknown guaranteed card", guaranteed("9"), nil, `rules.yaml:4: starter.styles[a].guaranteed: card 9 is not in cards.csv`},
		{"guaranteed card in no group", guaranteed("4"), nil,
			`rules.yaml:4: starter.styles[a].guaranteed: card 4 is in no group of starter.csv, so it has no draw to replace`},
		{"no draw left to replace", guaranteed("3, 3"), nil,
			`rules.yaml:4: starter.styles[a].guaranteed: takes 2 cards from group 2, which has 1 draw`},
		{"too many copies", guaranteed("1, 1, 1, 1"), nil,
			`rules.yaml:4: starter.styles[a].guaranteed: card 1 is listed 4 times, but max_copies is 3`},
	})
}
