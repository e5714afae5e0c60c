package logsearch_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/projections"
	"starledger/projections/logsearch"
)

// longLog is a log that names ann in a few commits and bob in the rest. Ten
// commits share each millisecond.
type longLog struct {
	// most is how many commits one read looks at.
	most  int64
	reads int
}

const longHead = 2*logsearch.MaxSearched + 77

var annAt = []int64{1, logsearch.MaxSearched, logsearch.MaxSearched + 1, longHead}

func sealAt(position int64, who player.ID) commit.Record {
	header := commit.Header{At: calendar.Instant(position / 10), Key: fmt.Sprint("k", position)}
	_, record, _ := commit.Seal(commit.Mark{Position: position - 1}, header, []commit.Event{&player.Registered{Player: who}})
	return record
}

func (l *longLog) Records(ctx context.Context, after, until int64) ([]commit.Record, error) {
	records, _, err := l.Search(ctx, after, until, nil)
	return records, err
}

func (l *longLog) Search(_ context.Context, after, until int64, texts []string) (records []commit.Record, reached int64, err error) {
	l.reads++
	onlyAnn := slices.Contains(texts, `"ann"`)
	for reached = after + 1; reached <= min(until, after+l.most); reached++ {
		if slices.Contains(annAt, reached) {
			records = append(records, sealAt(reached, "ann"))
		} else if !onlyAnn {
			records = append(records, sealAt(reached, "bob"))
		}
	}
	return records, reached - 1, nil
}

func (*longLog) Open(_ context.Context, records []commit.Record) (commits []*commit.Commit, err error) {
	commits = make([]*commit.Commit, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		commits[i], err = realm.Open(records[i])
	}
	return commits, err
}

// FindKey plays an index that lacks the last hundred commits.
func (l *longLog) FindKey(_ context.Context, key string) (position, reached int64, err error) {
	if _, err := fmt.Sscanf(key, "k%d", &position); err != nil || position > longHead-100 {
		position = 0
	}
	return position, longHead - 100, nil
}

func (l *longLog) search(t *testing.T, q logsearch.Query, limit int) (positions []int64, pages int) {
	left := int64(longHead)
	for paging := (projections.Paging{Limit: limit}); ; {
		page, err := logsearch.Search(t.Context(), l, longHead, q, paging)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range page.Items {
			positions = append(positions, entry.Position)
		}
		pages++
		if q.Player != "" && left-page.Remaining > logsearch.MaxSearched {
			t.Errorf("one request looked at %d commits", left-page.Remaining)
		}
		if page.NextCursor == nil {
			return positions, pages
		}
		paging.Cursor = *page.NextCursor
		left = page.Remaining
	}
}

func TestASearchGoesOnFromWhereItsShareOfTheLogEnded(t *testing.T) {
	for _, most := range []int64{1024, 100} {
		for _, limit := range []int{1, 100} {
			log := &longLog{most: most}
			oldest, pages := log.search(t, logsearch.Query{Player: "ann", OldestFirst: true}, limit)
			newest, _ := log.search(t, logsearch.Query{Player: "ann"}, limit)
			slices.Reverse(newest)
			if !slices.Equal(oldest, annAt) || !slices.Equal(newest, annAt) || pages < 3 {
				t.Errorf("reads of %d, pages of %d: found %v in %d pages, and %v", most, limit, oldest, pages, newest)
			}
		}
	}
}

func TestTimesAndKeysAreFoundWithoutAScan(t *testing.T) {
	from, to := calendar.Instant(1234), calendar.Instant(1235)
	for name, c := range map[string]struct {
		query logsearch.Query
		want  []int64
	}{
		"a millisecond": {
			logsearch.Query{Period: projections.Period{From: &from, To: &to, FromPosition: 12343}},
			[]int64{12349, 12348, 12347, 12346, 12345, 12344, 12343},
		},
		"its start":         {logsearch.Query{Period: projections.Period{From: &from, ToPosition: 12341}}, []int64{12341, 12340}},
		"no time":           {logsearch.Query{Period: projections.Period{From: &from, To: &from}}, nil},
		"an indexed key":    {logsearch.Query{Key: "k5"}, []int64{5}},
		"a key out of time": {logsearch.Query{Key: "k5", Period: projections.Period{From: &from}}, nil},
		"a recent key":      {logsearch.Query{Key: fmt.Sprint("k", longHead-99)}, []int64{longHead - 99}},
		"no such key":       {logsearch.Query{Key: "other"}, nil},
	} {
		log := &longLog{most: 1024}
		if got, _ := log.search(t, c.query, 100); !slices.Equal(got, c.want) || log.reads > 50 {
			t.Errorf("%s: found %v with %d reads", name, got, log.reads)
		}
	}
}
