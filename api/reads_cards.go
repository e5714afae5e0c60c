package api

import (
	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/cards"
	"starledger/projections/odds"
)

// cardParam is a card's number or text id, in a path or a query.
type cardParam string

// Schema implements huma.SchemaProvider.
func (cardParam) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Description: "A card's number, or its text id.", Examples: []any{35},
		AnyOf: []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString}},
	}
}

// card returns the number of the card that a parameter names, which may be retired.
func (v *viewer) card(param cardParam) (ruleset.CardID, error) {
	ref, err := ruleset.ParseCardRef(string(param))
	if err != nil {
		return 0, projections.Invalid("card: %v", err)
	}
	number, found := v.known().Resolve(ref)
	if !found {
		return 0, projections.NotFound(ledger.UnknownCard, "no version of the rule set has a card %s", ref)
	}
	return number, nil
}

type cardParams struct {
	Card cardParam `json:"card"`
}

type cardListParams struct {
	Rarity ruleset.Rarity `json:"rarity,omitzero" maxLength:"64" doc:"List only the cards of this rarity."`
	PageParams
}

type holderParams struct {
	Card cardParam `json:"card"`
	PageParams
}

var cardReads = []*read{
	defineRead(read{
		id: "list-cards", path: "/cards", audience: everyone,
		summary: "The cards of the rule set, in order of number",
	}, func(p *cardListParams, v *viewer) (cards.CardPage, error) {
		return cards.List(v.Reader, p.Rarity, p.paging(), v.staff)
	}),

	defineRead(read{
		id: "get-card", path: "/cards/:card", audience: everyone,
		summary: "One card of the rule set, by its number or text id",
	}, func(p *cardParams, v *viewer) (ruleset.Card, error) {
		card, err := v.card(p.Card)
		if err != nil {
			return ruleset.Card{}, err
		}
		return cards.Get(v.Reader, card, v.staff)
	}),

	defineRead(read{
		id: "get-card-odds", path: "/cards/:card/odds", audience: everyone,
		summary: "Who drops a card and which packs hold it, with each chance",
	}, func(p *cardParams, v *viewer) (odds.CardOdds, error) {
		card, err := v.card(p.Card)
		if err != nil {
			return odds.CardOdds{}, err
		}
		return odds.OfCard(v.Reader, card)
	}),

	defineRead(read{
		id: "get-cards", path: "/players/:player/cards", audience: owner,
		summary: "Every card that a player owns",
	}, func(p *playerAtParams, v *viewer) (cards.Collection, error) {
		collection, err := cards.CollectionOf(v.Reader, p.Player, v.now, p.cut)
		known := v.known()
		for i, owned := range collection.Items {
			collection.Items[i].TextID = known.TextID(owned.Card)
		}
		return collection, err
	}),

	defineRead(read{
		id: "get-deck", path: "/players/:player/deck", audience: owner,
		summary: "The deck that a player has recorded",
	}, func(p *playerParams, v *viewer) (cards.Deck, error) {
		return cards.DeckOf(v.Reader, p.Player)
	}),

	defineRead(read{
		id: "list-holders", path: "/cards/:card/holders",
		summary: "Who holds a card, in order of player",
	}, func(p *holderParams, v *viewer) (projections.Page[cards.Holder], error) {
		card, err := v.card(p.Card)
		if err != nil {
			return projections.Page[cards.Holder]{}, err
		}
		return cards.Holders(v.Reader, card, p.paging())
	}),
}
