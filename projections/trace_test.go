package projections_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/infra/sqlite"
	"starledger/projections"
)

func (h *history) commit(events ...commit.Event) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	c, _, _ := commit.Seal(h.commits[len(h.commits)-1].Mark(), commit.Header{}, events)
	h.commits = append(h.commits, c)
	return c.Position
}

// readPatiently waits for views that a loaded machine keeps far behind.
func readPatiently[T any](t *testing.T, p *projections.Projector, position int64, read func(*projections.Reader) (T, error)) (result T, err error) {
	for range 20 {
		err = p.Read(t.Context(), position, func(r *projections.Reader) (err error) {
			result, err = read(r)
			return err
		})
		if !errors.As(err, new(*projections.UnavailableError)) {
			break
		}
	}
	return result, err
}

func TestATraceSaysWhichBoundCutItShort(t *testing.T) {
	h := &history{}
	h.grow(1)
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	trace := func() projections.Trace {
		return must(readPatiently(t, p, h.Position(), func(r *projections.Reader) (projections.Trace, error) {
			return r.Trace(projections.TraceQuery{Player: "ann", Depth: 2, Limit: 1000, Ratio: 1})
		}))
	}
	for i := range projections.MaxTracedPlayers {
		id := player.ID(fmt.Sprint("p", i))
		h.commit(&player.Registered{Player: id}, &books.Moved{From: "ann", To: books.Of(id), Stars: 1, Kind: books.Transfer})
	}
	if got := trace(); !slices.Equal(got.Bounds, []string{"players"}) || len(got.Hops) != projections.MaxTracedPlayers {
		t.Errorf("%d hops, cut by %v", len(got.Hops), got.Bounds)
	}

	// The bound on movements falls inside the first of these commits.
	const size = projections.MaxTracedMovements / 100
	rewards := slices.Repeat([]commit.Event{&books.Moved{From: books.Rewards, To: "ann", Stars: 1}}, size)
	split := h.commit(append(rewards[:size-1:size-1], &books.Moved{From: "ann", To: "p0", Stars: 7, Kind: books.Transfer})...)
	for range 99 {
		h.commit(rewards...)
	}
	h.commit(&books.Moved{From: "ann", To: "p1", Stars: 5, Kind: books.Transfer})
	if got := trace(); !slices.Equal(got.Bounds, []string{"movements"}) || len(got.Hops) != 2 {
		t.Errorf("%d hops, cut by %v", len(got.Hops), got.Bounds)
	}
	pairs := must(readPatiently(t, p, h.Position(), func(r *projections.Reader) (projections.OneWayPairs, error) {
		return r.OneWayPairs(projections.Period{}, 1, 10)
	}))
	if pairs.FromPosition == nil || *pairs.FromPosition != split+1 || pairs.Total != 1 || pairs.Items[0].Given != 5 {
		t.Errorf("the pairs are %+v", pairs)
	}
}
