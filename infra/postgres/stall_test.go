package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/storetest/logtest"
	"starledger/infra/storetest/pgtest"
	"starledger/projections"
)

// commitMessage is the statement "commit" as it is sent.
const commitMessage = "Q\x00\x00\x00\x0bcommit"

// appendMarker starts the realm's id among the arguments of an append.
const appendMarker = "test-"

// TestStalls runs its cases at once, since each spends seconds waiting.
func TestStalls(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	cases := map[string]func(*testing.T, string){
		"an append stalls before its commit":      stalledAppend(cutBeforeSync(appendMarker)),
		"an append stalls in its statement":       stalledAppend(cutAt(appendMarker, 0)),
		"a write stalls between statements":       stalledWrite(cutAt(commitMessage, 0), 1),
		"a write stalls in a statement":           stalledWrite(cutAt("stalled-0", 0), 1),
		"a write stalls at a statement's end":     stalledWrite(cutBeforeSync("stalled-0"), 1),
		"a write stalls in a COPY":                stalledWrite(cutAt("stalled-2999", 0), 3000),
		"a write stops reading its rows":          stalledQuery,
		"a read stalls while tables are replaced": stalledRead,
		"a busy write is left alone":              busyWrite,
		"an admin's session is left alone":        adminHoldsLock,
		"half-open connections are replaced":      halfOpen,
	}
	var running sync.WaitGroup
	for name, run := range cases {
		running.Go(func() { t.Run(name, func(t *testing.T) { run(t, url) }) })
	}
	running.Wait()
}

// pausedViews returns a realm through a proxy. A paused node would not watch its
// own calls, so this one never gives them up.
func pausedViews(t *testing.T, p *proxy, realm string) projections.Database {
	views := openTestViews(t, p.url)
	views.reads.silence = time.Hour
	db, err := views.Open(realm)
	must(t, err)
	return db
}

func stalledAppend(cut cutter) func(*testing.T, string) {
	return func(t *testing.T, url string) {
		ctx := guarded(t)
		realm := logtest.NewRealm()
		p := startProxy(t, url)
		paused, other := openTestLog(t, p.url), openTestLog(t, url)
		paused.pool.silence, paused.pool.timeout = time.Hour, time.Hour
		first := logtest.Records(commit.Mark{}, 1)
		must(t, paused.Append(ctx, realm, commit.Mark{}, first))
		head := first[0].Mark()

		p.stallAt(cut)
		late := start(func() error { return paused.Append(ctx, realm, head, logtest.Records(head, 2)) })
		awaitStall(t, p, late)
		time.Sleep(lookInterval) // Either order must work; this makes the hard one likely.
		began := time.Now()
		winner := logtest.Records(head, 1)
		must(t, other.Append(ctx, realm, head, winner))
		t.Logf("the other node waited %v", time.Since(began))

		p.resume()
		if err := <-late; !errors.Is(err, commands.ErrConflict) {
			t.Errorf("the paused node got %v, want a conflict", err)
		}
		if got, err := other.Head(ctx, realm); got != winner[0].Mark() {
			t.Errorf("the head is %v: %v", got, err)
		}
	}
}

func TestANodeThatStallsInAMigrationHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	ctx := guarded(t)
	p := startProxy(t, url)
	paused := openTestLog(t, p.url)
	// The server gets the request for the lock, and nothing more.
	p.stallAt(cutAfter("advisory"))
	late := start(func() error {
		_, err := paused.Realms(ctx)
		return err
	})
	awaitStall(t, p, late)
	time.Sleep(lookInterval) // Either order must work; this makes the hard one likely.
	must(t, openTestLog(t, url).Append(ctx, "main", commit.Mark{}, logtest.Records(commit.Mark{}, 1)))
}

func awaitStall(t *testing.T, p *proxy, call <-chan error) {
	t.Helper()
	select {
	case <-p.stalled:
	case err := <-call:
		t.Fatalf("the call returned before it stalled: %v", err)
	}
}

// takeOver checks that a write goes ahead, and that the stalled one then fails.
func takeOver(t *testing.T, db projections.Database, resume func(), stalled <-chan error) {
	began := time.Now()
	must(t, putNames(guarded(t), db, "other", 1))
	t.Logf("the other node waited %v", time.Since(began))
	resume()
	if <-stalled == nil {
		t.Error("the stalled write succeeded")
	}
	if count, err := countNames(guarded(t), db); count != 1 {
		t.Errorf("there are %d names, want the other node's alone: %v", count, err)
	}
}

func stalledWrite(cut cutter, rows int) func(*testing.T, string) {
	return func(t *testing.T, url string) {
		realm := logtest.NewRealm()
		p := startProxy(t, url)
		other, paused := openNames(t, url, realm), pausedViews(t, p, realm)
		must(t, putNames(guarded(t), paused, "none", 0))
		p.stallAt(cut)
		late := start(func() error { return putNames(guarded(t), paused, "stalled", rows) })
		awaitStall(t, p, late)
		takeOver(t, other, p.resume, late)
	}
}

func stalledQuery(t *testing.T, url string) {
	const moreThanSocketsHold = "select repeat('x', 100000), generate_series(1, 2000)"
	ctx := guarded(t)
	realm := logtest.NewRealm()
	p := startProxy(t, url)
	other, paused := openNames(t, url, realm), pausedViews(t, p, realm)
	p.stallAt(cutAfter("go-ahead"))
	late := start(func() error {
		return paused.Write(ctx, func(tx projections.Tx) error {
			return tx.Query(ctx, moreThanSocketsHold+", $1", []any{"go-ahead"}, func(projections.Row) error { return nil })
		})
	})
	awaitStall(t, p, late)
	takeOver(t, other, p.resume, late)
}

func stalledRead(t *testing.T, url string) {
	ctx := guarded(t)
	db := openNames(t, url, logtest.NewRealm())
	query := func(q projections.Querier) error {
		return q.Query(ctx, "select name from names", nil, func(projections.Row) error { return nil })
	}
	err := db.Read(ctx, func(q projections.Querier) error {
		must(t, query(q))
		must(t, db.Write(ctx, func(tx projections.Tx) error { return tx.Clear(ctx) }))
		return query(q)
	})
	if err == nil {
		t.Error("the stalled read went on")
	}
}

func busyWrite(t *testing.T, url string) {
	ctx := guarded(t)
	realm := logtest.NewRealm()
	other := openNames(t, url, realm)
	views := openTestViews(t, url)
	busy, err := views.Open(realm)
	must(t, err)
	var waiting <-chan error
	must(t, busy.Write(ctx, func(tx projections.Tx) error {
		waiting = start(func() error { return putNames(ctx, other, "other", 1) })
		// First one long statement, then short ones with the client thinking in between.
		err := tx.Exec(ctx, fmt.Sprintf("select pg_sleep(%f)", (maxSilence+time.Second).Seconds()))
		for i := 0; i < 20 && err == nil; i++ {
			time.Sleep(maxStall / 15)
			err = tx.Put(ctx, namesTable, []any{fmt.Sprint("busy-", i)})
		}
		return err
	}))
	must(t, <-waiting)
}

func adminHoldsLock(t *testing.T, url string) {
	ctx := guarded(t)
	realm := "locked"
	db := openNames(t, url, realm)
	admin := connectAdmin(t, url)
	var waiting <-chan error
	must(t, pgx.BeginFunc(ctx, admin, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "lock table realm_locked.names")
		waiting = start(func() error { return putNames(ctx, db, "late", 1) })
		time.Sleep(2 * maxStall)
		return err
	}))
	must(t, <-waiting)
}

func halfOpen(t *testing.T, url string) {
	ctx := guarded(t)
	realm := logtest.NewRealm()
	p := startProxy(t, url)
	db := openNames(t, p.url, realm)
	_, err := countNames(ctx, db)
	must(t, err)

	p.stallAt(cutAt("lost-0", 0))
	if err := putNames(context.Background(), db, "lost", 1); !errors.Is(err, errTimeout) {
		t.Fatalf("got %v, want a timeout", err)
	}
	must(t, putNames(ctx, db, "found", 2))
	if count, err := countNames(ctx, db); count != 2 {
		t.Errorf("there are %d names: %v", count, err)
	}
}
