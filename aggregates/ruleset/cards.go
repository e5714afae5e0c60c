package ruleset

import (
	"cmp"
	"slices"
)

// CardID is the number of a card, from 1.
type CardID int32

// Rarity is how rare a card is.
type Rarity string

// The rarities of a game that names none of its own.
const (
	Common   Rarity = "common"
	Uncommon Rarity = "uncommon"
	Rare     Rarity = "rare"
	VeryRare Rarity = "very_rare"
)

// Rarities lists them, from the most common.
var Rarities = []Rarity{Common, Uncommon, Rare, VeryRare}

// RarityOrder returns the game's rarities, lowest first.
func (r *RuleSet) RarityOrder() []Rarity {
	if len(r.OwnRarities) > 0 {
		return r.OwnRarities
	}
	return Rarities
}

// RarityRank returns a rarity's place in RarityOrder, or -1.
func (r *RuleSet) RarityRank(rarity Rarity) int { return slices.Index(r.RarityOrder(), rarity) }

// Card is one row of the cards table.
type Card struct {
	ID CardID `json:"id" doc:"The card's number, from 1."`
	// TextID is the game's own id of the card, if that is not a number.
	TextID  string `json:"text_id,omitzero" doc:"The game's own id of the card, if that is not a number."`
	Name    string `json:"name" doc:"What players call it."`
	Type    string `json:"type,omitzero" doc:"Any text that the game sorts its cards by."`
	Attack  int    `json:"attack" doc:"A wager of the strongest cards goes by it first."`
	Defence int    `json:"defence" doc:"It decides between two cards of equal attack."`
	// Password is eight digits, or empty. Only staff may see it.
	Password string `json:"password,omitzero" diff:"secret" doc:"The eight digits that buy it, if any. For staff only."`
	// StarCost is the price in stars, or nil if the card has none.
	StarCost *int64 `json:"star_cost,omitzero" doc:"Its price in stars. Absent if it has none."`
	// CostAmounts is the price in other currencies.
	CostAmounts Amounts `json:"cost_amounts,omitempty" doc:"Its price in other currencies, which is paid as well."`
	Rarity      Rarity  `json:"rarity" doc:"One of the game's rarities."`
	Obtainable  bool    `json:"obtainable" doc:"False if no drop, pack, shop, prize or exchange gives it."`
}

// Label returns the id by which the game knows the card.
func (c *Card) Label() string { return CardRef{Number: c.ID, Text: c.TextID}.String() }

// Cost returns the whole price in the password shop, and whether the card has one.
func (c *Card) Cost() (Amounts, bool) {
	if c.StarCost == nil {
		return c.CostAmounts, len(c.CostAmounts) > 0
	}
	return c.CostAmounts.WithStars(*c.StarCost), true
}

// Card returns the card with an id, or nil if the rule set has none.
func (r *RuleSet) Card(id CardID) *Card {
	i, found := slices.BinarySearchFunc(r.Cards, id, func(c Card, id CardID) int { return cmp.Compare(c.ID, id) })
	if !found {
		return nil
	}
	return &r.Cards[i]
}

// CardByText returns the card with a text id, or nil if the rule set has none.
func (r *RuleSet) CardByText(text string) *Card { return r.Card(r.CardNumbers[text]) }

// IndexCards fills CardNumbers. Whoever makes a rule set calls it before sharing it.
func (r *RuleSet) IndexCards() {
	r.CardNumbers = nil
	for _, card := range r.Cards {
		if card.TextID == "" {
			continue
		}
		if r.CardNumbers == nil {
			r.CardNumbers = make(map[string]CardID, len(r.Cards))
		}
		r.CardNumbers[card.TextID] = card.ID
	}
}

// WithoutPasswords returns the rule set as players and game servers may see it.
func (r *RuleSet) WithoutPasswords() *RuleSet {
	shown := *r
	shown.Cards = slices.Clone(r.Cards)
	for i := range shown.Cards {
		shown.Cards[i].Password = ""
	}
	return &shown
}

// WeightedCard is a card with its weight, which is at least 1.
type WeightedCard struct {
	Card   CardID `json:"card" doc:"The card's number."`
	Weight int64  `json:"weight" doc:"Its chance is this over the sum of the table's weights."`
}
