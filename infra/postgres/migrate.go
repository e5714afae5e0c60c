package postgres

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

//go:embed migrations/001_log.sql
var createLog string

// createBlocks is no migration, since a node of the first release would then refuse the
// whole log, also the realms that it can still serve.
//
//go:embed migrations/blocks.sql
var createBlocks string

// migrations take the log's schema from each version to the next. One that was
// released never changes.
var migrations = []string{createLog}

// migrationScript is sent as one message, which the server runs and commits
// without its client. A node that stalls therefore never holds the lock.
//
// That is why this is not left to goose, which holds its lock from one round trip to
// the next: a node that was paused in between kept every other from starting.
const migrationScript = `
select pg_advisory_xact_lock(%[1]d);
do $migration$ begin
	if not exists (select from pg_namespace where nspname = 'starledger') then
		create schema starledger;
	end if;
	create table if not exists starledger.migrations (
		version integer primary key, applied_at timestamptz not null default now());
	if not exists (select from starledger.migrations where version = %[2]d) then
		%[3]s
		insert into starledger.migrations (version) values (%[2]d);
	end if;
end $migration$`

// The SQLSTATE codes that the package tells apart.
const (
	uniqueViolation  = "23505"
	dependentObjects = "2BP01"
	lockNotAvailable = "55P03"
	permissionDenied = "42501"
	readOnly         = "25006"
	undefinedTable   = "42P01"
	dataCorrupted    = "XX001"
	indexCorrupted   = "XX002"
)

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// lockKey returns the key of the advisory lock on a schema.
func lockKey(schema string) int64 {
	sum := sha256.Sum256([]byte(application + " " + schema))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

// migrate brings the log's schema up to date. Each new connection runs it, so an
// upgrade by another node is noticed, and it changes nothing in the usual case.
func migrate(ctx context.Context, conn *pgx.Conn) error {
	version, err := schemaVersion(ctx, conn)
	if err != nil {
		return err
	}
	return migrateFrom(ctx, conn, version)
}

// schemaVersion returns 0 for a database that has no log.
func schemaVersion(ctx context.Context, conn *pgx.Conn) (version int, err error) {
	err = conn.QueryRow(ctx, "select coalesce(max(version), 0) from starledger.migrations").Scan(&version)
	if sqlState(err) == undefinedTable {
		return 0, nil
	}
	if version > len(migrations) {
		return 0, fmt.Errorf("the log's schema has version %d, and this build knows up to version %d; upgrade starledger",
			version, len(migrations))
	}
	return version, err
}

func migrateFrom(ctx context.Context, conn *pgx.Conn, version int) error {
	for ; version < len(migrations); version++ {
		script := fmt.Sprintf(migrationScript, lockKey("starledger"), version+1, migrations[version])
		if _, err := conn.Exec(ctx, script); err != nil {
			return fmt.Errorf("set up version %d of the schema starledger: %w", version+1, err)
		}
	}
	return addBlocks(ctx, conn)
}

// addBlocksScript is one message too. It looks again under the lock, since altering a
// table that another node has just made would wait for that node's reads.
const addBlocksScript = `
select pg_advisory_xact_lock(%d);
do $blocks$ begin
	if not (%s) then
		%s
	end if;
end $blocks$`

const hasBlocks = "exists (select from pg_tables where schemaname = 'starledger' and tablename = 'blocks')"

func addBlocks(ctx context.Context, conn *pgx.Conn) error {
	var added bool
	if err := conn.QueryRow(ctx, "select "+hasBlocks).Scan(&added); err != nil || added {
		return err
	}
	if _, err := conn.Exec(ctx, fmt.Sprintf(addBlocksScript, lockKey("starledger"), hasBlocks, createBlocks)); err != nil {
		return fmt.Errorf("create the table starledger.blocks: %w", err)
	}
	return nil
}
