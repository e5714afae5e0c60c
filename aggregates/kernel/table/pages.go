package table

import (
	"encoding/binary"
	"iter"
	"slices"
)

// shelfPages is the most pages on a shelf. A copy of a table takes a step for each
// shelf, and the first change to a shelf after that takes one for each of its pages.
const shelfPages = 128

// pages are in order, and the first has the empty key. They stand on shelves, so a search
// is two bisections. The zero value has none.
type pages struct {
	// firsts has an empty page for each shelf, with that shelf's first key.
	firsts  []slot
	shelves []shelf
	// count is that of the pages. A place is good until it changes.
	count int
}

type shelf struct {
	slots []slot
	// shared is true while a copy may have the same slots.
	shared bool
}

type slot struct {
	// lead is the start of the page's first key, so that a search seldom has to look at the page.
	lead lead
	page page
}

type lead struct{ high, low uint64 }

// place says where a page stands.
type place struct{ shelf, slot int }

func leadOf(key string) lead {
	var start [16]byte
	copy(start[:], key)
	return lead{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:])}
}

func slotOf(p page) slot {
	first, _ := p.open()
	return slot{leadOf(first), p}
}

func (s *slot) startsAfter(key string, keyLead lead) bool {
	switch {
	case s.lead.high != keyLead.high:
		return s.lead.high > keyLead.high
	case s.lead.low != keyLead.low:
		return s.lead.low > keyLead.low
	}
	first, _ := s.page.open()
	return first > key
}

// bisect returns the last slot that does not start after a key. The first must not.
func bisect(slots []slot, key string, keyLead lead) int {
	low, high := 0, len(slots)
	for high-low > 1 {
		if middle := (low + high) / 2; slots[middle].startsAfter(key, keyLead) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

// find returns the place of the page that has, or would have, a key's row.
func (s *pages) find(key string) place {
	if s.count == 0 {
		return place{}
	}
	keyLead := leadOf(key)
	i := bisect(s.firsts, key, keyLead)
	return place{shelf: i, slot: bisect(s.shelves[i].slots, key, keyLead)}
}

func (s *pages) at(where place) page {
	if s.count == 0 {
		return emptyPage("")
	}
	return s.shelves[where.shelf].slots[where.slot].page
}

// replace puts a page in the place of one with the same first key.
func (s *pages) replace(where place, p page) {
	if s.count == 0 {
		s.append(p)
		return
	}
	s.own(where.shelf).slots[where.slot].page = p
}

// append adds a page after all the others.
func (s *pages) append(p page) {
	if s.count == 0 {
		s.addShelf(0, []slot{slotOf(p)})
		s.count++
		return
	}
	last := len(s.shelves) - 1
	s.insertAfter(place{shelf: last, slot: len(s.shelves[last].slots) - 1}, p)
}

func (s *pages) insertAfter(where place, p page) {
	owned := s.own(where.shelf)
	slots := slices.Insert(owned.slots, where.slot+1, slotOf(p))
	s.count++
	if len(slots) < shelfPages {
		owned.slots = slots
		return
	}
	// Both are copies, since a table that is filled in order never uses the room after the first.
	owned.slots = slices.Clone(slots[:shelfPages/2])
	s.addShelf(where.shelf+1, slices.Clone(slots[shelfPages/2:]))
}

func (s *pages) addShelf(i int, slots []slot) {
	first, _ := slots[0].page.open()
	s.firsts = slices.Insert(s.firsts, i, slotOf(emptyPage(first)))
	s.shelves = slices.Insert(s.shelves, i, shelf{slots: slots})
}

// own returns a shelf that may be changed.
func (s *pages) own(i int) *shelf {
	if s.shelves[i].shared {
		s.shelves[i] = shelf{slots: slices.Clone(s.shelves[i].slots)}
	}
	return &s.shelves[i]
}

// from yields the page of a key, and all after it.
func (s *pages) from(key string) iter.Seq[page] {
	return func(yield func(page) bool) {
		for where := s.find(key); where.shelf < len(s.shelves); where = (place{shelf: where.shelf + 1}) {
			for _, next := range s.shelves[where.shelf].slots[where.slot:] {
				if !yield(next.page) {
					return
				}
			}
		}
	}
}

func (s *pages) copy() pages {
	for i := range s.shelves {
		s.shelves[i].shared = true
	}
	return pages{firsts: slices.Clone(s.firsts), shelves: slices.Clone(s.shelves), count: s.count}
}
