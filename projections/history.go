package projections

import (
	"cmp"
	"math"
	"math/rand/v2"

	"starledger/aggregates/kernel/calendar"
)

// Cut is a point in a realm's history. A commit is within it if neither its time
// nor its position is later. The tables are ordered by position, so a read is quick
// only if Position is that of the last commit within the cut.
type Cut struct {
	At       calendar.Instant
	Position int64
}

// Present takes in every commit, even one that was stamped after a read's now.
var Present = Cut{At: calendar.Last, Position: math.MaxInt64}

// Includes reports whether a commit is within the cut.
func (c Cut) Includes(at calendar.Instant, position int64) bool {
	return at <= c.At && position <= c.Position
}

// Period is a stretch of history. From is included and To is not; both positions
// are. What is left out does not bound it.
type Period struct {
	From, To                 *calendar.Instant
	FromPosition, ToPosition int64
}

// Check refuses a period that ends before it starts.
func (p Period) Check() error {
	switch {
	case p.From != nil && p.To != nil && *p.To < *p.From:
		return Invalid("to (%s) is before from (%s)", p.To, p.From)
	case p.ToPosition != 0 && p.ToPosition < p.FromPosition:
		return Invalid("to_position (%d) is before from_position (%d)", p.ToPosition, p.FromPosition)
	}
	return nil
}

// Start returns the least time and the least position of a commit in the period.
func (p Period) Start() (at calendar.Instant, position int64) {
	if p.From != nil {
		at = max(0, min(*p.From, calendar.Last))
	}
	return at, p.FromPosition
}

// End returns the cut at which the period ends.
func (p Period) End() Cut {
	end := Cut{At: calendar.Last, Position: cmp.Or(p.ToPosition, math.MaxInt64)}
	if p.To != nil {
		end.At = max(-1, min(*p.To-1, end.At))
	}
	return end
}

// Bisect returns the first number from first to last that meets a condition which
// all after it meet too, or else the one after the last.
func Bisect(first, last int64, meets func(int64) (bool, error)) (int64, error) {
	for first <= last {
		middle := first + (last-first+1)/2
		switch met, err := meets(middle); {
		case err != nil:
			return 0, err
		case met:
			last = middle - 1
		default:
			first = middle + 1
		}
	}
	return first, nil
}

// Sampled picks one of each so many numbers in a row, as if at random, and always the same one. A
// view keeps a checkpoint of some sums at the positions or ids that are picked, and a read then
// adds up only the rows beside one. That needs no counter, which every commit would write.
func Sampled(number int64, oneIn uint64) bool {
	n := uint64(number)
	return n%oneIn == rand.NewPCG(n/oneIn, 0).Uint64()%oneIn
}
