package simulation

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"sync"
	"time"

	"github.com/google/uuid"

	"starledger/commands"
	"starledger/commands/cluster"
	"starledger/projections"
	"starledger/projections/all"
)

// process is one life of a node. Once it is killed, nothing that it does has any
// effect, and nobody hears from it.
type process struct {
	*machine
	born          time.Time
	ctx, stopping context.Context
	kill, stop    context.CancelFunc
	node          *commands.Node
	cluster       *cluster.Cluster
	projected     *projections.Views
	// realms maps ids to the *commands.Realm that the node has opened.
	realms sync.Map

	belief belief
	// The world's mutex guards these. tenures has one for each realm, and readEnded is
	// when the last read of the log returned.
	tenures   []tenure
	readEnded time.Time
}

func (m *machine) newProcess(d *rand.Rand) *process {
	p := &process{machine: m, born: time.Now(), tenures: make([]tenure, len(m.w.realms))}
	p.ctx, p.kill = context.WithCancel(context.Background())
	p.stopping, p.stop = context.WithCancel(p.ctx)
	address := m.address
	if m.misaddressed.on() {
		address = m.next().address
	}
	logger := slog.New(slog.DiscardHandler)
	if *verbose {
		logger = slog.New(slog.NewTextHandler(os.Stdout, nil)).With("node", m.index)
	}
	p.projected = projections.New(faultyStore{p}, logger, all.Views)
	p.node = commands.NewNode(commands.Config{
		Log:           faultyLog{p},
		OpenIndex:     p.openIndex,
		Snapshots:     faultySnapshots{p},
		Secrets:       secrets{},
		Address:       address,
		Clock:         p.now,
		Monotonic:     m.w.uptime,
		NewID:         seededIDs(d.Uint64()),
		Random:        seededBytes(d.Uint64()),
		Yield:         func() { time.Sleep(time.Nanosecond) },
		KeyCache:      oneOf(d, 0, 4, 50, 1000),
		SliceBytes:    m.w.sliceBytes(),
		SnapshotEvery: int64(50 + d.IntN(400)),
		Opened:        p.opened,
		Appended:      func(string, int, int, time.Duration) {},
		Logger:        logger,
	})
	p.cluster = cluster.New(cluster.Config{
		Node:   p.node,
		Views:  func(id string) cluster.Views { return p.projected.Realm(id) },
		Peers:  network{p},
		Random: func(n int) int { return p.dice(p.ctx, "cluster").IntN(n) },
		Logger: logger,
	})
	m.latest.Store(p)
	for _, h := range m.w.realms {
		h.locked(func() { h.witness(p, m.indexes[h.index].reached()) })
	}
	return p
}

// sliceBytes is so small in every third world that a round commits one due thing, and
// commands go ahead of the rest, as they do in a large realm.
func (w *world) sliceBytes() int {
	if w.seed%3 == 2 {
		return 1
	}
	return 0
}

// randomBytes follow from a seed, and can be read by several goroutines.
type randomBytes struct {
	mu     sync.Mutex
	source *rand.ChaCha8
}

func seededBytes(seed uint64) *randomBytes {
	return &randomBytes{source: rand.NewChaCha8([32]byte(fmt.Appendf(nil, "%032d", seed)))}
}

func (r *randomBytes) Read(into []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.source.Read(into)
}

func seededIDs(seed uint64) func() string {
	source := seededBytes(seed)
	return func() string { return uuid.Must(uuid.NewRandomFromReader(source)).String() }
}

func (p *process) opened(r *commands.Realm) error {
	p.realms.Store(r.ID(), r)
	return p.projected.Add(pausingSource{r})
}

// realm returns nil for a realm that the node has not opened.
func (p *process) realm(h *history) *commands.Realm {
	if r, opened := p.realms.Load(h.id); opened {
		return r.(*commands.Realm)
	}
	return nil
}

// run starts the node as `serve` does, and returns once it was stopped or killed.
func (p *process) run(d *rand.Rand) {
	p.up.Store(p)
	for p.stopping.Err() == nil {
		err := p.node.Start(p.stopping)
		time.Sleep(upTo(d, latency))
		if err == nil {
			p.cluster.Run(p.stopping)
			break
		}
		if !transient(err) && p.ctx.Err() == nil {
			p.w.must(fmt.Errorf("a node cannot start: %w", err))
		}
		_ = p.pass(p.stopping, upTo(d, time.Second))
	}
	<-p.stopping.Done()
	time.Sleep(upTo(d, time.Microsecond))
	p.up.Store(nil)
	p.node.Close()
	p.kill()
}

// create makes a realm, on any node.
func (w *world) create(d *rand.Rand, h *history) {
	h.persist(d, w.machines, "the creation", func() error {
		p := oneOf(d, w.machines...).up.Load()
		if p == nil {
			return errDown
		}
		_, err := p.node.Create(p.ctx, h.id, h.game.Draft)
		if errors.Is(err, commands.ErrRealmExists) && p.realm(h) != nil {
			return nil
		}
		return err
	})
}

// transient reports whether an error is one after which a caller tries again.
func transient(err error) bool {
	if fault, ok := errors.AsType[*commands.UnavailableError](err); ok {
		return !fault.Halted && !damaged(err)
	}
	return errors.As(err, new(*projections.UnavailableError)) && !damaged(err) ||
		errors.Is(err, errDown) || errors.Is(err, commands.ErrStillReading)
}

// excuses reports whether a node may answer with an error. The caller holds mu.
func (h *history) excuses(err error) bool {
	// A node can miss a commit in the log before it has noticed the rewind.
	fault, _ := errors.AsType[*commands.UnavailableError](err)
	missed := damaged(err) && h.era() > 0 && (fault == nil || !fault.Halted)
	return transient(err) || missed
}

// caller is the key of a context's value that tells one request from another.
type caller struct{}

// dice returns the luck of one call to a store or another node.
func (p *process) dice(ctx context.Context, call string, about ...int64) *rand.Rand {
	who, _ := ctx.Value(caller{}).(int64)
	return p.w.dice(call, append(about, int64(p.index), who)...)
}

// pass lets some time pass within a call.
func (p *process) pass(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	case <-p.ctx.Done():
	}
	return errors.Join(ctx.Err(), p.ctx.Err())
}

// mayCrash kills the process if a fault strikes.
func (p *process) mayCrash(d *rand.Rand, f fault) error {
	if p.w.strikes(d, f) {
		p.kill()
	}
	return p.ctx.Err()
}

// mayFail returns an error if a fault strikes.
func (p *process) mayFail(d *rand.Rand, f fault) error {
	if p.w.strikes(d, f) {
		return errInjected
	}
	return nil
}
