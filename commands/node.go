package commands

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
)

// Node is one process's part in a ledger: every realm of the log, each either
// written or followed.
type Node struct {
	config Config
	store  Store
	clock  steadyClock
	self   realm.WriterElected
	ctx    context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup

	// realms is replaced, never changed, and only while opening is held.
	realms    atomic.Pointer[map[string]*Realm]
	opening   sync.Mutex
	discovery sharedCall[struct{}]
	watching  sync.Once
	ticking   sync.Once
	// unopened maps the ids of realms to why they could not be opened.
	unopened sync.Map
	// away holds the error of the last look at the log, while that failed.
	away atomic.Pointer[UnavailableError]
}

// NewNode returns a node that has opened nothing yet.
func NewNode(config Config) *Node {
	if config.NewID == nil {
		config.NewID = newID
	}
	if config.Random == nil {
		config.Random = rand.Reader
	}
	if config.Monotonic == nil {
		started := time.Now()
		config.Monotonic = func() time.Duration { return time.Since(started) }
	}
	n := &Node{
		config: config,
		store:  Store{Log: config.Log},
		clock:  steadyClock{wall: config.Clock, monotonic: config.Monotonic, logger: config.Logger},
		self:   realm.WriterElected{Node: config.NewID(), Address: config.Address},
	}
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.realms.Store(&map[string]*Realm{})
	n.discovery.call = func() (struct{}, error) { return struct{}{}, n.discover() }
	return n
}

// Self returns the node's name and address, as the log records them.
func (n *Node) Self() realm.WriterElected { return n.self }

// LogName names the log's store, without any password.
func (n *Node) LogName() string { return n.config.Log.String() }

// Shared reports whether other nodes may use the same log.
func (n *Node) Shared() bool { return n.config.Address != "" }

// TestMode reports whether the node runs on the test clock.
func (n *Node) TestMode() bool { return n.config.TestClock != nil }

// Open begins to load the log's realms. It returns an *UnavailableError while the log
// is away, and may then be called again. Any other error means that the node should not go on.
func (n *Node) Open(ctx context.Context) error {
	if _, err := n.discovery.do(ctx); err != nil {
		return err
	}
	for _, cause := range n.Unopened() {
		if !errors.Is(cause, ErrImporting) {
			return cause
		}
	}
	if n.Shared() {
		n.watching.Do(func() { n.tasks.Go(n.watch) })
	}
	return nil
}

// Start is Open, and then waits until each realm has loaded or has a fault. It fails
// if all have one, or if one does not suit this process's settings.
func (n *Node) Start(ctx context.Context) error {
	if err := n.Open(ctx); err != nil {
		return err
	}
	var faults []error
	var passing error
	realms := n.Realms()
	for _, r := range realms {
		s, err := r.await(ctx, func(s *status) bool { return s.facts != nil || s.fault != nil })
		if err != nil {
			return err
		}
		if s.fault == nil {
			continue
		}
		if setup, ok := errors.AsType[*SetupError](s.fault); ok {
			return setup
		}
		faults = append(faults, s.fault.Cause)
		if !s.fault.Halted {
			passing = s.fault
		}
	}
	if len(faults) < len(realms) {
		return nil
	}
	return cmp.Or(passing, errors.Join(faults...))
}

// Close finishes the appends that are under way and saves each realm's caches.
func (n *Node) Close() {
	n.opening.Lock()
	n.stop()
	n.opening.Unlock()
	n.tasks.Wait()
}

// Fault returns why the log is away, or nil.
func (n *Node) Fault() *UnavailableError { return n.away.Load() }

func (n *Node) logAway(err error) *UnavailableError { return n.store.Away(err) }

// discover opens the realms of the log that are not open yet. One that cannot be
// opened does not keep the others from it.
func (n *Node) discover() error {
	ctx, cancel := context.WithTimeout(n.ctx, storeTimeout)
	defer cancel()
	ids, err := RealmsOf(ctx, n.config.Log)
	if err != nil {
		return n.logAway(err)
	}
	for _, id := range ids {
		if (*n.realms.Load())[id] != nil {
			continue
		}
		head, err := n.config.Log.Head(ctx, id)
		if err != nil && !isDamage(err) {
			return n.logAway(err)
		}
		if head.Position == 0 && err == nil {
			continue
		}
		_, err = n.open(ctx, id)
		if _, away := errors.AsType[*UnavailableError](err); away {
			return err
		}
		if err == nil {
			continue
		}
		if _, known := n.unopened.Swap(id, err); !known {
			n.config.Logger.Warn("a realm is not served", "realm", id, "cause", err)
		}
	}
	return nil
}

// Unopened returns why each realm of the log that is not open is not.
func (n *Node) Unopened() map[string]error {
	causes := map[string]error{}
	for id, cause := range n.unopened.Range {
		if (*n.realms.Load())[id.(string)] == nil {
			causes[id.(string)] = cause.(error)
		}
	}
	return causes
}

func (n *Node) open(ctx context.Context, id string) (*Realm, error) {
	imported, err := n.store.CheckWhole(ctx, id)
	if err != nil {
		return nil, err
	}
	n.opening.Lock()
	defer n.opening.Unlock()
	realms := *n.realms.Load()
	if r := realms[id]; r != nil {
		return r, nil
	}
	if n.ctx.Err() != nil {
		return nil, unavailable("the node is stopping")
	}
	index, err := n.config.OpenIndex(id)
	if err != nil {
		return nil, fmt.Errorf("open the key index of realm %s: %w", id, err)
	}
	r := newRealm(n, id, index)
	if err := n.config.Opened(r); err != nil {
		return nil, errors.Join(err, index.Close())
	}
	realms = maps.Clone(realms)
	realms[id] = r
	n.realms.Store(&realms)
	n.tasks.Go(func() { r.run(n.ctx, imported.Writer) })
	n.ticking.Do(func() { n.tasks.Go(n.keepHouse) })
	return r, nil
}

// Realms returns the open realms, in order of id.
func (n *Node) Realms() []*Realm {
	return slices.SortedFunc(maps.Values(*n.realms.Load()), func(a, b *Realm) int { return strings.Compare(a.id, b.id) })
}

// SyncAll returns every realm that was created before the call, on any node. Each has
// seen every commit answered before the call, unless it has a fault or is loading.
func (n *Node) SyncAll(ctx context.Context) ([]*Realm, error) {
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	if _, err := n.discovery.do(ctx); err != nil {
		return nil, err
	}
	ctx, cancel = context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	realms := n.Realms()
	var syncs errgroup.Group
	for _, r := range realms {
		syncs.Go(func() error {
			if r.Fault() != nil {
				return nil
			}
			_, err := r.Sync(ctx)
			if loading, _ := r.Loading(); loading || r.Fault() != nil {
				return nil
			}
			return err
		})
	}
	return realms, syncs.Wait()
}

// Realm returns a realm, or ErrUnknownRealm.
func (n *Node) Realm(ctx context.Context, id string) (*Realm, error) {
	r := (*n.realms.Load())[id]
	if r == nil && n.Shared() && realm.CheckID(id) == nil {
		if _, err := n.discovery.do(ctx); err != nil {
			return nil, err
		}
		r = (*n.realms.Load())[id]
	}
	if r != nil {
		return r, nil
	}
	cause := n.Unopened()[id]
	switch {
	case cause == nil:
		return nil, fmt.Errorf("%w: %.64q", ErrUnknownRealm, id)
	case errors.Is(cause, ErrImporting):
		return nil, cause
	default:
		return nil, &UnavailableError{Cause: cause}
	}
}

// Create makes a realm with a first rule set, and this node as its writer.
func (n *Node) Create(ctx context.Context, id string, draft rulebook.Draft) (*Realm, error) {
	now := n.now(0)
	realms := n.Realms()
	for _, r := range realms {
		if r.id == id {
			return nil, fmt.Errorf("%w: %s", ErrRealmExists, id)
		}
		if n.TestMode() {
			now = max(now, r.Now())
		}
	}
	if len(realms) >= MaxRealms {
		return nil, ErrTooManyRealms
	}
	if _, err := n.store.CheckWhole(ctx, id); err != nil {
		return nil, err
	}
	header := commit.Header{
		Format:    commit.Format,
		At:        now,
		Command:   "create-realm",
		Sender:    commit.SenderRoot,
		Rules:     1,
		MasterKey: n.config.Secrets.Current(),
	}
	created, err := realm.Create(n.config.Secrets, id, n.config.NewID(), n.TestMode())
	if err != nil {
		return nil, err
	}
	_, record, err := commit.Seal(commit.Mark{}, header, []commit.Event{
		created,
		rulebook.Rulebook{}.Publish(draft, now),
		&n.self,
	})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	err = n.store.AppendWithin(ctx, AnswerTimeout, id, commit.Mark{}, record)
	if err != nil && !errors.Is(err, ErrConflict) {
		return nil, &UnavailableError{Cause: err}
	}
	r, openErr := n.open(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("%w: %s", ErrRealmExists, id)
	}
	if openErr == nil {
		_, openErr = r.Sync(ctx)
	}
	return r, openErr
}

// Secrets returns the node's master keys.
func (n *Node) Secrets() realm.Secrets { return n.config.Secrets }
