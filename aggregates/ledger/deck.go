package ledger

import (
	"fmt"
	"slices"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// DeckRecorded replaces a player's deck.
type DeckRecorded struct {
	Player player.ID `json:"player"`
	// Cards has an entry for each copy.
	Cards []ruleset.CardID `json:"cards" doc:"The whole deck, with a card number for each copy."`
}

// EventType implements commit.Event.
func (*DeckRecorded) EventType() string { return "DeckRecorded.v1" }

// FoldDeck applies a DeckRecorded event.
func (b *Books) FoldDeck(e *DeckRecorded) error {
	book := b.Book(e.Player)
	book.Holdings = slices.Clone(book.Holdings)
	for i := range book.Holdings {
		book.Holdings[i].InDeck = 0
	}
	for _, card := range e.Cards {
		i, found := book.findHolding(card)
		if !found || book.Holdings[i].InDeck == book.Holdings[i].Copies {
			return fmt.Errorf("the deck of %s has a copy of card %d that they do not own", e.Player, card)
		}
		book.Holdings[i].InDeck++
	}
	b.accounts.Set(Of(e.Player), rowOf(book))
	return nil
}
