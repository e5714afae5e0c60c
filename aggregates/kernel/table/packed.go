package table

import (
	"encoding/gob"
	"errors"
	"fmt"
	"iter"
)

// A page is split beyond either size. A search goes through its rows, and a change copies it.
const (
	pageBytes = 768
	pageRows  = 16
)

// Packed is a table for what every player has. It keeps rows as bytes, many to a
// page, so that a million players take little memory, give the garbage collector
// next to nothing to follow, and are saved and loaded without decoding. Rows are never deleted.
//
// As in a Table, a value is never changed in place. Its strings point into a page. Even
// Get is for one goroutine at a time. The zero Packed is empty and ready.
type Packed[K ~string, V Row[V]] struct {
	// Watcher, if set, is told each key that Get is asked for.
	Watcher func(K)

	pages pages
	rows  int
	// recent has the rows that were used last, decoded. A command looks at its one or
	// two players again and again.
	recent  [2]recentRow[K, V]
	scratch Writer
}

type recentRow[K ~string, V any] struct {
	row[K, V]
	// place is that of the row's page, while the table has pageCount pages.
	place     place
	pageCount int
}

// Row is a value that can be packed. Unpack ignores its receiver, and reads what Pack wrote.
type Row[V any] interface {
	Pack(to Writer) Writer
	Unpack(from Reader) V
}

// Get returns the value of a key, or the zero value and false.
func (t *Packed[K, V]) Get(key K) (value V, found bool) {
	if t.Watcher != nil {
		t.Watcher(key)
	}
	if t.recent[0].Key != key {
		t.recent[0], t.recent[1] = t.recent[1], t.recent[0]
	}
	if t.recent[0].Key != key || key == "" {
		where := t.pages.find(string(key))
		start, end, packed := t.pages.at(where).seek(string(key))
		if start == end {
			return value, false
		}
		t.recent[0] = recentRow[K, V]{row[K, V]{key, value.Unpack(packed)}, where, t.pages.count}
	}
	return t.recent[0].Value, true
}

// Set stores a value.
func (t *Packed[K, V]) Set(key K, value V) {
	var where place
	known := false
	for i := range t.recent {
		if r := &t.recent[i]; r.Key == key {
			r.Value = value
			where, known = r.place, r.pageCount == t.pages.count
		}
	}
	if !known {
		where = t.pages.find(string(key))
	}
	p := t.pages.at(where)
	start, end, _ := p.seek(string(key))
	if start == end {
		t.rows++
	}
	packed := value.Pack(t.scratch[:0])
	t.scratch = packed.Text(string(key)).Int(int64(len(packed)))
	p = p[:start] + page(t.scratch[len(packed):]) + page(packed) + p[end:]
	if len(p) > pageBytes || start == end && p.rows() > pageRows {
		if left, right, ok := p.split(); ok {
			t.pages.replace(where, left)
			t.pages.insertAfter(where, right)
			return
		}
	}
	t.pages.replace(where, p)
}

// Len returns the number of keys.
func (t *Packed[K, V]) Len() int { return t.rows }

// From yields the rows whose keys are first or later, in order.
func (t *Packed[K, V]) From(first K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		var value V
		for p := range t.pages.from(string(first)) {
			for _, rest := p.open(); rest != ""; {
				if key, packed := K(rest.Text()), Reader(rest.Text()); key >= first && !yield(key, value.Unpack(packed)) {
					return
				}
			}
		}
	}
}

// CopyTo is as for a Table.
func (t *Packed[K, V]) CopyTo(other Saver) {
	clone := other.(*Packed[K, V])
	clone.pages, clone.rows = t.pages.copy(), t.rows
}

// Save writes the pages as they are. It fails if a decoded row was changed in place,
// since the table's readers then see something else than its pages hold.
func (t *Packed[K, V]) Save(encoder *gob.Encoder) error {
	for _, r := range t.recent {
		_, _, packed := t.pages.at(t.pages.find(string(r.Key))).seek(string(r.Key))
		if r.Key != "" && packed != Reader(r.Value.Pack(nil)) {
			return fmt.Errorf("the row of %s was changed in place", r.Key)
		}
	}
	return errors.Join(encoder.Encode(t.rows), saveChunks(encoder, t.pages.from("")))
}

// Load reads what Save wrote into an empty table.
func (t *Packed[K, V]) Load(decoder *gob.Decoder) error {
	return errors.Join(decoder.Decode(&t.rows), loadChunks(decoder, t.pages.append))
}
