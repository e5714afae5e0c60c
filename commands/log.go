package commands

import (
	"context"
	"errors"

	"starledger/aggregates/kernel/commit"
)

// ErrConflict says that a realm's log does not end where an append expected.
// Nothing of that append was stored.
var ErrConflict = errors.New("the log does not end at the expected commit")

// MaxReadBytes is the sum of record sizes at which a Log stops adding records
// to one read or delivery.
const MaxReadBytes = 8 << 20

// Log is the durable history of every realm, one sequence of commits each.
//
// All methods may be called at once from many goroutines, and from many
// processes unless the log is embedded. Each returns soon after its context
// ends. A log never shows part of a commit, a commit that is not yet durable,
// or a commit without all those before it. History that is missing or
// unreadable is reported as a *commit.DamageError. Any other error means that
// the store is away, and a later call may succeed. No error quotes a password.
//
// Realm ids are 1 to 40 lower-case letters, digits and hyphens.
type Log interface {
	// Realms lists the realms, in any order. It includes every realm that has a
	// commit, and may include one whose first append failed.
	Realms(ctx context.Context) ([]string, error)

	// Append stores all of the records or none, if the realm's log ends at
	// after. The records have consecutive positions from after.Position+1, and
	// their sizes sum to at most commit.MaxBytes.
	//
	// It returns nil once they are durable, also if an earlier call with the
	// same records stored them, whatever has been appended since. It returns
	// ErrConflict if the log is shorter, longer or different. After any other
	// error the outcome is unknown, and the caller sends the same records again.
	// That can also befall a call made while the same records are still on their way.
	//
	// The records' keys are durable no later than the records. One that Forget has
	// destroyed does not come back if its record is sent again.
	Append(ctx context.Context, realm string, after commit.Mark, records []commit.Record) error

	// Read returns up to limit consecutive records from position after+1. It
	// sees every append that returned before the call. It may return fewer than
	// there are, but returns none only at or past the end, or for an unknown realm.
	// If ctx's deadline passes after some records have come, it returns those and
	// no error, so that a caller on a slow link makes progress.
	Read(ctx context.Context, realm string, after int64, limit int) ([]commit.Record, error)

	// Head returns the last commit's mark, or the zero mark for an unknown realm.
	// It sees every append that returned before the call.
	Head(ctx context.Context, realm string) (commit.Mark, error)

	// Follow delivers every record from position after+1, in order and each once,
	// and then new ones as they are appended, by any process. It returns only
	// with an error: the context's, deliver's or the store's. The caller may then
	// follow again from the last record that it got.
	Follow(ctx context.Context, realm string, after int64, deliver func([]commit.Record) error) error

	// Keys returns those of some personal keys that are stored, each once and in any order.
	Keys(ctx context.Context, realm string, names []commit.KeyName) ([]commit.PersonalKey, error)

	// Forget durably destroys all keys of some players, as far as the store lets a
	// client. It may be repeated, and no new key of theirs is appended afterwards.
	Forget(ctx context.Context, realm string, players []string) error

	// String names the store for log lines and answers, without any password.
	String() string

	// Close releases the store. Calls that are under way return an error.
	Close() error
}

// A HeadLister is a Log that gives the heads of all realms in one call, so that an idle
// node need not ask for each.
type HeadLister interface {
	// Heads is Head for every realm, but for one whose head is damaged.
	Heads(ctx context.Context) (map[string]commit.Mark, error)
}

// A Watcher is a Log that tells a node of changes, so that an idle node need not keep
// asking. A node asks any other shared log once a second.
type Watcher interface {
	// NotifyRealms calls notify as soon as Realms may answer otherwise than it did
	// just after this call, which includes failing. It may call notify at once, without
	// cause and more than once. It lets go of what it holds when ctx ends.
	NotifyRealms(ctx context.Context, notify func())

	// NotifyHead does the same for the commits of one realm.
	NotifyHead(ctx context.Context, realm string, notify func())

	// WatchRetention reports the store's settings that will hide a realm's history,
	// or the empty string, at once and whenever they may have changed. It returns only
	// with an error, which is a *commit.DamageError once any history is hidden.
	WatchRetention(ctx context.Context, realm string, report func(setting string)) error
}
