package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"starledger/aggregates/kernel/calendar"
)

// draft is the books as some postings with one cause leave them. The state stays
// as it is until store, so a decision and the fold run the same checks.
type draft struct {
	books *Books
	now   calendar.Instant
	// changed is short: a cause concerns one or two players.
	changed []changedBook
	// escrow is that of the cause, once a posting has touched it.
	escrow *escrow
}

// changedBook shares its cards with the state until the first of them changes.
type changedBook struct {
	bookRow
	account     Account
	cardsCopied bool
}

// edit returns the draft's own copy of an account's book. It is good until the next call.
func (d *draft) edit(account Account) *changedBook {
	for i := range d.changed {
		if d.changed[i].account == account {
			return &d.changed[i]
		}
	}
	row, _ := d.books.accounts.Get(account)
	row.balances = slices.Clone(row.balances)
	d.changed = append(d.changed, changedBook{bookRow: row, account: account})
	return &d.changed[len(d.changed)-1]
}

// post applies a posting to both of its sides.
func (d *draft) post(p *Posting) error {
	return cmp.Or(d.postTo(p.From, p), d.postTo(p.To, p))
}

func (d *draft) postTo(account Account, p *Posting) error {
	switch {
	case account == Escrow:
		return d.postToEscrow(p)
	case account.IsSystem():
		return nil
	case p.Asset.IsCard():
		return d.edit(account).postCopies(p, d.now)
	}
	balance := d.edit(account).balance(p.Asset.Currency)
	balance.Amount += p.Change(account)
	if balance.Amount < 0 {
		return fmt.Errorf("%s is left with %d %s", account, balance.Amount, p.Asset)
	}
	return nil
}

// balance returns the book's row for a currency, which it adds if there is none.
func (b *changedBook) balance(currency Currency) *Balance {
	i := Book{Balances: b.balances}.findBalance(currency)
	if i < 0 {
		i = len(b.balances)
		b.balances = append(b.balances, Balance{Currency: currency})
	}
	return &b.balances[i]
}

func (b *changedBook) postCopies(p *Posting, now calendar.Instant) error {
	if !b.cardsCopied {
		shared := b.book()
		b.cards = &bookCards{
			holdings: slices.Clone(shared.Holdings),
			holds:    slices.DeleteFunc(slices.Clone(shared.Holds), func(h Hold) bool { return h.Until <= now }),
		}
		b.cardsCopied = true
	}
	card, change := p.Asset.Card, int32(p.Change(b.account))
	i, found := b.book().findHolding(card)
	if !found {
		b.cards.holdings = slices.Insert(b.cards.holdings, i, Holding{Card: card})
	}
	holding := &b.cards.holdings[i]
	holding.Copies += change
	if p.Bound {
		holding.Bound += change
	}
	if p.Kind == StarterDeck {
		holding.InDeck += change
	}
	if holding.Bound < 0 || holding.Copies < holding.Bound {
		return fmt.Errorf("%s gives a copy of card %d that it does not have", b.account, card)
	}
	for range p.Amount {
		if change > 0 && p.HeldUntil != 0 {
			b.cards.holds = append(b.cards.holds, Hold{Card: card, Until: p.HeldUntil})
		} else if i := slices.Index(b.cards.holds, Hold{Card: card, Until: p.EndsHold}); change < 0 && i >= 0 {
			b.cards.holds = slices.Delete(b.cards.holds, i, i+1)
		}
	}
	return nil
}

// store makes the draft the state.
func (d *draft) store(cause string) {
	for _, changed := range d.changed {
		d.books.accounts.Set(changed.account, changed.bookRow)
	}
	// The rows are the table's now.
	clear(d.books.scratch[:])
	switch {
	case d.escrow == nil:
	case len(*d.escrow) == 0:
		d.books.escrows.Delete(cause)
	default:
		d.books.escrows.Set(cause, *d.escrow)
	}
}
