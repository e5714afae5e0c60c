package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
)

var openTrade = define[openTradeBody, openTradeResult](Command{
	Name:    "open-trade",
	Summary: "Put two players in a trade room",
	Example: `{"players": ["ann", "bob"]}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		player.Unknown, player.Same, player.Busy, trade.LevelTooLow, trade.AccountTooNew, trade.CapReached, commit.FeatureOff,
	},
})

type openTradeBody struct {
	Players player.Pair `json:"players" nullable:"false" doc:"The two players, in the order that the trade will show them in."`
}

type openTradeResult struct {
	Trade      string           `json:"trade" doc:"The id of the trade room."`
	Fee        int64            `json:"fee" doc:"What each side will pay, in stars."`
	FeeAmounts ruleset.Amounts  `json:"fee_amounts,omitempty" doc:"The fee in other currencies."`
	Rules      int              `json:"rules" doc:"The rule-set version that the trade will finish under."`
	ExpiresAt  calendar.Instant `json:"expires_at" doc:"When the room closes if it has not settled."`
}

func (b *openTradeBody) decide(s *realm.State, m realm.Moment) (openTradeResult, Outcome, error) {
	room, err := s.Trades.Open(m, b.Players)
	if err != nil {
		return openTradeResult{}, Outcome{}, err
	}
	return openTradeResult{
		Trade: room.Trade, Fee: room.Fee, FeeAmounts: room.FeeAmounts, Rules: room.Rules, ExpiresAt: room.ExpiresAt,
	}, emit(room), nil
}

// InRoom is part of each body in which a player acts in a room.
type InRoom struct {
	Trade  string    `json:"trade" minLength:"1" maxLength:"128" doc:"The id that open-trade answered."`
	Player player.ID `json:"player"`
}

func taken(step trade.Step) Outcome { return Outcome{Events: step.Events, Rules: step.Room.Rules} }

var offerCard = define[offerCardBody, offerCardResult](Command{
	Name:     "offer-card",
	Summary:  "Offer a vault card in a trade room, in place of any earlier offer",
	Example:  `{"trade": "trade-01a2", "player": "ann", "card": 7}`,
	Role:     access.Server,
	Refusals: []commit.Code{trade.NotOpen, trade.NotInTrade, ledger.UnknownCard, ledger.NotInVault},
})

type offerCardBody struct {
	InRoom
	Card ruleset.CardRef `json:"card" doc:"A card in the player's vault, by its number or text id."`
}

type offerCardResult struct {
	Terms int `json:"terms" doc:"The number of the terms as they now are, for confirm-trade."`
}

func (b *offerCardBody) decide(s *realm.State, m realm.Moment) (offerCardResult, Outcome, error) {
	card, err := cardNumber(s, b.Card)
	if err != nil {
		return offerCardResult{}, Outcome{}, err
	}
	step, err := s.Trades.OfferCard(m, b.Trade, b.Player, card)
	return offerCardResult{Terms: step.Room.Terms}, taken(step), err
}

var offer = define[offerBody, offerCardResult](Command{
	Name:    "offer",
	Summary: "Offer vault cards and currencies in a trade room, in place of any earlier offer",
	Example: `{"trade": "trade-01a2", "player": "ann", "cards": [7, 12], "amounts": {"gold": 150}}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		trade.NotOpen, trade.NotInTrade, ledger.UnknownCard, trade.TooManyCards, trade.CurrencyNotTraded,
		ledger.InsufficientStars, ledger.InsufficientFunds, ledger.NotInVault,
	},
})

type offerBody struct {
	InRoom
	Cards   []ruleset.CardRef `json:"cards,omitempty" maxItems:"1000" doc:"One id for each copy."`
	Amounts ruleset.Amounts   `json:"amounts,omitempty" doc:"The currencies on offer, by id. Each must be in trades.currencies."`
}

func (b *offerBody) check() error {
	if nothing(b.Amounts, b.Cards) {
		return malformed("an offer needs cards or amounts")
	}
	return checkAmounts(b.Amounts, 0)
}

func (b *offerBody) decide(s *realm.State, m realm.Moment) (offerCardResult, Outcome, error) {
	cards, err := cardNumbers(s, b.Cards...)
	if err != nil {
		return offerCardResult{}, Outcome{}, err
	}
	step, err := s.Trades.Offer(m, b.Trade, b.Player, ledger.BundleOf(b.Amounts, cards...))
	return offerCardResult{Terms: step.Room.Terms}, taken(step), err
}

var confirmTrade = define[confirmTradeBody, confirmTradeResult](Command{
	Name:    "confirm-trade",
	Summary: "Consent to a trade's terms; the second consent settles it",
	Example: `{"trade": "trade-01a2", "player": "ann", "terms": 2}`,
	Role:    access.Server,
	Refusals: []commit.Code{
		trade.NotOpen, trade.NotInTrade, trade.TermsChanged, trade.OfferMissing,
		trade.LevelTooLow, trade.AccountTooNew, trade.CapReached, limits.Reached,
		ledger.NotInVault, ledger.InsufficientStars, ledger.InsufficientFunds, ledger.BalanceFull,
	},
})

type confirmTradeBody struct {
	InRoom
	Terms int `json:"terms" minimum:"0" doc:"The number of the terms that the player saw."`
}

type confirmTradeResult struct {
	Status    string           `json:"status" enum:"open,settled" doc:"It stays open until both sides have confirmed."`
	HeldUntil calendar.Instant `json:"held_until,omitzero" doc:"When the swapped copies enter the vault."`
}

func (b *confirmTradeBody) decide(s *realm.State, m realm.Moment) (confirmTradeResult, Outcome, error) {
	step, err := s.Trades.Confirm(m, b.Trade, b.Player, b.Terms)
	if step.Deal == nil {
		return confirmTradeResult{Status: "open"}, taken(step), err
	}
	return confirmTradeResult{Status: "settled", HeldUntil: step.Deal.HeldUntil}, taken(step), err
}

var cancelTrade = define[cancelTradeBody, done](Command{
	Name:        "cancel-trade",
	Summary:     "Leave a trade room, with nothing moved",
	Example:     `{"trade": "trade-01a2", "player": "bob"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{trade.NotOpen, trade.NotInTrade},
	WhileFrozen: true,
})

type cancelTradeBody struct{ InRoom }

func (b *cancelTradeBody) decide(s *realm.State, m realm.Moment) (done, Outcome, error) {
	step, err := s.Trades.Cancel(m, b.Trade, b.Player)
	return done{}, taken(step), err
}

var voidTrade = define[voidTradeBody, voidResult](voidCommand(
	"void-trade", "Undo a settled trade: both offers and both fees go back",
	`{"trade": "trade-01a2", "reason": "Stolen account", "take_what_is_left": true}`,
	trade.Unknown, trade.NotSettled,
))

type voidTradeBody struct {
	Trade string `json:"trade" minLength:"1" maxLength:"128" doc:"The id of a trade that was settled."`
	VoidTerms
}

func (b *voidTradeBody) subject() string { return b.Trade }

func (b *voidTradeBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Trades.Void(m, b.Trade, b.order()))
}
