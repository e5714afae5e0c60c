package simulation

import (
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/projections"
)

// use makes one call to a cache. It takes time, and may fail before or after its effect.
func (p *process) use(ctx context.Context, d *rand.Rand, longest time.Duration, fails fault, effect func() error) error {
	if err := p.pass(ctx, upTo(d, longest)); err != nil {
		return err
	}
	if err := p.mayFail(d, fails); err != nil {
		return err
	}
	if err := effect(); err != nil {
		return err
	}
	return errors.Join(p.pass(ctx, upTo(d, longest)), p.mayFail(d, fails))
}

// toDisk surrounds a write to the machine's disk with chances to crash.
func (p *process) toDisk(d *rand.Rand, write func() error) func() error {
	return func() error {
		if p.diskFull.on() {
			return errDiskFull
		}
		if err := p.mayCrash(d, crashInCache); err != nil {
			return err
		}
		return errors.Join(write(), p.mayCrash(d, crashInCache))
	}
}

// storedIndex is an index on a machine's disk.
type storedIndex struct {
	mu        sync.Mutex
	positions map[commands.Digest]int64
	// marks has the mark of each addition.
	marks []commit.Mark
}

func (s *storedIndex) reached() commit.Mark {
	if len(s.marks) == 0 {
		return commit.Mark{}
	}
	return s.marks[len(s.marks)-1]
}

// loseEnd keeps only a part of the additions.
func (s *storedIndex) loseEnd(keep float64) {
	s.marks = s.marks[:int(keep*float64(len(s.marks)))]
	maps.DeleteFunc(s.positions, func(_ commands.Digest, position int64) bool { return position > s.reached().Position })
}

type faultyIndex struct {
	*process
	realm  *history
	stored *storedIndex
}

func (p *process) openIndex(id string) (commands.Index, error) {
	h := p.w.history(id)
	return faultyIndex{process: p, realm: h, stored: p.indexes[h.index]}, nil
}

func (i faultyIndex) dice(ctx context.Context, call string, about int64) *rand.Rand {
	return i.process.dice(ctx, call, int64(i.realm.index), about)
}

func (i faultyIndex) call(ctx context.Context, d *rand.Rand, effect func() error) error {
	longest := time.Millisecond
	if i.w.strikes(d, indexLags) {
		longest = 400 * time.Millisecond
	}
	return i.use(ctx, d, longest, indexFails, func() error {
		i.stored.mu.Lock()
		defer i.stored.mu.Unlock()
		return effect()
	})
}

func (i faultyIndex) Reached(ctx context.Context) (mark commit.Mark, err error) {
	err = i.call(ctx, i.dice(ctx, "reached", 0), func() error {
		mark = i.stored.reached()
		return nil
	})
	return mark, err
}

func (i faultyIndex) Find(ctx context.Context, digests []commands.Digest) (positions []int64, reached int64, err error) {
	err = i.call(ctx, i.dice(ctx, "find", int64(len(digests))), func() error {
		for _, digest := range digests {
			positions = append(positions, i.stored.positions[digest])
		}
		reached = i.stored.reached().Position
		return nil
	})
	return positions, reached, err
}

func (i faultyIndex) Add(ctx context.Context, entries []commands.IndexEntry, reached commit.Mark) error {
	d := i.dice(ctx, "add", reached.Position)
	return i.call(ctx, d, i.toDisk(d, func() error {
		for _, entry := range entries {
			i.stored.positions[entry.Digest] = entry.Position
		}
		i.stored.marks = append(i.stored.marks, reached)
		return nil
	}))
}

// Reset is only for an index that has commits which the log lost.
func (i faultyIndex) Reset(ctx context.Context) error {
	i.w.locked(func() {
		if i.realm.era() == 0 {
			i.w.failf("the index of realm %s is ahead of the log, or from another history", i.realm.id)
		}
	})
	d := i.dice(ctx, "reset", 0)
	return i.call(ctx, d, i.toDisk(d, func() error {
		i.stored.loseEnd(0)
		return nil
	}))
}

func (faultyIndex) Close() error { return nil }

// faultySnapshots are real files.
type faultySnapshots struct{ *process }

// call takes no time for one of the node's notes. The node holds a mutex meanwhile, and
// virtual time stands still while a goroutine waits for one.
func (s faultySnapshots) call(name string, d *rand.Rand, longest time.Duration, effect func() error) error {
	if s.w.history(name) != nil {
		return s.use(s.ctx, d, longest, snapshotFails, effect)
	}
	if err := errors.Join(s.ctx.Err(), s.mayFail(d, snapshotFails)); err != nil {
		return err
	}
	return effect()
}

func (s faultySnapshots) Save(name string, write func(io.Writer) error) error {
	d := s.dice(s.ctx, "save "+name)
	return s.call(name, d, 20*latency, s.toDisk(d, func() error { return s.dir.Snapshots().Save(name, write) }))
}

func (s faultySnapshots) Load(name string, read func(io.Reader) error) error {
	return s.call(name, s.dice(s.ctx, "load "+name), latency, func() error { return s.dir.Snapshots().Load(name, read) })
}

// faultyStore gives a process its machine's views, which are real SQLite.
type faultyStore struct{ *process }

func (s faultyStore) Open(id string) (projections.Database, error) {
	return faultyViews{process: s.process, id: id, stored: s.views[s.w.history(id).index]}, nil
}
func (faultyStore) String() string { return "simulated views" }
func (faultyStore) Close() error   { return nil }

type faultyViews struct {
	*process
	id     string
	stored *storedViews
}

func (v faultyViews) Read(ctx context.Context, read func(projections.Querier) error) error {
	return v.use(ctx, v.dice(ctx, "query "+v.id), latency, viewsFail, func() error {
		if v.stored.down.on() {
			return errInjected
		}
		return v.stored.Read(ctx, read)
	})
}

func (v faultyViews) Write(ctx context.Context, write func(projections.Tx) error) error {
	return v.use(ctx, v.dice(ctx, "project "+v.id), latency, viewsFail, func() error {
		switch {
		case v.stored.down.on():
			return errInjected
		case v.diskFull.on() && !v.w.sharedViews:
			return errDiskFull
		case v.stored.panicking.on():
			return v.stored.Write(ctx, func(tx projections.Tx) error { return write(panickingTx{tx}) })
		}
		return v.stored.Write(ctx, write)
	})
}

func (v faultyViews) Indexes(ctx context.Context) ([]projections.Index, error) {
	return v.stored.Indexes(ctx)
}

func (v faultyViews) Shadow() (projections.Shadow, error) { return v.stored.Shadow() }
func (faultyViews) Close() error                          { return nil }

// panickingTx stands for a fold with a bug: commits are read, and never stored.
type panickingTx struct{ projections.Tx }

func (panickingTx) Put(context.Context, *projections.Table, []any) error { panic(errInjected) }
