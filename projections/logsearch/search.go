// Package logsearch finds commits in the log itself, and so also works while the views are away.
package logsearch

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/projections"
)

// A search has no index of its own, which every command would pay for. It reads
// the log, and these bound what one request reads and answers.
const (
	// MaxSearched is the most commits that one request looks at.
	MaxSearched = 1_000_000
	// searchFor is when a request stops looking, and answers what it has.
	searchFor = time.Second
	// maxSearchBytes ends a page early when its commits are large.
	maxSearchBytes = 4 << 20
	// searchChunk is how many commits are read from the log at once.
	searchChunk = 1024
	// openedTogether is how many share one request for their personal keys.
	openedTogether = 64
)

// SearchPage is one page of a search. It may be short, or empty, and not the last.
type SearchPage struct {
	projections.Page[LogEntry]
	Remaining int64 `json:"remaining" doc:"How many commits are still to be looked at. Follow next_cursor until it is null, even past an empty page."`
}

// span is the positions from first to last. It is empty if last is before first.
type span struct{ first, last int64 }

func (s span) size() int64 { return max(0, s.last-s.first+1) }

type search struct {
	*matcher
	log StoredLog
	// left is what has not been looked at.
	left span
}

// Search returns a page of the commits that meet a query, in a log that ends at head.
func Search(ctx context.Context, log StoredLog, head int64, q Query, paging projections.Paging) (SearchPage, error) {
	ctx, cancel := context.WithTimeout(ctx, projections.MaxWait)
	defer cancel()
	m, err := newMatcher(q)
	if err != nil {
		return SearchPage{}, err
	}
	if err := q.Check(); err != nil {
		return SearchPage{}, err
	}
	s := search{matcher: m, log: log, left: span{max(1, q.FromPosition), head}}
	if q.ToPosition > 0 {
		s.left.last = min(head, q.ToPosition)
	}
	list := "newest"
	if q.OldestFirst {
		list = "oldest"
	}
	start, err := paging.Start(list)
	switch {
	case err != nil:
		return SearchPage{}, err
	case !q.OldestFirst:
		s.left.last = min(s.left.last, start)
	case paging.Cursor != "":
		s.left.first = max(s.left.first, start)
	}
	var page SearchPage
	if err = s.narrow(ctx); err == nil {
		page.Items, err = s.scan(ctx, paging.Limit)
	}
	if err != nil {
		return SearchPage{}, asUnavailable(err)
	}
	page.Remaining = s.left.size()
	if page.Remaining > 0 {
		page.NextCursor = projections.CursorAt(list, s.next())
	}
	return page, nil
}

// narrow leaves out what the key index and the order of times rule out.
func (s *search) narrow(ctx context.Context) (err error) {
	if s.Key != "" {
		position, reached, err := s.log.FindKey(ctx, s.Key)
		if err != nil {
			return err
		}
		if position > 0 {
			s.left = span{max(s.left.first, position), min(s.left.last, position)}
		} else {
			s.left.first = max(s.left.first, reached+1)
		}
	}
	if s.From != nil {
		s.left.first, err = FirstFrom(ctx, s.log, s.left.first, s.left.last, *s.From)
	}
	if s.To != nil && err == nil {
		s.left.last, err = FirstFrom(ctx, s.log, s.left.first, s.left.last, *s.To)
		s.left.last--
	}
	return err
}

// FirstFrom returns the first position from first to last whose commit is not before
// an instant, or the one after them all.
func FirstFrom(ctx context.Context, log StoredLog, first, last int64, at calendar.Instant) (int64, error) {
	return projections.Bisect(first, last, func(position int64) (bool, error) {
		records, err := log.Records(ctx, position-1, position)
		if err != nil {
			return false, asUnavailable(err)
		}
		var header struct {
			At calendar.Instant `json:"at"`
		}
		if err := json.Unmarshal(records[0].Header, &header); err != nil {
			return false, asUnavailable(commit.Damaged(position, "its header is unreadable: %v", err))
		}
		return header.At >= at, nil
	})
}

// scan looks at commits until it has enough, or has used up a request's share.
func (s *search) scan(ctx context.Context, limit int) (found []LogEntry, err error) {
	began := time.Now()
	stopAt := max(0, s.left.size()-MaxSearched)
	bytes := 0
	for s.left.size() > stopAt && time.Since(began) < searchFor {
		records, reached, err := s.nextChunk(ctx, min(searchChunk, s.left.size()-stopAt))
		if err != nil {
			return nil, err
		}
		records = slices.DeleteFunc(records, func(record commit.Record) bool { return !s.mayMatch(record) })
		for candidates := range slices.Chunk(records, openedTogether) {
			commits, err := s.log.Open(ctx, candidates)
			if err != nil {
				return nil, err
			}
			for i, record := range candidates {
				entry := entryOf(commits[i], record)
				if !s.matches(entry) {
					continue
				}
				found = append(found, entry)
				bytes += record.Size()
				if s.Key != "" {
					s.left = span{first: 1} // No other commit has that key.
					return found, nil
				}
				if len(found) == limit || bytes >= maxSearchBytes {
					s.pass(record.Position)
					return found, nil
				}
			}
		}
		s.pass(reached)
	}
	return found, nil
}

// next returns the position that is to be looked at next.
func (s *search) next() int64 {
	if s.OldestFirst {
		return s.left.first
	}
	return s.left.last
}

// pass leaves a position behind, and those that come before it in the search's order.
func (s *search) pass(position int64) {
	if s.OldestFirst {
		s.left.first = position + 1
	} else {
		s.left.last = position - 1
	}
}

// nextChunk sifts up to count of the next commits, in the search's order.
func (s *search) nextChunk(ctx context.Context, count int64) (records []commit.Record, reached int64, err error) {
	if s.OldestFirst {
		return s.log.Search(ctx, s.left.first-1, s.left.first-1+count, s.texts)
	}
	// A log reads forwards, and stops early at large commits. Fewer are then asked for.
	for {
		after := s.left.last - count
		records, reached, err = s.log.Search(ctx, after, s.left.last, s.texts)
		if err != nil || reached == s.left.last {
			slices.Reverse(records)
			return records, after + 1, err
		}
		count = min(reached-after, (count+1)/2)
	}
}
