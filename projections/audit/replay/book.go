package replay

import (
	"cmp"
	"slices"
	"sort"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
)

// Book is what a player holds.
type Book struct {
	// holdings has the currencies, and then the cards in order of id.
	holdings []Holding
}

// Holding is what a player has of one asset.
type Holding struct {
	Asset ledger.Asset
	// Amount leaves out what is Staked, which is in escrow.
	Amount, Staked int64
	// Bound and InDeck count copies among the amount.
	Bound, InDeck int64
	// holds are when the resale holds on its copies end. Some may be over.
	holds []calendar.Instant
}

// Holding returns the entry of an asset, which it adds if there is none. The
// pointer is good until another is added.
func (b *Book) Holding(asset ledger.Asset) *Holding {
	i, found := slices.BinarySearchFunc(b.holdings, asset, func(h Holding, asset ledger.Asset) int {
		return cmp.Or(cmp.Compare(h.Asset.Card, asset.Card), cmp.Compare(h.Asset.Currency, asset.Currency))
	})
	if !found {
		b.holdings = slices.Insert(b.holdings, i, Holding{Asset: asset})
	}
	return &b.holdings[i]
}

// Currencies returns the book's own entries of currencies, in order of id. Some may be empty.
func (b *Book) Currencies() []Holding { return b.holdings[:b.firstCard()] }

// Cards returns the book's own entries of cards, in order of id. Some may be empty.
func (b *Book) Cards() []Holding { return b.holdings[b.firstCard():] }

func (b *Book) firstCard() int {
	return sort.Search(len(b.holdings), func(i int) bool { return b.holdings[i].Asset.IsCard() })
}

// Owned returns the amount with what is staked.
func (h *Holding) Owned() int64 { return h.Amount + h.Staked }

// Held returns the holds that are in force.
func (h *Holding) Held(now calendar.Instant) []calendar.Instant {
	h.holds = slices.DeleteFunc(h.holds, func(end calendar.Instant) bool { return end <= now })
	return h.holds
}

// InVault counts the copies that are not bound, in the deck or held. A deck uses
// bound copies first, and then held ones.
func (h *Holding) InVault(now calendar.Instant) int64 {
	return max(0, h.Amount-max(h.InDeck, h.Bound+int64(len(h.Held(now)))))
}

// NeedsInVault fails unless the player can trade, stake or hand in a copy for each entry of cards.
func (p *Player) NeedsInVault(now calendar.Instant, cards ...ruleset.CardID) {
	needed := map[ruleset.CardID]int64{}
	for _, card := range cards {
		needed[card]++
		switch spare := p.Holding(ledger.Card(card)).InVault(now); {
		case spare == 0:
			Fail("%s has no copy of card %d in the vault", p.ID, card)
		case spare < needed[card]:
			Fail("%s has too few copies of card %d in the vault: %d", p.ID, card, spare)
		}
	}
}

// post adds a posting to the player's book, or with the sign -1 takes it away.
func (p *Player) post(posting *ledger.Posting, sign int64) {
	h := p.Holding(posting.Asset)
	h.Amount += sign * posting.Amount
	if posting.Bound && posting.Asset.IsCard() {
		h.Bound += sign * posting.Amount
	}
	if h.Bound < 0 || h.Bound > h.Amount {
		Fail("%s gives %d of %s, but has only %d, or they are bound", p.ID, posting.Amount, h.Asset, h.Amount+posting.Amount)
	}
	if !posting.Asset.IsCard() {
		return
	}
	if i := slices.Index(h.holds, posting.EndsHold); sign < 0 && i >= 0 {
		h.holds = slices.Delete(h.holds, i, i+1)
	} else if sign > 0 && posting.HeldUntil != 0 {
		h.holds = append(h.holds, slices.Repeat([]calendar.Instant{posting.HeldUntil}, int(posting.Amount))...)
	}
}
