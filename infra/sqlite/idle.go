package sqlite

import "time"

// idleAfter is how long a cache keeps its connections without use. Each realm has two
// caches, whose connections take megabytes and a score of open files between them.
const idleAfter = 10 * time.Second

// closeIdle closes the connections that are not in use, which frees their memory and
// moves the WAL into the file. The next call connects again.
func (f *file) closeIdle() {
	var writer *conn
	select {
	case writer = <-f.writer:
		defer func() { f.writer <- nil }()
	default:
		return
	}
	if writer != nil {
		// The last connection would do this as it closes, but with every reader kept waiting.
		_ = writer.exec(uninterrupted, "pragma wal_checkpoint(passive)")
	}
	var idle []*conn
	for range maxReaders {
		select {
		case reader := <-f.readers:
			defer func() { f.readers <- nil }()
			idle = append(idle, reader)
		default:
		}
	}
	for _, c := range append(idle, writer) {
		if c != nil {
			_ = c.close() // A failed checkpoint leaves the WAL for the next connection.
		}
	}
}
