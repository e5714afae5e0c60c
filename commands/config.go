// Package commands owns each realm's writer. It queues commands, decides them
// in order against state in memory, commits them in groups, and answers once
// they are durable. It also keeps the timers, snapshots and idempotency keys,
// and follows the log while another node is the writer.
package commands

import (
	"io"
	"log/slog"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/realm"
)

// The limits and defaults of a node.
const (
	// MaxRealms bounds the open files and goroutines of one node.
	MaxRealms = 256
	// MaxQueued is how many commands may wait in one realm. It is a fraction of
	// a second's work, so a caller soon hears of an overload.
	MaxQueued = 16_384
	// AnswerTimeout is the longest that a command waits for its answer.
	AnswerTimeout = 10 * time.Second
	// DefaultKeyCache takes about 15 MB in a busy realm.
	DefaultKeyCache = 200_000
	// DefaultSnapshotEvery keeps the replay after a crash to a few seconds.
	DefaultSnapshotEvery = 200_000

	// queueSlots is how many submissions fit a realm's channel. Any others wait to be sent
	// in their order, so that an idle realm keeps no room for MaxQueued.
	queueSlots = 1024
	// minGroup is the size from which a group takes only half of the commands that wait.
	minGroup = 256
	// defaultSliceBytes is about 200 expiries, or the commitments of 500 players.
	defaultSliceBytes = 128 << 10
	// storeTimeout is the longest that one call to the log may take.
	storeTimeout = 5 * time.Second
	// readPage is how many commits are asked of the log at once.
	readPage = 4096
	// The pauses between attempts on a store that is away.
	firstPause   = 20 * time.Millisecond
	longestPause = 500 * time.Millisecond
	// housekeepingEvery paces the work that no command waits for.
	housekeepingEvery = time.Second
)

// Config is what a node is made from.
type Config struct {
	Log       Log
	OpenIndex func(realm string) (Index, error)
	Snapshots Snapshots
	Secrets   realm.Secrets
	// Address is where other nodes reach this one. It is empty for an embedded
	// log, which no other process can write.
	Address string
	// Clock is the host's wall clock, which gives the time of real realms.
	Clock func() time.Time
	// Monotonic, if set, replaces the monotonic clock in the time of realms, so that a
	// simulation can let hours pass at once. Timers do not use it.
	Monotonic func() time.Duration
	// TestClock, if set, is where the time of test realms starts.
	TestClock *calendar.Instant
	// NewID, if set, replaces the random UUIDs of nodes, realms and the things in them.
	NewID func() string
	// Random, if set, replaces the system's randomness in personal keys.
	Random io.Reader
	// Yield, if set, is called before a runner looks at its inputs again. A simulation lets
	// the log and the callers who were just answered run there, so that none races the runner.
	Yield func()
	// KeyCache is how many indexed idempotency keys also stay in memory.
	KeyCache int
	// MaxUnindexed is how many keys may wait for the index before commits do. The default is 200,000.
	MaxUnindexed int
	// SliceBytes, if set, replaces how many bytes of commits the writer spends on what is
	// due before it lets the commands that wait go first.
	SliceBytes int
	// SnapshotEvery is the number of commits between snapshots.
	SnapshotEvery int64
	// Opened is called once for each realm, before anyone else can reach it.
	Opened func(*Realm) error
	// Appended is told of each durable append.
	Appended func(realm string, commits, bytes int, took time.Duration)
	Logger   *slog.Logger
}

// Snapshots keeps the latest snapshot of each realm, under its id. They are a cache:
// any error only means a longer replay. Other names hold a node's small notes.
type Snapshots interface {
	// Save replaces the realm's snapshot, whole or not at all.
	Save(realm string, write func(io.Writer) error) error
	// Load calls read only on a snapshot that is intact. If there is none, the
	// error is fs.ErrNotExist.
	Load(realm string, read func(io.Reader) error) error
}
