package challenge

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Sent makes a challenge stand.
type Sent struct {
	Challenge  string    `json:"challenge" doc:"The id of the challenge."`
	Challenger player.ID `json:"challenger" doc:"The player who asked for the match."`
	Target     player.ID `json:"target" doc:"The player who was asked."`
	match.Proposal
	// Card is the challenger's stake in a wager of chosen cards.
	Card      ruleset.CardID   `json:"card,omitzero" doc:"The challenger's stake, in a wager of chosen cards."`
	RematchOf string           `json:"rematch_of,omitzero" doc:"The id of the match before, for a rematch."`
	Rules     int              `json:"rules" doc:"The rule-set version that its match will finish under."`
	ExpiresAt calendar.Instant `json:"expires_at" doc:"When it ends if nobody answers it."`
}

// Outcome is how a challenge ended.
type Outcome string

// The outcomes.
const (
	Accepted  Outcome = "accepted"
	Declined  Outcome = "declined"
	Replaced  Outcome = "replaced"
	Expired   Outcome = "expired"
	Cancelled Outcome = "cancelled"
)

// Ended tells both sides that a challenge no longer stands.
type Ended struct {
	Challenge  string    `json:"challenge" doc:"The id of the challenge."`
	Challenger player.ID `json:"challenger" doc:"The player who asked for the match."`
	Target     player.ID `json:"target" doc:"The player who was asked."`
	Outcome    Outcome   `json:"outcome" doc:"How it ended: accepted, declined, replaced, expired or cancelled."`
	// Cause is set for a cancellation.
	Cause player.Cause `json:"cause,omitzero" doc:"For a cancellation: player, freeze, ban, closed or restore."`
}

// EventType implements commit.Event.
func (*Sent) EventType() string { return "ChallengeSent.v1" }

// EventType implements commit.Event.
func (*Ended) EventType() string { return "ChallengeEnded.v1" }
