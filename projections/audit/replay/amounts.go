package replay

import (
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
)

// maxIssued is the most of one of a game's own currencies that a realm may ever create.
const maxIssued = 1 << 62

// Goods lists amounts and cards in the order of their postings. The amounts may come
// from an event, so it fails on any that no rule could give.
func Goods(amounts ruleset.Amounts, cards ...ruleset.CardID) []ledger.Quantity {
	for currency, amount := range amounts {
		if currency == "" || amount < 0 || amount > ruleset.MaxBalance {
			Fail("%d of the currency %.64q is no amount", amount, currency)
		}
	}
	return ledger.BundleOf(amounts, cards...)
}

// PostAll posts each of some goods.
func (b *Books) PostAll(from, to ledger.Account, goods []ledger.Quantity, terms ledger.Terms) {
	for _, q := range goods {
		b.Post(from, to, q.Asset, q.Amount, terms)
	}
}

// NeedsRoom fails unless a quantity fits under a player's ceiling.
func (b *Books) NeedsRoom(v *Version, p *Player, q ledger.Quantity) {
	if room := b.Room(v, p.Account(), q.Asset); q.Amount > room {
		Fail("%s gets %d %.64s, but has room for %d under the ceiling", p.ID, q.Amount, q.Asset, room)
	}
}

// PayInFull is Pay for a quantity that must fit.
func (b *Books) PayInFull(v *Version, from ledger.Account, to *Player, q ledger.Quantity, terms ledger.Terms) {
	b.NeedsRoom(v, to, q)
	b.Post(from, to.Account(), q.Asset, q.Amount, terms)
}

// countIssue adds a posting that creates a currency to the realm's total.
func (b *Books) countIssue(p *ledger.Posting) {
	creates := p.Kind == ledger.Grant || p.Kind == ledger.Import || p.Kind == ledger.Prize || p.Kind == ledger.Exchange ||
		p.Kind == ledger.Correction
	if !creates || !p.From.IsSystem() || p.Asset.IsCard() || p.Asset == ledger.Stars {
		return
	}
	b.issued[p.Asset] += p.Amount
	if b.issued[p.Asset] > maxIssued {
		Fail("the realm creates more than 2^62 %s in all", p.Asset)
	}
}

// CanIssue reports whether the realm may still create a quantity.
func (b *Books) CanIssue(q ledger.Quantity) bool { return q.Amount <= maxIssued-b.issued[q.Asset] }
