package commands

import (
	"context"
	"errors"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// electCommand is the command of a commit that names a new writer.
const electCommand = "elect-writer"

// perform runs a task in the writer's loop, and waits until its commits are durable.
func (r *Realm) perform(ctx context.Context, task func(*writer) error) error {
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	for {
		if _, err := r.awaitWriter(ctx); err != nil {
			return err
		}
		if err := r.enqueue(&submission{ctx: ctx, task: task}); !errors.Is(err, errRetry) {
			return err
		}
	}
}

// MoveClock moves a test realm's time forward, if it is not there yet, and
// expires whatever is due by then. The move is a commit, so that every node and
// every later start has the same time.
func (r *Realm) MoveClock(ctx context.Context, to calendar.Instant) error {
	for {
		var behind bool
		err := r.perform(ctx, func(w *writer) error {
			err := w.moveClock(to)
			behind = w.behind(to)
			return err
		})
		if err != nil || !behind {
			return err
		}
	}
}

func (w *writer) moveClock(to calendar.Instant) error {
	if to > w.now() {
		header := w.ownHeader("move-clock", to)
		header.Sender = commit.SenderRoot
		if _, err := w.commit(header, []commit.Event{&realm.ClockMoved{}}); err != nil {
			return err
		}
	}
	return w.endWaits(to)
}

// HandOver makes another node the realm's writer. A busy writer always wins a
// race for the fence, so it has to give way itself.
func (r *Realm) HandOver(ctx context.Context, to realm.WriterElected) error {
	return r.perform(ctx, func(w *writer) error {
		_, err := w.commit(w.ownHeader(electCommand, w.now()), []commit.Event{&to})
		return err
	})
}
