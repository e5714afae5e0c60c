// Package node wires the parts of a node together, and starts and stops them
// in the right order.
package node

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/charset"
	"starledger/api"
	"starledger/api/webhooks"
	"starledger/commands"
	"starledger/commands/cluster"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
	"starledger/infra/metrics"
	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/all"
)

// MainRealm is the realm that a first start creates.
const MainRealm = "main"

const (
	// drainTimeout is longer than any command waits for its answer.
	drainTimeout = commands.AnswerTimeout + 2*time.Second
	// retryEvery and lookTimeout pace the looks at a log that is away at the start.
	retryEvery  = 500 * time.Millisecond
	lookTimeout = 5 * time.Second
)

// Options are the settings of `starledger serve`.
type Options struct {
	Data string
	// Keys is the folder of the two key files. It defaults to Data.
	Keys   string
	Listen string
	// Advertise is where other nodes reach this one. It defaults to Listen.
	Advertise string
	// Log and Views are URLs, or empty for SQLite in Data.
	Log   string
	Views string
	// Rules is a folder, or empty for the sample game.
	Rules string
	// RulesEncoding takes the place of the encoding that its rules.yaml names.
	RulesEncoding charset.Encoding
	TestClock     *calendar.Instant
	// ClockError is added to the host's clock. Only tests set it.
	ClockError time.Duration
	KeyCache   int
	// SnapshotEvery defaults to commands.DefaultSnapshotEvery.
	SnapshotEvery int64
	TLSCert       string
	TLSKey        string
	TLSCA         string
	// ClientTimeout and MaxConnections have defaults.
	ClientTimeout  time.Duration
	MaxConnections int
	Limits         api.Limits
	Webhooks       webhooks.Options
	Logger         *slog.Logger
}

// Ledger is a node that is serving.
type Ledger struct {
	URL         string
	RootKey     string
	RootKeyFile string
	// Stores names the log and the views.
	Stores [2]string
	// Created is true if this start created the main realm.
	Created bool
	// Notice says that the given rules were not used, or is empty.
	Notice string
	// Failed yields an error if the node stops serving by itself.
	Failed <-chan error
	// Routes has the method and pattern of everything that the node serves.
	Routes []string

	options Options
	ring    *keyfile.Keyring
	views   *projections.Views
	cluster *cluster.Cluster
	hooks   *webhooks.Hub
	// readers follow the realms, and stop before those do.
	readers *tasks
	gate    api.Gate
	http    *http.Server
	closers []func() error
}

// Start returns once the node is ready. Until then what has not loaded answers 503,
// and it waits for as long as its log is away.
func Start(ctx context.Context, options Options) (*Ledger, error) {
	options.Keys = cmp.Or(options.Keys, options.Data)
	l := &Ledger{options: options, RootKeyFile: filepath.Join(options.Keys, keyfile.RootName)}
	if err := l.start(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close answers the requests that are under way, and then closes everything.
func (l *Ledger) Close() error {
	var err error
	if l.http != nil {
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		if l.http.Shutdown(ctx) != nil {
			err = l.http.Close()
		}
	}
	for _, closer := range slices.Backward(l.closers) {
		err = errors.Join(err, closer())
	}
	l.closers = nil
	return err
}

func (l *Ledger) onClose(closer func() error) { l.closers = append(l.closers, closer) }

func (l *Ledger) start(ctx context.Context) error {
	o := l.options
	secure, err := loadTLS(o)
	if err != nil {
		return err
	}
	dir, err := datadir.Open(o.Data)
	if err != nil {
		return err
	}
	l.onClose(dir.Close)
	log, err := openLog(o)
	if err != nil {
		return err
	}
	l.onClose(log.Close)
	store, err := openViews(o, dir)
	if err != nil {
		return err
	}
	l.onClose(store.Close)
	l.Stores = [2]string{log.String(), store.String()}
	listener, err := net.Listen("tcp", o.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	l.serve(listener, secure.server)

	l.views = projections.New(store, o.Logger, all.Views)
	return l.startNode(ctx, log, dir, listener.Addr(), secure.peers)
}

// startNode opens the realms, and lets the API serve each as soon as it has loaded.
func (l *Ledger) startNode(ctx context.Context, log commands.Log, dir *datadir.Dir, listening net.Addr, peerTLS *tls.Config) error {
	config, err := l.nodeConfig(ctx, log, dir, listening)
	if err != nil {
		return err
	}
	gauges := metrics.New()
	config.Appended = gauges.Appended
	config.Opened = func(r *commands.Realm) error { return l.project(r, gauges) }
	node := commands.NewNode(config)
	l.onClose(func() error {
		err := l.views.Close()
		node.Close()
		return err
	})
	l.hooks = webhooks.NewHub(webhooks.Config{Options: l.options.Webhooks, Secrets: l.ring, Logger: l.options.Logger})
	l.readers = newTasks()
	l.onClose(l.readers.close)

	peers := api.NewPeers(l.RootKey, peerTLS)
	l.cluster = cluster.New(cluster.Config{
		Node:   node,
		Views:  func(id string) cluster.Views { return l.views.Realm(id) },
		Peers:  peers,
		Random: rand.IntN,
		Logger: l.options.Logger,
	})
	server := api.New(api.Config{
		Node:       node,
		Views:      l.views,
		Cluster:    l.cluster,
		Peers:      peers,
		RootKey:    l.RootKey,
		MasterKeys: api.MasterKeys{Current: l.ring.Current(), Held: l.ring.IDs()},
		Limits:     l.options.Limits,
		Metrics:    gauges,
		Logger:     l.options.Logger,
	})
	l.http.RegisterOnShutdown(server.EndFeeds)
	l.Routes = server.Routes()
	l.gate.Open(server)

	if err := l.retryWhileLogIsAway(ctx, func() error { return node.Start(ctx) }); err != nil {
		return err
	}
	if err := l.retryWhileLogIsAway(ctx, func() error { return l.ensureMain(ctx, node) }); err != nil {
		return err
	}
	l.runInBackground(ctx, server, peers)
	l.settle(ctx, node)
	server.Started()
	return nil
}

func (l *Ledger) runInBackground(ctx context.Context, server *api.Server, peers *api.Peers) {
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { l.cluster.Run(ctx) })
	running.Go(func() { server.SaveKeyUses(ctx) })
	l.onClose(func() error {
		stop()
		running.Wait()
		peers.Close()
		return nil
	})
}

func (l *Ledger) nodeConfig(
	ctx context.Context, log commands.Log, dir *datadir.Dir, listening net.Addr,
) (config commands.Config, err error) {
	o := l.options
	indexes, err := sqlite.OpenIndexes(dir.Index())
	if err != nil {
		return config, err
	}
	config = commands.Config{
		Log:           log,
		OpenIndex:     indexes.Open,
		Snapshots:     dir.Snapshots(),
		Clock:         func() time.Time { return time.Now().Add(o.ClockError) },
		TestClock:     o.TestClock,
		KeyCache:      o.KeyCache,
		SnapshotEvery: cmp.Or(o.SnapshotEvery, commands.DefaultSnapshotEvery),
		Logger:        o.Logger,
	}
	if o.Log != "" {
		if config.Address, err = advertised(o, listening); err != nil {
			return config, err
		}
	}
	l.ring, err = l.openKeys(ctx, log, dir)
	config.Secrets = l.ring
	return config, err
}

// retryWhileLogIsAway repeats a step while a log on the network is away. An embedded log
// that fails will not mend by itself.
func (l *Ledger) retryWhileLogIsAway(ctx context.Context, step func() error) error {
	for said := ""; ; {
		err := step()
		if _, away := errors.AsType[*commands.UnavailableError](err); !away || l.options.Log == "" || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if err.Error() != said {
			said = err.Error()
			l.gate.Explain(said)
			l.options.Logger.Error("waiting for the log", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryEvery):
		}
	}
}
