package projections

import "sync"

// View is one feature's tables, and the fold that fills them. Its queries are plain
// functions of a Reader. They may join any table, but only its own view writes to one.
type View struct {
	Migrations Migrations
	// Fills has, by version, the part of a migration that SQL cannot do. They run once the SQL of
	// all versions has, on tables that were not empty. Their batch has no commits, and cannot Compute.
	Fills map[int]func(*Batch)
	// Fold turns a batch of commits into rows. The views fold in the order of their
	// list, so each sees the rows that the earlier ones made of the whole batch. It is
	// nil for a view that is only SQL over other tables.
	Fold func(*Batch)
}

// Migrations has the SQL that takes a view to each version at which it changes. All
// views share one series of versions, so a change takes the number after the highest
// in use. A released migration is never edited.
type Migrations map[int]string

// Memory returns the one value of a type that a projector keeps for a view, between
// transactions. It may be older or newer than the tables, and reads use it concurrently.
func Memory[T any](r *Reader) *T { return valueIn[T](r.memory) }

// MemoryOf is Memory, outside a transaction.
func MemoryOf[T any](p *Projector) *T { return valueIn[T](&p.memory) }

func valueIn[T any](memory *sync.Map) *T {
	value, found := memory.Load((*T)(nil))
	if !found {
		value, _ = memory.LoadOrStore((*T)(nil), new(T))
	}
	return value.(*T)
}
