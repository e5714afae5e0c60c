package sqlite

import (
	"context"
	"database/sql/driver"

	"starledger/aggregates/kernel/commit"
	"starledger/projections"
)

// keysPrefix is followed by a realm's id in the name of its table of personal keys.
const keysPrefix = "personal-keys-"

// keyTable is one realm's personal keys, as a transaction sees them.
//
// Its rows are only appended, and a secret is destroyed by writing zeros over it. So SQLite
// never moves a row between pages, which could leave a copy behind in a page's unused space.
type keyTable struct {
	conn  *conn
	realm string
}

func (t keyTable) name() string { return quote(keysPrefix + t.realm) }

func (t keyTable) add(ctx context.Context, keys []commit.PersonalKey) error {
	if len(keys) == 0 {
		return nil
	}
	create := "create table if not exists " + t.name() + " (id text not null unique, player text not null, secret blob not null)"
	if err := t.conn.exec(uninterrupted, create); err != nil {
		return err
	}
	how := insertion{into: "insert or rollback into " + t.name() + " (id, player, secret)", width: 3}
	return t.conn.insert(ctx, how, len(keys), func(values []any, i int) []any {
		return append(values, keys[i].ID, keys[i].Player, keys[i].Secret)
	})
}

// scan calls each with the keys that are not destroyed, and whose column has one of some values.
func (t keyTable) scan(ctx context.Context, column string, values []string, each func(row int64, key commit.PersonalKey)) error {
	exists, err := first[int64](t.conn, "select 1 from sqlite_schema where name = ?", keysPrefix+t.realm)
	if err != nil || exists == 0 {
		return err
	}
	query := "select rowid, id, player, secret from " + t.name() +
		" where " + column + " in (select value from json_each(?)) and secret <> zeroblob(length(secret))"
	return t.conn.query(ctx, query, []any{projections.ToJSON(values)}, func(row []driver.Value) error {
		var key commit.PersonalKey
		number, _ := row[0].(int64)
		key.ID, _ = row[1].(string)
		key.Player, _ = row[2].(string)
		key.Secret, _ = row[3].([]byte)
		each(number, key)
		return nil
	})
}

// Keys implements commands.Log.
func (l *Log) Keys(ctx context.Context, realm string, names []commit.KeyName) (keys []commit.PersonalKey, err error) {
	ids := make([]string, len(names))
	for i, name := range names {
		ids[i] = name.ID
	}
	err = l.file.read(ctx, func(c *conn) error {
		return keyTable{c, realm}.scan(ctx, "id", ids, func(_ int64, key commit.PersonalKey) { keys = append(keys, key) })
	})
	return keys, err
}

// Forget implements commands.Log. It reads the whole table, without holding up appends. An
// index by player would cost every new key a page of its own in the append.
func (l *Log) Forget(ctx context.Context, realm string, players []string) error {
	var rows []int64
	err := l.file.read(ctx, func(c *conn) error {
		return keyTable{c, realm}.scan(ctx, "player", players, func(row int64, _ commit.PersonalKey) { rows = append(rows, row) })
	})
	if err == nil && len(rows) > 0 {
		err = l.file.write(ctx, func(c *conn) error {
			table := keyTable{c, realm}
			const overwrite = " set secret = zeroblob(length(secret)) where rowid in (select value from json_each(?))"
			return c.exec(uninterrupted, "update "+table.name()+overwrite, projections.ToJSON(rows))
		})
	}
	if err != nil {
		return err
	}
	return l.file.borrow(ctx, l.file.writer, func(c *conn) error { return l.file.drainWAL(ctx, c) })
}
