package postgres

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"starledger/projections"
)

const (
	// Reads and writes have pools of their own, so that neither waits for the other.
	readConnections  = 12
	writeConnections = 6
	// readTimeout bounds a query, and the time that a read may sit idle, during
	// which it holds back vacuuming.
	readTimeout = 30 * time.Second
	// writeTimeout bounds a statement, which may build an index on a large table.
	writeTimeout = 10 * time.Minute
	// maxWriteIdle is how long a write may go without a statement before the
	// server ends it, and another node gets its turn.
	maxWriteIdle = 2 * time.Second
	// maxLockWait bounds a write's wait for another that is busy working.
	maxLockWait = 30 * time.Second
)

// Views is a projections.Store that keeps each realm in a schema of its own.
type Views struct{ reads, writes *pool }

var _ projections.Store = (*Views)(nil)

// OpenViews returns the views at a postgres:// URL. It does not connect yet.
func OpenViews(url string) (*Views, error) {
	s, err := newServer("views", url)
	if err != nil {
		return nil, err
	}
	reads, err := s.newPool(purpose{
		name: "views read", connections: readConnections, timeout: readTimeout,
		settings: map[string]string{
			"idle_in_transaction_session_timeout": milliseconds(readTimeout),
			// A read joins a page of rows to others by their keys. These joins would go through a whole table.
			"enable_hashjoin":  "off",
			"enable_mergejoin": "off",
		},
	})
	if err != nil {
		return nil, err
	}
	writes, err := s.newPool(purpose{
		name: "views write", connections: writeConnections, timeout: writeTimeout,
		settings: map[string]string{
			"idle_in_transaction_session_timeout": milliseconds(maxWriteIdle),
			"lock_timeout":                        milliseconds(maxLockWait),
		},
	})
	if err != nil {
		return nil, err
	}
	return &Views{reads: reads, writes: writes}, nil
}

// Open implements projections.Store.
func (v *Views) Open(realm string) (projections.Database, error) {
	if err := checkRealm(realm); err != nil {
		return nil, err
	}
	return v.database("realm_" + strings.ReplaceAll(realm, "-", "_")), nil
}

func (v *Views) database(schema string) *database {
	return &database{views: v, schema: schema, turn: make(chan struct{}, 1)}
}

func (v *Views) String() string { return v.reads.name }

// Close implements projections.Store.
func (v *Views) Close() error {
	v.reads.close()
	return nil
}

type database struct {
	views *Views
	// schema needs no quotes, since realm ids are checked.
	schema string
	// turn lets one write at a time ask for the lock. Were a paused node queued
	// for it several times, each would have to be waited out in turn.
	turn   chan struct{}
	closed atomic.Bool
}

func (d *database) Read(ctx context.Context, read func(projections.Querier) error) error {
	return d.transact(ctx, d.views.reads, d.beginRead, func(tx *transaction) error { return read(tx) })
}

func (d *database) beginRead(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "begin isolation level repeatable read read only; set local search_path = "+d.schema)
	return err
}

func (d *database) Write(ctx context.Context, write func(projections.Tx) error) error {
	return d.write(ctx, func(tx *transaction) error { return write(tx) })
}

func (d *database) write(ctx context.Context, write func(*transaction) error) error {
	select {
	case d.turn <- struct{}{}:
		defer func() { <-d.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return d.transact(ctx, d.views.writes, d.beginWrite, func(tx *transaction) error {
		if err := write(tx); err != nil {
			return err
		}
		return tx.Exec(ctx, "commit")
	})
}

// beginWriteScript spares the views, which are a cache, the wait for the disk. It does
// so for the transaction alone, so that no pooler can pass the setting on to an append.
const beginWriteScript = `
begin; set local synchronous_commit = off; set local search_path = %[1]s;
select pg_advisory_xact_lock(%[2]d);
select from pg_namespace where nspname = '%[1]s'`

// beginWrite takes the realm's lock. Every later statement reads anew, and so sees
// all the writes before.
func (d *database) beginWrite(ctx context.Context, conn *pgx.Conn) error {
	exists, err := conn.Exec(ctx, fmt.Sprintf(beginWriteScript, d.schema, lockKey(d.schema)))
	if err == nil && exists.RowsAffected() == 0 {
		// "if not exists" would need the right to create schemas even where there is one.
		_, err = conn.Exec(ctx, "create schema "+d.schema)
	}
	return err
}

// transact runs use in a transaction, and rolls back unless use has committed.
func (d *database) transact(
	ctx context.Context, p *pool, begin func(context.Context, *pgx.Conn) error, use func(*transaction) error,
) error {
	if d.closed.Load() {
		return p.fault(errClosed)
	}
	conn, err := p.acquire(ctx, begin)
	if err != nil {
		return err
	}
	tx := &transaction{pool: p, conn: conn.Conn(), schema: d.schema}
	defer conn.Release() // The pool closes a connection that is still in a transaction.
	defer tx.finish(ctx)
	if err := use(tx); err != nil {
		return err
	}
	return tx.failure
}

func (d *database) Close() error {
	d.closed.Store(true)
	return nil
}
