package ledgertest

import (
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"

	"starledger/aggregates/kernel/calendar"
	"starledger/cmd/internal/node"
	"starledger/commands"
	"starledger/infra/storetest/esdbtest"
	"starledger/infra/storetest/pgtest"
)

// Setup is a kind of log with a kind of view store.
type Setup struct {
	Log   string
	Views string
}

// The kinds of store. ESDBDouble is the test server, not EventStoreDB.
const (
	SQLite     = "sqlite"
	Postgres   = "postgres"
	ESDBDouble = "esdb-double"
)

// Embedded is the default set-up.
var Embedded = Setup{SQLite, SQLite}

// Setups pairs every log with either view store.
var Setups = []Setup{
	Embedded, {Postgres, Postgres}, {ESDBDouble, Postgres},
	{SQLite, Postgres}, {Postgres, SQLite}, {ESDBDouble, SQLite},
}

// ScenarioSetups is Setups in CI, and elsewhere the embedded set-up alone, which
// keeps a developer's run short.
func ScenarioSetups() []Setup {
	if os.Getenv("CI") != "" {
		return Setups
	}
	return []Setup{Embedded}
}

func (s Setup) String() string { return s.Log + "+" + s.Views }

// Stores makes empty stores of one set-up.
type Stores struct {
	Setup
	// Server is nil unless the set-up uses PostgreSQL.
	Server *pgtest.Server
}

// Prepare starts what the set-up needs, or skips the test.
func (s Setup) Prepare(t testing.TB) Stores {
	stores := Stores{Setup: s}
	if s.Log == Postgres || s.Views == Postgres {
		stores.Server = pgtest.Start(t)
	}
	return stores
}

// URLs returns a new log and new views, as the flags of serve take them.
func (s Stores) URLs(t testing.TB) (log, views string) {
	var database string
	if s.Server != nil {
		database = s.Server.NewDatabase(t)
	}
	switch s.Log {
	case Postgres:
		log = database
	case ESDBDouble:
		log = esdbtest.Start(t).URL()
	}
	if s.Views == Postgres {
		views = database
	}
	return log, views
}

// Start is when a test ledger's clock starts: noon on a Wednesday in Lima.
const Start = "2027-01-06T12:00:00-05:00"

// Node is a ledger that runs in the test's process. It calls with the root key.
type Node struct {
	Caller
	Options node.Options
	Logs    *Logs
	running *node.Ledger
}

// Options returns the settings of a test ledger on new stores.
func (s Stores) Options(t testing.TB, game Game) node.Options {
	start, err := calendar.ParseInstant(Start)
	if err != nil {
		t.Fatal(err)
	}
	options := node.Options{Data: t.TempDir(), Listen: "127.0.0.1:0", TestClock: &start, KeyCache: commands.DefaultKeyCache}
	// Whatever URL a test gives a webhook, nothing is sent to it. See ToReceivers.
	options.Webhooks.Off = true
	if game != nil {
		options.Rules = game.Dir(t)
	}
	options.Log, options.Views = s.URLs(t)
	return options
}

// Serve starts a ledger, which the test's cleanup stops.
func Serve(t testing.TB, options node.Options) *Node {
	t.Helper()
	n := &Node{Caller: Caller{T: t, Realm: node.MainRealm}, Options: options, Logs: &Logs{}}
	t.Cleanup(func() {
		n.Stop()
		if t.Failed() {
			t.Logf("the ledger logged:\n%.20000s", n.Logs)
		}
	})
	n.Restart()
	return n
}

// TryStart starts the stopped ledger, or returns why it will not start.
func (n *Node) TryStart() (err error) {
	n.Options.Logger = slog.New(slog.NewTextHandler(n.Logs, nil))
	if n.running, err = node.Start(n.T.Context(), n.Options); err == nil {
		n.URL, n.Key = n.running.URL, n.running.RootKey
	}
	return err
}

// Restart stops the ledger if it runs, and starts it with its options as they are now.
func (n *Node) Restart() {
	n.T.Helper()
	n.Stop()
	if err := n.TryStart(); err != nil {
		n.T.Fatal(err)
	}
	n.Ready()
}

// Routes has the method and pattern of everything that the running ledger serves.
func (n *Node) Routes() []string { return n.running.Routes }

// Stop shuts the ledger down cleanly.
func (n *Node) Stop() {
	if n.running != nil {
		Client.CloseIdleConnections()
		if err := n.running.Close(); err != nil {
			n.T.Errorf("stop: %v", err)
		}
		n.running = nil
	}
}

// Logs collects what a ledger prints.
type Logs struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *Logs) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *Logs) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Shared returns the path of reference data that is kept beside the checkout,
// and skips the test if it is not there.
func Shared(t testing.TB, path string) string {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		t.Skipf("skipped: the reference data %s is not here", path)
	}
	return path
}
