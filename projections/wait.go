package projections

import (
	"context"
	"errors"
	"fmt"

	"starledger/aggregates/kernel/commit"
)

// StoreName names the views' store, without any password.
func (p *Projector) StoreName() string { return p.store }

// Lag returns how many of the commits that this node has seen the views lack.
func (p *Projector) Lag() int64 {
	return max(0, p.source.Position()-max(0, p.status.Load().position))
}

// Failure returns why the views cannot be kept, or nil.
func (p *Projector) Failure() error {
	if fault := p.status.Load().fault; fault != nil {
		return fault
	}
	return nil
}

// CatchingUp reports whether the views are too far behind to answer.
func (p *Projector) CatchingUp() bool { return p.status.Load().position < 0 || p.Lag() > 2*MaxLag }

// Fault returns why the views cannot answer now, or nil.
func (p *Projector) Fault() *UnavailableError {
	s := p.status.Load()
	if s.fault == nil && p.CatchingUp() {
		return p.behind(s)
	}
	return s.fault
}

func (p *Projector) behind(s *status) *UnavailableError {
	return &UnavailableError{
		fmt.Errorf("the views are catching up: they have %d of %d commits", max(0, s.position), p.source.Position()),
	}
}

// Admit holds a command back while the views are far behind, so that under
// sustained overload their lag stays bounded. It also waits until they have been
// compared with the log, since they may be all that shows a rewind. And it lets a rebuild catch up.
func (p *Projector) Admit(ctx context.Context) error {
	p.keepPace(ctx)
	least := max(0, p.source.Position()-MaxLag)
	if s := p.status.Load(); s.fault == nil && s.position >= least {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, MaxWait)
	defer cancel()
	_, err := p.await(ctx, least, nil)
	return err
}

// Await returns once the views include a position.
func (p *Projector) Await(ctx context.Context, position int64) error {
	_, err := p.await(ctx, position, nil)
	return err
}

// await returns a status, other than stale, that reaches a position.
func (p *Projector) await(ctx context.Context, position int64, stale *status) (*status, error) {
	for {
		s := p.status.Load()
		if s.fault != nil {
			return nil, s.fault
		}
		if s != stale && s.position >= position {
			return s, nil
		}
		p.wake()
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return nil, p.behind(s)
		}
	}
}

// errStale says that the store does not hold what the projector last found there.
var errStale = errors.New("the views are behind the log, or from another")

// Read runs read on views that include every commit up to a position, and none
// that the log has lost. It may run read several times, and the last one counts.
// It waits at most MaxWait, and as long again after each Compute.
func (p *Projector) Read(ctx context.Context, position int64, read func(*Reader) error) error {
	work := newComputations()
	limit := ctx
	for {
		again, err := p.readOrCompute(limit, position, work, read)
		if !again {
			return err
		}
		if errors.Is(ctx.Err(), context.Canceled) {
			return p.away(ctx.Err())
		}
		// The deadline is for a store that stalls. A large rule set would miss it every time.
		limit = context.WithoutCancel(ctx)
	}
}

// readOrCompute answers a read, or else does the slow work that it asked for.
func (p *Projector) readOrCompute(
	ctx context.Context, position int64, work *computations, read func(*Reader) error,
) (again bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, MaxWait)
	defer cancel()
	var s *status
	for {
		if s, err = p.await(ctx, position, s); err != nil {
			return false, err
		}
		err = p.readOnce(ctx, position, work, read)
		if !errors.Is(err, errStale) {
			return work.run(), err
		}
	}
}

func (p *Projector) readOnce(ctx context.Context, position int64, work *computations, read func(*Reader) error) error {
	var found Progress
	answer := p.db.Read(ctx, func(q Querier) (err error) {
		// The store may have lost its last writes, or be rebuilt by another node.
		if found, err = readProgress(ctx, q); err != nil {
			return err
		}
		if found.Mark.Position < position {
			return errStale
		}
		work.keepFor(found.generation)
		return read(&Reader{Progress: found, ctx: ctx, q: q, memory: &p.memory, computations: work})
	})
	if answer != nil && !isAnswer(answer) {
		return p.away(answer)
	}
	// This may ask the log's store, so it follows the transaction.
	switch err := p.source.Holds(ctx, found.Mark); {
	case errors.Is(err, commit.ErrDiverged):
		return errStale
	case err != nil:
		return &UnavailableError{fmt.Errorf("%w: %w", errSource, err)}
	}
	return answer
}

// isAnswer tells what is wrong with a request from a failure of the views.
func isAnswer(err error) bool {
	return errors.As(err, new(*NotFoundError)) || errors.Is(err, ErrBadCursor) || errors.Is(err, ErrInvalid)
}
