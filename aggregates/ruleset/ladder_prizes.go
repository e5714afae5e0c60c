package ruleset

import "strconv"

// MaxFinalRanks is how many ranks a season's final standings have, and so can win a prize.
const MaxFinalRanks = 1000

// LadderPrize is what each player in a range of ranks gets when a season ends.
type LadderPrize struct {
	FromRank int      `json:"from_rank" doc:"The best rank that gets it, from 1."`
	ToRank   int      `json:"to_rank" doc:"The last rank that gets it, up to 1,000."`
	Stars    int64    `json:"stars,omitzero" doc:"The stars that it pays."`
	Cards    []CardID `json:"cards,omitempty" doc:"The cards that it gives, with a number for each copy."`
	Amounts  Amounts  `json:"amounts,omitempty" doc:"The other currencies that it pays, by id."`
}

func (p LadderPrize) key() string { return strconv.Itoa(p.FromRank) }

// Reward returns the prize's amounts, stars included.
func (p LadderPrize) Reward() Amounts { return p.Amounts.WithStars(p.Stars) }

// Prize returns what a rank wins, or nil.
func (l *Ladder) Prize(rank int) *LadderPrize {
	return Find(l.Prizes, func(p LadderPrize) bool { return p.FromRank <= rank && rank <= p.ToRank })
}
