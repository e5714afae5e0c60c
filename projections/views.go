// Package projections keeps the views: the SQL tables that commits are folded
// into, and that reads are answered from. The views are a cache of the log, and are
// rebuilt from it whenever they are missing or do not match.
//
// This package is the engine, which follows a log, writes batches, makes reads wait
// for them and rebuilds. Each view is a package below it, and package all lists them.
package projections

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"starledger/aggregates/kernel/commit"
)

// Source is the history of one realm.
type Source interface {
	ID() string
	// Position is that of the last durable commit that this node has seen.
	Position() int64
	// Changed returns a channel that is closed once there may be other commits.
	Changed() <-chan struct{}
	// Writing reports whether this node is the realm's writer.
	Writing() bool
	// Since returns up to limit commits that follow a mark, or commit.ErrDiverged.
	Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error)
	// Holds returns commit.ErrDiverged unless the log passes through a mark.
	Holds(ctx context.Context, mark commit.Mark) error
}

// Views runs a projector for each realm.
type Views struct {
	store  Store
	list   []View
	logger *slog.Logger
	ctx    context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup
	realms sync.Map // realm id to *Projector
	mu     sync.Mutex
	added  []*Projector
	// rebuilding holds a token while a rebuild runs. They take turns, so that the
	// projectors keep most of the store's connections.
	rebuilding chan struct{}
}

// New returns the views of a list, kept in a store.
func New(store Store, logger *slog.Logger, list []View) *Views {
	v := &Views{store: store, list: list, logger: logger, rebuilding: make(chan struct{}, 1)}
	v.ctx, v.stop = context.WithCancel(context.Background())
	v.tasks.Go(func() { v.patrol(v.ctx) })
	return v
}

// Add starts to project a realm.
func (v *Views) Add(source Source) error {
	db, err := v.store.Open(source.ID())
	if err != nil {
		return fmt.Errorf("open the views of realm %s: %w", source.ID(), err)
	}
	p := newProjector(source, db, v.list, v.store.String(), v.logger.With("realm", source.ID()))
	v.realms.Store(source.ID(), p)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.added = append(v.added, p)
	v.tasks.Go(func() { p.run(v.ctx) })
	return nil
}

// Realm returns the projector of a realm that was added.
func (v *Views) Realm(id string) *Projector {
	p, _ := v.realms.Load(id)
	return p.(*Projector)
}

// Each visits the projector of every realm.
func (v *Views) Each(visit func(*Projector)) {
	for _, p := range v.inOrder() {
		visit(p)
	}
}

// Close stops the projectors. What they have not applied yet is still in the log.
func (v *Views) Close() error {
	v.stop()
	v.tasks.Wait()
	var err error
	for _, p := range v.inOrder() {
		err = errors.Join(err, p.db.Close())
	}
	return err
}
