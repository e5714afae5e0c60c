// Package logtest owns the contract suite that every commands.Log must pass,
// and the sample records that it and the logs' own tests are made of.
package logtest

import (
	"context"
	"errors"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

// hangGuard ends a case that would otherwise wait forever. It is far above
// anything that a working log needs on a loaded machine.
const hangGuard = time.Minute

// Run tests a log against the contract of commands.Log. Each call of open gives
// a new handle on the same store, which the suite closes. The store may hold
// other realms: the suite makes its own, and leaves them behind.
func Run(t *testing.T, open func(t *testing.T) commands.Log) {
	cases := []struct {
		name string
		run  func(*fixture)
	}{
		{"an unknown realm is empty", unknownRealmIsEmpty},
		{"realms are listed and kept apart", realmsAreKeptApart},
		{"bytes are kept exactly", bytesAreKept},
		{"commits of many events", commitsOfManyEvents},
		{"the largest batch", largestBatch},
		{"reads from any position", readsFromAnyPosition},
		{"reads and deliveries are capped in bytes", readsAreCapped},
		{"a search finds texts, and is capped in bytes", searchKeepsItsContract},
		{"personal keys are kept until they are forgotten", keysAreKeptUntilForgotten},
		{"reads at the head never fail", readsAtTheHead},
		{"appends are seen at once", appendsAreSeenAtOnce},
		{"history outlives its handle", historyOutlivesItsHandle},
		{"an identical resend succeeds", identicalResend},
		{"conflicts store nothing", conflictsStoreNothing},
		{"one of two racing appends wins", oneRacerWins},
		{"racing identical appends are stored once", identicalRacersAreStoredOnce},
		{"follow starts at any position", followFromAnyPosition},
		{"follow waits for a realm and a position", followWaits},
		{"followers get the final log of racing writers", followersGetTheFinalLog},
		{"follow returns the error of deliver", followReturnsDeliverError},
		{"a slow follower holds nobody up", slowFollower},
		{"calls end with their context", callsEndWithContext},
		{"a read that runs out of time keeps what came", lateReadKeepsWhatCame},
		{"an abandoned append can be sent again", abandonedAppend},
		{"close ends calls", closeEndsCalls},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), hangGuard)
			defer cancel()
			f := &fixture{T: t, ctx: ctx, opener: open, realm: NewRealm()}
			f.log = f.open()
			c.run(f)
		})
	}
}

// fixture is one case's handle and fresh realm.
type fixture struct {
	*testing.T
	ctx    context.Context
	opener func(*testing.T) commands.Log
	log    commands.Log
	realm  string
}

// ownedLog lets a case close a handle before its cleanup would.
type ownedLog struct {
	commands.Log
	closed bool
}

func (l *ownedLog) Close() error {
	if l.closed {
		return nil
	}
	l.closed = true
	return l.Log.Close()
}

func (f *fixture) open() commands.Log {
	log := &ownedLog{Log: f.opener(f.T)}
	f.Cleanup(func() { f.must(log.Close()) })
	return log
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// grow appends count new commits to history in one batch, and returns them all.
func (f *fixture) grow(history []commit.Record, count int) []commit.Record {
	f.Helper()
	batch := Records(end(history), count)
	f.must(f.log.Append(f.ctx, f.realm, end(history), batch))
	return append(history, batch...)
}

// resend appends as a writer does, until the log says yes or no.
func (f *fixture) resend(after commit.Mark, records []commit.Record) error {
	for {
		err := f.log.Append(f.ctx, f.realm, after, records)
		if !isAway(err) || f.ctx.Err() != nil {
			return err
		}
	}
}

// readAll reads a realm from after to its end.
func (f *fixture) readAll(log commands.Log, realm string, after int64) []commit.Record {
	f.Helper()
	var all []commit.Record
	for {
		records, err := log.Read(f.ctx, realm, after+int64(len(all)), 1000)
		f.must(err)
		if len(records) == 0 {
			return all
		}
		all = append(all, records...)
	}
}

// holds checks that a realm's whole log is want.
func (f *fixture) holds(log commands.Log, realm string, want []commit.Record) {
	f.Helper()
	f.same(f.readAll(log, realm, 0), want)
	head, err := log.Head(f.ctx, realm)
	f.must(err)
	if head != end(want) {
		f.Fatalf("the head is %v, want %v", head, end(want))
	}
}

func (f *fixture) same(got, want []commit.Record) {
	f.Helper()
	if len(got) != len(want) {
		f.Fatalf("got %d records, want %d", len(got), len(want))
	}
	for i := range want {
		gotLine, wantLine := string(got[i].AppendLine(nil)), string(want[i].AppendLine(nil))
		if got[i].Position != want[i].Position || gotLine != wantLine {
			f.Fatalf("got  commit %d: %.2000s\nwant commit %d: %.2000s", got[i].Position, gotLine, want[i].Position, wantLine)
		}
	}
}

// await returns the result of a call that runs in another goroutine.
func (f *fixture) await(result <-chan error) error {
	f.Helper()
	select {
	case err := <-result:
		return err
	case <-f.ctx.Done():
		f.Fatal("a call did not return")
		return nil
	}
}

func start(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return result
}

// isAway says whether err is of the kind after which a caller tries again.
func isAway(err error) bool {
	var damage *commit.DamageError
	return err != nil && !errors.Is(err, commands.ErrConflict) && !errors.As(err, &damage)
}
