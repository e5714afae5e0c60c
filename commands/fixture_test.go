package commands_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/rulefiles"
	"starledger/commands/rulefiles/sample"
	"starledger/infra/datadir"
	"starledger/infra/keyfile"
	"starledger/infra/sqlite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// faultyLog is a real log whose appends a test can step into.
type faultyLog struct {
	commands.Log
	// around, if set, is given each append to make or not.
	around atomic.Pointer[func(records []commit.Record, appendThem func() error) error]
	// slow makes a read give one commit, after a second.
	slow atomic.Bool
	// head, if set, is given as the log's end.
	head atomic.Pointer[commit.Mark]
	// headless makes asking for that fail.
	headless atomic.Bool
	// lostInReplay, if set, is the first position that reads lack once a page has been read.
	lostInReplay int64
	replaying    atomic.Bool
}

func (l *faultyLog) Read(ctx context.Context, id string, after int64, limit int) ([]commit.Record, error) {
	if l.slow.Load() {
		time.Sleep(time.Second)
		limit = 1
	}
	records, err := l.Log.Read(ctx, id, after, limit)
	if l.lostInReplay > 0 && id == "main" && limit > 1 {
		l.replaying.Store(true)
	}
	if l.replaying.Load() {
		records = slices.DeleteFunc(records, func(r commit.Record) bool { return r.Position >= l.lostInReplay })
	}
	return records, err
}

func (l *faultyLog) Head(ctx context.Context, id string) (commit.Mark, error) {
	if l.headless.Load() {
		return commit.Mark{}, errors.New("the log is away")
	}
	if head := l.head.Load(); head != nil {
		return *head, nil
	}
	return l.Log.Head(ctx, id)
}

func (l *faultyLog) Append(ctx context.Context, id string, after commit.Mark, records []commit.Record) error {
	appendThem := func() error { return l.Log.Append(context.WithoutCancel(ctx), id, after, records) }
	if around := l.around.Load(); around != nil {
		return (*around)(records, appendThem)
	}
	return appendThem()
}

func (l *faultyLog) wrap(around func([]commit.Record, func() error) error) { l.around.Store(&around) }

// panickySecrets panics on drawing while it is armed.
type panickySecrets struct {
	realm.Secrets
	armed atomic.Bool
}

func (s *panickySecrets) Derive(key string, purpose realm.Purpose, uuid string, subject []byte) commit.Hash {
	if purpose == realm.ForDraw && s.armed.Load() {
		panic("armed")
	}
	return s.Secrets.Derive(key, purpose, uuid, subject)
}

type fixture struct {
	*testing.T
	*commands.Realm
	node    *commands.Node
	log     *faultyLog
	secrets *panickySecrets
	index   *faultyIndex
	logs    *lines
	// clockError is how far the host's clock is ahead.
	clockError atomic.Int64
	// rounds counts those of the runner.
	rounds atomic.Int64
	stop   func()
}

// faultyIndex is a real index whose disk can fail.
type faultyIndex struct {
	commands.Index
	full, unreadable atomic.Bool
}

func (i *faultyIndex) Add(ctx context.Context, entries []commands.IndexEntry, reached commit.Mark) error {
	if i.full.Load() {
		return errors.New("the disk is full")
	}
	return i.Index.Add(ctx, entries, reached)
}

func (i *faultyIndex) Find(ctx context.Context, digests []commands.Digest) ([]int64, int64, error) {
	if i.unreadable.Load() {
		return nil, 0, errors.New("the disk is broken")
	}
	return i.Index.Find(ctx, digests)
}

// lines collects what a node logs.
type lines struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *lines) count(part string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Count(l.text.String(), part)
}

// machine is where a node runs. shared has the log and the keys, and data its caches.
type machine struct {
	shared, data, address string
	clockError            time.Duration
	lostInReplay          int64
}

// start runs a node on the log and keys in a folder, with the player ann.
func start(t *testing.T, shared, address string) *fixture {
	return machine{shared: shared, data: t.TempDir(), address: address}.start(t)
}

func (m machine) start(t *testing.T) *fixture {
	if err := keyfile.CreateMaster(m.shared); err != nil {
		t.Fatal(err)
	}
	dir := must(datadir.Open(m.data))
	f := &fixture{T: t, index: &faultyIndex{}, logs: &lines{}}
	f.log = &faultyLog{Log: must(sqlite.OpenLog(filepath.Join(m.shared, "log.db"))), lostInReplay: m.lostInReplay}
	f.secrets = &panickySecrets{Secrets: must(keyfile.OpenMaster(m.shared))}
	f.clockError.Store(int64(m.clockError))
	f.node = commands.NewNode(commands.Config{
		Log: f.log,
		OpenIndex: func(id string) (commands.Index, error) {
			index, err := must(sqlite.OpenIndexes(dir.Index())).Open(id)
			f.index.Index = index
			return f.index, err
		},
		Snapshots:     dir.Snapshots(),
		Secrets:       f.secrets,
		Address:       m.address,
		Clock:         func() time.Time { return time.Now().Add(time.Duration(f.clockError.Load())) },
		Yield:         func() { f.rounds.Add(1) },
		KeyCache:      100,
		MaxUnindexed:  3000,
		SnapshotEvery: 1000,
		Logger:        slog.New(slog.NewTextHandler(f.logs, nil)),
		Opened:        func(*commands.Realm) error { return nil },
		Appended:      func(string, int, int, time.Duration) {},
	})
	f.stop = sync.OnceFunc(func() {
		f.node.Close()
		if err := errors.Join(f.log.Close(), dir.Close()); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(f.stop)
	if err := f.node.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	if realms := f.node.Realms(); len(realms) > 0 {
		f.Realm = realms[0]
		return f
	}
	f.Realm = must(f.node.Create(t.Context(), "main", must(rulebook.NewDraft(must(rulefiles.Load(sample.Files()))))))
	must(f.send(request("register-player", "ann", `{"player":"ann"}`)))
	return f
}

func request(name, key, body string) *catalogue.Request {
	return must(catalogue.Find(name).Parse(key, []byte(body)))
}

func grant(key string) *catalogue.Request {
	return request("grant", key, `{"player":"ann","stars":1,"reason":"r"}`)
}

func (f *fixture) send(requests ...*catalogue.Request) ([]commands.Answer, error) {
	return f.Submit(f.Context(), commit.SenderRoot, requests)
}

// balance grants a star under a key, and checks the balance that its answer gives.
func (f *fixture) balance(key string, want int) commands.Answer {
	f.Helper()
	answers, err := f.send(grant(key))
	if err != nil || string(answers[0].Result) != fmt.Sprintf(`{"balance":%d}`, want) {
		f.Fatalf("key %s: want a balance of %d, got %+v, %v", key, want, answers, err)
	}
	return answers[0]
}

func (f *fixture) until(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("gave up waiting until %s", what)
		}
	}
}

// holdAppends blocks the log until release is called, and counts each append's commits.
func (f *fixture) holdAppends() (sizes chan int, release func()) {
	sizes, gate := make(chan int, 1000), make(chan struct{})
	f.log.wrap(func(records []commit.Record, appendThem func() error) error {
		sizes <- len(records)
		<-gate
		return appendThem()
	})
	release = sync.OnceFunc(func() { close(gate) })
	f.Cleanup(release)
	return sizes, release
}
