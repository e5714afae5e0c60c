// Package reward owns what duels, prizes and exchanges share: each is worth some
// currency to its player, and a correction can change that worth afterwards.
package reward

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Kind is what earned a reward.
type Kind string

// The kinds of reward.
const (
	Duel     Kind = "duel"
	Prize    Kind = "prize"
	Exchange Kind = "exchange"
)

// Worth is the currency that a reward moves. Its cards are no part of it.
type Worth struct {
	Stars   int64           `json:"stars,omitzero" doc:"The stars that it gives."`
	Amounts ruleset.Amounts `json:"amounts,omitempty" doc:"The other currencies that it gives."`
	Price   ruleset.Amounts `json:"price,omitempty" doc:"What an exchange takes, stars included."`
	Blocked bool            `json:"blocked,omitzero" doc:"True if the rules allow no reward, so that it counts for no limit."`
}

// Giving returns the worth of some amounts, stars included.
func Giving(amounts ruleset.Amounts) Worth {
	others := maps.Clone(amounts)
	maps.DeleteFunc(others, func(currency ruleset.CurrencyID, amount int64) bool {
		return currency == ruleset.StarsID || amount == 0
	})
	return Worth{Stars: amounts[ruleset.StarsID], Amounts: others}
}

// Gives returns what the reward gives, stars included. It must not be changed.
func (w Worth) Gives() ruleset.Amounts { return w.Amounts.WithStars(w.Stars) }

// Equal reports whether two rewards move and count the same.
func (w Worth) Equal(other Worth) bool {
	return w.Stars == other.Stars && w.Blocked == other.Blocked && maps.Equal(w.Amounts, other.Amounts) && maps.Equal(w.Price, other.Price)
}

// Change gives one reward another worth.
type Change struct {
	Reward string           `json:"reward" doc:"The id of the duel, award or receipt."`
	Kind   Kind             `json:"kind" enum:"duel,prize,exchange" doc:"What earned it."`
	At     calendar.Instant `json:"at" doc:"When it was earned."`
	Was    Worth            `json:"was" doc:"What it has been worth until now."`
	Now    Worth            `json:"now" doc:"What it should have been worth."`

	Card   ruleset.CardID `json:"card,omitzero" doc:"The card that a duel gave, which stays."`
	Rarity ruleset.Rarity `json:"rarity,omitzero" doc:"The rarity that the card had then."`

	Exchange string               `json:"exchange,omitzero" doc:"The id of the rule set's exchange."`
	Uses     int64                `json:"uses,omitzero" doc:"The uses that the exchange's limit counted."`
	Budgeted []ruleset.CurrencyID `json:"budgeted,omitempty" doc:"The currencies that the exchange's budget counted."`
}

// Source names the rule that paid the reward: duel, prize, or exchange: and its id.
func (c Change) Source() string {
	if c.Kind == Exchange {
		return "exchange:" + c.Exchange
	}
	return string(c.Kind)
}

// Difference returns what the change adds to the player's currencies.
func (c Change) Difference() Sum {
	difference := Sum{}
	difference.Add(ruleset.StarsID, c.Now.Stars-c.Was.Stars)
	difference.AddAll(c.Now.Amounts)
	difference.SubtractAll(c.Was.Amounts)
	difference.AddAll(c.Was.Price)
	difference.SubtractAll(c.Now.Price)
	return difference
}

// Repriced changes the worth of some of a player's rewards, and with it what limits
// count of them. It moves nothing: the player is settled once all are repriced.
type Repriced struct {
	Correction string    `json:"correction" doc:"The correction's id."`
	Player     player.ID `json:"player"`
	Rewards    []Change  `json:"rewards" doc:"The rewards whose worth changes."`
}

// EventType implements commit.Event.
func (*Repriced) EventType() string { return "RewardsRepriced.v1" }

// Format implements commit.Later.
func (*Repriced) Format() int { return commit.SecondFormat }

// WorthIn returns the worth that a commit gave a reward, or nil if it gave it none. The commit may be nil.
func WorthIn(c *commit.Commit, id string) *Worth {
	if c == nil {
		return nil
	}
	for _, event := range c.Events {
		repriced, ok := event.(*Repriced)
		if !ok {
			continue
		}
		if i := slices.IndexFunc(repriced.Rewards, func(change Change) bool { return change.Reward == id }); i >= 0 {
			return &repriced.Rewards[i].Now
		}
	}
	return nil
}
