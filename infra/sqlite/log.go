package sqlite

import (
	"context"
	"database/sql/driver"
	"strings"
	"sync"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/logblock"
)

// followPoll is how often Follow looks for the appends of other handles. Only
// tools and tests have one beside the writer's, so it need not be short.
const followPoll = 100 * time.Millisecond

// tablePrefix is followed by a realm's id in the name of its table.
const tablePrefix = "realm-"

// formatWithBlocks is the format of a file from its first block on.
const formatWithBlocks = 2

var logKind = kind{
	name: "log", application: 0x534c4c47, format: 1, laterFormat: formatWithBlocks, personal: true, // "SLLG"
	// Larger pages make small batches dearer, and smaller ones large batches.
	// Appends touch only the right edge of a table, so they need little cache.
	pageBytes: 8 << 10, writerCacheKiB: 4 << 10,
	checkpointBytes: 4 << 20, // Commands wait for a checkpoint.
}

// Log is a commands.Log in one file. Each realm is a table of commits by position.
type Log struct {
	file *file

	mu sync.Mutex
	// grown has a channel for each followed realm, which its next append closes.
	grown map[string]chan struct{}
}

var _ commands.Log = (*Log)(nil)

// OpenLog opens the log at path, and creates it and its folder if they are missing.
func OpenLog(path string) (*Log, error) {
	f, err := openFile(path, logKind)
	if err != nil {
		return nil, err
	}
	return &Log{file: f, grown: map[string]chan struct{}{}}, nil
}

// Realms implements commands.Log.
func (l *Log) Realms(ctx context.Context) (realms []string, err error) {
	err = l.file.read(ctx, func(c *conn) error {
		return c.query(uninterrupted, "select name from sqlite_schema where type = 'table'", nil, func(row []driver.Value) error {
			name, _ := row[0].(string)
			if realm, ok := strings.CutPrefix(name, tablePrefix); ok {
				realms = append(realms, realm)
			}
			return nil
		})
	})
	return realms, l.classify(err, 1)
}

// Append implements commands.Log.
func (l *Log) Append(ctx context.Context, realm string, after commit.Mark, records []commit.Record) error {
	if err := checkRealm(realm); err != nil {
		return err
	}
	lines, packable := logblock.Split(records)
	blocks := logblock.Pack(packable)
	err := l.file.write(ctx, func(c *conn) error {
		table := realmTable{c, realm}
		switch head, err := table.head(); {
		case err != nil:
			return err
		case head != after:
			return logblock.Confirm(records, table.read)
		}
		if err := table.append(ctx, after, lines, blocks); err != nil {
			return err
		}
		return keyTable{c, realm}.add(ctx, commit.KeysOf(records))
	})
	if err != nil {
		return l.classify(err, after.Position+1)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if grown := l.grown[realm]; grown != nil {
		close(grown)
		delete(l.grown, realm)
	}
	return nil
}

// Read implements commands.Log.
func (l *Log) Read(ctx context.Context, realm string, after int64, limit int) (records []commit.Record, err error) {
	err = l.file.read(ctx, func(c *conn) error {
		records, err = realmTable{c, realm}.read(after, limit)
		return err
	})
	return records, l.classify(err, after+1)
}

// Search implements commands.Searcher.
func (l *Log) Search(
	ctx context.Context, realm string, after, until int64, texts []string,
) (records []commit.Record, reached int64, err error) {
	s := logblock.NewScan(after, until-after, texts)
	err = l.file.read(ctx, func(c *conn) error { return realmTable{c, realm}.scan(s) })
	if err == nil && s.Reached == after {
		err = commit.Damaged(after+1, "the log no longer holds it")
	}
	return s.Records, s.Reached, l.classify(err, s.Reached+1)
}

// Head implements commands.Log.
func (l *Log) Head(ctx context.Context, realm string) (head commit.Mark, err error) {
	err = l.file.read(ctx, func(c *conn) error {
		head, err = realmTable{c, realm}.head()
		return err
	})
	return head, l.classify(err, 1)
}

// Follow implements commands.Log.
func (l *Log) Follow(ctx context.Context, realm string, after int64, deliver func([]commit.Record) error) error {
	poll := time.NewTicker(followPoll)
	defer poll.Stop()
	for {
		grown := l.nextAppend(realm) // Taken first, so that none falls between the read and the wait.
		records, err := l.Read(ctx, realm, after, commands.MaxReadBytes)
		if err != nil {
			return err
		}
		if len(records) > 0 {
			after += int64(len(records))
			if err := deliver(records); err != nil {
				return err
			}
			continue
		}
		select {
		case <-grown:
		case <-poll.C:
		case <-ctx.Done():
		case <-l.file.closed:
		}
	}
}

func (l *Log) nextAppend(realm string) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.grown[realm] == nil {
		l.grown[realm] = make(chan struct{})
	}
	return l.grown[realm]
}

// classify turns damage to the file into damage to history from position on.
func (l *Log) classify(err error, position int64) error {
	if err != nil && isDamage(err) {
		return commit.Damaged(position, "%v", err)
	}
	return err
}

func (l *Log) String() string { return l.file.String() }

// Close implements commands.Log.
func (l *Log) Close() error { return l.file.close() }
