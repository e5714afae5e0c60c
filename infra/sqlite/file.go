package sqlite

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// maxReaders bounds the read connections of a file. Reads are bound by CPU,
	// so more would only take memory.
	maxReaders = 4
	// readerCacheKiB is small because every write empties the readers' caches.
	readerCacheKiB = 2 << 10
	// readerBusyTimeout covers another connection's recovery of the WAL, which is
	// all that a reader ever waits for.
	readerBusyTimeout = 5 * time.Second
	// lockSlice is how long the writer waits for a lock before it looks at its
	// context again.
	lockSlice = 100 * time.Millisecond
	// maxLockWait bounds the wait for another handle's write.
	maxLockWait = 30 * time.Second
)

var errClosed = errors.New("it is closed")

// file is an open database with one writer and a few readers.
type file struct {
	path string
	kind kind
	// writer and readers hold the idle connections. A nil is one not yet opened.
	writer, readers chan *conn
	// walLimit is the size of WAL above which it is drained, undrained is its size when
	// that last failed, and walPages is its length after the last commit. They belong
	// to whoever has the writer.
	walLimit, undrained, walPages int64
	// scrubbed is true while the WAL may have erased data, and triedDrain is when a reader
	// last kept it there. They too belong to whoever has the writer.
	scrubbed   bool
	triedDrain time.Time

	// idle runs closeIdle, some time after the last use.
	idle *time.Timer

	closed  chan struct{}
	closing sync.Once
}

func newFile(path string, kind kind) *file {
	f := &file{
		path:     path,
		kind:     kind,
		writer:   make(chan *conn, 1),
		readers:  make(chan *conn, maxReaders),
		walLimit: int64(max(leastWALLimit, 2*kind.checkpointBytes)),
		closed:   make(chan struct{}),
	}
	f.writer <- nil
	for range maxReaders {
		f.readers <- nil
	}
	f.idle = time.AfterFunc(idleAfter, f.closeIdle)
	f.idle.Stop()
	return f
}

// ended returns why a call must stop, or nil.
func (f *file) ended(ctx context.Context) error {
	select {
	case <-f.closed:
		return f.explain(errClosed)
	default:
		return ctx.Err()
	}
}

// borrow lends use an idle connection.
func (f *file) borrow(ctx context.Context, idle chan *conn, use func(*conn) error) (err error) {
	var c *conn
	select {
	case c = <-idle:
	case <-ctx.Done():
		return ctx.Err()
	case <-f.closed:
		return f.ended(ctx)
	}
	c = preferOpen(c, idle)
	defer func() {
		f.idle.Reset(idleAfter)
		idle <- c
	}()
	if err := f.ended(ctx); err != nil {
		return err
	}
	if c == nil && idle == f.writer {
		c, err = f.connectWriter(ctx)
	} else if c == nil {
		c, err = connect(f.path, "query_only=on",
			fmt.Sprint("busy_timeout=", readerBusyTimeout.Milliseconds()), fmt.Sprint("cache_size=-", readerCacheKiB))
	}
	if err == nil {
		err = use(c)
	}
	return f.explain(err)
}

// read runs read in one transaction, which is a consistent read.
func (f *file) read(ctx context.Context, read func(*conn) error) error {
	return f.borrow(ctx, f.readers, func(c *conn) error {
		if err := c.exec(uninterrupted, "begin"); err != nil {
			return err
		}
		defer c.rollBack()
		return read(c)
	})
}

// write runs write in a transaction, and commits it if write returns nil.
func (f *file) write(ctx context.Context, write func(*conn) error) error {
	return f.borrow(ctx, f.writer, func(c *conn) error {
		if err := f.execWhenFree(ctx, c, "begin immediate"); err != nil {
			return err
		}
		committed := false
		defer func() {
			if !committed {
				c.rollBack()
			}
		}()
		if err := write(c); err != nil {
			return err
		}
		if err := f.ended(ctx); err != nil {
			return err
		}
		if err := c.exec(uninterrupted, "commit"); err != nil {
			return err
		}
		committed = true
		f.tendWAL(ctx, c)
		return nil
	})
}

// rollBack ends the transaction. It fails only if SQLite has already done so,
// as it does after an interrupt or a full disk.
func (c *conn) rollBack() { _ = c.exec(uninterrupted, "rollback") }

// execWhenFree runs a statement that needs the file's write lock.
func (f *file) execWhenFree(ctx context.Context, c *conn, sql string) error {
	for deadline := time.Now().Add(maxLockWait); ; {
		err := c.exec(uninterrupted, sql)
		if !hasCode(err, sqlite3.SQLITE_BUSY) || time.Now().After(deadline) {
			return err
		}
		if err := f.ended(ctx); err != nil {
			return err
		}
		time.Sleep(time.Millisecond) // SQLite does not wait where that could deadlock.
	}
}

// close waits for the connections that are in use. The writer goes last, since
// the last connection moves the WAL into the file.
func (f *file) close() (err error) {
	f.closing.Do(func() {
		close(f.closed)
		for _, idle := range []chan *conn{f.readers, f.writer} {
			for range cap(idle) {
				if c := <-idle; c != nil {
					err = errors.Join(err, c.close())
				}
			}
		}
		f.idle.Stop()
	})
	return f.explain(err)
}
