package projections

import (
	"cmp"
	"iter"
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
)

// maxBatchSize ends a batch early when its commits have many events or move many
// cards, so that the fold between two statements stays short.
const maxBatchSize = 32_768

// Batch is the commits of one transaction. It gathers the rows that a view makes
// of them, and writes them in bulk. It keeps the first error, after which it
// yields and writes nothing.
type Batch struct {
	// Reader sees the gathered rows once they are flushed. Its Progress is that before the batch.
	*Reader
	// Next is the progress after the batch.
	Next Progress
	// MayDefer is true while a rebuild has more batches to come, and nobody reads its tables. A view may then
	// keep rows that change often in memory, if no fold reads them, and write them with a batch that may not.
	MayDefer bool

	commits  []*commit.Commit
	tx       Tx
	err      error
	gathered []*gathered
	// scrubbed are the tables that have lost personal data.
	scrubbed []*Table
}

// gathered are the rows that wait to be written to a table.
type gathered struct {
	table  *Table
	values []any
	// starts says where the row with each key begins in values.
	starts map[string]int
}

// fitBatch returns as many of the first commits as a batch takes, and at least one.
func fitBatch(commits []*commit.Commit) []*commit.Commit {
	size := 0
	for i, c := range commits {
		if size >= maxBatchSize {
			return commits[:i]
		}
		size += len(c.Events)
		for _, event := range c.Events {
			if moved, ok := event.(*ledger.Moved); ok {
				size += len(moved.Cards)
			}
		}
	}
	return commits
}

// fold gives the commits to each view, and records the progress.
func (b *Batch) fold(views []View) error {
	b.Next.Mark = b.commits[len(b.commits)-1].Mark()
	for _, view := range views {
		if view.Fold == nil {
			continue
		}
		if err := b.run(view.Fold); err != nil {
			return err
		}
	}
	for _, table := range b.scrubbed {
		if err := b.tx.Scrub(b.ctx, table.Name); err != nil {
			return err
		}
	}
	return writeProgress(b.ctx, b.tx, b.Next)
}

// run calls a fold or a fill, and writes the rows that it has gathered.
func (b *Batch) run(fold func(*Batch)) error {
	fold(b)
	for _, g := range b.gathered {
		b.Flush(g.table)
	}
	return b.err
}

// Events yields each event with its commit, in order.
func (b *Batch) Events() iter.Seq2[*commit.Commit, commit.Event] {
	return func(yield func(*commit.Commit, commit.Event) bool) {
		for _, c := range b.commits {
			for _, event := range c.Events {
				if b.err != nil || !yield(c, event) {
					return
				}
			}
		}
	}
}

// Postings yields all that moved, in order. An event gives one posting for each
// of its assets: currencies first, and then the cards in order of id. A posting
// is valid until the next is yielded.
func (b *Batch) Postings() iter.Seq2[*commit.Commit, *ledger.Posting] {
	return func(yield func(*commit.Commit, *ledger.Posting) bool) {
		var postings []ledger.Posting
		for c, event := range b.Events() {
			postings = postings[:0]
			for p := range ledger.PostingsOf(event) {
				postings = append(postings, p)
			}
			slices.SortFunc(postings, func(a, b ledger.Posting) int { return cmp.Compare(a.Asset.Card, b.Asset.Card) })
			for i := range postings {
				if p := &postings[i]; i+1 < len(postings) && postings[i+1].Asset == p.Asset {
					postings[i+1].Amount += p.Amount
				} else if !yield(c, p) {
					return
				}
			}
		}
	}
}

// Fail ends the batch with an error, and reports whether it has failed. It ignores nil.
func (b *Batch) Fail(err error) bool {
	b.err = cmp.Or(b.err, err)
	return b.err != nil
}

func (b *Batch) rowsOf(table *Table) *gathered {
	for _, g := range b.gathered {
		if g.table == table {
			return g
		}
	}
	b.gathered = append(b.gathered, &gathered{table: table, starts: map[string]int{}})
	return b.gathered[len(b.gathered)-1]
}

// Reserve makes room for more rows of a table that gets many.
func (b *Batch) Reserve(table *Table, rows int) {
	g := b.rowsOf(table)
	g.values = slices.Grow(g.values, rows*len(table.Columns))
}

// Add gathers a new row.
func (b *Batch) Add(table *Table, values ...any) {
	g := b.rowsOf(table)
	g.values = append(g.values, values...)
}

// Set gathers a row in place of any earlier one with its key.
func (b *Batch) Set(table *Table, key string, values ...any) {
	g := b.rowsOf(table)
	if start, seen := g.starts[key]; seen {
		copy(g.values[start:], values)
		return
	}
	g.starts[key] = len(g.values)
	g.values = append(g.values, values...)
}

// Flush writes a table's gathered rows, so that a query sees them.
func (b *Batch) Flush(table *Table) {
	if g := b.rowsOf(table); b.err == nil && len(g.values) > 0 {
		b.err = b.tx.Put(b.ctx, table, g.values)
		g.values = nil
		clear(g.starts)
	}
}

// Exec runs a statement, after the gathered rows of the table that it changes.
func (b *Batch) Exec(table *Table, statement string, args ...any) {
	b.Flush(table)
	if b.err == nil {
		b.err = b.tx.Exec(b.ctx, statement, args...)
	}
}

// Erase is Exec for a statement that removes personal data, and takes a player as $1. It
// runs for each id of the erasure, and the store then leaves no copy of the data behind.
func (b *Batch) Erase(e *player.Erasure, table *Table, statement string) {
	for _, id := range e.IDs() {
		b.Exec(table, statement, string(id))
	}
	if !slices.Contains(b.scrubbed, table) {
		b.scrubbed = append(b.scrubbed, table)
	}
}
