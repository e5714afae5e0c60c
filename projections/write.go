package projections

import (
	"context"
	"errors"
	"time"

	"starledger/aggregates/kernel/commit"
)

// writable is a Database or its Shadow.
type writable interface {
	Write(ctx context.Context, write func(Tx) error) error
}

// write runs one transaction, whose result becomes known once it is committed.
func (p *Projector) write(ctx context.Context, db writable, change func(context.Context, Tx) (Progress, error)) error {
	return p.writeWithin(ctx, p.writeTimeout, db, change)
}

func (p *Projector) writeWithin(
	ctx context.Context, timeout time.Duration, db writable, change func(context.Context, Tx) (Progress, error),
) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var next Progress
	err := db.Write(ctx, func(tx Tx) error {
		return recovered(func() (err error) {
			next, err = change(ctx, tx)
			return err
		})
	})
	if err != nil {
		return err
	}
	return p.adopt(next)
}

// Annotate writes something that is not in the log, and so is lost in a rebuild. It first waits
// for the commits that this node has, so that the rows which they make are there.
func (p *Projector) Annotate(ctx context.Context, write func(Tx) error) error {
	if err := p.Await(ctx, p.source.Position()); err != nil {
		return err
	}
	return p.db.Write(ctx, write)
}

// discard empties the views but keeps their indexes, unless another node has changed them meanwhile.
func (p *Projector) discard(ctx context.Context) error {
	indexes, err := p.indexes(ctx)
	if err != nil {
		return err
	}
	return p.write(ctx, p.db, func(ctx context.Context, tx Tx) (Progress, error) {
		if found, err := readProgress(ctx, tx); err != nil || found != p.known {
			return found, err
		}
		empty, err := p.schema.startOver(ctx, tx)
		if err != nil {
			return empty, err
		}
		return empty, addIndexes(ctx, tx, indexes)
	})
}

// writeBatch writes commits in one transaction.
func (p *Projector) writeBatch(ctx context.Context, db writable, commits []*commit.Commit) error {
	work := newComputations()
	for {
		err := p.write(ctx, db, func(ctx context.Context, tx Tx) (Progress, error) {
			return p.apply(ctx, tx, commits, work)
		})
		if !work.run() {
			return err
		}
	}
}

// apply writes the commits that the views lack. The position is read and written
// inside the transaction, so nodes that share the views never apply one twice.
func (p *Projector) apply(ctx context.Context, tx Tx, commits []*commit.Commit, work *computations) (Progress, error) {
	found, err := readProgress(ctx, tx)
	if err == nil {
		err = p.adopt(found)
	}
	if err != nil {
		return found, err
	}
	done := found.Mark.Position + 1 - commits[0].Position
	if done < 0 || done >= int64(len(commits)) || commits[done].Previous != found.Mark.Hash {
		return found, nil
	}
	behind := &writeBehind{tx: tx}
	// A fold that succeeds ends with a statement, which has any error of its Puts.
	defer func() { _ = behind.settle() }()
	b := &Batch{
		Reader: &Reader{Progress: found, ctx: ctx, q: behind, memory: &p.memory, computations: work},
		Next:   found, commits: fitBatch(commits[done:]), tx: behind,
	}
	b.MayDefer = b.commits[len(b.commits)-1].Position < p.deferUntil
	began := time.Now()
	err = b.fold(p.views)
	if !errors.Is(err, errPending) {
		p.batchCommits = nextBatchSize(p.batchCommits, len(commits[done:]), time.Since(began))
	}
	return b.Next, err
}

// nextBatchSize shrinks the limit after a slow batch, and grows it after a quick one that reached it.
func nextBatchSize(limit, commits int, took time.Duration) int {
	switch {
	case took > batchFor:
		return max(minBatchCommits, int(time.Duration(commits)*batchFor/took/2))
	case took < batchFor/2 && commits == limit:
		return min(maxBatchCommits, 2*limit)
	}
	return limit
}
