package catalogue

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/reprice"
	"starledger/aggregates/rulebook"
)

// PublishedVersion reads a version that exists back from the log, with the time from which it was in force.
func PublishedVersion(ctx context.Context, history History, number int) (*rulebook.Version, calendar.Instant, error) {
	c, err := history.Commit(ctx, history.Facts().Rulebook.Positions[number-1])
	if err != nil {
		return nil, 0, err
	}
	for _, event := range c.Events {
		if published, ok := event.(*rulebook.Published); ok {
			version, err := rulebook.Unpack(published)
			return &version, c.At, err
		}
	}
	return nil, 0, commit.Damaged(c.Position, "it does not publish version %d", number)
}

// Before returns the position of the last commit before an instant, which may be 0, and
// the version that the next commit finds in force.
func Before(ctx context.Context, history History, at calendar.Instant) (position int64, inForce *rulebook.Version, err error) {
	facts := history.Facts()
	position = int64(sort.Search(int(facts.Mark.Position), func(i int) bool {
		c, readErr := history.Commit(ctx, int64(i)+1)
		err = cmp.Or(err, readErr)
		return err != nil || c.At >= at
	}))
	if err != nil {
		return 0, nil, err
	}
	published, _ := slices.BinarySearch(facts.Rulebook.Positions, position+1)
	inForce, _, err = PublishedVersion(ctx, history, max(1, published))
	return position, inForce, err
}

// NewReplay returns a replay that has folded nothing yet.
func NewReplay(ctx context.Context, history History, scope reprice.Scope) (*reprice.Replay, error) {
	after, inForce, err := Before(ctx, history, scope.Since)
	if err != nil {
		return nil, err
	}
	asIf := map[int]*rulebook.Version{}
	for corrected, number := range scope.AsIf {
		asIf[corrected], _, err = PublishedVersion(ctx, history, number)
		if err != nil {
			return nil, err
		}
	}
	return reprice.NewReplay(after, inForce, asIf), nil
}
