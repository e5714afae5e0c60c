package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/logblock"
)

const (
	// logConnections serves that many realms' appends and reads at the same moment.
	// With the listener's, the views' and the watchers', a node has at most 28 connections.
	logConnections    = 7
	listenConnections = 1
	// logTimeout bounds a call, which moves a few megabytes at most.
	logTimeout = 10 * time.Second
)

// Log is a commands.Log in the schema starledger.
type Log struct {
	pool  *pool
	heads *heads
	// packableAfter has the mark of each realm's last append here, if that was beyond the first format.
	packableAfter sync.Map
}

var (
	_ commands.Log        = (*Log)(nil)
	_ commands.HeadLister = (*Log)(nil)
)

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
	listener, err := s.newPool(purpose{name: "listen", connections: listenConnections, timeout: logTimeout, prepare: listen})
	if err != nil {
		return nil, err
	}
	return &Log{pool: p, heads: &heads{pool: p, listener: listener, followers: map[string][]*follower{}}}, nil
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

const callAppend = "select starledger.append_blocks($1, $2, $3, $4, $5, $6, $7, $8, $9)"

// Append implements commands.Log.
func (l *Log) Append(ctx context.Context, realm string, after commit.Mark, records []commit.Record) error {
	if err := checkRealm(realm); err != nil {
		return err
	}
	last := after
	if len(records) > 0 {
		last = records[len(records)-1].Mark()
	}
	lines, packed := l.split(realm, after, records)
	args := appendArguments(realm, after, last, lines, logblock.Pack(packed))
	var stored bool
	err := l.pool.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
		stored, err = appendWithKeys(ctx, conn, commit.KeysOf(records), args...)
		return err
	})
	switch {
	case sqlState(err) == uniqueViolation:
		return commit.Damaged(after.Position+1, "the log has commits beyond its recorded head: %v", err)
	case err != nil:
		return classify(err, after.Position+1)
	case !stored:
		return logblock.Confirm(records, func(after int64, limit int) ([]commit.Record, error) { return l.Read(ctx, realm, after, limit) })
	}
	if len(records) > 0 && logblock.Packable(records[len(records)-1]) {
		l.packableAfter.Store(realm, last)
	}
	l.heads.reached(realm, last.Position)
	l.heads.announce()
	return nil
}

// split returns the records to store as lines, and those to store in blocks. The first commit
// of the second format is a line: a node of the first release reads it, and asks for an upgrade.
// So is the first that this handle appends after another's, whose format it does not know.
func (l *Log) split(realm string, after commit.Mark, records []commit.Record) (lines, packed []commit.Record) {
	lines, packed = logblock.Split(records)
	known, _ := l.packableAfter.Load(realm)
	if len(packed) == 0 || len(lines) == 0 && known == after {
		return lines, packed
	}
	return records[:len(lines)+1], packed[1:]
}

func appendArguments(realm string, after, last commit.Mark, records []commit.Record, blocks []logblock.Block) []any {
	lines := make([]string, len(records))
	var line []byte
	for i, record := range records {
		line = record.AppendLine(line[:0])
		lines[i] = string(line)
	}
	ends, counts, data := make([]int64, len(blocks)), make([]int16, len(blocks)), make([][]byte, len(blocks))
	for i, block := range blocks {
		ends[i], counts[i], data[i] = block.Last, int16(block.Commits), block.Data
	}
	return []any{realm, after.Position, after.Hash[:], last.Position, last.Hash[:], lines, ends, counts, data}
}

// Follow implements commands.Log.
func (l *Log) Follow(ctx context.Context, realm string, after int64, deliver func([]commit.Record) error) error {
	f := l.heads.join(realm, after)
	defer l.heads.leave(f)
	if after > 0 {
		// After a failure the follower polls, until a commit shows the format.
		last, _ := l.Read(ctx, realm, after-1, 1)
		f.told.Store(len(last) == 1 && logblock.Packable(last[0]))
	}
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
		f.told.Store(logblock.Packable(records[len(records)-1]))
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
