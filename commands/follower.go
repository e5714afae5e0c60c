package commands

import (
	"context"
	"errors"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// takeOverAttempts is more than one because a writer that is paused may still
// have an append on its way, which wins the first race.
const takeOverAttempts = 3

// follow folds another writer's commits, until something else is called for.
func (r *runner) follow(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	deliveries := make(chan []commit.Record)
	ended := make(chan error, 1)
	go func(after int64) {
		ended <- r.node.config.Log.Follow(ctx, r.id, after, func(records []commit.Record) error {
			select {
			case deliveries <- records:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}(r.state.Mark.Position)

	for r.Elsewhere() != nil && r.keys.blocked() == nil {
		var in inputs
		select {
		case records := <-deliveries:
			if err := r.absorb(ctx, records); err != nil {
				return err
			}
		case err := <-ended:
			if isDamage(err) {
				return err
			}
			return r.node.logAway(err)
		case in.first = <-r.queue:
		case <-r.mailbox.filled:
		case <-r.ticks:
			in.ticked = true
		}
		r.gather(&in)
		r.turnAway(in)
		if in.ticked {
			r.maintain()
			r.restIfIdle()
		}
		if in.takeOverFrom == r.state.Writer.Node {
			r.replaces, r.attempts = in.takeOverFrom, takeOverAttempts
			return nil
		}
		if in.recheck || in.halt != nil {
			return nil
		}
	}
	return nil
}

// catchUp checks that the log still holds the state, and folds the commits after it.
func (r *runner) catchUp(ctx context.Context) error {
	if r.keys.blocked() != nil {
		// This tries the index again.
		r.maintain()
	}
	if err := r.holds(ctx, r.state.Mark); err != nil {
		return err
	}
	for r.keys.blocked() == nil {
		records, err := r.readLog(ctx, r.state.Mark.Position, readPage)
		if err != nil || len(records) == 0 {
			return err
		}
		if err := r.absorb(ctx, records); err != nil {
			return err
		}
		if r.state.Writer != r.node.self && len(records) < readPage {
			// A busy writer is always a little ahead; following takes it from here.
			return nil
		}
	}
	return r.keys.blocked()
}

// absorb folds durable records and shows them to readers.
func (r *runner) absorb(ctx context.Context, records []commit.Record) error {
	commits, err := r.reveal(ctx, records)
	if err != nil {
		return err
	}
	if err := r.fold(commits); err != nil {
		r.state = nil
		return err
	}
	r.show(r.state.Facts, commits, records)
	r.maintain()
	return nil
}

func (r *runner) fold(commits []*commit.Commit) error {
	for _, c := range commits {
		if err := r.state.Apply(c); err != nil {
			return err
		}
		r.keys.note(c)
	}
	return r.checkSetup(r.state)
}

// isGone reports whether a writer can be replaced without asking whether it runs.
// One process at a time has an embedded log.
func (r *runner) isGone(writer realm.WriterElected) bool {
	return writer.Address == "" || !r.node.Shared() || writer.Node == r.formerWriter || writer.Node == r.earlierRun
}

// beginTerm ends the term of the last writer. If the next is another process, it
// returns what to tell those who send commands here.
func (r *runner) beginTerm(writer realm.WriterElected) *NotWriterError {
	r.endTerm()
	if writer.Node != r.earlierRun {
		r.earlierRun = ""
	}
	if writer == r.node.self || r.isGone(writer) {
		return nil
	}
	term, end := context.WithCancel(context.Background())
	r.endTerm = end
	return &NotWriterError{Writer: writer, Term: term}
}

// elect tries to become the writer. The commit is applied only once it is
// stored, so losing the race costs no reload.
func (r *runner) elect(ctx context.Context) error {
	old := r.state.Writer
	c, record, err := commit.Seal(r.state.Mark, r.ownHeader(electCommand, r.now()), []commit.Event{&r.node.self})
	if err != nil {
		return brokenError{err}
	}
	records := []commit.Record{record}
	err = r.node.store.Append(ctx, r.id, r.state.Mark, records, func(err error) { r.away(r.node.logAway(err)) })
	if errors.Is(err, ErrConflict) {
		return nil
	}
	if err != nil {
		return err
	}
	r.attempts = 0
	if r.node.Shared() {
		r.logger.Info("this node is now the realm's writer", "position", c.Position, "after", old.Address)
	}
	return r.absorb(ctx, records)
}
