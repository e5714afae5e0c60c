package ledger

import (
	"fmt"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Books is the state of all players' books, and of the escrows. No decision depends
// on another system account's balance, so only the views keep those.
type Books struct {
	accounts table.Packed[Account, bookRow]
	escrows  table.Table[string, escrow]
	supplies table.Table[Currency, supply]
	// scratch spares the fold an allocation.
	scratch [2]changedBook
}

// Tables lists what is saved of the books.
func (b *Books) Tables() []table.Saver { return []table.Saver{&b.accounts, &b.escrows, &b.supplies} }

// Watch has a function told of each book that is looked at, until it is given nil.
func (b *Books) Watch(watcher func(Account)) { b.accounts.Watcher = watcher }

// Book returns a player's book, which is empty until something moves.
func (b *Books) Book(id player.ID) Book {
	row, _ := b.accounts.Get(Of(id))
	return row.book()
}

// Purse returns a player's book without its cards, which is cheaper.
func (b *Books) Purse(id player.ID) Book {
	row, _ := b.accounts.Get(Of(id))
	return Book{Balances: row.balances}
}

// Fold applies a Moved event of a commit that was made at an instant.
func (b *Books) Fold(e *Moved, at calendar.Instant) error {
	if e.From == e.To || e.Stars < 0 || e.Stars == 0 && len(e.Cards) == 0 {
		return fmt.Errorf("%d stars and %d cards from %s to %s is not a movement", e.Stars, len(e.Cards), e.From, e.To)
	}
	takenBack := e.To == Corrections || e.To.isExchange() && e.Kind == Voiding
	if e.Bound && !e.From.IsSystem() && !takenBack && e.Kind != Merge {
		return fmt.Errorf("a bound copy passes from %s to %s", e.From, e.To)
	}
	changes := draft{books: b, now: at, changed: b.scratch[:0]}
	for p := range e.Postings() {
		if err := changes.post(&p); err != nil {
			return err
		}
	}
	changes.store(e.Cause)
	return nil
}
