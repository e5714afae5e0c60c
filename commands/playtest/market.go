package playtest

import "fmt"

// marketChanges give the sample game its own currencies, exchanges, a pack with a
// pity, larger trades and a card with a text id. The numbers are small, so that a crowd
// meets every limit, budget and ceiling.
var marketChanges = []string{
	"", `currencies: [{id: gold, transferable: true, max_balance: 2500}, {id: gems, max_balance: 900}, {id: dust}]
exchanges:
  - {id: quest, give: {gold: {up_to: 500}, stars: {up_to: 9}}, limit: {times: 3, per: day}, budget: {gold: 2000, per: day}}
  - {id: entry, take: {gold: 150, stars: 2}}
  - {id: store, give: {gems: {up_to: 400}}, needs_ref: true}
  - {id: dusting, take: {cards: {rarity: common}}, give: {dust: 100}}
  - {id: craft, take: {dust: 50}, give: {cards: {rarity: very_rare}}, budget: {cards: 5, per: week}}
  - {id: reforge, take: {gold: 20, cards: {rarity: common}}, give: {gold: 30, cards: {rarity: very_rare}}}
  - {id: bundle, take: {gems: 30}, give: {gold: 70, cards: [1, LT_61]}, bound: true, limit: {times: 2}}
`,
	"58,Heart", "LT_61,Kraken,Fin,2900,2900,,,very_rare,yes\n58,Heart",
	"    - {id: driftwood,", `    - {id: abyss, price: {gems: 7}, size: 2, rarities: {common: 80%, uncommon: 15%, rare: 5%},
       guarantee: uncommon, pity: {rarity: rare, packs: 3}, limit: {times: 4, per: day}}
    - {id: driftwood,`,
	"      - {id: champion,", "      - {id: purse, amounts: {gems: 500}, cards: [LT_61], every: day}\n      - {id: champion,",
	"  - {id: harbour,", "  - {id: harbour, prizes: [{rank: 1, amounts: {gems: 500}, cards: [LT_61]}, {rank: 3-4, stars: 400}],",
	"  fee: 5 ", "  max_cards: 3\n  currencies: [gold]\n  fee: 5 ",
}

// otherMarket changes the periods, ceilings, rewards and fees of that game.
var otherMarket = []string{
	"times: 3, per: day}, budget: {gold: 2000, per: day}", "times: 2, per: hour}, budget: {gold: 9000, stars: 40, per: season}",
	"limit: {times: 2}", "until: 2027-04-01T00:00:00Z",
	"max_balance: 2500", "max_balance: 800",
	"POW: {S: 5, A: 4", "POW: {S: 400, A: 1", "take: {gold: 150,", "take: {gold: 15,", "amounts: {gems: 500}", "amounts: {gems: 50, gold: 9}",
	"rare, packs: 3", "uncommon, packs: 2",
	"  max_prize: 500", "  transferable: true\n  max_prize: 500",
	"[gold]\n  fee: 5", "[gold, stars]\n  fee: {stars: 1, gold: 2}",
	"max_stars: 200, fee: 2", "max_stars: 200, fee: {gold: 3}",
}

func (c turn) currency() string { return oneOf(c, "gold", "gold", "gold", "gems", "dust", "stars") }
func (c turn) ref() string      { return fmt.Sprint("order ", c.IntN(60)) }

// cardRef names a card by its number or by its text id.
func (c turn) cardRef() string { return oneOf(c, "1", "2", "55", `"LT_61"`) }

// exchange returns the fields of a request for one of the market's exchanges.
func (c turn) exchange() string {
	return oneOf(c,
		fmt.Sprintf(`"quest","amounts":{"gold":%d}`, 1+c.IntN(520)),
		fmt.Sprintf(`"quest","amounts":{"gold":%d,"stars":%d}`, c.IntN(500), c.IntN(10)),
		fmt.Sprintf(`"store","amounts":{"gems":%d},"ref":%q`, 1+c.IntN(400), c.ref()),
		fmt.Sprintf(`"entry","ref":%q`, c.ref()),
		fmt.Sprintf(`"dusting","cards":[%s]`, oneOf(c, "1", "2", "3", "1,2")),
		fmt.Sprintf(`"craft","cards":[%s]`, oneOf(c, "55", "59", `"LT_61"`)),
		fmt.Sprintf(`"reforge","cards":[%s]`, oneOf(c, "1,55", `2,"LT_61"`, "1,2,55,56")),
		`"bundle"`,
	)
}

// offer returns the goods of one side of a trade.
func (c turn) offer() string {
	cards := fmt.Sprintf(`"cards":[%s]`, oneOf(c, c.cardRef(), c.cardRef(), c.cardRef()+","+c.cardRef()))
	amounts := fmt.Sprintf(`"amounts":{%q:%d}`, c.currency(), 1+c.IntN(200))
	return oneOf(c, cards, amounts, cards+","+amounts)
}

var marketMoves = []move{
	{16, func(c turn) {
		c.Try("exchange", `{"player":%q,"exchange":%s%s}`, c.someone(), c.exchange(), oneOf(c, "", "", `,"times":2`))
	}},
	{4, func(c turn) {
		c.Try("pay", `{"from":%q,"to":%q,"currency":%q,"amount":%d}`, c.someone(), c.someone(), c.currency(), 1+c.IntN(400))
	}},
	{5, func(c turn) {
		c.Try(oneOf(c, "grant", "grant", "grant", "remove"), `{"player":%q,"amounts":{%q:%d},"cards":[%s],"reason":"r"}`,
			c.someone(), c.currency(), 1+c.IntN(500), c.cardRef())
	}},
	{1, func(c turn) {
		c.Try("transfer-stars", `{"from":%q,"to":%q,"currency":%q,"amount":%d,"reason":"r"}`,
			c.someone(), c.someone(), c.currency(), 1+c.IntN(200))
	}},
	{1, func(c turn) {
		c.Try("import-player", `{"player":"steam|%d","amounts":{%q:%d},"cards":[{"card":%s,"free":1}]}`,
			c.IntN(300), c.currency(), c.IntN(1200), c.cardRef())
	}},
	{2, func(c turn) {
		who := c.someone()
		for range 1 + c.IntN(3) {
			c.Try("buy-pack", `{"player":%q,"pack":"abyss"}`, who)
		}
	}},
	{1, func(c turn) { c.Try("award-prize", `{"player":%q,"event":"long-watch","prize":"purse"}`, c.someone()) }},
	{8, func(c turn) {
		t := lately(c, c.trades, 1)
		for _, id := range t.Players[c.IntN(2):] {
			c.Try("offer", `{"trade":%q,"player":%q,%s}`, t.Trade, id, c.offer())
		}
		c.confirm(t)
	}},
	{3, func(c turn) {
		receipt := lately(c, c.receipts, oneOf(c, 3, 100))
		c.Try("void-exchange", `{%s,%s}`, oneOf(c, fmt.Sprintf(`"receipt":%q`, receipt), fmt.Sprintf(`"ref":%q`, c.ref())), c.voidTerms())
	}},
	{1, func(c turn) { c.Try("void-purchase", `{"purchase":%q,%s}`, lately(c, c.purchases, 5), c.voidTerms()) }},
	{1, func(c turn) { c.Try("void-prize", `{"award":%q,%s}`, lately(c, c.awards, 5), c.voidTerms()) }},
}
