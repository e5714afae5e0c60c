package exchange

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
)

// Deal is what one exchange moved.
type Deal struct {
	Receipt  string    `json:"receipt" doc:"The id to read or void this exchange by."`
	Player   player.ID `json:"player"`
	Exchange string    `json:"exchange" doc:"The id of the rule set's exchange."`
	Times    int64     `json:"times" doc:"How often it was made at once."`
	Ref      string    `json:"ref,omitzero" doc:"The game's id of the real event, if the request had one."`
	// Took and Gave are totals over all the times.
	Took ledger.Lot `json:"took,omitzero" doc:"What the player paid, over all the times. Absent if nothing."`
	Gave ledger.Lot `json:"gave,omitzero" doc:"What the player got, over all the times. Absent if nothing."`
	// Bound is true if the copies that were given are bound.
	Bound bool `json:"bound,omitzero" doc:"True if the copies that were given can never be traded."`
}

// Usage has the tallies that an event changed, as it leaves them.
type Usage struct {
	// Limit counts the player's times.
	Limit *limits.Tally `json:"limit,omitzero" doc:"The player's uses of its limit afterwards, if they changed."`
	// Budget counts what all players were given, under the keys of Caps.
	Budget map[string]limits.Tally `json:"budget,omitempty" doc:"The changed totals of its budget, by currency id or cards."`
}

// Made is an exchange that a player made.
type Made struct {
	Deal
	Usage
}

// Voided undoes an exchange. What went back is in the commit's movements.
type Voided struct {
	Deal
	MadeAt   calendar.Instant `json:"made_at" doc:"When the exchange had been made."`
	Repriced *reward.Worth    `json:"repriced,omitzero" doc:"What a correction had made it worth. That, and not what it first gave, is undone."`
	Usage
	ledger.Void
}

// EventType implements commit.Event.
func (*Made) EventType() string { return "ExchangeMade.v1" }

// EventType implements commit.Event.
func (*Voided) EventType() string { return "ExchangeVoided.v1" }

// Format implements commit.Later.
func (*Made) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Voided) Format() int { return commit.SecondFormat }

// Ends implements void.Ending.
func (e *Made) Ends() string { return e.Receipt }

// Earner returns the player who has the reward.
func (e *Made) Earner() player.ID { return e.Player }

// Voids implements void.Undoing.
func (e *Voided) Voids() string { return e.Receipt }

// Alias implements void.Aliased: an exchange is also found by its ref.
func (d *Deal) Alias() string { return RefSubject(d.Ref) }

const refPrefix = "ref:"

// RefSubject returns the id under which history has the exchange that used a ref.
func RefSubject(ref string) string {
	if ref == "" {
		return ""
	}
	return refPrefix + ref
}
