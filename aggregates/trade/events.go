package trade

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Opened puts two players in a room.
type Opened struct {
	Trade      string           `json:"trade" doc:"The id of the trade room."`
	Players    player.Pair      `json:"players" doc:"The two players, in the order of open-trade."`
	Rules      int              `json:"rules" doc:"The rule-set version that it finishes under."`
	Fee        int64            `json:"fee,omitzero" doc:"The stars that each side will pay. Absent if none."`
	FeeAmounts ruleset.Amounts  `json:"fee_amounts,omitempty" doc:"The other currencies that each side will pay."`
	ExpiresAt  calendar.Instant `json:"expires_at" doc:"When the room closes if it has not settled."`
}

// Offered puts a player's card on the table. If Terms is a new number, both
// confirmations are cleared.
type Offered struct {
	Trade   string         `json:"trade" doc:"The id of the trade room."`
	Players player.Pair    `json:"players" doc:"The two players, in the order of open-trade."`
	Player  player.ID      `json:"player" doc:"The player who makes the offer."`
	Card    ruleset.CardID `json:"card" doc:"The number of the card on offer."`
	Terms   int            `json:"terms" doc:"The number of the terms. A new one clears both confirmations."`
}

// OfferMade is Offered for any cards and currencies. The cards are in order of number.
type OfferMade struct {
	Trade   string      `json:"trade" doc:"The id of the trade room."`
	Players player.Pair `json:"players" doc:"The two players, in the order of open-trade."`
	Player  player.ID   `json:"player" doc:"The player who makes the offer."`
	ledger.Lot
	Terms int `json:"terms" doc:"The number of the terms. A new one clears both confirmations."`
}

// Confirmed is a player's consent to some terms.
type Confirmed struct {
	Trade   string      `json:"trade" doc:"The id of the trade room."`
	Players player.Pair `json:"players" doc:"The two players, in the order of open-trade."`
	Player  player.ID   `json:"player" doc:"The player who confirms."`
	Terms   int         `json:"terms" doc:"The number of the terms that were confirmed."`
}

// Settled ends a room in which both have confirmed one card for another.
type Settled struct {
	Swap
	Terms int `json:"terms" doc:"The number of the terms that both confirmed."`
}

// OffersSettled ends a room in which both have confirmed any other terms.
type OffersSettled struct {
	Deal
	Terms int `json:"terms" doc:"The number of the terms that both confirmed."`
}

// Cancelled ends a room with nothing moved.
type Cancelled struct {
	Trade   string       `json:"trade" doc:"The id of the trade room."`
	Players player.Pair  `json:"players" doc:"The two players, in the order of open-trade."`
	Cause   player.Cause `json:"cause" doc:"Why it closed: player, expiry, freeze, ban or closed."`
	// By is the player who cancelled, or who was frozen, banned or closed.
	By player.ID `json:"by,omitzero" doc:"The player who cancelled, or who was frozen, banned or closed. Absent for an expiry."`
}

// Voided undoes a settled trade. What went back is in the commit's movements.
type Voided struct {
	Swap
	SettledAt calendar.Instant `json:"settled_at" doc:"When the trade had settled."`
	ledger.Void
}

// OffersVoided is Voided for a trade that OffersSettled ended.
type OffersVoided struct {
	Deal
	SettledAt calendar.Instant `json:"settled_at" doc:"When the trade had settled."`
	ledger.Void
}

// EventType implements commit.Event.
func (*Opened) EventType() string { return "TradeOpened.v1" }

// EventType implements commit.Event.
func (*Offered) EventType() string { return "CardOffered.v1" }

// EventType implements commit.Event.
func (*Confirmed) EventType() string { return "TradeConfirmed.v1" }

// EventType implements commit.Event.
func (*Settled) EventType() string { return "TradeSettled.v1" }

// EventType implements commit.Event.
func (*Cancelled) EventType() string { return "TradeCancelled.v1" }

// EventType implements commit.Event.
func (*Voided) EventType() string { return "TradeVoided.v1" }

// EventType implements commit.Event.
func (*OfferMade) EventType() string { return "OfferMade.v1" }

// EventType implements commit.Event.
func (*OffersSettled) EventType() string { return "OffersSettled.v1" }

// EventType implements commit.Event.
func (*OffersVoided) EventType() string { return "OffersVoided.v1" }

// Format implements commit.Later.
func (e *Opened) Format() int { return commit.SecondFormatIf(len(e.FeeAmounts) > 0) }

// Format implements commit.Later.
func (e *Settled) Format() int { return commit.SecondFormatIf(len(e.FeeAmounts) > 0) }

// Format implements commit.Later.
func (e *Voided) Format() int {
	return max(commit.SecondFormatIf(len(e.FeeAmounts) > 0), e.Void.Format())
}

// Format implements commit.Later.
func (*OfferMade) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*OffersSettled) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*OffersVoided) Format() int { return commit.SecondFormat }

// Activity returns the room as what keeps its players busy.
func (e *Opened) Activity() player.Activity {
	return player.Activity{Kind: player.InTrade, ID: e.Trade, ExpiresAt: e.ExpiresAt}
}

// Ends implements void.Ending.
func (e *Settled) Ends() string { return e.Trade }

// Voids implements void.Undoing.
func (e *Voided) Voids() string { return e.Trade }

// Ends implements void.Ending.
func (e *OffersSettled) Ends() string { return e.Trade }

// Voids implements void.Undoing.
func (e *OffersVoided) Voids() string { return e.Trade }

func (e *Settled) deal() Deal { return e.Deal() }

func (e *OffersSettled) deal() Deal { return e.Deal }
