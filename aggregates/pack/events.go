package pack

import (
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Opened is the receipt of a pack. Its cards and price are also in the movements
// whose cause is the draw.
type Opened struct {
	Draw   string    `json:"draw" doc:"The id of the draw, which is the cause of the pack's movements."`
	Kind   draw.Kind `json:"kind" doc:"It is welcome, or pack for one of the shop."`
	Player player.ID `json:"player"`
	// Pack and the price are set for a shop pack. Price is in stars, and PriceAmounts has the rest.
	Pack         string          `json:"pack,omitzero" doc:"The id of a shop pack."`
	Price        int64           `json:"price,omitzero" doc:"The stars that were paid. Absent if none were."`
	PriceAmounts ruleset.Amounts `json:"price_amounts,omitempty" doc:"What was paid in other currencies."`
	Secret       draw.Secret     `json:"secret" doc:"The draw's secret, in hex. Its SHA-256 is the commitment."`
	PlayerSeed   string          `json:"player_seed,omitzero" doc:"What the player added to the draw. Absent if nothing."`
	// Cards are in draw order.
	Cards []ruleset.CardID `json:"cards" doc:"The numbers of the pack's cards, in draw order."`
	// Pity is set if the pack has a pity.
	Pity *Counter `json:"pity,omitzero" doc:"How the player's counter moved, if the pack has a pity."`
	// Limit is set if the pack has a limit. It includes this purchase.
	Limit *limits.Tally `json:"limit,omitzero" doc:"The player's purchases with this one, if the pack has a limit."`
}

// Format implements commit.Later.
func (e *Opened) Format() int {
	if len(e.PriceAmounts) > 0 || e.Pity != nil || e.Limit != nil {
		return 2
	}
	return commit.FirstFormat
}

// EventType implements commit.Event.
func (*Opened) EventType() string { return "PackOpened.v1" }

// WelcomeClosed ends every welcome draw that is still open. Their secrets are
// revealed to whoever reads them, rather than by a commit for each player.
type WelcomeClosed struct{}

// SweepStarted begins a walk over all players, which gives each the commitments
// that a new rule set calls for. A player whom a command touches meanwhile gets theirs first.
type SweepStarted struct {
	// Replace also withdraws the commitments that players already hold.
	Replace bool `json:"replace,omitzero" doc:"True if the commitments that players hold are withdrawn first."`
}

// Swept says how far that walk has come.
type Swept struct {
	// Next is the id of the player to go on from, or empty at the end.
	Next string `json:"next,omitzero" doc:"The id of the player to go on from. Absent after the last step."`
}

// EventType implements commit.Event.
func (*WelcomeClosed) EventType() string { return "WelcomePackClosed.v1" }

// EventType implements commit.Event.
func (*SweepStarted) EventType() string { return "CommitmentSweepStarted.v1" }

// EventType implements commit.Event.
func (*Swept) EventType() string { return "CommitmentsSwept.v1" }
