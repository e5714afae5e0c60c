// Package table owns the containers that a realm's state is kept in: ordered
// maps that share their rows with their copies, so that a snapshot can be written
// from the copy while the writer goes on.
package table

import (
	"encoding/gob"
	"iter"
	"strings"

	"github.com/tidwall/btree"
)

// Table maps string keys to values. The zero Table is empty and ready.
//
// Copies share their values, so a stored value is never changed in place: a
// fold stores a changed value, with its own copy of any slice that it edits.
type Table[K ~string, V any] struct {
	rows btree.Map[K, V]
	// pruneFrom is the key at which Prune goes on.
	pruneFrom K
}

// Get returns the value of a key, or the zero value and false.
func (t *Table[K, V]) Get(key K) (V, bool) { return t.rows.Get(key) }

// Set stores a value.
func (t *Table[K, V]) Set(key K, value V) { t.rows.Set(key, value) }

// Delete removes a key.
func (t *Table[K, V]) Delete(key K) { t.rows.Delete(key) }

// Len returns the number of keys.
func (t *Table[K, V]) Len() int { return t.rows.Len() }

// All yields the rows in order of key.
func (t *Table[K, V]) All(yield func(K, V) bool) { t.rows.Scan(yield) }

// From yields the rows whose keys are first or later, in order.
func (t *Table[K, V]) From(first K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { t.rows.Ascend(first, yield) }
}

// Under returns the values whose keys start with a prefix, in order of key.
func (t *Table[K, V]) Under(prefix K) (values []V) {
	for key, value := range t.From(prefix) {
		if !strings.HasPrefix(string(key), string(prefix)) {
			break
		}
		values = append(values, value)
	}
	return values
}

// Prune is called every PruneEvery commits and looks at pruneRows rows, which is
// more than those commits can add.
const (
	PruneEvery = 32
	pruneRows  = 2*PruneEvery + 1
)

// Prune looks at the next few rows, going round the table from call to call. It deletes
// the stale ones, and returns them.
func (t *Table[K, V]) Prune(stale func(K, V) bool) (deleted map[K]V) {
	from, seen := t.pruneFrom, 0
	var keys []K
	t.pruneFrom = ""
	for key, value := range t.From(from) {
		if seen == pruneRows {
			t.pruneFrom = key
			break
		}
		seen++
		if stale(key, value) {
			keys = append(keys, key)
		}
	}
	if len(keys) > 0 {
		deleted = make(map[K]V, len(keys))
	}
	for _, key := range keys {
		deleted[key], _ = t.rows.Delete(key)
	}
	return deleted
}

// Saver is a table of any type.
type Saver interface {
	Save(*gob.Encoder) error
	Load(*gob.Decoder) error
	CopyTo(Saver)
}

// CopyTo makes an empty table of the same type a copy, which another goroutine
// may read while t changes.
func (t *Table[K, V]) CopyTo(other Saver) {
	*other.(*Table[K, V]) = Table[K, V]{rows: *t.rows.Copy(), pruneFrom: t.pruneFrom}
}

// chunkRows keeps each encoded message small, so that saving a table needs
// little memory.
const chunkRows = 1024

type row[K ~string, V any] struct {
	Key   K
	Value V
}

// Save writes the rows.
func (t *Table[K, V]) Save(encoder *gob.Encoder) error {
	if err := encoder.Encode(t.pruneFrom); err != nil {
		return err
	}
	return saveChunks(encoder, func(yield func(row[K, V]) bool) {
		t.All(func(key K, value V) bool { return yield(row[K, V]{key, value}) })
	})
}

// Load reads what Save wrote into an empty table.
func (t *Table[K, V]) Load(decoder *gob.Decoder) error {
	if err := decoder.Decode(&t.pruneFrom); err != nil {
		return err
	}
	return loadChunks(decoder, func(r row[K, V]) { t.rows.Load(r.Key, r.Value) })
}

// saveChunks ends with a chunk that is not full.
func saveChunks[T any](encoder *gob.Encoder, rows iter.Seq[T]) error {
	chunk := make([]T, 0, chunkRows)
	for r := range rows {
		chunk = append(chunk, r)
		if len(chunk) == chunkRows {
			if err := encoder.Encode(chunk); err != nil {
				return err
			}
			chunk = chunk[:0]
		}
	}
	return encoder.Encode(chunk)
}

func loadChunks[T any](decoder *gob.Decoder, load func(T)) error {
	for {
		var chunk []T
		if err := decoder.Decode(&chunk); err != nil {
			return err
		}
		for _, r := range chunk {
			load(r)
		}
		if len(chunk) < chunkRows {
			return nil
		}
	}
}
