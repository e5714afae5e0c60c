package ledger

import (
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Goods are some of one player's assets.
type Goods struct {
	Player  player.ID        `json:"player"`
	Stars   int64            `json:"stars,omitzero" doc:"How many stars. Absent if none."`
	Cards   []ruleset.CardID `json:"cards,omitempty" doc:"One card number for each copy. Absent if none."`
	Amounts ruleset.Amounts  `json:"amounts,omitempty" doc:"The currencies other than stars."`
}

// Add adds a quantity to the goods.
func (g *Goods) Add(q Quantity) {
	switch {
	case q.Amount == 0:
	case !q.Asset.isOwnCurrency():
		q.addTo(&g.Stars, &g.Cards)
	case g.Amounts == nil:
		g.Amounts = ruleset.Amounts{q.Asset.Currency: q.Amount}
	default:
		g.Amounts[q.Asset.Currency] += q.Amount
	}
}

// Void is the part that all voids share.
type Void struct {
	Reason string `json:"reason" doc:"Why it was undone, in the admin's words."`
	Refund int64  `json:"refund,omitzero" doc:"The stars that compensate each of its players. Absent if none."`
	// Shortfalls are what could not be taken back, because it was gone.
	Shortfalls []Goods `json:"shortfalls,omitempty" doc:"What could not be taken back, because it was gone."`
	// Withheld is what a ceiling had no room for.
	Withheld []Goods `json:"withheld,omitempty" doc:"What a ceiling had no room for."`
}

// Format implements commit.Later for the events that embed a Void.
func (v *Void) Format() int {
	hasAmounts := func(goods Goods) bool { return len(goods.Amounts) > 0 }
	return commit.SecondFormatIf(slices.ContainsFunc(v.Shortfalls, hasAmounts) || slices.ContainsFunc(v.Withheld, hasAmounts))
}

// FellShort reports whether the void could not take everything back.
func (v *Void) FellShort() bool { return len(v.Shortfalls) > 0 }

// Note adds a quantity to a player's entry in a list of goods.
func Note(list []Goods, id player.ID, q Quantity) []Goods {
	if q.Amount == 0 {
		return list
	}
	i := slices.IndexFunc(list, func(goods Goods) bool { return goods.Player == id })
	if i < 0 {
		i = len(list)
		list = append(list, Goods{Player: id})
	}
	list[i].Add(q)
	return list
}
