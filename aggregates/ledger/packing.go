package ledger

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ruleset"
)

// bookRow is a Book as the state keeps it. Its cards stay packed until they are asked
// for, so a payment does not decode and encode two collections.
type bookRow struct {
	balances []Balance
	// cards is nil in the row of a player who has no book yet.
	cards *bookCards
}

type bookCards struct {
	// packed is empty once the other fields are set.
	packed   table.Reader
	holdings []Holding
	holds    []Hold
}

func rowOf(b Book) bookRow {
	return bookRow{balances: b.Balances, cards: &bookCards{holdings: b.Holdings, holds: b.Holds}}
}

func (r bookRow) book() Book {
	if r.cards == nil {
		return Book{Balances: r.balances}
	}
	if r.cards.packed != "" {
		*r.cards = unpackCards(r.cards.packed)
	}
	return Book{Balances: r.balances, Holdings: r.cards.holdings, Holds: r.cards.holds}
}

// Pack implements table.Row.
func (r bookRow) Pack(to table.Writer) table.Writer {
	to = to.Int(int64(len(r.balances)))
	for _, balance := range r.balances {
		to = to.Text(string(balance.Currency)).Int(balance.Amount).Int(balance.InEscrow)
	}
	if r.cards != nil && r.cards.packed != "" {
		return append(to, r.cards.packed...)
	}
	b := r.book()
	to = to.Int(int64(len(b.Holdings))).Int(int64(len(b.Holds)))
	for _, h := range b.Holdings {
		to = to.Int(int64(h.Card)).Int(int64(h.Copies)).Int(int64(h.Bound)).Int(int64(h.InDeck))
	}
	for _, h := range b.Holds {
		to = to.Int(int64(h.Card)).Int(int64(h.Until))
	}
	return to
}

// Unpack implements table.Row.
func (bookRow) Unpack(from table.Reader) bookRow {
	balances := make([]Balance, from.Int())
	for i := range balances {
		balances[i] = Balance{Currency: Currency(from.Text()), Amount: from.Int(), InEscrow: from.Int()}
	}
	return bookRow{balances: balances, cards: &bookCards{packed: from}}
}

func unpackCards(from table.Reader) bookCards {
	c := bookCards{holdings: make([]Holding, from.Int()), holds: make([]Hold, from.Int())}
	for i := range c.holdings {
		c.holdings[i] = Holding{
			Card:   ruleset.CardID(from.Int()),
			Copies: int32(from.Int()),
			Bound:  int32(from.Int()),
			InDeck: int32(from.Int()),
		}
	}
	for i := range c.holds {
		c.holds[i] = Hold{Card: ruleset.CardID(from.Int()), Until: calendar.Instant(from.Int())}
	}
	return c
}
