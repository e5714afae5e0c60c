package sqlite

import (
	"context"
	"strings"
)

// rowsPerInsert is how many rows go into one statement. Rows that share one
// also share its cursors, and gains end at about this many. Even the widest
// table then stays within SQLite's limit on parameters.
const rowsPerInsert = 16

// insertion is a way of writing rows in bulk.
type insertion struct {
	// into is the statement up to its "values", and tail is its conflict clause.
	into, tail string
	width      int
}

// insert writes count rows. appendRow appends the values of one of them.
func (c *conn) insert(ctx context.Context, how insertion, count int, appendRow func(values []any, row int) []any) error {
	size := rowsPerInsert
	if how.tail != "" {
		// For an upsert of many rows SQLite copies each page that it touches to a
		// temporary file, to undo the statement alone. That doubles the cost.
		size = 1
	}
	values := make([]any, 0, min(size, count)*how.width)
	// Quartering the size for the rest needs few statements of few shapes.
	for next := 0; next < count; size = max(1, size/4) {
		if count-next < size {
			continue
		}
		s, err := c.prepare(how.sql(size))
		if err != nil {
			return err
		}
		for count-next >= size {
			if err := ctx.Err(); err != nil {
				return err
			}
			values = values[:0]
			for range size {
				values = appendRow(values, next)
				next++
			}
			if err := c.run(uninterrupted, s, values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (how insertion) sql(rows int) string {
	row := "(?" + strings.Repeat(",?", how.width-1) + ")"
	return how.into + " values " + row + strings.Repeat(","+row, rows-1) + " " + how.tail
}
