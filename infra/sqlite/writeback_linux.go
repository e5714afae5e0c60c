package sqlite

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the system begin to store a WAL, on which SQLite holds no lock that
// closing it would drop. It is a hint, so its errors are left for the next sync to find.
func startWriteback(wal string) {
	if file, err := os.Open(wal); err == nil {
		_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
		_ = file.Close()
	}
}
