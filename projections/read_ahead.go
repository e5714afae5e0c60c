package projections

import (
	"context"
	"fmt"

	"starledger/aggregates/kernel/commit"
)

// pagesAhead is how many reads of the log may wait for a rebuild's next batch, and how many that takes at most.
const pagesAhead = 4

// readAhead reads and decodes the log while the commits before are being written.
type readAhead struct {
	pages  chan []*commit.Commit
	cancel context.CancelFunc
	// err may be read once pages is closed.
	err error
}

// newReadAhead starts to read the commits after a mark, up to a position.
func newReadAhead(ctx context.Context, source Source, mark commit.Mark, last int64) *readAhead {
	ctx, cancel := context.WithCancel(ctx)
	a := &readAhead{pages: make(chan []*commit.Commit, pagesAhead), cancel: cancel}
	go func() {
		defer close(a.pages)
		a.err = recovered(func() error { return a.read(ctx, source, mark, last) })
	}()
	return a
}

func (a *readAhead) read(ctx context.Context, source Source, mark commit.Mark, last int64) error {
	for mark.Position < last && ctx.Err() == nil {
		commits, err := source.Since(ctx, mark, int(min(maxBatchCommits, last-mark.Position)))
		if err != nil {
			return fmt.Errorf("%w: %w", errSource, err)
		}
		if len(commits) == 0 {
			return fmt.Errorf("%w: it ends at %d, before %d", errSource, mark.Position, last)
		}
		a.pages <- commits
		mark = commits[len(commits)-1].Mark()
	}
	return ctx.Err()
}

// topUp appends the next commits to some that are left over, until they fill a batch.
func (a *readAhead) topUp(commits []*commit.Commit, batchCommits int) ([]*commit.Commit, error) {
	for pages := 0; pages < pagesAhead && len(commits) < batchCommits && len(fitBatch(commits)) == len(commits); pages++ {
		page, more := <-a.pages
		if !more {
			return commits, a.err
		}
		commits = append(commits, page...)
	}
	return commits, nil
}

// stop returns once the reading has ended.
func (a *readAhead) stop() {
	a.cancel()
	for range a.pages {
	}
}
