// Package sqlite owns the embedded stores: the log, the views and the
// idempotency index, each in SQLite files with a write-ahead log (WAL).
//
// The log is the truth, and damage to it is reported. The views and the index
// are caches of it, and a damaged one is made anew when it is next opened.
//
// The package uses the driver's connections without database/sql, which copies
// the arguments and watches the context anew for every statement.
package sqlite
