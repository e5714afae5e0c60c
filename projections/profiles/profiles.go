package profiles

import (
	"math"

	"starledger/aggregates/player"
	"starledger/projections"
)

// Outcome is a match's result for one of its players.
type Outcome string

// The outcomes.
const (
	Won   Outcome = "win"
	Lost  Outcome = "loss"
	Drawn Outcome = "draw"
)

// OutcomeFor returns a player's outcome. A match without a winner is drawn.
func OutcomeFor(id, winner player.ID) Outcome {
	switch winner {
	case id:
		return Won
	case "":
		return Drawn
	}
	return Lost
}

// result is what a profile takes from one match.
type result struct {
	player                      player.ID
	mode                        string
	outcome                     Outcome
	roundsWon, roundsLost, pops int64
	// bestUS is in microseconds, since the views hold only whole numbers.
	bestUS *int64
}

// Profile sums up a player's matches. Cancelled and voided ones are not in it.
type Profile struct {
	Player     player.ID `json:"player"`
	Mode       string    `json:"mode,omitzero" doc:"The mode or modes that it covers. Absent if it covers all."`
	Matches    int64     `json:"matches" doc:"Matches with a result, draws included and voided ones not."`
	Wins       int64     `json:"wins" doc:"The matches that the player won."`
	Losses     int64     `json:"losses" doc:"The matches that the other side won."`
	WinRate    float64   `json:"win_rate" doc:"Wins over matches, from 0 to 1."`
	RoundsWon  int64     `json:"rounds_won" doc:"The rounds that the player won in those matches."`
	RoundsLost int64     `json:"rounds_lost" doc:"The rounds that the other side won."`
	Pops       int64     `json:"pops" doc:"How often the player reacted in time, over all attempts."`
	BestMS     *float64  `json:"best_ms" doc:"The quickest reaction, in milliseconds. Null if none was reported."`
	Streak     int64     `json:"streak" doc:"The wins since the last loss."`
	BestStreak int64     `json:"best_streak" doc:"The most wins that there have been without a loss between them."`

	bestUS *int64
}

func (p *Profile) add(r result) {
	p.Matches++
	p.RoundsWon += r.roundsWon
	p.RoundsLost += r.roundsLost
	p.Pops += r.pops
	if r.bestUS != nil && (p.bestUS == nil || *r.bestUS < *p.bestUS) {
		p.bestUS = r.bestUS
	}
	switch r.outcome {
	case Won:
		p.Wins++
		p.Streak++
		p.BestStreak = max(p.BestStreak, p.Streak)
	case Lost:
		p.Losses++
		p.Streak = 0
	}
}

// shown fills in the figures that are derived.
func (p Profile) shown() Profile {
	if p.Matches > 0 {
		p.WinRate = math.Round(float64(p.Wins)/float64(p.Matches)*1e4) / 1e4
	}
	if p.bestUS != nil {
		p.BestMS = new(float64(*p.bestUS) / 1000)
	}
	return p
}

func storedProfile(r *projections.Reader, id player.ID) (Profile, error) {
	p := Profile{Player: id}
	_, err := r.One(
		`select matches, wins, losses, rounds_won, rounds_lost, pops, best_us, streak, best_streak from profiles where player = $1`,
		[]any{string(id)}, &p.Matches, &p.Wins, &p.Losses, &p.RoundsWon, &p.RoundsLost, &p.Pops, &p.bestUS, &p.Streak, &p.BestStreak)
	return p, err
}
