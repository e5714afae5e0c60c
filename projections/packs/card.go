package packs

import (
	"slices"

	"starledger/aggregates/ruleset"
)

// CardInAPack is how likely one pack is to hold a card.
type CardInAPack struct {
	Pack   string   `json:"pack,omitzero" doc:"The id of a shop pack. Absent for the welcome pack."`
	Chance *float64 `json:"chance,omitzero" doc:"In the long run, from 0 to 1. Left out if the pack is too large to work it out exactly."`
}

// Holding returns the packs that can hold a card.
func (l *Listing) Holding(card *ruleset.Card) (holding []CardInAPack) {
	add := func(odds PackOdds, contents ruleset.PackContents) {
		rarity := ruleset.Find(odds.Rarities, func(r RarityOdds) bool { return r.Rarity == card.Rarity })
		_, listed := slices.BinarySearch(contents.Cards, card.ID)
		if rarity == nil || !l.rules.Packable(card) || (len(contents.Cards) > 0 && !listed) {
			return
		}
		found := CardInAPack{Pack: odds.ID}
		if rarity.Overall != nil {
			found.Chance = new(rounded(rarity.Overall.PerPack / float64(rarity.CardCount)))
		}
		holding = append(holding, found)
	}
	for i, sold := range l.rules.ShopPacks() {
		add(l.Packs.Items[i], sold.PackContents)
	}
	if l.Packs.WelcomePack != nil {
		add(*l.Packs.WelcomePack, l.rules.WelcomePack.PackContents)
	}
	return holding
}
