// Package books owns the stars and cards of a realm. They only ever move from
// one account to another, so every asset sums to zero over all accounts.
package books

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/table"
)

// Account is a player's id, or a system account. System accounts start with @,
// which no player id can, and their balances may be negative.
type Account string

// The system accounts.
const (
	Rewards     Account = "@rewards"
	Starters    Account = "@starters"
	Corrections Account = "@corrections"
)

// Of returns a player's account.
func Of(id player.ID) Account { return Account(id) }

// IsSystem reports whether the account is not a player's.
func (a Account) IsSystem() bool { return strings.HasPrefix(string(a), "@") }

// Kind says why assets moved.
type Kind string

// The kinds of movement.
const (
	StarterDeck Kind = "starter_deck"
	DuelReward  Kind = "duel_reward"
	Grant       Kind = "grant"
	Transfer    Kind = "transfer"
)

// Moved takes stars and cards from one account to another. The commit's header
// says who sent it, and under which rule-set version.
type Moved struct {
	From  Account `json:"from"`
	To    Account `json:"to"`
	Stars int64   `json:"stars,omitzero"`
	// Cards has an entry for each copy.
	Cards []ruleset.CardID `json:"cards,omitempty"`
	// Bound copies can never be traded or staked.
	Bound bool `json:"bound,omitzero"`
	Kind  Kind `json:"kind"`
	// Cause is the id of the duel, draw or correction behind the movement.
	Cause string `json:"cause"`
	// Reason is an admin's own words, for a correction.
	Reason string `json:"reason,omitzero"`
}

// EventType implements commit.Event.
func (*Moved) EventType() string { return "AssetsMoved.v1" }

// Holding is a player's copies of one card.
type Holding struct {
	Card   ruleset.CardID
	Copies int32
	// Bound is how many of the copies are bound.
	Bound int32
}

// Book is what one player owns.
type Book struct {
	Stars int64
	// Holdings are in order of card.
	Holdings []Holding
}

func (b Book) find(card ruleset.CardID) (int, bool) {
	return slices.BinarySearchFunc(b.Holdings, card, func(h Holding, card ruleset.CardID) int { return cmp.Compare(h.Card, card) })
}

// Copies returns how many copies of a card the book holds.
func (b Book) Copies(card ruleset.CardID) int {
	if i, found := b.find(card); found {
		return int(b.Holdings[i].Copies)
	}
	return 0
}

// Books is the state of all players' books. No decision depends on a system
// account's balance, so only the views keep those.
type Books struct {
	Accounts table.Table[Account, Book]
}

// Book returns a player's book, which is empty until something moves.
func (b *Books) Book(id player.ID) Book {
	book, _ := b.Accounts.Get(Of(id))
	return book
}

// Move folds a Moved event.
func (b *Books) Move(e *Moved) error {
	if e.From == e.To || e.Stars < 0 || e.Stars == 0 && len(e.Cards) == 0 {
		return fmt.Errorf("%d stars and %d cards from %s to %s is not a movement", e.Stars, len(e.Cards), e.From, e.To)
	}
	if err := b.post(e.From, e, -1); err != nil {
		return err
	}
	return b.post(e.To, e, +1)
}

func (b *Books) post(account Account, e *Moved, sign int32) error {
	if account.IsSystem() {
		return nil
	}
	book, _ := b.Accounts.Get(account)
	if book.Stars += int64(sign) * e.Stars; book.Stars < 0 {
		return fmt.Errorf("%s is left with %d stars", account, book.Stars)
	}
	if len(e.Cards) > 0 {
		book.Holdings = slices.Clone(book.Holdings)
	}
	for _, card := range e.Cards {
		i, found := book.find(card)
		if !found {
			book.Holdings = slices.Insert(book.Holdings, i, Holding{Card: card})
		}
		holding := &book.Holdings[i]
		if holding.Copies += sign; e.Bound {
			holding.Bound += sign
		}
		if holding.Bound < 0 || holding.Copies < holding.Bound {
			return fmt.Errorf("%s gives a copy of card %d that it does not have", account, card)
		}
	}
	b.Accounts.Set(account, book)
	return nil
}
