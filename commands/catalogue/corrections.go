package catalogue

import (
	"cmp"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/correction"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var grant = define[grantBody, balanceResult](Command{
	Name:    "grant",
	Summary: "Give a player currencies and cards, as a correction",
	Example: `{"player": "ann", "stars": 50, "cards": [7, 7], "reason": "Lost in an outage"}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		player.Unknown, ledger.BalanceFull, ledger.UnknownCard, ledger.UnknownCurrency, ledger.SupplyExhausted, commit.FeatureOff,
	},
	Previews: true,
})

// Correction is what a grant gives, or a removal takes.
type Correction struct {
	Player  player.ID         `json:"player"`
	Stars   int64             `json:"stars,omitzero" minimum:"1" maximum:"1000000000" doc:"How many stars. Give them here or in amounts."`
	Amounts ruleset.Amounts   `json:"amounts,omitempty" doc:"How much of each currency, by its id."`
	Cards   []ruleset.CardRef `json:"cards,omitempty" maxItems:"1000" doc:"One id for each copy."`
	Reason  string            `json:"reason" maxLength:"1000" doc:"Why the correction is made. It is kept with the movements."`
	JobStep
}

func (b *Correction) check() error {
	var empty error
	if b.Stars == 0 && nothing(b.Amounts, b.Cards) {
		empty = malformed("a correction needs stars or cards, or amounts")
	}
	return cmp.Or(empty, checkAmounts(b.Amounts, b.Stars), checkReason(b.Reason))
}

// correct decides a grant or a removal.
func (b *Correction) correct(
	s *realm.State, m realm.Moment, decide func(realm.Moment, player.ID, []ledger.Quantity, string) (correction.Result, error),
) (balanceResult, Outcome, error) {
	cards, err := cardNumbers(s, b.Cards...)
	if err != nil {
		return balanceResult{}, Outcome{}, err
	}
	corrected, err := decide(m, b.Player, ledger.BundleOf(b.Amounts.WithStars(b.Stars), cards...), b.Reason)
	result := balanceResult{Balance: corrected.Book.Amount(ledger.Stars)}
	if len(s.Rulebook.Known.Currencies) > 0 {
		result.Balances = corrected.Book.Amounts(s.Rulebook.Current().Rules)
	}
	if corrected.Retired && s.Format < commit.SecondFormat {
		// A verifier of the first format takes the grant of a retired card for a forgery.
		corrected.Events = slices.Insert(corrected.Events, 0, commit.Event(&realm.FormatRaised{To: commit.SecondFormat}))
	}
	return result, emit(corrected.Events...), err
}

type balanceResult struct {
	Balance  int64           `json:"balance" doc:"The player's stars afterwards."`
	Balances ruleset.Amounts `json:"balances,omitempty" doc:"All of the player's currencies, in a game that has its own."`
}

type grantBody struct{ Correction }

func (b *grantBody) decide(s *realm.State, m realm.Moment) (balanceResult, Outcome, error) {
	return b.correct(s, m, s.Corrections.Grant)
}

var remove = define[removeBody, balanceResult](Command{
	Name:    "remove",
	Summary: "Take currencies and cards from a player, as a correction",
	Example: `{"player": "ann", "stars": 50, "reason": "Granted twice"}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		player.Unknown, ledger.InsufficientStars, ledger.InsufficientFunds, ledger.NotOwned, ledger.UnknownCard, ledger.UnknownCurrency,
	},
	Previews: true,
})

type removeBody struct{ Correction }

func (b *removeBody) decide(s *realm.State, m realm.Moment) (balanceResult, Outcome, error) {
	return b.correct(s, m, s.Corrections.Remove)
}

var transferStars = define[transferStarsBody, transferStarsResult](Command{
	Name:    "transfer-stars",
	Summary: "Move stars or another currency from one player to another, as a correction",
	Example: `{"from": "ann", "to": "bob", "amount": 200, "reason": "Paid to the wrong account"}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		player.Unknown, player.Same, ledger.InsufficientStars, ledger.InsufficientFunds, ledger.BalanceFull,
		ledger.UnknownCurrency, commit.FeatureOff,
	},
})

type transferStarsBody struct {
	From     player.ID          `json:"from" doc:"The player who loses the amount."`
	To       player.ID          `json:"to" doc:"The player who gets it."`
	Currency ruleset.CurrencyID `json:"currency,omitzero" doc:"The default is stars. It need not be transferable."`
	Amount   int64              `json:"amount" minimum:"1" maximum:"9007199254740991" doc:"Of stars, at most 1,000,000,000."`
	Reason   string             `json:"reason" maxLength:"1000" doc:"Why the correction is made. It is kept with the movement."`
}

type transferStarsResult struct {
	FromBalance int64 `json:"from_balance" doc:"The giver's balance afterwards."`
	ToBalance   int64 `json:"to_balance" doc:"The receiver's balance afterwards."`
}

func (b *transferStarsBody) asset() ledger.Asset {
	return ledger.Money(cmp.Or(b.Currency, ruleset.StarsID))
}

func (b *transferStarsBody) check() error {
	if b.asset() == ledger.Stars && b.Amount > ruleset.MaxAmount {
		return malformed("amount: expected number <= %d for stars", ruleset.MaxAmount)
	}
	return cmp.Or(checkCurrency("currency", b.asset().Currency), checkReason(b.Reason))
}

func (b *transferStarsBody) decide(s *realm.State, _ realm.Moment) (transferStarsResult, Outcome, error) {
	events, err := s.Corrections.Transfer(b.From, b.To, b.asset().Times(b.Amount), b.Reason)
	return transferStarsResult{
		FromBalance: s.Balance(b.From, b.asset().Currency) - b.Amount,
		ToBalance:   s.Balance(b.To, b.asset().Currency) + b.Amount,
	}, emit(events...), err
}
