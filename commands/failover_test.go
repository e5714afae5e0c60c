package commands_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/cluster"
)

// network joins nodes in memory. It implements cluster.Peers.
type network struct {
	t      *testing.T
	shared string
	peers  sync.Map // address to *peer
	cut    atomic.Bool
	// silent makes each call wait for as long as its caller does, as one to a frozen node would.
	silent atomic.Bool
}

// peer is a node with its cluster, and views that are always well.
type peer struct {
	*fixture
	net     *network
	cluster *cluster.Cluster
}

type soundViews struct{}

func (soundViews) Failure() error              { return nil }
func (soundViews) CatchingUp() bool            { return false }
func (soundViews) Admit(context.Context) error { return nil }

func newNetwork(t *testing.T) *network { return &network{t: t, shared: t.TempDir()} }

func (n *network) join(address string) *peer {
	p := &peer{fixture: start(n.t, n.shared, address), net: n}
	p.cluster = cluster.New(cluster.Config{
		Node:   p.node,
		Views:  func(string) cluster.Views { return soundViews{} },
		Peers:  n,
		Random: func(int) int { return 0 },
		Logger: slog.New(slog.NewTextHandler(p.logs, nil)),
	})
	n.peers.Store(address, p)
	ctx, cancel := context.WithCancel(n.t.Context())
	var running sync.WaitGroup
	running.Go(func() { p.cluster.Run(ctx) })
	stopNode := p.stop
	p.stop = func() {
		n.peers.CompareAndDelete(address, p)
		cancel()
		running.Wait()
		stopNode()
	}
	n.t.Cleanup(p.stop)
	return p
}

func (n *network) reach(ctx context.Context, address string) (*peer, error) {
	if n.silent.Load() {
		<-ctx.Done()
		return nil, cluster.ErrUnreachable
	}
	p, found := n.peers.Load(address)
	if !found || n.cut.Load() {
		return nil, cluster.ErrUnreachable
	}
	return p.(*peer), nil
}

func (n *network) Probe(ctx context.Context, address string) (cluster.Health, error) {
	p, err := n.reach(ctx, address)
	if err != nil {
		return cluster.Health{}, err
	}
	health, _ := p.cluster.Health() // As over HTTP, the report comes whatever the status.
	return health, nil
}

func (n *network) CheckRootKey(context.Context, string) error { return nil }

func (n *network) AskForRealm(ctx context.Context, address, _ string, to realm.WriterElected) error {
	p, err := n.reach(ctx, address)
	if err != nil {
		return err
	}
	return p.cluster.HandOver(ctx, p.Realm, to)
}

// post sends a grant as the API does.
func (p *peer) post(key string) error {
	at := func(p *peer) cluster.Work {
		return cluster.Work{Here: func(ctx context.Context) error {
			_, err := p.cluster.Submit(ctx, p.Realm, commit.SenderRoot, []*catalogue.Request{grant(key)})
			return err
		}}
	}
	work := at(p)
	work.There = func(ctx context.Context, address string) error {
		writer, err := p.net.reach(ctx, address)
		if err != nil {
			return err
		}
		return writer.cluster.AtWriter(ctx, writer.Realm, at(writer))
	}
	return p.cluster.AtWriter(p.Context(), p.Realm, work)
}

// count returns how many commits of a command the log has.
func (f *fixture) count(command string) (count int) {
	for _, record := range must(f.log.Read(f.Context(), "main", 0, 10_000)) {
		if must(realm.Open(record)).Command == command {
			count++
		}
	}
	return count
}

func TestNodesThatCannotReachEachOtherBackOffAndSayWhy(t *testing.T) {
	for advice, second := range map[string]string{"the network between the nodes": "http://b", "its own --advertise": "http://a"} {
		t.Run(second, func(t *testing.T) {
			inVirtualTime(t, func(t *testing.T) {
				net := newNetwork(t)
				net.cut.Store(true)
				a, b := net.join("http://a"), net.join(second)
				time.Sleep(30 * time.Second)
				if a.count("elect-writer") != 1 || a.logs.count(advice) != 1 || a.cluster.Conflict(a.Realm) == nil {
					t.Fatalf("idle, the writer changed %d times, and the log has %s", a.count("elect-writer"), &a.logs.text)
				}

				// The node that the callers reach gets the realm, and keeps it while they come.
				for i := range 100 {
					must(0, a.post(fmt.Sprint("a", i)))
					time.Sleep(500 * time.Millisecond)
					if err := b.post(fmt.Sprint("b", i)); err == nil || b.cluster.Fault(b.Realm) == nil {
						t.Fatalf("the other node answers %v, and has the fault %v", err, b.cluster.Fault(b.Realm))
					}
				}
				if changes := a.count("elect-writer"); changes != 2 {
					t.Errorf("the writer changed %d times", changes)
				}

				// Backing off does not make a node wait for ever for a writer that is dead.
				a.stop()
				time.Sleep(5 * time.Second)
				if err := errors.Join(b.cluster.Fault(b.Realm), b.post("last")); err != nil {
					t.Error(err)
				}
			})
		})
	}
}

func TestACommandTakesARealmBackFromAWriterThatFrozeAtOnce(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		net := newNetwork(t)
		a, b := net.join("http://a"), net.join("http://b")
		time.Sleep(time.Second)
		net.silent.Store(true)
		must(0, b.TakeOver(t.Context(), a.node.Self()))
		must(a.Sync(t.Context()))
		began := time.Now()
		if err := a.post("k"); err != nil || !a.Writing() || time.Since(began) > 5*time.Second {
			t.Errorf("after %s the command gives %v; its node writes: %t", time.Since(began), err, a.Writing())
		}
	})
}

func TestAHealthyNodeTakesOverFromOneWhoseDiskFails(t *testing.T) {
	faults := map[string]func(a *peer){
		"the index cannot be read": func(a *peer) { a.index.unreadable.Store(true) },
		"the index cannot be written": func(a *peer) {
			a.index.full.Store(true)
			body := `{"player":"nobody","stars":1,"reason":"r"}`
			// Commands go on until the most keys wait for the index.
			for round := 0; a.Fault() == nil; round++ {
				requests := make([]*catalogue.Request, 1000)
				refused := *request("grant", "k", body)
				for i := range requests {
					requests[i] = new(refused)
					requests[i].Key = fmt.Sprint(round, "-", i)
				}
				_, _ = a.send(requests...) // The last ones meet the fault.
				time.Sleep(100 * time.Millisecond)
			}
		},
	}
	for name, fail := range faults {
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(t *testing.T) {
				net := newNetwork(t)
				a, b := net.join("http://a"), net.join("http://b")
				fail(a)
				began := time.Now()
				for b.post("k") != nil && time.Since(began) < 5*time.Second {
					time.Sleep(100 * time.Millisecond)
				}
				health, err := a.cluster.Health()
				if !b.Writing() || err == nil || !slices.Equal(health.Unavailable, []string{"main"}) {
					t.Fatalf("the other node writes: %t; the health is %+v, %v", b.Writing(), health, err)
				}
				a.index.full.Store(false)
				a.index.unreadable.Store(false)
				time.Sleep(20 * time.Second)
				if err := errors.Join(a.cluster.Fault(a.Realm), a.post("again")); err != nil {
					t.Errorf("with its disk mended: %v", err)
				}
			})
		})
	}
}

func TestAWriterThatIsLoadingKeepsItsRealmWhileItMakesProgress(t *testing.T) {
	inVirtualTime(t, func(t *testing.T) {
		net := newNetwork(t)
		a := net.join("http://a")
		for i := range 30 {
			must(0, a.post(fmt.Sprint("k", i)))
		}
		b := net.join("http://b")
		// A conflict makes the writer load again, and the log now gives a commit a second.
		a.log.slow.Store(true)
		a.log.wrap(func([]commit.Record, func() error) error {
			a.log.around.Store(nil)
			return commands.ErrConflict
		})
		if err := a.post("during"); err == nil {
			t.Fatal("the load was not slow")
		}
		health, _ := a.cluster.Health()
		time.Sleep(15 * time.Second)
		if loading, _ := a.Loading(); !loading || b.Writing() || !slices.Equal(health.Loading, []string{"main"}) {
			t.Errorf("loading: %t; the other node writes: %t; the health was %+v", loading, b.Writing(), health)
		}
		a.log.slow.Store(false)
	})
}
