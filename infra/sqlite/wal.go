package sqlite

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"os"
	"time"
)

const (
	// earlyCheckpointBytes is the size of WAL from which it may be copied into the file
	// before its kind's size. A short copy holds up the log's syncs only briefly.
	earlyCheckpointBytes = 16 << 20
	// commitsPerCheckpoint lets large commits gather. Each batch of a large realm rewrites
	// most pages of its accounts, and a page that was written many times is copied once.
	commitsPerCheckpoint = 6
	// leastWALLimit is the smallest size at which the writer waits for readers to leave
	// the WAL. Readers that always overlap would otherwise let it grow forever.
	leastWALLimit = 64 << 20
	// maxDrainWait bounds that wait, so that a reader who stays cannot stop writes.
	maxDrainWait = 2 * time.Second
	// drainPause lets writes go on while such a reader keeps erased data in the WAL.
	drainPause = time.Minute
)

// tendWAL follows each commit. A failure in it takes nothing from the commit, and the
// next write meets it.
func (f *file) tendWAL(ctx context.Context, c *conn) {
	if f.kind.cache {
		// Otherwise a checkpoint syncs the whole WAL at once, and the log's syncs wait behind it.
		startWriteback(f.path + "-wal")
	}
	if f.kind.checkpointBytes > earlyCheckpointBytes {
		f.checkpointEarly(c)
	}
	if f.scrubbed && time.Since(f.triedDrain) >= drainPause {
		if f.drainWAL(ctx, c) != nil {
			f.triedDrain = time.Now()
		}
	}
	f.boundWAL(ctx, c)
}

// checkpointEarly copies the WAL into the file once it holds several commits like the last.
func (f *file) checkpointEarly(c *conn) {
	before := f.walPages
	_ = c.query(uninterrupted, "pragma wal_checkpoint(noop)", nil, func(row []driver.Value) error {
		f.walPages, _ = row[1].(int64)
		return errEnough
	})
	if f.walPages < before {
		before = 0 // The WAL has started over.
	}
	if f.walPages >= max(int64(earlyCheckpointBytes/f.kind.pageBytes), commitsPerCheckpoint*(f.walPages-before)) {
		_ = c.exec(uninterrupted, "pragma wal_checkpoint(passive)")
	}
}

// boundWAL empties a long WAL. If a reader prevents that, it does not try again
// until the WAL has grown by its limit once more.
func (f *file) boundWAL(ctx context.Context, c *conn) {
	wal, err := os.Stat(f.path + "-wal")
	if err != nil {
		return
	}
	if wal.Size() < f.undrained {
		f.undrained = 0
	}
	if wal.Size() <= f.undrained+f.walLimit {
		return
	}
	f.undrained = wal.Size()
	_ = f.drainWAL(ctx, c) // It has noted a success.
}

// drainWAL copies the WAL into the file and cuts it to nothing, old versions of pages included.
func (f *file) drainWAL(ctx context.Context, c *conn) error {
	for deadline := time.Now().Add(maxDrainWait); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		busy, err := first[int64](c, "pragma wal_checkpoint(truncate)")
		if err := cmp.Or(err, f.ended(ctx)); err != nil {
			return err
		}
		if busy == 0 {
			f.undrained, f.scrubbed = 0, false
			return nil
		}
	}
	return errors.New("a reader keeps its write-ahead log from being emptied; close any other program that has it open")
}
