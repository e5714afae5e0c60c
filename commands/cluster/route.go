package cluster

import (
	"context"
	"errors"
	"fmt"

	"starledger/commands"
)

// maxHops is how many changes of writer one piece of work follows.
const maxHops = 8

// Work is something that only a realm's writer can do. It is idempotent, so it
// can follow the writer from node to node.
type Work struct {
	// Here does it on this node, or returns a *commands.NotWriterError.
	Here func(ctx context.Context) error
	// There has another node do it, or returns ErrUnreachable or ErrNotWriter. It is nil
	// for work that came from another node, which is never passed on again.
	There func(ctx context.Context, address string) error
}

// AtWriter gets work done by a realm's writer. It takes over from one that turns out to be gone.
func (c *Cluster) AtWriter(ctx context.Context, r *commands.Realm, work Work) error {
	ctx, cancel := context.WithTimeout(ctx, commands.AnswerTimeout)
	defer cancel()
	for hop := 0; hop < maxHops && ctx.Err() == nil; hop++ {
		err := work.Here(ctx)
		elsewhere, ok := errors.AsType[*commands.NotWriterError](err)
		switch {
		case !ok:
			return err
		case work.There != nil:
			err = c.forward(ctx, c.member(r), elsewhere, work)
			if !errors.Is(err, ErrNotWriter) && !errors.Is(err, ErrUnreachable) {
				return err
			}
		case hop > 0:
			return ErrNotWriter
		}
		// Another node may know of a change of writer that this one has not seen.
		if _, err := r.Sync(ctx); err != nil {
			return err
		}
	}
	return unavailable("the writer of realm %s cannot be reached from this node", r.ID())
}

// forward tries the work at a writer, for as long as that one is the writer.
func (c *Cluster) forward(ctx context.Context, m *member, elsewhere *commands.NotWriterError, work Work) error {
	if err := m.watch.holdingBack(m.Realm); err != nil {
		return &commands.UnavailableError{Cause: err}
	}
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(elsewhere.Term, cancel)()

	writer := elsewhere.Writer
	err := ErrUnreachable
	if writer.Address != c.self.Address {
		m.forwarded.Add(1)
		defer m.forwarded.Add(-1)
		err = work.There(attempt, writer.Address)
	}
	// A node that is not the writer may be another process at the writer's address.
	if !errors.Is(err, ErrUnreachable) && !errors.Is(err, ErrNotWriter) || attempt.Err() != nil {
		return err
	}
	_, cause := c.probe(attempt, writer)
	if cause != nil && attempt.Err() == nil {
		c.writerIsUnreachable(ctx, m, writer, cause, true)
	}
	return fmt.Errorf("%w at %s", err, writer.Address)
}
