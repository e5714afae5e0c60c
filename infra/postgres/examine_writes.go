package postgres

import (
	"context"
	"crypto/rand"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/logblock"
)

// rolledBack runs try in a transaction that nobody else ever sees.
func rolledBack(ctx context.Context, conn *pgx.Conn, try func() error) error {
	tx, err := conn.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }() // If it fails, the pool closes the connection.
	return try()
}

// tryAppend sets the log up if there is none, appends a line and some blocks, reads them, and undoes it all.
func tryAppend(ctx context.Context, conn *pgx.Conn, blocks []logblock.Block) error {
	version, err := schemaVersion(ctx, conn)
	if err != nil {
		return err
	}
	return rolledBack(ctx, conn, func() error {
		if err := migrateFrom(ctx, conn, version); err != nil {
			return err
		}
		// No realm has upper-case letters in its id, so this waits for no writer.
		realm := "DOCTOR-" + rand.Text()
		line := commit.Record{Header: []byte("{}")}
		last := commit.Mark{Position: int64(1 + len(blocks))}
		if _, err := conn.Exec(ctx, callAppend, appendArguments(realm, commit.Mark{}, last, []commit.Record{line}, blocks)...); err != nil {
			return err
		}
		_, err := conn.Exec(ctx, selectRows, realm, 0, 1, commit.MaxBytes, logblock.MaxCommits)
		return err
	})
}

func checkLogRights(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	return ok("the role can append to the log and read it"), tryAppend(ctx, conn, nil)
}

func checkAppendSize(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	const blockBytes = 1 << 10
	blocks := make([]logblock.Block, commit.MaxBytes/blockBytes)
	for i := range blocks {
		blocks[i] = logblock.Block{Last: int64(2 + i), Commits: 1, Data: make([]byte, blockBytes)}
	}
	return ok("the largest append, of %d KiB, is taken", commit.MaxBytes>>10), tryAppend(ctx, conn, blocks)
}

// selectViewSchemas counts the schemas of views, and lists those that the role cannot
// write or in which it does not own every table.
const selectViewSchemas = `
select count(*), coalesce(string_agg(nspname, ', ' order by nspname) filter (
	where not (has_schema_privilege(oid, 'create') and has_schema_privilege(oid, 'usage'))
	or exists (select from pg_class where relnamespace = pg_namespace.oid and relkind = 'r' and not pg_has_role(relowner, 'usage'))), '')
from pg_namespace where starts_with(nspname, 'realm_')`

func checkViewRights(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	var schemas int
	var foreign string
	if err := conn.QueryRow(ctx, selectViewSchemas).Scan(&schemas, &foreign); err != nil {
		return verdict{}, err
	}
	if foreign != "" {
		return failure("another role owns %s, or tables there; give all nodes one role, and make it the owner", foreign), nil
	}
	err := rolledBack(ctx, conn, func() error {
		_, err := conn.Exec(ctx, "create schema doctor_"+rand.Text()+" create table trial (id bigint primary key)")
		return err
	})
	if sqlState(err) == permissionDenied && schemas > 0 {
		return warning("the role can write the views that there are, but a new realm or a rebuild will fail; " +
			"grant it CREATE on the database"), nil
	}
	return ok("the role can create and write the views"), err
}

const selectDurability = `
select current_setting('fsync')::boolean, current_setting('full_page_writes')::boolean,
	coalesce(string_agg(oid::regclass::text, ', '), '')
from pg_class where relnamespace = to_regnamespace('starledger') and relkind = 'r' and relpersistence = 'u'`

func checkDurability(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	var syncs, fullPages bool
	var unlogged string
	err := conn.QueryRow(ctx, selectDurability).Scan(&syncs, &fullPages, &unlogged)
	switch {
	case !syncs:
		return failure("fsync is off, so a power cut can lose answered commands; turn it on"), err
	case unlogged != "":
		return failure("a crash would empty %s; run ALTER TABLE ... SET LOGGED", unlogged), err
	case !fullPages:
		return warning("full_page_writes is off; turn it on, unless the storage never tears a page"), err
	}
	return ok("fsync and full_page_writes are on, and the log always commits synchronously"), err
}

func checkReplication(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	const selectStandbys = "select count(*), current_setting('synchronous_standby_names') from pg_stat_replication"
	var standbys int
	var synchronous string
	err := conn.QueryRow(ctx, selectStandbys).Scan(&standbys, &synchronous)
	switch {
	case standbys == 0 && synchronous != "":
		return failure("commits wait for the standby %s, and none is connected; start it, or clear synchronous_standby_names",
			synchronous), err
	case standbys == 0:
		return ok("no standby is connected, so the log lasts as long as this server's storage and its backups"), err
	case synchronous == "":
		return warning("no standby is synchronous, so a failover can lose answered commands; set synchronous_standby_names"), err
	}
	return ok("commits wait for the standby %s", synchronous), err
}
