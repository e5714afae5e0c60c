package projections

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
)

// queryOne scans the row of a query that gives at most one, and reports whether
// there was one.
func queryOne(ctx context.Context, q Querier, query string, args []any, destinations ...any) (found bool, err error) {
	err = q.Query(ctx, query, args, func(row Row) error {
		found = true
		return row.Scan(destinations...)
	})
	return found && err == nil, err
}

// lookupRows is how many keys one lookup asks for.
const lookupRows = 64

// lookup fetches rows by key, a fixed number at a time, so that the store
// prepares one statement for it.
type lookup struct {
	query string
	width int
}

// newLookup puts a list of keys in place of %s in a query. Each key's columns
// have the given types.
func newLookup(query string, types ...ColumnType) lookup {
	keys := make([]string, lookupRows)
	for i := range keys {
		columns := make([]string, len(types))
		for j, t := range types {
			columns[j] = fmt.Sprintf("cast($%d as %s)", i*len(types)+j+1, t)
		}
		keys[i] = "(" + strings.Join(columns, ", ") + ")"
	}
	return lookup{query: fmt.Sprintf(query, strings.Join(keys, ", ")), width: len(types)}
}

// run takes the keys end to end.
func (l lookup) run(ctx context.Context, q Querier, keys []any, each func(Row) error) error {
	args := make([]any, lookupRows*l.width)
	for len(keys) > 0 {
		n := copy(args, keys)
		clear(args[n:]) // A null key matches nothing.
		if err := q.Query(ctx, l.query, args, each); err != nil {
			return err
		}
		keys = keys[n:]
	}
	return nil
}

// newTable describes a table by a list such as "player text, at timestamptz".
func newTable(name, columns, onConflict string) *Table {
	table := &Table{Name: name, OnConflict: onConflict}
	for column := range strings.SplitSeq(columns, ",") {
		words := strings.Fields(column)
		table.Columns = append(table.Columns, Column{Name: words[0], Type: ColumnType(words[1])})
	}
	return table
}

// orNull turns the zero value into SQL's null.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// toJSON encodes a part of an event, which was already encoded once for the log.
func toJSON[T any](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// fromJSON decodes a column that toJSON wrote, unless it is empty.
func fromJSON[T any](text string, into *T) error {
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), into)
}

// orNil turns the zero value into JSON's null.
func orNil[T comparable](value T) *T {
	if orNull(value) == nil {
		return nil
	}
	return &value
}

// readAll returns the rows of a query that is known to give few.
func readAll[T any](r *Reader, query string, scan func(Row, *T) error, args ...any) (items []T, err error) {
	err = r.q.Query(r.ctx, query, args, func(row Row) error {
		items = append(items, *new(T))
		return scan(row, &items[len(items)-1])
	})
	return items, err
}

// one is queryOne within a read.
func (r *Reader) one(query string, args []any, destinations ...any) (found bool, err error) {
	return queryOne(r.ctx, r.q, query, args, destinations...)
}

// readOne returns the item that a list's query gives for an id, or missing.
func readOne[T any](r *Reader, query string, scan func(Row) (int64, T, error), id string, missing error) (item T, err error) {
	err = r.q.Query(r.ctx, query, []any{id}, func(row Row) (err error) {
		_, item, err = scan(row)
		missing = nil
		return err
	})
	return item, cmp.Or(err, missing)
}
