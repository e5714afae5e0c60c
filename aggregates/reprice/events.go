package reprice

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Terms are what an admin asks of a correction.
type Terms struct {
	PaidUnder int  `json:"paid_under" minimum:"1" maximum:"1000000000" doc:"The rule-set version that paid wrongly."`
	AsIf      int  `json:"as_if" minimum:"1" maximum:"1000000000" doc:"The version that should have been in force instead."`
	Debt      bool `json:"debt,omitzero" doc:"Repay from later income what a player has already spent, in place of writing it off."`
}

// Started opens a correction, or takes up one whose job ended before it was finished.
type Started struct {
	Correction string `json:"correction" doc:"The correction's id, which names the version: correct-v7."`
	Job        string `json:"job" doc:"The job whose steps settle the players."`
	Terms
	Reason string           `json:"reason" doc:"Why, in the admin's words."`
	Since  calendar.Instant `json:"since" doc:"Play from this time on is replayed, which covers every limit's period."`
}

// Settled ends the correction of one player. What moved is in the commit's movements.
type Settled struct {
	Correction string    `json:"correction" doc:"The correction's id."`
	Player     player.ID `json:"player"`
	Outcome
}

// Outcome says what became of a difference, by currency id.
type Outcome struct {
	Paid       ruleset.Amounts `json:"paid,omitempty" doc:"What was paid, because too little had been."`
	Withheld   ruleset.Amounts `json:"withheld,omitempty" doc:"What was due too, but a ceiling had no room for."`
	Taken      ruleset.Amounts `json:"taken,omitempty" doc:"What was taken back, because too much had been paid."`
	WrittenOff ruleset.Amounts `json:"written_off,omitempty" doc:"What was gone, and is given up."`
	Owed       ruleset.Amounts `json:"owed,omitempty" doc:"What was gone, and has become a debt."`
}

// Finished says that no player has a difference left.
type Finished struct {
	Correction    string `json:"correction" doc:"The correction's id."`
	ExchangesKept int64  `json:"exchanges_kept,omitzero" doc:"The exchanges that would have been refused, but stand because they moved cards."`
}

// EventType implements commit.Event.
func (*Started) EventType() string { return "CorrectionStarted.v1" }

// EventType implements commit.Event.
func (*Settled) EventType() string { return "PlayerCorrected.v1" }

// EventType implements commit.Event.
func (*Finished) EventType() string { return "CorrectionFinished.v1" }

// Format implements commit.Later.
func (*Started) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Settled) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Finished) Format() int { return commit.SecondFormat }
