package merge

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// TooLarge refuses a merge whose movements might not fit in one commit.
const TooLarge commit.Code = "merge_too_large"

// The most copies that one merge moves, and the most different ends of their holds, each of which takes an event.
const (
	MaxCopies = 50_000
	MaxHolds  = 1000
)

// Goods say what a merge did with all that the old id owned.
type Goods struct {
	Amounts ruleset.Amounts `json:"amounts" doc:"The currencies that moved, stars included."`
	Copies  int             `json:"copies" doc:"All the copies of cards that moved."`
	Bound   int             `json:"bound" doc:"Those of them that are bound, and stay so."`
	Held    int             `json:"held" doc:"Those under the resale hold, which ends when it would have."`

	StarterDeck []ruleset.CardID `json:"starter_deck_returned" doc:"The copies of a second starter deck, which went back to @starters."`
	WelcomePack []ruleset.CardID `json:"welcome_pack_returned" doc:"The same for a second welcome pack."`
}

// moveGoods plans the postings that leave the old id with nothing.
func (ms *Merges) moveGoods(plan *ledger.Plan, carried *Carried, now calendar.Instant) (Goods, error) {
	book := plan.Book(carried.From)
	copies, err := sortCopies(carried.From, book, now)
	if err != nil {
		return Goods{}, err
	}
	goods := Goods{Amounts: ruleset.Amounts{}}
	for _, balance := range book.Balances {
		if balance.Amount > 0 {
			goods.Amounts[balance.Currency] = balance.Amount
		}
	}
	if err := plan.Book(carried.Into).CanTake(ms.world.Rules(), carried.Into, ledger.BundleOf(goods.Amounts)...); err != nil {
		return Goods{}, err
	}
	given := ms.giftsOf(carried.From)
	if !carried.StarterDeck {
		goods.StarterDeck = copies.takeBound(given.Starter)
	}
	if !carried.WelcomePack {
		goods.WelcomePack = copies.takeBound(given.Welcome)
	}

	from, into := ledger.Of(carried.From), ledger.Of(carried.Into)
	bound := ledger.Terms{Kind: ledger.Merge, Bound: true}
	plan.Post(from, into, ledger.Terms{Kind: ledger.Merge}, ledger.BundleOf(goods.Amounts, copies.free...)...)
	plan.Post(from, into, bound, ledger.Bundle(0, copies.bound...)...)
	for _, end := range slices.Sorted(maps.Keys(copies.held)) {
		plan.Post(from, into, ledger.Terms{Kind: ledger.Merge, EndsHold: end, HeldUntil: end}, ledger.Bundle(0, copies.held[end]...)...)
		goods.Held += len(copies.held[end])
	}
	plan.Post(from, ledger.Starters, bound, ledger.Bundle(0, slices.Concat(goods.StarterDeck, goods.WelcomePack)...)...)
	goods.Bound = len(copies.bound)
	goods.Copies = len(copies.free) + goods.Bound + goods.Held
	return goods, nil
}

// sorted are a book's copies by the terms on which they move, each list in order of card.
type sorted struct {
	free, bound []ruleset.CardID
	held        map[calendar.Instant][]ruleset.CardID
}

func sortCopies(owner player.ID, book ledger.Book, now calendar.Instant) (*sorted, error) {
	copies, total := &sorted{held: map[calendar.Instant][]ruleset.CardID{}}, 0
	for _, h := range book.Holdings {
		total += int(h.Copies)
		if total > MaxCopies {
			return nil, commit.Refuse(TooLarge, "%s owns more than the %d copies that a merge moves; remove some first", owner, MaxCopies)
		}
		ends := book.Held(h.Card, now)
		for _, end := range ends {
			copies.held[end] = append(copies.held[end], h.Card)
		}
		one := []ruleset.CardID{h.Card}
		copies.free = append(copies.free, slices.Repeat(one, int(h.Copies-h.Bound)-len(ends))...)
		copies.bound = append(copies.bound, slices.Repeat(one, int(h.Bound))...)
	}
	if len(copies.held) > MaxHolds {
		return nil, commit.Refuse(TooLarge, "%s has resale holds with %d different ends, and a merge moves %d; wait until some are over",
			owner, len(copies.held), MaxHolds)
	}
	return copies, nil
}

// takeBound takes as many of some bound copies as are left, and returns them.
func (s *sorted) takeBound(cards []ruleset.CardID) (taken []ruleset.CardID) {
	for _, card := range cards {
		if i, found := slices.BinarySearch(s.bound, card); found {
			s.bound = slices.Delete(s.bound, i, i+1)
			taken = append(taken, card)
		}
	}
	return taken
}

// deck decides that a new id with no deck gets the old one's, if it now owns all of that.
func (ms *Merges) deck(plan *ledger.Plan, from, into player.ID) []commit.Event {
	book := plan.Book(into)
	if slices.ContainsFunc(book.Holdings, func(h ledger.Holding) bool { return h.InDeck > 0 }) {
		return nil
	}
	deck := &ledger.DeckRecorded{Player: into}
	for _, h := range ms.world.Books.Book(from).Holdings {
		if book.Copies(h.Card) < int(h.InDeck) {
			return nil
		}
		deck.Cards = append(deck.Cards, slices.Repeat([]ruleset.CardID{h.Card}, int(h.InDeck))...)
	}
	if len(deck.Cards) == 0 {
		return nil
	}
	return []commit.Event{deck}
}
