package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"modernc.org/sqlite"
)

// maxCheckedBytes is the largest cache that is read whole when it is opened. In
// a larger one, damage is found on use and mended at the open after that.
const maxCheckedBytes = 64 << 20

// kind is what differs between the files of the log, the views and the index.
type kind struct {
	name string
	// application and format are kept in the file's header.
	application, format int64
	// laterFormat, if set, is one that a file is raised to once it needs that.
	laterFormat int64
	// cache says that the file can be made again from the log.
	cache bool
	// personal says that it can hold personal data or keys, so what it frees is overwritten.
	personal       bool
	pageBytes      int
	writerCacheKiB int
	// checkpointBytes is the size of WAL at which it is copied into the file, at the latest.
	checkpointBytes int
	schema          []string
}

var realmID = regexp.MustCompile(`^[a-z0-9-]{1,40}$`)

func checkRealm(realm string) error {
	if !realmID.MatchString(realm) {
		return fmt.Errorf("%.64q is not a realm id: use 1 to 40 lower-case letters, digits and hyphens", realm)
	}
	return nil
}

func init() {
	// As durable as fsync, without a write of the file's times for every commit.
	// It is refused on systems that have no such call.
	_, _ = sqlite.Fdatasync(true)
}

// makeFolder creates a folder for its owner alone, and returns its absolute path.
func makeFolder(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o700)
}

// openFile opens a database, and creates it if it is missing.
func openFile(path string, kind kind) (*file, error) {
	path, err := create(path)
	f := newFile(path, kind)
	if err != nil {
		return nil, f.name(err, "")
	}
	if err := f.write(uninterrupted, f.adopt); err != nil {
		_ = f.close() // The first error says more.
		return nil, err
	}
	return f, nil
}

// create makes an empty file for its owner alone, unless there is one. SQLite
// gives the WAL the same mode. It returns the path that SQLite will use.
func create(path string) (string, error) {
	dir, err := makeFolder(filepath.Dir(path))
	if err != nil {
		return path, err
	}
	path = filepath.Join(dir, filepath.Base(path))
	// Never open an existing file: closing it would drop this process's locks on it.
	created, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = created.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return path, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path, nil
}

func (f *file) connectWriter(ctx context.Context) (*conn, error) {
	c, err := connect(f.path, fmt.Sprint("busy_timeout=", lockSlice.Milliseconds()))
	if err != nil {
		return nil, err
	}
	synchronous, checkpoint := "full", "passive"
	if f.kind.cache {
		// No other process writes a cache, and the last may have left erased data in its WAL.
		synchronous, checkpoint = "normal", "truncate"
	}
	for _, pragma := range []string{
		fmt.Sprint("page_size=", f.kind.pageBytes),
		"synchronous=" + synchronous,
		"fullfsync=on", // On macOS, fsync alone leaves the data in the drive's cache.
		"journal_mode=wal",
		fmt.Sprint("cache_size=-", f.kind.writerCacheKiB),
		fmt.Sprint("wal_autocheckpoint=", f.kind.checkpointBytes/f.kind.pageBytes),
		fmt.Sprint("journal_size_limit=", 2*f.kind.checkpointBytes),
		fmt.Sprint("secure_delete=", f.kind.personal),
		// A process that was killed may have left a commit written but not synced.
		"wal_checkpoint(" + checkpoint + ")",
	} {
		if err := f.execWhenFree(ctx, c, "pragma "+pragma); err != nil {
			return nil, errors.Join(err, c.close())
		}
	}
	c.forgetStatements()
	return c, nil
}

// adopt checks that the file is of its kind and format, and sets up a new one.
func (f *file) adopt(c *conn) error {
	application, err1 := first[int64](c, "pragma application_id")
	format, err2 := first[int64](c, "pragma user_version")
	objects, err3 := first[int64](c, "select count(*) from sqlite_schema")
	latest := max(f.kind.format, f.kind.laterFormat)
	switch err := errors.Join(err1, err2, err3); {
	case err != nil:
		return err
	case application == f.kind.application && f.kind.format <= format && format <= latest:
		return nil
	case application == f.kind.application:
		return f.name(fmt.Errorf("%w: it has format %d, and this build reads format %d",
			errForeign, format, latest), "upgrade starledger")
	case application != 0 || objects != 0:
		return f.name(fmt.Errorf("%w: it holds other data", errForeign), "choose another path")
	}
	for _, statement := range append([]string{
		fmt.Sprint("pragma application_id=", f.kind.application),
		fmt.Sprint("pragma user_version=", f.kind.format),
	}, f.kind.schema...) {
		if err := c.exec(uninterrupted, statement); err != nil {
			return err
		}
	}
	return nil
}

// openCache opens a realm's file in dir, and starts afresh if it is unusable.
func openCache(dir, realm string, kind kind) (*file, error) {
	if err := checkRealm(realm); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "realm-"+realm+".db")
	if _, err := os.Stat(path + damagedSuffix); err != nil {
		f, err := openFile(path, kind)
		if err == nil {
			if err = f.read(uninterrupted, f.check); err == nil {
				return f, nil
			}
			_ = f.close() // The first error says more.
		}
		if !isDamage(err) && !errors.Is(err, errForeign) {
			return nil, err
		}
	}
	if err := removeFile(path); err != nil {
		return nil, fmt.Errorf("replace the damaged %s: %w", kind.name, err)
	}
	return openFile(path, kind)
}

// removeFile deletes a database that is not open. A note of damage goes last, so
// that a crash in between repeats the removal.
func removeFile(path string) error {
	return removeAll(path, "-wal", "-shm", "-journal", "", damagedSuffix)
}

func removeAll(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// check looks for damage in all pages of a file that is small enough.
func (f *file) check(c *conn) error {
	pages, err := first[int64](c, "pragma page_count")
	if err != nil || pages*int64(f.kind.pageBytes) > maxCheckedBytes {
		return err
	}
	finding, err := first[string](c, "pragma quick_check(1)")
	if err == nil && finding != "ok" {
		return fmt.Errorf("%w: %s", errDamaged, finding)
	}
	return err
}
