package ledger

import (
	"fmt"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ruleset"
)

// SupplyExhausted refuses to issue more of a currency than MaxIssued.
const SupplyExhausted commit.Code = "supply_exhausted"

// MaxIssued is the most of one currency that a realm creates in its whole life. It
// keeps every system account within 64 bits. Stars need no such bound, since they
// come in far smaller amounts.
const MaxIssued = 1 << 62

// supply is the totals of one of the game's own currencies.
type supply struct {
	// Issued is all that was ever created, and Held is what players have now.
	Issued int64
	Held   int64
}

// issues reports whether a posting creates its currency. Any other that leaves a system
// account returns what went there before.
func (p Posting) issues() bool {
	return p.From.IsSystem() && (p.Kind == Grant || p.Kind == Import || p.Kind == Prize || p.Kind == Exchange || p.Kind == Correction)
}

// CanIssue refuses the first of some goods of which the realm can create no more.
func (b *Books) CanIssue(goods ...Quantity) error {
	for _, q := range goods {
		if !q.Asset.isOwnCurrency() {
			continue
		}
		totals, _ := b.supplies.Get(q.Asset.Currency)
		if left := MaxIssued - totals.Issued; q.Amount > left {
			return commit.Refuse(SupplyExhausted, "a realm creates at most 2^62 %s in all: %d are left, not %d", q.Asset, left, q.Amount)
		}
	}
	return nil
}

// InCirculation reports whether any player has some of one of the game's own currencies.
func (b *Books) InCirculation(currency Currency) bool {
	totals, _ := b.supplies.Get(currency)
	return totals.Held > 0
}

// FoldCurrency applies a CurrencyMoved event.
func (b *Books) FoldCurrency(e *CurrencyMoved) error {
	p := e.Posting()
	if e.From == e.To || e.Amount <= 0 || e.Amount > ruleset.MaxBalance || !p.Asset.isOwnCurrency() {
		return fmt.Errorf("%d of the currency %q from %s to %s is not a movement", e.Amount, e.Currency, e.From, e.To)
	}
	changes := draft{books: b, changed: b.scratch[:0]}
	if err := changes.post(&p); err != nil {
		return err
	}
	changes.store(e.Cause)
	return b.countSupply(p)
}

func (b *Books) countSupply(p Posting) error {
	if p.From.IsSystem() == p.To.IsSystem() {
		return nil
	}
	totals, _ := b.supplies.Get(p.Asset.Currency)
	if p.issues() {
		totals.Issued += p.Amount
	}
	if p.From.IsSystem() {
		totals.Held += p.Amount
	} else {
		totals.Held -= p.Amount
	}
	if max(totals.Issued, totals.Held) > MaxIssued {
		return fmt.Errorf("more than 2^62 %s are created", p.Asset)
	}
	b.supplies.Set(p.Asset.Currency, totals)
	return nil
}
