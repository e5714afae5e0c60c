package season

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
)

// Ended closes one season of one ladder.
type Ended struct {
	Ladder    string           `json:"ladder" doc:"The ladder's id."`
	Season    string           `json:"season" doc:"A month such as 2027-01, or a week such as 2027-W03."`
	EndedAt   calendar.Instant `json:"ended_at" doc:"When it ended. The commit is later if the ledger was down."`
	Ranked    int              `json:"ranked" doc:"How many players were ranked."`
	Standings []FinalStanding  `json:"standings" doc:"The first 1,000 of them, best first."`
}

// FinalStanding is a player's place at the end of a season.
type FinalStanding struct {
	Rank   int       `json:"rank" doc:"The place on the ladder, from 1. No two players share one."`
	Player player.ID `json:"player"`
	Wins   int       `json:"wins" doc:"The season's counted matches that the player won."`
	Losses int       `json:"losses" doc:"Those that they lost."`
	Draws  int       `json:"draws,omitzero" doc:"The draws that were rated. Absent for none."`
	Rating int64     `json:"rating_milli,omitzero" doc:"The Glicko-2 rating, in thousandths. Absent if there is none."`
	Prize  bool      `json:"prize,omitzero" doc:"True if the rank wins a prize, which one of the next commits pays."`
}

// PrizePaid gives a player the prize of their rank.
type PrizePaid struct {
	Ladder   string     `json:"ladder" doc:"The ladder's id."`
	Season   string     `json:"season" doc:"The season that has ended."`
	Rank     int        `json:"rank" doc:"The player's final rank."`
	Player   player.ID  `json:"player"`
	Paid     ledger.Lot `json:"paid,omitzero" doc:"What the player got."`
	Withheld ledger.Lot `json:"withheld,omitzero" doc:"What a ceiling had no room for."`
}

// EventType implements commit.Event.
func (*Ended) EventType() string { return "SeasonEnded.v1" }

// EventType implements commit.Event.
func (*PrizePaid) EventType() string { return "LadderPrizePaid.v1" }

// Format implements commit.Later.
func (*Ended) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*PrizePaid) Format() int { return commit.SecondFormat }
