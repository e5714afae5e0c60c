package sqlite

import (
	"slices"
	"time"
)

// preferOpen swaps a connection that is not yet opened for an idle one that is, so that
// a file has only as many as were in use at once.
func preferOpen(c *conn, idle chan *conn) *conn {
	for tries := len(idle); c == nil && tries > 0; tries-- {
		select {
		case c = <-idle:
			idle <- nil
		default:
		}
	}
	return c
}

// idleAfter is how long a file keeps its connections without use. Each realm has two
// caches, whose connections take megabytes and a score of open files between them.
const idleAfter = 10 * time.Second

// closeIdle closes the connections that are not in use, which frees their memory and
// moves the WAL into the file. The next call connects again.
func (f *file) closeIdle() {
	var writer *conn
	select {
	case writer = <-f.writer:
		defer func() { f.writer <- writer }()
	default:
		return
	}
	var idle []*conn
	switch {
	case writer == nil:
	case f.kind.cache:
		// The last connection would do this as it closes, but with every reader kept waiting.
		_ = writer.exec(uninterrupted, "pragma wal_checkpoint(passive)")
		idle, writer = append(idle, writer), nil
	default:
		// The log's writer stays, so that a command never has to wait for it, or fails to open it.
		_ = writer.exec(uninterrupted, "pragma shrink_memory")
	}
	for range maxReaders {
		select {
		case reader := <-f.readers:
			defer func() { f.readers <- nil }()
			idle = append(idle, reader)
		default:
		}
	}
	for _, c := range slices.Backward(idle) {
		if c != nil {
			_ = c.close() // A failed checkpoint leaves the WAL for the next connection.
		}
	}
}
