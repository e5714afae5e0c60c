package catalogue

import (
	"cmp"
	"strings"

	"starledger/aggregates/access"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
)

var makeExchange = define[exchangeBody, exchangeResult](Command{
	Name:    "exchange",
	Summary: "Take and give what one of the rule set's exchanges says, all or nothing",
	Example: `{"player": "ann", "exchange": "quest", "amounts": {"gold": 250}, "ref": "ann-quest-17"}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		player.Unknown, exchange.RefUsed, exchange.Unknown, exchange.NotOn, exchange.RefNeeded,
		exchange.AmountNotOpen, exchange.AmountTooHigh, exchange.AmountNeeded,
		exchange.WrongCardCount, ledger.UnknownCard, exchange.WrongRarity, exchange.NotObtainable, exchange.TooLarge,
		exchange.LimitReached, exchange.BudgetSpent,
		ledger.InsufficientStars, ledger.InsufficientFunds, ledger.NotInVault, ledger.BalanceFull, ledger.SupplyExhausted,
	},
	Previews: true,
})

type exchangeBody struct {
	Player   player.ID         `json:"player"`
	Exchange string            `json:"exchange" minLength:"1" maxLength:"64" doc:"The id of one of the rule set's exchanges."`
	Amounts  ruleset.Amounts   `json:"amounts,omitempty" doc:"What the rule leaves open with up_to, for one time."`
	Cards    []ruleset.CardRef `json:"cards,omitempty" maxItems:"1000" doc:"A card for each copy of which the rule gives only the rarity, the taken ones first: for one time, or for all."`
	Times    int64             `json:"times,omitzero" minimum:"1" maximum:"1000000" doc:"How often to make it at once. The default is 1."`
	Ref      string            `json:"ref,omitzero" minLength:"1" maxLength:"512" doc:"The game's id of the real event, such as a store receipt. It pays once in the realm."`
}

type exchangeResult struct {
	Receipt  string          `json:"receipt" doc:"The id to read or void this exchange by."`
	Took     ledger.Lot      `json:"took" doc:"What the player paid, over all the times."`
	Gave     ledger.Lot      `json:"gave" doc:"What the player got, over all the times."`
	Balances ruleset.Amounts `json:"balances" doc:"All of the player's currencies afterwards."`
}

func (b *exchangeBody) check() error {
	if b.Ref != "" && strings.TrimSpace(b.Ref) == "" {
		return malformed("ref is blank; send the game's id of the event, or leave it out")
	}
	return cmp.Or(checkAmounts(b.Amounts, 0), checkText("ref", b.Ref, false))
}

func (b *exchangeBody) subject() string { return exchange.RefSubject(b.Ref) }

func (b *exchangeBody) decide(s *realm.State, m realm.Moment) (exchangeResult, Outcome, error) {
	made, err := s.Exchanges.Make(m, exchange.Request{
		Player: b.Player, Exchange: b.Exchange, Amounts: b.Amounts, Cards: b.Cards, Times: max(1, b.Times), Ref: b.Ref,
	})
	return exchangeResult{Receipt: made.Receipt, Took: made.Took, Gave: made.Gave, Balances: made.Balances}, emit(made.Events...), err
}

var voidExchange = define[voidExchangeBody, voidResult](voidCommand(
	"void-exchange", "Undo an exchange, and its part in its limit and budget; its ref stays used",
	`{"ref": "store-order-4471", "reason": "Charged back", "take_what_is_left": true}`,
	exchange.UnknownReceipt,
))

type voidExchangeBody struct {
	Receipt string `json:"receipt,omitzero" minLength:"1" maxLength:"128" doc:"The id that exchange answered. Give this or ref."`
	Ref     string `json:"ref,omitzero" minLength:"1" maxLength:"512" doc:"In place of receipt: the ref that the exchange was made with."`
	VoidTerms
}

func (b *voidExchangeBody) check() error {
	if (b.Receipt == "") == (b.Ref == "") {
		return malformed("name the exchange by receipt or by ref, and not by both")
	}
	return b.VoidTerms.check()
}

func (b *voidExchangeBody) subject() string { return cmp.Or(b.Receipt, exchange.RefSubject(b.Ref)) }

func (b *voidExchangeBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Exchanges.Void(m, b.subject(), b.order()))
}
