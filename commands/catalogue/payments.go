package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/payment"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var pay = define[payBody, payResult](Command{
	Name:    "pay",
	Summary: "Move a transferable currency from one player to another",
	Example: `{"from": "ann", "to": "bob", "currency": "gold", "amount": 150}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		payment.NotTransferable, player.Unknown, player.Same, ledger.UnknownCurrency, commit.FeatureOff,
		ledger.InsufficientStars, ledger.InsufficientFunds, ledger.BalanceFull,
	},
	Previews: true,
})

type payBody struct {
	From     player.ID          `json:"from" doc:"The player who pays."`
	To       player.ID          `json:"to" doc:"The player who is paid."`
	Currency ruleset.CurrencyID `json:"currency" doc:"The id of a transferable currency."`
	Amount   int64              `json:"amount" minimum:"1" maximum:"9007199254740991" doc:"In the currency's smallest unit."`
}

type payResult struct {
	Payment     string `json:"payment" doc:"The cause of the movement."`
	FromBalance int64  `json:"from_balance" doc:"The payer's balance of the currency afterwards."`
	ToBalance   int64  `json:"to_balance" doc:"The receiver's balance of the currency afterwards."`
}

func (b *payBody) check() error { return checkCurrency("currency", b.Currency) }

func (b *payBody) decide(s *realm.State, _ realm.Moment) (payResult, Outcome, error) {
	id, events, err := s.Payments.Pay(b.From, b.To, ledger.Money(b.Currency).Times(b.Amount))
	return payResult{
		Payment:     id,
		FromBalance: s.Balance(b.From, b.Currency) - b.Amount,
		ToBalance:   s.Balance(b.To, b.Currency) + b.Amount,
	}, emit(events...), err
}
