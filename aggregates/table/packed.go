package table

import (
	"encoding/gob"
	"errors"
	"iter"
	"strings"
)

// pageBytes is the size beyond which a page is split. Each change copies its page.
const pageBytes = 768

// Packed is a table for what every player has. It keeps rows as bytes, many to a
// page, so that a million players take little memory, give the garbage collector
// next to nothing to follow, and are saved and loaded without decoding. Rows are never deleted.
//
// Get decodes a value of the caller's own, whose strings point into a page. The zero
// Packed is empty and ready.
type Packed[K ~string, V Row[V]] struct {
	// Each page is under a key that none of its rows is below, and the first is under
	// the empty key. A page is pairs of strings, a key and a value, in order of key.
	pages Table[K, string]
	rows  int
	// scratch is for encoding. The last field makes V a part of a snapshot's shape.
	scratch Writer
	_       [0]V
}

// Row is a value that can be packed. Unpack ignores its receiver, and reads what Pack wrote.
type Row[V any] interface {
	Pack(to Writer) Writer
	Unpack(from Reader) V
}

func (t *Packed[K, V]) pageOf(key K) (first K, page string) {
	t.pages.rows.Descend(key, func(k K, p string) bool {
		first, page = k, p
		return false
	})
	return first, page
}

// seek returns where in a page a key's row starts and ends. They are equal if it has none.
func seek(page, key string) (start, end int, value string) {
	for rest := Reader(page); rest != ""; start = len(page) - len(rest) {
		found, value := rest.Text(), rest.Text()
		if order := strings.Compare(found, key); order == 0 {
			return start, len(page) - len(rest), value
		} else if order > 0 {
			break
		}
	}
	return start, start, ""
}

// Get returns the value of a key, or the zero value and false.
func (t *Packed[K, V]) Get(key K) (value V, found bool) {
	_, page := t.pageOf(key)
	start, end, packed := seek(page, string(key))
	if start == end {
		return value, false
	}
	return value.Unpack(Reader(packed)), true
}

// Set stores a value.
func (t *Packed[K, V]) Set(key K, value V) {
	first, page := t.pageOf(key)
	start, end, _ := seek(page, string(key))
	if start == end {
		t.rows++
	}
	packed := value.Pack(t.scratch[:0])
	t.scratch = packed.Text(string(key)).Int(int64(len(packed)))
	page = page[:start] + string(t.scratch[len(packed):]) + string(packed) + page[end:]
	if len(page) > pageBytes {
		if cut := middle(page); cut > 0 {
			// Each part is copied, or it would keep the whole page alive.
			second := Reader(page[cut:])
			t.pages.Set(K(strings.Clone(second.Text())), strings.Clone(page[cut:]))
			page = strings.Clone(page[:cut])
		}
	}
	t.pages.Set(first, page)
}

// middle returns the start of the first row in a page's second half, or else of its last row.
func middle(page string) (start int) {
	for rest := Reader(page); rest != "" && start < len(page)/2; rest.Text() {
		start = len(page) - len(rest)
		rest.Text()
	}
	return start
}

// Len returns the number of keys.
func (t *Packed[K, V]) Len() int { return t.rows }

// From yields the rows whose keys are first or later, in order.
func (t *Packed[K, V]) From(first K) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		var value V
		firstPage, _ := t.pageOf(first)
		for _, page := range t.pages.From(firstPage) {
			for rest := Reader(page); rest != ""; {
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
	clone.rows = t.rows
	t.pages.CopyTo(&clone.pages)
}

// Save writes the pages as they are.
func (t *Packed[K, V]) Save(encoder *gob.Encoder) error {
	return errors.Join(encoder.Encode(t.rows), t.pages.Save(encoder))
}

// Load reads what Save wrote into an empty table.
func (t *Packed[K, V]) Load(decoder *gob.Decoder) error {
	return errors.Join(decoder.Decode(&t.rows), t.pages.Load(decoder))
}
