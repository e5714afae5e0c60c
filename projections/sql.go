package projections

import (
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
