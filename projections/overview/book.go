package overview

import (
	"errors"
	"slices"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections/cards"
)

// Lack is one thing that keeps a player from doing something.
type Lack struct {
	Code   commit.Code `json:"code" doc:"The refusal that a command would get."`
	Detail string      `json:"detail" doc:"What is missing, for people. Its words may change."`
}

// lacksOf returns the refusals among some results of the writer's checks.
func lacksOf(results []error) (lacks []Lack) {
	for _, result := range results {
		if refusal, ok := errors.AsType[*commit.Refusal](result); ok {
			lacks = append(lacks, Lack{Code: refusal.Code, Detail: refusal.Detail})
		}
	}
	return lacks
}

// mayPlay refuses a player who is closed, banned or frozen, as the writer would.
func (p Player) mayPlay() error {
	switch {
	case p.Standing.Closed():
		return p.Standing.Refuse(p.Player, p.MergedInto)
	case p.Ban != nil:
		return p.Ban.Refuse(p.Player)
	case p.Freeze != nil:
		return (&freeze.Frozen{Notice: freeze.Notice{Player: p.Player}, Since: p.Freeze.Since}).Refuse()
	}
	return nil
}

// bookOf returns what a player owns in the form that the writer's checks take.
func bookOf(p Player, collection cards.Collection) (book ledger.Book) {
	for currency, amount := range p.Balances.All() {
		balance := ledger.Balance{Currency: currency, Amount: amount}
		if currency == ruleset.StarsID {
			balance.InEscrow = p.Staked
		}
		book.Balances = append(book.Balances, balance)
	}
	for _, owned := range collection.Items {
		book.Holdings = append(book.Holdings, ledger.Holding{
			Card: owned.Card, Copies: int32(owned.Copies), Bound: int32(owned.Bound), InDeck: int32(owned.InDeck),
		})
		book.Holds = append(book.Holds, slices.Repeat([]ledger.Hold{{Card: owned.Card, Until: owned.HeldUntil}}, owned.Held)...)
	}
	return book
}
