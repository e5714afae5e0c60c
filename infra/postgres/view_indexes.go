package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"starledger/projections"
)

// selectIndexes asks for the pretty form, which names a table of the search path without its schema.
const selectIndexes = `
select i.relname::text, t.relname::text, pg_get_indexdef(i.oid, 0, true)
from pg_index x join pg_class i on i.oid = x.indexrelid join pg_class t on t.oid = x.indrelid
where t.relnamespace = to_regnamespace($1) and x.indisvalid and not x.indisprimary order by 1`

func (d *database) Indexes(ctx context.Context) (indexes []projections.Index, err error) {
	err = d.transact(ctx, d.views.reads, d.beginRead, func(tx *transaction) error {
		return tx.step(ctx, func(ctx context.Context) error {
			rows, _ := tx.conn.Query(ctx, selectIndexes, d.schema)
			indexes, err = pgx.CollectRows(rows, pgx.RowToStructByPos[projections.Index])
			return err
		})
	})
	return indexes, err
}

func (tx *transaction) AddIndex(ctx context.Context, index projections.Index) error {
	return tx.step(ctx, func(ctx context.Context) error {
		var lacking bool
		err := tx.conn.QueryRow(ctx, `select to_regclass(quote_ident($1)) is not null and to_regclass(quote_ident($2)) is null`,
			index.Table, index.Name).Scan(&lacking)
		if err == nil && lacking {
			_, err = tx.conn.Exec(ctx, index.Statement)
		}
		return err
	})
}
