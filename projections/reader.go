package projections

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
)

// Reader is one consistent state of the views. It is valid only inside Projector.Read or a fold.
type Reader struct {
	Progress Progress

	ctx          context.Context
	q            Querier
	memory       *sync.Map
	computations *computations
}

// Query calls each for every row of the result, until it returns an error.
func (r *Reader) Query(query string, args []any, each func(Row) error) error {
	return r.q.Query(r.ctx, query, args, each)
}

// One scans the row of a query that gives at most one, and reports whether there was one.
func (r *Reader) One(query string, args []any, destinations ...any) (found bool, err error) {
	err = r.Query(query, args, func(row Row) error {
		found = true
		return row.Scan(destinations...)
	})
	return found && err == nil, err
}

// ReadAll returns the rows of a query that is known to give few.
func ReadAll[T any](r *Reader, query string, scan func(Row, *T) error, args ...any) (items []T, err error) {
	err = r.Query(query, args, func(row Row) error {
		items = append(items, *new(T))
		return scan(row, &items[len(items)-1])
	})
	return items, err
}

// ReadOne returns the item that a list's query gives for an id, or missing.
func ReadOne[T any](r *Reader, query string, scan func(Row) (int64, T, error), id string, missing error) (item T, err error) {
	err = r.Query(query, []any{id}, func(row Row) (err error) {
		_, item, err = scan(row)
		missing = nil
		return err
	})
	return item, cmp.Or(err, missing)
}

// lookupRows is how many keys one query asks for.
const lookupRows = 64

// Lookup fetches rows by key, a fixed number at a time, so that the store
// prepares one statement for it.
type Lookup struct {
	query string
	width int
}

// NewLookup puts a list of keys in place of %s in a query. Each key's columns
// have the given types.
func NewLookup(query string, types ...ColumnType) Lookup {
	keys := make([]string, lookupRows)
	for i := range keys {
		columns := make([]string, len(types))
		for j, t := range types {
			columns[j] = fmt.Sprintf("cast($%d as %s)", i*len(types)+j+1, t)
		}
		keys[i] = "(" + strings.Join(columns, ", ") + ")"
	}
	return Lookup{query: fmt.Sprintf(query, strings.Join(keys, ", ")), width: len(types)}
}

// TextKeys returns texts as the keys of a lookup by one column.
func TextKeys[T ~string](texts []T) []any {
	keys := make([]any, len(texts))
	for i, text := range texts {
		keys[i] = string(text)
	}
	return keys
}

// Run takes the keys end to end.
func (l Lookup) Run(r *Reader, keys []any, each func(Row) error) error {
	args := make([]any, lookupRows*l.width)
	for len(keys) > 0 {
		n := copy(args, keys)
		clear(args[n:]) // A null key matches nothing.
		if err := r.Query(l.query, args, each); err != nil {
			return err
		}
		keys = keys[n:]
	}
	return nil
}
