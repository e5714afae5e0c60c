package projections

import "context"

// Store keeps the views: one SQL database, or schema, for each realm.
//
// The SQL is shared by all stores. It names tables without a schema, numbers
// its parameters $1, $2, …, and uses only the column types bigint, boolean,
// text and timestamptz. Text is ordered byte by byte. In a "create table", the
// comment /*clustered*/ after the closing bracket asks for rows to be stored in
// the order of the primary key, where the store can, and /*roomy*/ for room to
// update them in place.
//
// Values are nil, int64, bool, string and calendar.Instant. Scan takes pointers
// to those, to named types of those kinds and to int and int32, and pointers to
// such pointers for columns that may be null.
//
// Each method returns soon after its context ends. No error quotes a password.
type Store interface {
	// Open returns the views of a realm, without yet needing the store to be up.
	// Realm ids are 1 to 40 lower-case letters, digits and hyphens.
	Open(realm string) (Database, error)

	// String names the store for log lines and answers, without any password.
	String() string

	// Close releases the store, after its databases were closed.
	Close() error
}

// Database holds the views of one realm. It is safe for concurrent use.
type Database interface {
	// Read runs read as one consistent read, which sees every Write that
	// returned before. It does not wait for a Write that is under way.
	Read(ctx context.Context, read func(Querier) error) error

	// Write runs write in one transaction, which is committed if write returns
	// nil. Writes to one realm exclude each other, across processes too, and each
	// sees all before it; a process that stalls inside one loses its turn within
	// a few seconds. The realm's database is created if it is missing.
	//
	// A crash may lose the last writes, whole and from the end: the log has them.
	Write(ctx context.Context, write func(Tx) error) error

	// Indexes lists the indexes of the realm's tables, whoever made them. A store that
	// is damaged has none.
	Indexes(ctx context.Context) ([]Index, error)

	// Shadow opens the realm's second set of tables, which may hold what an earlier
	// rebuild left. A handle has at most one shadow open at a time.
	Shadow() (Shadow, error)

	Close() error
}

// Shadow is where a rebuild fills new tables while the old ones serve. Its
// writes and those of the realm's Database do not wait for each other.
type Shadow interface {
	// Write is as Database.Write.
	Write(ctx context.Context, write func(Tx) error) error

	// Promote puts the shadow's tables in the place of the realm's, all or none,
	// if check returns nil for them. After an error it may be called again.
	//
	// Calls on the realm's Database wait for it. A Read that begins with the table
	// that was created first sees one consistent state, of the old tables or the new.
	Promote(ctx context.Context, check func(Querier) error) error

	Close() error
}

// Querier runs queries inside a transaction, one at a time.
type Querier interface {
	// Query calls each for every row of the result, until it returns an error.
	Query(ctx context.Context, query string, args []any, each func(Row) error) error
}

// Row is the current row of a query.
type Row interface {
	Scan(destinations ...any) error
}

// Tx changes the views inside a transaction.
type Tx interface {
	Querier

	// Exec runs one statement.
	Exec(ctx context.Context, statement string, args ...any) error

	// Put writes any number of rows as fast as the store can. values holds them
	// end to end, one value for each of the table's columns. No key is in it twice.
	Put(ctx context.Context, table *Table, values []any) error

	// Scrub leaves the table's rows as they are. Once the write is committed, no file has the
	// rows that were deleted or changed, as far as the store lets a client see to that.
	Scrub(ctx context.Context, table string) error

	// AddIndex creates an index that Database.Indexes listed, unless its table is missing
	// or its name is taken.
	AddIndex(ctx context.Context, index Index) error

	// Clear drops every table and view of the realm.
	Clear(ctx context.Context) error
}

// Index is an index as its store defines it.
type Index struct {
	Name, Table string
	// Statement creates it, in the store's own SQL.
	Statement string
}

// Table describes a way of writing rows in bulk.
type Table struct {
	Name    string
	Columns []Column
	// OnConflict is the clause that follows the rows of the insert, such as
	// "on conflict (player) do update set name = excluded.name". It is empty for
	// a table whose rows are only ever added.
	OnConflict string
}

// Column is a column that Put fills.
type Column struct {
	Name string
	Type ColumnType
}

// ColumnType is the SQL type of a column.
type ColumnType string

// The column types that every store has.
const (
	Bigint      ColumnType = "bigint"
	Boolean     ColumnType = "boolean"
	Text        ColumnType = "text"
	Timestamptz ColumnType = "timestamptz"
)
