package catalogue

import (
	"errors"

	"starledger/aggregates/access"
	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
)

var registerPlayer = define[registerPlayerBody, registerPlayerResult](Command{
	Name:     "register-player",
	Summary:  "Open an account and deal its starter deck",
	Role:     access.Server,
	Refusals: []commit.Code{player.Exists, starter.UnknownStyle},
})

type registerPlayerBody struct {
	Player player.ID `json:"player"`
	Name   string    `json:"name,omitzero" maxLength:"100" doc:"A display name."`
	Style  string    `json:"style,omitzero" maxLength:"64" doc:"A starter style of the rule set. The first is the default."`
}

type registerPlayerResult struct {
	Player player.ID        `json:"player"`
	Cards  []ruleset.CardID `json:"cards" doc:"The starter deck: guaranteed cards first, then the others in draw order."`
	Draw   string           `json:"draw,omitzero" doc:"The id of the deal's receipt."`
}

func (b *registerPlayerBody) check() error { return checkText("name", b.Name, false) }

func (b *registerPlayerBody) decide(s *realm.State, m realm.Moment) (registerPlayerResult, Outcome, error) {
	registration, err := s.RegisterPlayer(m, b.Player, b.Name, b.Style)
	return registerPlayerResult{Player: b.Player, Cards: registration.Cards, Draw: registration.Draw}, emit(registration.Events...), err
}

var grant = define[grantBody, grantResult](Command{
	Name:     "grant",
	Summary:  "Give a player stars and cards, as a correction",
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, books.BalanceFull, books.UnknownCard, commit.FeatureOff},
})

type grantBody struct {
	Player player.ID        `json:"player"`
	Stars  int64            `json:"stars,omitzero" minimum:"1" maximum:"1000000000"`
	Cards  []ruleset.CardID `json:"cards,omitempty" minimum:"1" maxItems:"1000" doc:"One id for each copy."`
	Reason string           `json:"reason" maxLength:"1000"`
}

type grantResult struct {
	Balance int64 `json:"balance" doc:"The player's stars afterwards."`
}

func (b *grantBody) check() error {
	var empty error
	if b.Stars == 0 && len(b.Cards) == 0 {
		empty = malformed("a grant needs stars or cards")
	}
	return errors.Join(empty, checkReason(b.Reason))
}

func (b *grantBody) decide(s *realm.State, _ realm.Moment) (grantResult, Outcome, error) {
	moved, err := s.Grant(b.Player, b.Stars, b.Cards, b.Reason)
	return grantResult{Balance: s.Stars(b.Player) + b.Stars}, emit(moved), err
}

var transferStars = define[transferStarsBody, transferStarsResult](Command{
	Name:     "transfer-stars",
	Summary:  "Move stars from one player to another, as a correction",
	Role:     access.Admin,
	Refusals: []commit.Code{player.Unknown, player.Same, books.InsufficientStars, books.BalanceFull, commit.FeatureOff},
})

type transferStarsBody struct {
	From   player.ID `json:"from"`
	To     player.ID `json:"to"`
	Amount int64     `json:"amount" minimum:"1" maximum:"1000000000"`
	Reason string    `json:"reason" maxLength:"1000"`
}

type transferStarsResult struct {
	FromBalance int64 `json:"from_balance"`
	ToBalance   int64 `json:"to_balance"`
}

func (b *transferStarsBody) check() error { return checkReason(b.Reason) }

func (b *transferStarsBody) decide(s *realm.State, _ realm.Moment) (transferStarsResult, Outcome, error) {
	moved, err := s.TransferStars(b.From, b.To, b.Amount, b.Reason)
	return transferStarsResult{FromBalance: s.Stars(b.From) - b.Amount, ToBalance: s.Stars(b.To) + b.Amount}, emit(moved), err
}
