package projections_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/balances"
	"starledger/projections/traces"
)

// The largest reads are tested in synctest. Its clock stands still while anything works,
// so they do not run into MaxWait on a slow machine or under the race detector.
func TestATraceSaysWhichBoundCutItShort(t *testing.T) { synctest.Test(t, traceAtItsBounds) }
func TestAStatementThatIsTooLongIsRefusedAndNotCut(t *testing.T) {
	synctest.Test(t, statementAtItsBound)
}
func TestAStarHistorySkipsOverBusyDays(t *testing.T) { synctest.Test(t, starHistoryOfBusyDays) }

func (h *history) commit(events ...commit.Event) int64 { return h.commitAt(0, events...) }

func (h *history) commitAt(at calendar.Instant, events ...commit.Event) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	c, _, _ := commit.Seal(h.commits[len(h.commits)-1].Mark(), commit.Header{At: at}, events)
	h.commits = append(h.commits, c)
	h.noteChange()
	return c.Position
}

func readAt[T any](
	t *testing.T, p *projections.Projector, position int64, read func(*projections.Reader) (T, error),
) (result T, err error) {
	err = p.Read(t.Context(), position, func(r *projections.Reader) (err error) {
		result, err = read(r)
		return err
	})
	return result, err
}

func traceAtItsBounds(t *testing.T) {
	h := &history{}
	h.grow(1)
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	trace := func() traces.Trace {
		return must(readAt(t, p, h.Position(), func(r *projections.Reader) (traces.Trace, error) {
			return traces.Follow(r, traces.Query{Player: "ann", Depth: 2, Limit: 1000, Ratio: 1})
		}))
	}
	for i := range traces.MaxPlayers {
		id := player.ID(fmt.Sprint("p", i))
		h.commit(&player.Registered{Player: id}, &ledger.Moved{From: "ann", To: ledger.Of(id), Stars: 1, Kind: ledger.Transfer})
	}
	if got := trace(); !slices.Equal(got.Bounds, []string{"players"}) || len(got.Hops) != traces.MaxPlayers {
		t.Errorf("%d hops, cut by %v", len(got.Hops), got.Bounds)
	}

	// The bound on movements falls inside the first of these commits.
	const size = traces.MaxMovements / 100
	rewards := slices.Repeat([]commit.Event{&ledger.Moved{From: ledger.Rewards, To: "ann", Stars: 1}}, size)
	split := h.commit(append(rewards[:size-1:size-1], &ledger.Moved{From: "ann", To: "p0", Stars: 7, Kind: ledger.Transfer})...)
	for range 99 {
		h.commit(rewards...)
	}
	h.commit(&ledger.Moved{From: "ann", To: "p1", Stars: 5, Kind: ledger.Transfer})
	if got := trace(); !slices.Equal(got.Bounds, []string{"movements"}) || len(got.Hops) != 2 {
		t.Errorf("%d hops, cut by %v", len(got.Hops), got.Bounds)
	}
	pairs := must(readAt(t, p, h.Position(), func(r *projections.Reader) (traces.OneWayPairs, error) {
		return traces.OneWay(r, projections.Period{}, 1, 10)
	}))
	if pairs.FromPosition == nil || *pairs.FromPosition != split+1 || pairs.Total != 1 || pairs.Items[0].Given != 5 {
		t.Errorf("the pairs are %+v", pairs)
	}
}

func statementAtItsBound(t *testing.T) {
	h := &history{}
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	// Each commit after the first has two movements.
	head := h.grow(balances.MaxStatementLines/2 + 2)
	ask := func(period projections.Period) (balances.Statement, error) {
		return readAt(t, p, head, func(r *projections.Reader) (balances.Statement, error) {
			return balances.StatementOf(r, "ann", period)
		})
	}
	if _, err := ask(projections.Period{}); !errors.Is(err, projections.ErrInvalid) {
		t.Errorf("the whole history gives %v", err)
	}
	statement := must(ask(projections.Period{FromPosition: 3}))
	if len(statement.Movements) != balances.MaxStatementLines ||
		statement.Opening[0].Amount != 1 || statement.Closing[0].Amount != head-1 {
		t.Errorf("%d movements, from %v to %v", len(statement.Movements), statement.Opening[0], statement.Closing[0])
	}
}

func starHistoryOfBusyDays(t *testing.T) {
	const day = 24 * 3600 * 1000
	h := &history{}
	h.grow(1)
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	var want []balances.DayBalance
	var stars int64
	for i, grants := range []int{0, 3, 1500, 0, 1, 512, 700, 2} {
		at := calendar.Instant(i * day)
		for range grants {
			h.commitAt(at, &ledger.Moved{From: ledger.Rewards, To: "ann", Stars: 1, Cards: []ruleset.CardID{1}})
			stars++
		}
		want = append(want, balances.DayBalance{Day: calendar.Zone("UTC").DayName(at), Stars: stars})
	}
	for count := 1; count <= len(want); count++ {
		got := must(readAt(t, p, h.Position(), func(r *projections.Reader) (balances.History, error) {
			return balances.HistoryOf(r, "ann", ruleset.StarsID, count, 7*day, projections.Present)
		})).AsStars()
		if got.CutShort || !slices.Equal(got.Items, want[len(want)-count:]) {
			t.Errorf("%d days are %+v", count, got)
		}
	}
}
