package projections

import (
	"context"
	"errors"
	"fmt"
)

// StoreName names the views' store, without any password.
func (p *Projector) StoreName() string { return p.store }

// Lag returns how many of the commits that this node has seen the views lack.
func (p *Projector) Lag() int64 {
	return max(0, p.source.Position()-max(0, p.standing.Load().position))
}

// Fault returns why the views cannot answer now, or nil.
func (p *Projector) Fault() *UnavailableError {
	s := p.standing.Load()
	if s.fault == nil && (s.position < 0 || p.Lag() > 2*MaxLag) {
		return p.behind(s)
	}
	return s.fault
}

func (p *Projector) behind(s *standing) *UnavailableError {
	return &UnavailableError{fmt.Errorf("the views are catching up: they have %d of %d commits", max(0, s.position), p.source.Position())}
}

// Admit holds a command back while the views are far behind, so that under
// sustained overload their lag stays bounded.
func (p *Projector) Admit(ctx context.Context) error {
	least := p.source.Position() - MaxLag
	if s := p.standing.Load(); s.fault == nil && s.position >= least {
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

// await returns a standing, other than stale, that reaches a position.
func (p *Projector) await(ctx context.Context, position int64, stale *standing) (*standing, error) {
	for {
		s := p.standing.Load()
		if s.fault != nil {
			return nil, s.fault
		}
		if s != stale && s.position >= position {
			return s, nil
		}
		select {
		case p.wanted <- struct{}{}:
		default:
		}
		select {
		case <-s.replaced:
		case <-ctx.Done():
			return nil, p.behind(s)
		}
	}
}

var errBehind = errors.New("the views are behind")

// Read runs read on views that include every commit up to a position. It takes
// at most MaxWait.
func (p *Projector) Read(ctx context.Context, position int64, read func(*Reader) error) error {
	ctx, cancel := context.WithTimeout(ctx, MaxWait)
	defer cancel()
	var s *standing
	for {
		var err error
		if s, err = p.await(ctx, position, s); err != nil {
			return err
		}
		err = p.db.Read(ctx, func(q Querier) error {
			// The store may have lost its last writes, or be rebuilt by another node.
			if found, err := readProgress(ctx, q); err != nil {
				return err
			} else if found.mark.Position < position {
				return errBehind
			}
			return read(&Reader{ctx: ctx, q: q, cache: &p.rules})
		})
		if _, missing := errors.AsType[*NotFoundError](err); err == nil || missing || errors.Is(err, ErrBadCursor) || errors.Is(err, ErrInvalid) {
			return err
		}
		if !errors.Is(err, errBehind) {
			return p.away(err)
		}
	}
}

// Reader answers reads from one consistent state of the views. It is valid
// only inside Read.
type Reader struct {
	ctx   context.Context
	q     Querier
	cache *ruleCache
}
