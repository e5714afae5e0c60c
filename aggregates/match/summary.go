package match

import "math"

// Summary is how one side did over a match, drawn attempts included.
type Summary struct {
	Rounds    int      `json:"rounds" doc:"The rounds that the side won."`
	Pops      int64    `json:"pops"`
	BestMS    *float64 `json:"best_ms,omitzero"`
	MeanMS    *float64 `json:"mean_ms,omitzero" doc:"The mean reaction over all pops."`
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
