package match

import (
	"math"

	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/wager"
)

// Summary is how one side did over a match, drawn attempts included.
type Summary struct {
	Rounds    int      `json:"rounds" doc:"The rounds that the side won."`
	Pops      int64    `json:"pops" doc:"How often the side reacted in time, over all attempts."`
	BestMS    *float64 `json:"best_ms,omitzero" doc:"Its quickest reaction in milliseconds, if any was reported."`
	MeanMS    *float64 `json:"mean_ms,omitzero" doc:"The mean reaction over all pops in milliseconds, if any was reported."`
	MeanScore *float64 `json:"mean_score,omitzero" doc:"The mean over the attempts that have figures."`
}

// mean is a weighted mean in the making.
type mean struct{ sum, weight float64 }

func (m *mean) add(value, weight float64) { m.sum, m.weight = m.sum+value*weight, m.weight+weight }

// value returns the mean to three decimals, or nil if nothing was added.
func (m mean) value() *float64 {
	if m.weight == 0 {
		return nil
	}
	return new(math.Round(m.sum/m.weight*1000) / 1000)
}

// Summaries returns both sides' summaries so far.
func (m Match) Summaries() (sides [2]Summary) {
	for side, won := range m.Rounds() {
		summary := Summary{Rounds: won}
		var reaction, score mean
		for _, attempt := range m.Attempts {
			if len(attempt.Sides) == 0 {
				continue
			}
			figures := attempt.Sides[side]
			summary.Pops += int64(figures.Pops)
			score.add(figures.Score, 1)
			// Without a pop there was no reaction, whatever the figures say.
			if figures.Pops > 0 && figures.MeanMS.Given {
				reaction.add(figures.MeanMS.Value, float64(figures.Pops))
			}
			if best := figures.BestMS; figures.Pops > 0 && best.Given && (summary.BestMS == nil || best.Value < *summary.BestMS) {
				summary.BestMS = &best.Value
			}
		}
		summary.MeanMS, summary.MeanScore = reaction.value(), score.value()
		sides[side] = summary
	}
	return sides
}

// Result is the summary of a match that has ended, as players are shown it.
type Result struct {
	Ending  Ending        `json:"ending" enum:"played,forfeit,inactivity,cancelled" doc:"How the match ended."`
	Cause   player.Cause  `json:"cause,omitzero" enum:"admin,arena,freeze,expiry,draws,shutdown,aborted,ban,closed" doc:"Why the match was cancelled."`
	Turns   int           `json:"turns" doc:"The turns that the game last reported, or 0."`
	Seconds int           `json:"seconds" doc:"How long the match took."`
	Sides   [2]SideResult `json:"sides" doc:"How sides A and B did."`
	Ladder  string        `json:"ladder,omitzero" doc:"The id of the ladder, if the match counted."`
	Season  string        `json:"season,omitzero" doc:"The season that it counted for, if it did."`
	Payout  *wager.Payout `json:"payout,omitzero" doc:"How the stakes left escrow. Absent without a wager."`
}

// SideResult is one player's part of a Result.
type SideResult struct {
	Player player.ID `json:"player"`
	Summary
	Rating       *float64 `json:"rating,omitzero" doc:"On a rated ladder, the rating afterwards."`
	RatingChange *float64 `json:"rating_change,omitzero" doc:"On a rated ladder, the points gained. Negative if some were lost."`
}

// Result returns the summary.
func (e *Ended) Result() Result {
	result := Result{Ending: e.Ending, Cause: e.Cause, Turns: e.Turns, Seconds: e.Seconds, Payout: e.Payout}
	for side, id := range e.Players {
		result.Sides[side] = SideResult{Player: id, Summary: e.Sides[side]}
	}
	if e.Counted != nil {
		result.Ladder, result.Season = e.Counted.Ladder, e.Counted.Season
		for side, change := range e.Counted.Ratings {
			result.Sides[side].Rating = new(ladder.Points(change.After.Rating))
			result.Sides[side].RatingChange = new(ladder.Points(change.After.Rating - change.Before.Rating))
		}
	}
	return result
}
