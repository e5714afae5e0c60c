package projections

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"starledger/aggregates/kernel/commit"
)

const (
	// maxRebuildFailures is how many steps of a rebuild may fail in a row.
	maxRebuildFailures = 10
	// rebuildPause follows a failed step. It lets the reads that queued behind a
	// failed switch finish.
	rebuildPause = time.Second
	// tidyTimeout bounds the removal of a failed rebuild's tables.
	tidyTimeout = 2 * time.Second
)

var (
	// ErrCannotPromote says that trying Shadow.Promote again would not help.
	ErrCannotPromote = errors.New("the old tables cannot be replaced")

	errSuperseded = errors.New("another node has started a rebuild of the same views, which takes the place of this one")
	errWentBack   = errors.New("the store has lost some of the rebuild's writes")
)

// RebuildState says whether a rebuild has ended, and how.
type RebuildState string

// The states of a rebuild.
const (
	RebuildRunning RebuildState = "running"
	RebuildDone    RebuildState = "done"
	RebuildFailed  RebuildState = "failed"
)

// Rebuild is how far a rebuild of a realm's views has come.
type Rebuild struct {
	ID       string       `json:"id" doc:"Tells this rebuild from earlier and later ones."`
	State    RebuildState `json:"state" enum:"running,done,failed" doc:"Reads use the old tables until it is done."`
	Position int64        `json:"position" doc:"The last commit that the new tables have."`
	Head     int64        `json:"head" doc:"The last commit of the log at that moment."`
	Error    string       `json:"error,omitzero" doc:"Why it failed. The old tables are then still in use."`
}

// LastRebuild returns the latest rebuild since this node started.
func (p *Projector) LastRebuild() (Rebuild, error) {
	if last := p.rebuild.Load(); last != nil {
		return *last, nil
	}
	return Rebuild{}, NotFound("no_rebuild", "this node has not rebuilt the views of realm %s since it started", p.source.ID())
}

// Rebuild starts to fill new tables for a realm from its log, and to switch over
// to them. If this node is doing so already, it returns that rebuild.
func (v *Views) Rebuild(realm string) Rebuild {
	p := v.Realm(realm)
	last := p.rebuild.Load()
	started := Rebuild{ID: rand.Text(), State: RebuildRunning, Head: p.source.Position()}
	if last != nil && last.State == RebuildRunning || !p.rebuild.CompareAndSwap(last, new(started)) {
		return *p.rebuild.Load()
	}
	v.tasks.Go(func() {
		v.rebuilding <- struct{}{}
		defer func() { <-v.rebuilding }()
		r := rebuilder{live: p, status: started}
		r.run(v.ctx)
	})
	return started
}

// rebuilder is one run of a rebuild. On every node, the live
// projector finds the new generation with its next transaction.
type rebuilder struct {
	live *Projector
	// filler folds commits into the shadow. Its own loop never runs. It is nil until the shadow has empty tables.
	filler *Projector
	shadow Shadow
	// generation is that of the tables that this run made.
	generation string
	// indexes are those of the old tables, as they were when the shadow was last given them.
	indexes []Index
	status  Rebuild
}

func (r *rebuilder) run(ctx context.Context) {
	logger := r.live.logger
	began := time.Now()
	logger.Info("rebuilding the views", "store", r.live.store)
	if err := recovered(func() error { return r.rebuild(ctx) }); err != nil {
		r.status.State = RebuildFailed
		r.status.Error = err.Error()
		logger.Error("the rebuild failed; the old views stay in use", causeOf(err)...)
	} else {
		r.status.State = RebuildDone
		r.live.wake() // The new tables may lack the last commits.
		logger.Info("the views are rebuilt", "position", r.status.Position, "took", time.Since(began).Round(time.Millisecond))
	}
	r.live.rebuild.Store(&r.status)
}

func (r *rebuilder) rebuild(ctx context.Context) (err error) {
	if r.shadow, err = r.live.db.Shadow(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			r.tidy(ctx)
		}
		if err := r.shadow.Close(); err != nil {
			r.live.logger.Warn("the rebuild's shadow was not removed", "error", err)
		}
	}()
	for failures := 0; ; {
		var done bool
		before := r.status.Position
		err := recovered(func() (err error) {
			done, err = r.step(ctx)
			return err
		})
		if r.status.Position > before {
			failures = 0
		}
		_, damaged := errors.AsType[*commit.DamageError](err)
		lasting := damaged || isPanic(err) ||
			errors.Is(err, commit.ErrDiverged) || errors.Is(err, errSuperseded) || errors.Is(err, ErrCannotPromote)
		switch {
		case done:
			return nil
		case err == nil:
			continue
		case lasting || failures+1 == maxRebuildFailures:
			return err
		case errors.Is(err, errWentBack):
			// The rows that were deferred cannot be told from those that were written.
			r.filler = nil
		}
		failures++
		select {
		case <-ctx.Done():
			return errors.New("the node is stopping")
		case <-time.After(rebuildPause):
		}
	}
}

// step catches up with the log. It then gives the shadow the indexes that it lacks, which
// may take long, or else switches over.
func (r *rebuilder) step(ctx context.Context) (done bool, err error) {
	if r.filler == nil {
		f := newProjector(r.live.source, nil, r.live.views, r.live.store, r.live.logger)
		f.writeTimeout = longWriteTimeout
		if err := f.write(ctx, r.shadow, f.schema.startOver); err != nil {
			return false, err
		}
		r.filler = f
		r.indexes = nil
		r.generation = f.known.generation
	}
	if err := r.catchUp(ctx); err != nil {
		return false, err
	}
	indexes, err := r.live.indexes(ctx)
	if err != nil {
		return false, err
	}
	if !slices.Equal(indexes, r.indexes) {
		err := r.Write(ctx, func(tx Tx) error { return addIndexes(ctx, tx, indexes) })
		if err == nil {
			r.indexes = indexes
		}
		return false, err
	}
	err = r.promote(ctx)
	return err == nil, err
}

// catchUp fills the shadow until it lacks less than a batch. Commands run freely while it folds what
// the log has now. Then the log may grow only half as fast as the shadow, so that this ends under any load.
func (r *rebuilder) catchUp(ctx context.Context) error {
	source, known := r.live.source, &r.filler.known.Mark
	if err := r.fill(ctx, func() {}); err != nil {
		return err
	}
	head, from := source.Position(), known.Position
	setPace := func() {
		r.live.setPace(&pace{head: head + maxBatchCommits + (known.Position-from)/2, replaced: make(chan struct{})})
	}
	defer r.live.setPace(nil)
	for source.Position()-known.Position >= maxBatchCommits {
		setPace()
		if err := r.fill(ctx, setPace); err != nil {
			return err
		}
	}
	return nil
}

// fill folds the commits that the log has now, and calls advanced after each batch. The last batch defers no row.
func (r *rebuilder) fill(ctx context.Context, advanced func()) error {
	f := r.filler
	f.deferUntil = max(f.deferUntil, f.source.Position())
	ahead := newReadAhead(ctx, f.source, f.known.Mark, f.deferUntil)
	defer ahead.stop()
	var commits []*commit.Commit
	for f.known.Mark.Position < f.deferUntil {
		var err error
		if commits, err = ahead.topUp(commits, f.batchCommits); err != nil {
			return err
		}
		if err := f.writeBatch(ctx, r, commits[:min(len(commits), f.batchCommits)]); err != nil {
			return err
		}
		commits = slices.DeleteFunc(commits, func(c *commit.Commit) bool { return c.Position <= f.known.Mark.Position })
		r.status.Position = f.known.Mark.Position
		r.status.Head = f.source.Position()
		r.live.rebuild.Store(new(r.status))
		advanced()
	}
	return nil
}

// Write writes to the shadow, or returns errSuperseded unless its tables are this run's.
// If another run has moved them away, open makes some that are nobody's, and are rolled back.
func (r *rebuilder) Write(ctx context.Context, write func(Tx) error) error {
	return r.shadow.Write(ctx, func(tx Tx) error {
		if err := r.checkOwner(r.live.schema.open(ctx, tx)); err != nil {
			return err
		}
		return write(tx)
	})
}

func (r *rebuilder) checkOwner(found Progress, err error) error {
	switch {
	case err != nil:
		return err
	case found.generation != r.generation:
		return errSuperseded
	case r.filler != nil && found.Mark.Position < r.filler.known.Mark.Position:
		return errWentBack
	}
	return nil
}

func (r *rebuilder) promote(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if err := r.Write(ctx, func(Tx) error { return nil }); err != nil {
		return err
	}
	return r.shadow.Promote(ctx, func(q Querier) error { return r.checkOwner(readProgress(ctx, q)) })
}

// tidy drops the tables of a run that failed. If it cannot, the next run does.
func (r *rebuilder) tidy(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyTimeout)
	defer cancel()
	_ = r.Write(ctx, func(tx Tx) error { return tx.Clear(ctx) })
}
