package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

const (
	// logConnections serves that many realms' appends and reads at the same moment.
	// With the views' and the watchers', a node has at most 28 connections.
	logConnections = 8
	// logTimeout bounds a call, which moves a few megabytes at most.
	logTimeout = 10 * time.Second
	// maxReadRecords bounds the rows that the server visits for one read. It is
	// about as many ordinary commits as fit commands.MaxReadBytes.
	maxReadRecords = 8192
)

// Log is a commands.Log in the schema starledger.
type Log struct {
	pool  *pool
	heads *heads
}

var _ commands.Log = (*Log)(nil)

// OpenLog returns the log at a postgres:// URL. It does not connect yet.
func OpenLog(url string) (*Log, error) {
	s, err := newServer("log", url)
	if err != nil {
		return nil, err
	}
	p, err := s.newPool(purpose{
		name: "log", connections: logConnections, timeout: logTimeout, prepare: prepareLog,
		// Cancelling a commit that waits for a standby would show it to readers.
		uncancelled: true,
	})
	if err != nil {
		return nil, err
	}
	return &Log{pool: p, heads: newHeads(p)}, nil
}

// commitDurably makes each commit wait for the disk and for any synchronous standby.
const commitDurably = `select set_config('synchronous_commit',
	case current_setting('synchronous_commit') when 'remote_apply' then 'remote_apply' else 'on' end, false)`

func prepareLog(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, commitDurably); err != nil {
		return err
	}
	return migrate(ctx, conn)
}

// Realms implements commands.Log.
func (l *Log) Realms(ctx context.Context) (realms []string, err error) {
	err = l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		rows, _ := conn.Query(ctx, "select id from starledger.realms")
		realms, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	})
	return realms, classify(err, 1)
}

const callAppend = "select starledger.append($1, $2, $3, $4, $5)"

// Append implements commands.Log.
func (l *Log) Append(ctx context.Context, realm string, after commit.Mark, records []commit.Record) error {
	if err := checkRealm(realm); err != nil {
		return err
	}
	last := after
	lines := make([]string, len(records))
	var line []byte
	for i, record := range records {
		line = record.AppendLine(line[:0])
		last = record.Mark()
		lines[i] = string(line)
	}
	var stored bool
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		stored, err = appendWithKeys(ctx, conn, commit.KeysOf(records), realm, after.Position, after.Hash[:], last.Hash[:], lines)
		return err
	})
	switch {
	case sqlState(err) == uniqueViolation:
		return commit.Damaged(after.Position+1, "the log has commits beyond its recorded head: %v", err)
	case err != nil:
		return classify(err, after.Position+1)
	case !stored:
		return commands.ErrConflict
	}
	l.heads.reached(realm, last.Position)
	return nil
}

// selectCommits has no row if the realm ends at $2 or before. Otherwise it has at
// least one, of nulls if the commits are gone.
const selectCommits = `
select coalesce(found.position, 0), found.line
from starledger.realms left join (
	select position, line, sum(octet_length(line)) over (order by position rows unbounded preceding) - octet_length(line) as before
	from starledger.commits where realm = $1 and position > $2 and position <= $2 + $3
) as found on found.before < $4
where id = $1 and realms.position > $2
order by found.position`

// Read implements commands.Log.
func (l *Log) Read(ctx context.Context, realm string, after int64, limit int) ([]commit.Record, error) {
	if limit <= 0 {
		return nil, nil
	}
	var records []commit.Record
	var damage error
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, selectCommits, realm, after, min(limit, maxReadRecords), commands.MaxReadBytes)
		records, damage = collectRecords(rows, after)
		rows.Close()
		return rows.Err()
	})
	if len(records) > 0 {
		return records, nil // The next read meets any damage or failure.
	}
	if err != nil {
		return nil, classify(err, after+1)
	}
	return nil, damage
}

// collectRecords returns the sound records at the start of rows.
func collectRecords(rows pgx.Rows, after int64) (records []commit.Record, damage error) {
	for size := 0; size < commands.MaxReadBytes && rows.Next(); {
		var position int64
		if rows.Scan(&position, nil) != nil {
			break // The rows keep the error.
		}
		after++
		if position != after {
			return records, commit.Damaged(after, "it is missing from the log")
		}
		record, err := commit.ParseLine(position, rows.RawValues()[1])
		if err != nil {
			return records, err
		}
		records = append(records, record)
		size += record.Size()
	}
	return records, nil
}

// Head implements commands.Log.
func (l *Log) Head(ctx context.Context, realm string) (commit.Mark, error) {
	var head commit.Mark
	var hash []byte
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		return conn.QueryRow(ctx, "select position, hash from starledger.realms where id = $1", realm).Scan(&head.Position, &hash)
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return commit.Mark{}, nil
	case err != nil:
		return commit.Mark{}, classify(err, 1)
	case len(hash) != len(head.Hash):
		return commit.Mark{}, commit.Damaged(head.Position, "its hash is recorded with %d bytes", len(hash))
	}
	head.Hash = commit.Hash(hash)
	return head, nil
}

// Follow implements commands.Log.
func (l *Log) Follow(ctx context.Context, realm string, after int64, deliver func([]commit.Record) error) error {
	f := l.heads.join(realm, after)
	defer l.heads.leave(f)
	for {
		records, err := l.Read(ctx, realm, after, maxReadRecords)
		if err != nil {
			return err
		}
		if len(records) == 0 {
			f.wait(ctx, l.pool.life)
			continue
		}
		after += int64(len(records))
		f.after.Store(after)
		if err := deliver(records); err != nil {
			return err
		}
	}
}

// classify turns damage that the server found into damage to history.
func classify(err error, position int64) error {
	if state := sqlState(err); state == dataCorrupted || state == indexCorrupted {
		return commit.Damaged(position, "%v", err)
	}
	return err
}

func (l *Log) String() string { return l.pool.name }

// Close implements commands.Log.
func (l *Log) Close() error {
	l.pool.close()
	return nil
}
