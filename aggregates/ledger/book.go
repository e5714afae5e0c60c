package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Holding is a player's copies of one card.
type Holding struct {
	Card   ruleset.CardID
	Copies int32
	// Bound is how many of the copies are bound.
	Bound int32
	// InDeck is how many the deck asks for, which after a void may be more than there are.
	InDeck int32
}

// Vault returns how many copies can be traded or staked, if held of them are
// under the resale hold. A deck uses bound copies first, and then held ones.
func (h Holding) Vault(held int) int {
	return max(0, int(h.Copies-h.Bound)-max(held, int(h.InDeck-h.Bound)))
}

// Hold keeps one copy from another player out of the vault for a while.
type Hold struct {
	Card  ruleset.CardID
	Until calendar.Instant
}

// Balance is what a player has of one currency.
type Balance struct {
	Currency Currency
	// Amount can be spent. What is in escrow cannot, but counts for the ceiling.
	Amount   int64
	InEscrow int64
}

// Book is what one player owns.
type Book struct {
	Balances []Balance
	// Holdings are in order of card.
	Holdings []Holding
	// Holds may include some that are over.
	Holds []Hold
}

func (b Book) findBalance(currency Currency) int {
	return slices.IndexFunc(b.Balances, func(balance Balance) bool { return balance.Currency == currency })
}

func (b Book) balanceOf(currency Currency) Balance {
	if i := b.findBalance(currency); i >= 0 {
		return b.Balances[i]
	}
	return Balance{Currency: currency}
}

// Amount returns how much of an asset the book has, without what is in escrow.
func (b Book) Amount(asset Asset) int64 {
	if asset.IsCard() {
		return int64(b.Copies(asset.Card))
	}
	return b.balanceOf(asset.Currency).Amount
}

// Amounts returns the book's balance of each currency that a rule set has, and of any
// other of which something is left.
func (b Book) Amounts(rules *ruleset.RuleSet) ruleset.Amounts {
	amounts := ruleset.Amounts{}
	for _, currency := range rules.AllCurrencies() {
		amounts[currency.ID] = 0
	}
	for _, balance := range b.Balances {
		if balance.Amount != 0 {
			amounts[balance.Currency] = balance.Amount
		}
	}
	return amounts
}

// Unbound returns how much of an asset can leave the book for another player's.
func (b Book) Unbound(asset Asset) int64 { return b.Amount(asset) - b.Bound(asset.Card) }

func (b Book) findHolding(card ruleset.CardID) (int, bool) {
	return slices.BinarySearchFunc(b.Holdings, card, func(h Holding, card ruleset.CardID) int {
		return cmp.Compare(h.Card, card)
	})
}

// Bound returns how many copies of a card are bound.
func (b Book) Bound(card ruleset.CardID) int64 { return int64(b.holding(card).Bound) }

func (b Book) holding(card ruleset.CardID) Holding {
	if i, found := b.findHolding(card); found {
		return b.Holdings[i]
	}
	return Holding{Card: card}
}

// Copies returns how many copies of a card the book holds.
func (b Book) Copies(card ruleset.CardID) int { return int(b.holding(card).Copies) }

// AllCopies yields each card of the book with its copies, which may be none.
func (b Book) AllCopies(yield func(ruleset.CardID, int) bool) {
	for _, h := range b.Holdings {
		if !yield(h.Card, int(h.Copies)) {
			return
		}
	}
}

// Held returns the ends of the holds on a card that are in force.
func (b Book) Held(card ruleset.CardID, now calendar.Instant) (ends []calendar.Instant) {
	for _, hold := range b.Holds {
		if hold.Card == card && hold.Until > now {
			ends = append(ends, hold.Until)
		}
	}
	return ends
}

// Vault returns how many copies of a card can be traded or staked.
func (b Book) Vault(card ruleset.CardID, now calendar.Instant) int {
	return b.holding(card).Vault(len(b.Held(card, now)))
}

// InVault refuses unless a copy of a card can be traded or staked.
func (b Book) InVault(owner player.ID, card ruleset.CardID, now calendar.Instant) error {
	h, held := b.holding(card), b.Held(card, now)
	if h.Vault(len(held)) > 0 {
		return nil
	}
	why := "the copies that are not bound are in the deck"
	switch {
	case h.Copies == 0:
		why = "they own none"
	case h.Copies == h.Bound:
		why = "every copy is bound"
	case h.Vault(0) > 0:
		why = fmt.Sprintf("it is under the resale hold until %s", slices.Min(held))
	}
	return commit.Refuse(NotInVault, "%s has no copy of card %d in the vault: %s", owner, card, why)
}
