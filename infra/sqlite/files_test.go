package sqlite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/storetest/logtest"
	"starledger/projections"
)

func mentions(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// alter runs statements on a file as another program would.
func alter(t *testing.T, path, statements string) {
	t.Helper()
	c, err := connect(path)
	must(t, err)
	must(t, errors.Join(c.exec(t.Context(), statements), c.close()))
}

// scribble overwrites a closed file from offset to its end.
func scribble(t *testing.T, path string, offset int) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	copy(content[offset:], bytes.Repeat([]byte("junk"), len(content)/4))
	must(t, os.WriteFile(path, content, 0o600))
}

// writtenLog returns the path of a closed log with nine commits in the realm main, each in a row of its own.
func writtenLog(t *testing.T) string {
	log := openTestLog(t, filepath.Join(t.TempDir(), "log.db"))
	var head commit.Mark
	for i := range 9 {
		records := logtest.RecordsOfFormat(commit.FirstFormat+i/6, head, 1)
		must(t, log.Append(t.Context(), "main", head, records))
		head = records[0].Mark()
	}
	must(t, log.Close())
	return log.file.path
}

func openTestViews(t *testing.T, dir string) database {
	t.Helper()
	views, err := OpenViews(dir)
	must(t, err)
	db, err := views.Open("main")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db.(database)
}

func execute(ctx context.Context, db database, statement string) error {
	return db.Write(ctx, func(tx projections.Tx) error { return tx.Exec(ctx, statement) })
}

func TestFilesArePrivateAtAnyPath(t *testing.T) {
	name := "my data #1 100%41 ñ"
	if runtime.GOOS != "windows" {
		name += "?mode=ro&x"
	}
	root := t.TempDir()
	dir := filepath.Join(root, name)
	log := openTestLog(t, filepath.Join(dir, name+".db"))
	must(t, log.Append(t.Context(), "main", commit.Mark{}, logtest.Records(commit.Mark{}, 1)))
	must(t, execute(t.Context(), openTestViews(t, filepath.Join(dir, "views")), "create table kept (id bigint)"))
	extend(t, openTestIndex(t, filepath.Join(dir, "index")), 1)

	files := 0
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == root {
			return err
		}
		if !strings.HasPrefix(path, dir) || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("found %s with mode %v", path, info.Mode())
		}
		if !info.IsDir() {
			files++
		}
		return nil
	}))
	if files != 9 {
		t.Errorf("found %d files, want three databases, each with its WAL and shared memory", files)
	}
}

func TestLogSyncsEveryCommit(t *testing.T) {
	log := openTestLog(t, filepath.Join(t.TempDir(), "log.db"))
	must(t, log.file.write(t.Context(), func(c *conn) error {
		got, err := first[string](c, "select concat_ws(' ', journal_mode, synchronous) from pragma_journal_mode, pragma_synchronous")
		full, _ := first[int64](c, "pragma fullfsync")
		if got != "wal 2" || full != 1 {
			t.Errorf("the journal mode and synchronous are %q, and fullfsync is %d", got, full)
		}
		return err
	}))
}

func TestLogRefusesFilesThatAreNotItsOwn(t *testing.T) {
	for want, spoil := range map[string]func(path string){
		"upgrade starledger":    func(path string) { alter(t, path, "pragma user_version = 3") },
		"holds other data":      func(path string) { alter(t, path, "pragma application_id = 0") },
		"not a database":        func(path string) { scribble(t, path, 0) },
		"restore the file from": func(path string) { scribble(t, path, 100) },
	} {
		path := writtenLog(t)
		spoil(path)
		before, _ := os.ReadFile(path)
		_, err := OpenLog(path)
		mentions(t, err, path, want)
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestLogReportsDamagedHistory(t *testing.T) {
	damagedAt := func(log *Log, position int64) error {
		_, err := log.Read(t.Context(), "main", position-1, 100)
		if damage, ok := errors.AsType[*commit.DamageError](err); !ok || damage.Position != position {
			t.Errorf("got %v, want damage at %d", err, position)
		}
		return err
	}
	path := writtenLog(t)
	alter(t, path, `delete from "realm-main" where position in (1, 4, 7); update "realm-main" set line = '{' where position = 6;
		update "realm-main" set line = substr(line, 1, 40) where position = 9`)
	log := openTestLog(t, path)
	mentions(t, damagedAt(log, 1), "missing")
	mentions(t, damagedAt(log, 4), "missing")
	mentions(t, damagedAt(log, 6), "JSON")
	mentions(t, damagedAt(log, 7), "missing")
	mentions(t, damagedAt(log, 9), "block")
	if records, err := log.Read(t.Context(), "main", 1, 100); len(records) != 2 {
		t.Errorf("got %d records before the gap: %v", len(records), err)
	}

	path = writtenLog(t)
	scribble(t, path, logKind.pageBytes)
	mentions(t, damagedAt(openTestLog(t, path), 1), path)
}

func TestLogOutlastsAFullDisk(t *testing.T) {
	log := openTestLog(t, filepath.Join(t.TempDir(), "log.db"))
	limit := func(pages int) {
		must(t, log.file.write(t.Context(), func(c *conn) error {
			return c.exec(t.Context(), fmt.Sprint("pragma max_page_count = ", pages))
		}))
	}
	records := logtest.Records(commit.Mark{}, 200)
	limit(4)
	mentions(t, log.Append(t.Context(), "main", commit.Mark{}, records), log.file.path, "free some space")
	if head, err := log.Head(t.Context(), "main"); err != nil || head.Position != 0 {
		t.Errorf("the head is at %d: %v", head.Position, err)
	}
	limit(1000)
	must(t, log.Append(t.Context(), "main", commit.Mark{}, records))
}

func TestLogNamesAPathThatItCannotWrite(t *testing.T) {
	written := writtenLog(t)
	dir := filepath.Dir(written)
	paths := []string{dir, filepath.Join(written, "log.db")}
	if os.Geteuid() > 0 { // Modes bind neither root nor Windows.
		must(t, os.Chmod(dir, 0o500))
		defer func() { must(t, os.Chmod(dir, 0o700)) }()
		paths = append(paths, written, filepath.Join(dir, "new.db"))
	}
	for _, path := range paths {
		_, err := OpenLog(path)
		mentions(t, err, "SQLite log "+path)
	}
}

func TestDamagedCachesStartAfresh(t *testing.T) {
	for name, spoil := range map[string]func(t *testing.T, path string){
		"not a database": func(t *testing.T, path string) { scribble(t, path, 0) },
		"a bad schema":   func(t *testing.T, path string) { scribble(t, path, 100) },
		"bad pages":      func(t *testing.T, path string) { scribble(t, path, 8<<10) },
		"cut short":      func(t *testing.T, path string) { must(t, os.Truncate(path, 10_000)) },
		"another format": func(t *testing.T, path string) { alter(t, path, "pragma user_version = 2") },
	} {
		t.Run(name, func(t *testing.T) {
			db := openTestViews(t, t.TempDir())
			ix := openTestIndex(t, t.TempDir())
			must(t, execute(t.Context(), db, "create table kept as select zeroblob(50000) as padding"))
			extend(t, ix, 1000)
			must(t, errors.Join(db.Close(), ix.Close()))
			spoil(t, db.file.path)
			spoil(t, ix.file.path)
			must(t, execute(t.Context(), openTestViews(t, filepath.Dir(db.file.path)), "create table kept (id bigint)"))
			covers(t, openTestIndex(t, filepath.Dir(ix.file.path)), 0)
		})
	}
}

func TestDamageFoundInUseIsMendedAtTheNextOpen(t *testing.T) {
	dir := t.TempDir()
	ix := openTestIndex(t, dir)
	extend(t, ix, 10)
	extend(t, ix, 10)
	must(t, ix.Close())
	alter(t, ix.file.path, "insert into keys values (x'00', 1)") // SQLite's own check sees nothing wrong.

	ix = openTestIndex(t, dir)
	ix.filling.Wait()
	must(t, ix.Close())
	ix = openTestIndex(t, dir)
	covers(t, ix, 0)
	extend(t, ix, 5)
	must(t, ix.Close())
	covers(t, openTestIndex(t, dir), 5)
}

// overlapReads keeps at least one read open at every moment until ctx ends.
func overlapReads(ctx context.Context, f *file, readers *errgroup.Group) {
	for range maxReaders - 1 {
		readers.Go(func() (err error) {
			for ctx.Err() == nil && err == nil {
				err = f.read(uninterrupted, func(c *conn) error {
					_, err := first[int64](c, "select count(*) from padded")
					time.Sleep(30 * time.Millisecond)
					return err
				})
			}
			return err
		})
	}
}

func TestWALStaysBoundedUnderReadsThatOverlap(t *testing.T) {
	const writeBytes = 256 << 10
	db := openTestViews(t, t.TempDir())
	db.file.walLimit = 4 * writeBytes
	must(t, execute(t.Context(), db, "create table padded (id bigint primary key, padding text)"))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var readers errgroup.Group
	overlapReads(ctx, db.file, &readers)

	largest := int64(0)
	for range 60 {
		must(t, execute(t.Context(), db, fmt.Sprintf("insert into padded (padding) values (zeroblob(%d))", writeBytes)))
		wal, err := os.Stat(db.file.path + "-wal")
		must(t, err)
		largest = max(largest, wal.Size())
	}
	stop()
	must(t, readers.Wait())
	if largest > 4*db.file.walLimit {
		t.Errorf("the WAL grew to %d bytes with a limit of %d", largest, db.file.walLimit)
	}
}

func TestSmallCommitsAreCheckpointedEarlyAndLargeOnesGather(t *testing.T) {
	for _, want := range []struct{ commitMiB, commits, fileMiB int64 }{{1, 15, 0}, {1, 17, 15}, {8, 5, 0}, {8, 7, 40}} {
		db := openTestViews(t, t.TempDir())
		must(t, execute(t.Context(), db, "create table padded (padding text)"))
		for range want.commits {
			must(t, execute(t.Context(), db, fmt.Sprintf("insert into padded values (zeroblob(%d))", want.commitMiB<<20)))
		}
		file, err := os.Stat(db.file.path)
		must(t, err)
		if got := file.Size() >> 20; got < want.fileMiB || got > 2*want.fileMiB {
			t.Errorf("after %d commits of %d MiB the file has %d MiB", want.commits, want.commitMiB, got)
		}
	}
}
