package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"starledger/projections"
)

var viewsKind = kind{
	name: "views", application: 0x534c5657, format: 1, cache: true, personal: true, // "SLVW"
	// Larger pages would suit appends, and smaller ones scattered upserts. The
	// cache holds the pages of a large batch until its commit.
	pageBytes: 8 << 10, writerCacheKiB: 32 << 10, checkpointBytes: 128 << 20,
}

// Views is a projections.Store that keeps each realm in a file of its own.
type Views struct{ dir string }

var _ projections.Store = (*Views)(nil)

// OpenViews opens the views in dir, and creates the folder if it is missing.
func OpenViews(dir string) (*Views, error) {
	dir, err := makeFolder(dir)
	if err != nil {
		return nil, fmt.Errorf("make the folder of the SQLite views: %w", err)
	}
	return &Views{dir: dir}, nil
}

// Open implements projections.Store. It replaces a damaged file by an empty one.
func (v *Views) Open(realm string) (projections.Database, error) {
	f, err := openCache(v.dir, realm, viewsKind)
	if err != nil {
		return nil, err
	}
	// What a killed rebuild left only takes space, and the next rebuild tries again.
	_ = removeFile(f.path + shadowSuffix)
	return database{f}, nil
}

func (v *Views) String() string { return "SQLite views " + v.dir }

// Close implements projections.Store. Only the databases hold anything open.
func (v *Views) Close() error { return nil }

type database struct{ file *file }

func (d database) Read(ctx context.Context, read func(projections.Querier) error) error {
	return d.file.read(ctx, func(c *conn) error {
		return d.lend(c, func(tx *transaction) error { return read(tx) })
	})
}

func (d database) Write(ctx context.Context, write func(projections.Tx) error) error {
	return d.file.write(ctx, func(c *conn) error {
		return d.lend(c, func(tx *transaction) error { return write(tx) })
	})
}

func (d database) lend(c *conn, use func(*transaction) error) error {
	tx := &transaction{file: d.file, conn: c}
	defer func() { tx.failure = errFinished }()
	if err := use(tx); err != nil {
		return err
	}
	return tx.failure
}

func (d database) Close() error { return d.file.close() }

var (
	errFinished = errors.New("the transaction has ended")
	errNested   = errors.New("a transaction runs one statement at a time")
)

type transaction struct {
	file    *file
	conn    *conn
	running bool
	// failure ends the transaction, as in PostgreSQL. SQLite may have rolled it
	// back, and would then commit each later statement by itself.
	failure error
}

// step runs one of the transaction's calls.
func (tx *transaction) step(ctx context.Context, run func() error) error {
	if tx.failure != nil {
		return tx.failure
	}
	if tx.running {
		return errNested
	}
	tx.running = true
	defer func() { tx.running = false }()
	tx.failure = tx.file.ended(ctx)
	if tx.failure == nil {
		tx.failure = tx.file.explain(run())
	}
	return tx.failure
}

func (tx *transaction) Query(ctx context.Context, query string, args []any, each func(projections.Row) error) error {
	var stopped error // The caller's own error leaves the transaction usable.
	err := tx.step(ctx, func() error {
		args, err := storedArguments(args)
		if err != nil {
			return err
		}
		current := new(row)
		return tx.conn.query(ctx, query, args, func(values []driver.Value) error {
			current.values = values
			stopped = each(current)
			if stopped != nil {
				return errEnough
			}
			return tx.file.ended(ctx) // The driver watches ctx only up to the first row.
		})
	})
	if stopped != nil {
		return stopped
	}
	return err
}

func (tx *transaction) Exec(ctx context.Context, statement string, args ...any) error {
	return tx.step(ctx, func() error {
		args, err := storedArguments(args)
		if err != nil {
			return err
		}
		return tx.conn.exec(ctx, statement, args...)
	})
}

func (tx *transaction) Put(ctx context.Context, table *projections.Table, values []any) error {
	return tx.step(ctx, func() error {
		width := len(table.Columns)
		if width == 0 || len(values)%width != 0 {
			return fmt.Errorf("%d values do not fill rows of the %d columns of %s", len(values), width, table.Name)
		}
		names := make([]string, width)
		for i, column := range table.Columns {
			names[i] = column.Name
		}
		// "or rollback" spares SQLite a journal for undoing the statement alone.
		into := "insert or rollback into " + table.Name + " (" + strings.Join(names, ", ") + ")"
		how := insertion{into: into, tail: table.OnConflict, width: width}
		if err := checkTypes(table, values); err != nil {
			return err
		}
		var times timeTexts
		return tx.conn.insert(ctx, how, len(values)/width, func(row []any, i int) []any {
			for _, value := range values[i*width : (i+1)*width] {
				row = append(row, times.stored(value))
			}
			return row
		})
	})
}

// Scrub writes the table and its indexes anew. secure_delete alone would miss the copies
// that SQLite leaves in a page's unused space when it moves rows between pages.
func (tx *transaction) Scrub(ctx context.Context, table string) error {
	tx.file.scrubbed = true
	for _, statement := range []string{
		"create table scrubbed as select * from " + table,
		"delete from " + table,
		"insert or rollback into " + table + " select * from scrubbed",
		"drop table scrubbed",
	} {
		if err := tx.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (tx *transaction) Clear(ctx context.Context) error {
	return tx.step(ctx, func() error {
		const list = `select type, name from sqlite_schema where type in ('view', 'table') and name not glob 'sqlite_*'`
		var drops []string
		err := tx.conn.query(ctx, list, nil, func(row []driver.Value) error {
			drops = append(drops, fmt.Sprintf("drop %s %s", row[0], quote(fmt.Sprint(row[1]))))
			return nil
		})
		for i := 0; i < len(drops) && err == nil; i++ {
			err = tx.conn.exec(ctx, drops[i])
		}
		return err
	})
}
