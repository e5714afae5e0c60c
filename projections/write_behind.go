package projections

import "context"

// minRowsBehind is where a Put takes much longer than handing it to another goroutine.
const minRowsBehind = 512

// writeBehind is a transaction whose large Puts go on, in order, while the fold makes the next
// rows. Any other call waits for them first. It must be settled before the transaction ends.
type writeBehind struct {
	tx Tx
	// last gets the first error of the Puts so far. It is nil if none is under way.
	last chan error
	err  error
}

// settle waits for every Put, and returns the first error of any.
func (w *writeBehind) settle() error {
	if w.last != nil {
		w.err, w.last = <-w.last, nil
	}
	return w.err
}

// Put keeps values, which the caller must no longer change.
func (w *writeBehind) Put(ctx context.Context, table *Table, values []any) error {
	put := func() error { return w.tx.Put(ctx, table, values) }
	if len(values) < minRowsBehind*len(table.Columns) {
		return w.next(put)
	}
	before, done := *w, make(chan error, 1)
	w.last = done
	go func() { done <- recovered(func() error { return before.next(put) }) }()
	return nil
}

func (w *writeBehind) next(call func() error) error {
	if err := w.settle(); err != nil {
		return err
	}
	return call()
}

func (w *writeBehind) Query(ctx context.Context, query string, args []any, each func(Row) error) error {
	return w.next(func() error { return w.tx.Query(ctx, query, args, each) })
}

func (w *writeBehind) Exec(ctx context.Context, statement string, args ...any) error {
	return w.next(func() error { return w.tx.Exec(ctx, statement, args...) })
}

func (w *writeBehind) Scrub(ctx context.Context, table string) error {
	return w.next(func() error { return w.tx.Scrub(ctx, table) })
}

func (w *writeBehind) AddIndex(ctx context.Context, index Index) error {
	return w.next(func() error { return w.tx.AddIndex(ctx, index) })
}

func (w *writeBehind) Clear(ctx context.Context) error {
	return w.next(func() error { return w.tx.Clear(ctx) })
}
