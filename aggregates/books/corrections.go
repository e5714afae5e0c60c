package books

import (
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// The refusals about stars and cards.
const (
	InsufficientStars commit.Code = "insufficient_stars"
	BalanceFull       commit.Code = "balance_full"
	UnknownCard       commit.Code = "unknown_card"
)

// maxCopies stops grants far short of what a Holding can count.
const maxCopies = 1_000_000_000

// Room returns how many more stars the book can take. A later rule set may
// lower the ceiling beneath a balance, which then stays but cannot grow.
func (b Book) Room(rules *ruleset.RuleSet) int64 {
	if rules.Stars == nil {
		return 0
	}
	return max(0, rules.Stars.MaxBalance-b.Stars)
}

// Correction is an admin's reason for a movement, and the id that it gets.
type Correction struct {
	ID     string
	Reason string
}

// Grant decides to give a player stars and cards, whole or not at all.
func (b *Books) Grant(rules *ruleset.RuleSet, to player.ID, stars int64, cards []ruleset.CardID, why Correction) (*Moved, error) {
	book := b.Book(to)
	if stars > 0 {
		if err := book.canTake(rules, to, stars); err != nil {
			return nil, err
		}
	}
	for _, card := range cards {
		if rules.Card(card) == nil {
			return nil, commit.Refuse(UnknownCard, "the rule set has no card %d", card)
		}
		if copies := book.Copies(card); copies >= maxCopies {
			return nil, commit.Refuse(BalanceFull, "%s already has %d copies of card %d", to, copies, card)
		}
	}
	return &Moved{From: Corrections, To: Of(to), Stars: stars, Cards: cards, Kind: Grant, Cause: why.ID, Reason: why.Reason}, nil
}

// Transfer decides to move stars between two players, whole or not at all.
func (b *Books) Transfer(rules *ruleset.RuleSet, from, to player.ID, stars int64, why Correction) (*Moved, error) {
	if from == to {
		return nil, commit.Refuse(player.Same, "%s cannot be on both sides of a transfer", from)
	}
	if has := b.Book(from).Stars; has < stars && rules.Stars != nil {
		return nil, commit.Refuse(InsufficientStars, "%s has %d stars, %d short of %d", from, has, stars-has, stars)
	}
	if err := b.Book(to).canTake(rules, to, stars); err != nil {
		return nil, err
	}
	return &Moved{From: Of(from), To: Of(to), Stars: stars, Kind: Transfer, Cause: why.ID, Reason: why.Reason}, nil
}

func (b Book) canTake(rules *ruleset.RuleSet, owner player.ID, stars int64) error {
	if rules.Stars == nil {
		return commit.Refuse(commit.FeatureOff, "the rule set has no stars section")
	}
	if room := b.Room(rules); stars > room {
		return commit.Refuse(BalanceFull, "%s has %d stars and the ceiling is %d: there is room for %d, not %d",
			owner, b.Stars, rules.Stars.MaxBalance, room, stars)
	}
	return nil
}
