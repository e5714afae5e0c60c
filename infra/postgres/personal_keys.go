package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
)

// createKeys is run when the first key is stored. It is no migration, since a node of the
// first release would then refuse the whole log, also the realms that it can still serve.
const createKeys = `
select pg_advisory_xact_lock(%d);
create table if not exists starledger.personal_keys (
	realm  text collate "C" not null,
	id     text collate "C" not null,
	player text collate "C" not null,
	secret bytea,
	primary key (realm, id)
);
create index if not exists personal_keys_by_player on starledger.personal_keys (realm, player)`

// callAppendWithKeys stores keys only with their commits. A destroyed key keeps its row,
// so an append that is sent again cannot bring it back.
const callAppendWithKeys = `
with appended (stored) as (` + callAppend + `), kept as (
	insert into starledger.personal_keys (realm, id, player, secret)
	select $1, sent.* from unnest($10::text[], $11::text[], $12::bytea[]) as sent, appended where stored
	on conflict do nothing
) select stored from appended`

// appendWithKeys makes callAppend with some arguments, and stores keys in the same statement.
func appendWithKeys(ctx context.Context, conn *pgx.Conn, keys []commit.PersonalKey, args ...any) (stored bool, err error) {
	// Scan reads on until the server has committed.
	if len(keys) == 0 {
		err = conn.QueryRow(ctx, callAppend, args...).Scan(&stored)
		return stored, err
	}
	var ids, players []string
	var secrets [][]byte
	for _, key := range keys {
		ids, players, secrets = append(ids, key.ID), append(players, key.Player), append(secrets, key.Secret)
	}
	args = append(args, ids, players, secrets)
	err = conn.QueryRow(ctx, callAppendWithKeys, args...).Scan(&stored)
	if sqlState(err) != undefinedTable {
		return stored, err
	}
	if _, err := conn.Exec(ctx, fmt.Sprintf(createKeys, lockKey("starledger"))); err != nil {
		return false, fmt.Errorf("create the table starledger.personal_keys: %w", err)
	}
	err = conn.QueryRow(ctx, callAppendWithKeys, args...).Scan(&stored)
	return stored, err
}

// Keys implements commands.Log.
func (l *Log) Keys(ctx context.Context, realm string, names []commit.KeyName) (keys []commit.PersonalKey, err error) {
	const selectKeys = `select player, id, secret from starledger.personal_keys where realm = $1 and id = any($2) and secret is not null`
	ids := make([]string, len(names))
	for i, name := range names {
		ids[i] = name.ID
	}
	err = l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		rows, _ := conn.Query(ctx, selectKeys, realm, ids)
		keys, err = pgx.CollectRows(rows, pgx.RowToStructByPos[commit.PersonalKey])
		return err
	})
	return keys, unlessNoKeys(err)
}

// Forget implements commands.Log.
func (l *Log) Forget(ctx context.Context, realm string, players []string) error {
	const destroy = `update starledger.personal_keys set secret = null where realm = $1 and player = any($2) and secret is not null`
	return unlessNoKeys(l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, destroy, realm, players)
		return err
	}))
}

// unlessNoKeys drops the error of a log that has never stored a key.
func unlessNoKeys(err error) error {
	if sqlState(err) == undefinedTable {
		return nil
	}
	return err
}
