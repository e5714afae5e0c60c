package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"starledger/projections"
)

var (
	errFinished = errors.New("the transaction has ended")
	errNested   = errors.New("a transaction runs one statement at a time")
)

// transaction is a read or write of one realm's views.
type transaction struct {
	pool    *pool
	conn    *pgx.Conn
	schema  string
	running bool
	// failure ends the transaction, whether or not the server knows of it.
	failure error
}

// step makes one call to the server.
func (tx *transaction) step(ctx context.Context, call func(context.Context) error) error {
	if tx.failure != nil {
		return tx.failure
	}
	if tx.running {
		return errNested
	}
	tx.running = true
	defer func() { tx.running = false }()
	tx.failure = tx.pool.run(ctx, tx.conn, call)
	return tx.failure
}

// finish rolls back what is not committed. It does so even after ctx has ended,
// since that is far cheaper than a new connection.
func (tx *transaction) finish(ctx context.Context) {
	tx.failure = errFinished
	const idle = 'I'
	if tx.conn.IsClosed() || tx.conn.PgConn().TxStatus() == idle {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeTimeout)
	defer cancel()
	_, _ = tx.conn.Exec(ctx, "rollback") // If it fails, the pool closes the connection.
}

func (tx *transaction) Query(ctx context.Context, query string, args []any, each func(projections.Row) error) error {
	var stopped error // The caller's own error leaves the transaction usable.
	err := tx.step(ctx, func(ctx context.Context) error {
		query, args, err := translate(query, args)
		if err != nil {
			return err
		}
		rows, _ := tx.conn.Query(ctx, query, args...)
		defer rows.Close()
		current := &row{rows: rows}
		for stopped == nil && rows.Next() {
			stopped = each(current)
		}
		rows.Close()
		return rows.Err()
	})
	if stopped != nil {
		return stopped
	}
	return err
}

func (tx *transaction) Exec(ctx context.Context, statement string, args ...any) error {
	return tx.step(ctx, func(ctx context.Context) error {
		statement, args, err := translate(statement, args)
		if err == nil {
			_, err = tx.conn.Exec(ctx, statement, args...)
		}
		return err
	})
}

// Scrub leaves dead rows to VACUUM, which cannot run in a transaction.
func (tx *transaction) Scrub(context.Context, string) error { return tx.failure }

// Clear keeps the schema itself, and with it the rights that an admin granted.
func (tx *transaction) Clear(ctx context.Context) error {
	const selectDrops = `
		select format('drop %s if exists %I.%I cascade', case relkind when 'v' then 'view' else 'table' end, nspname, relname)
		from pg_class join pg_namespace on pg_namespace.oid = relnamespace
		where nspname = $1 and relkind in ('r', 'p', 'v') order by relkind desc, pg_class.oid`
	return tx.step(ctx, func(ctx context.Context) error {
		rows, _ := tx.conn.Query(ctx, selectDrops, tx.schema)
		drops, err := pgx.CollectRows(rows, pgx.RowTo[string])
		for i := 0; i < len(drops) && err == nil; i++ {
			_, err = tx.conn.Exec(ctx, drops[i])
		}
		return err
	})
}
