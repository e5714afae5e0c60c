package sqlite

import (
	"errors"
	"fmt"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// damagedSuffix ends the name of the empty note, beside a cache, that tells the
// next open to replace it.
const damagedSuffix = ".damaged"

var (
	errDamaged = errors.New("its content is damaged")
	errForeign = errors.New("this build cannot use it")
)

// fileError is a failure of one file, with what an operator can do about it.
type fileError struct {
	file, advice string
	cause        error
}

func (e *fileError) Error() string {
	if e.advice == "" {
		return fmt.Sprintf("%s: %v", e.file, e.cause)
	}
	return fmt.Sprintf("%s: %v; %s", e.file, e.cause, e.advice)
}

func (e *fileError) Unwrap() error { return e.cause }

func (f *file) String() string { return "SQLite " + f.kind.name + " " + f.path }

func (f *file) name(err error, advice string) error {
	return &fileError{file: f.String(), advice: advice, cause: err}
}

func isDamage(err error) bool {
	return hasCode(err, sqlite3.SQLITE_CORRUPT) || hasCode(err, sqlite3.SQLITE_NOTADB) || errors.Is(err, errDamaged)
}

// explain names the file in an error that is about it, and notes damage to a
// cache. Other errors, such as those of callbacks, pass unchanged.
func (f *file) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, named := errors.AsType[*fileError](err); named {
		return err
	}
	switch _, fromSQLite := errors.AsType[*sqlite.Error](err); {
	case isDamage(err) && f.kind.cache:
		if os.WriteFile(f.path+damagedSuffix, nil, 0o600) != nil {
			return f.name(err, "stop starledger and delete the file, which is then rebuilt from the log")
		}
		return f.name(err, "restart starledger, which then rebuilds it from the log")
	case isDamage(err):
		return f.name(err, "restore the file from a backup")
	case hasCode(err, sqlite3.SQLITE_FULL):
		return f.name(err, "free some space on its disk")
	case hasCode(err, sqlite3.SQLITE_READONLY), hasCode(err, sqlite3.SQLITE_CANTOPEN):
		return f.name(err, "check that this user can write the file and its folder")
	case hasCode(err, sqlite3.SQLITE_IOERR):
		return f.name(err, "check its disk for free space and faults")
	case hasCode(err, sqlite3.SQLITE_BUSY):
		return f.name(err, "close the other program that has it open")
	case fromSQLite, errors.Is(err, errClosed):
		return f.name(err, "")
	}
	return err
}
