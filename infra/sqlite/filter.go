package sqlite

import (
	"encoding/binary"
	"sync/atomic"

	"starledger/commands"
)

const (
	// minFilterWords and maxFilterWords bound a filter to between 4 KiB and
	// 32 MiB. At the cap it passes 1 in 1,000 absent keys with 10 million stored,
	// and 1 in 10 with 50 million.
	minFilterWords = 512
	maxFilterWords = 4 << 20
	// maxKeysPerWord is the load at which a filter passes about 1 in 200 absent
	// keys, and is replaced by a larger one.
	maxKeysPerWord = 4
	// bitsPerKey is the best number for loads of two to four keys a word.
	bitsPerKey = 6
)

// filter is a Bloom filter that keeps all bits of a key in one word, so a lookup
// costs one cache miss and no lock. Digests are even, and need no hashing.
type filter struct{ words []atomic.Uint64 }

// newFilter returns a filter with room for at least twice as many keys.
func newFilter(keys int64) *filter {
	words := int64(minFilterWords)
	for words < maxFilterWords && words*maxKeysPerWord < 2*keys {
		words *= 2
	}
	return &filter{words: make([]atomic.Uint64, words)}
}

func (f *filter) outgrown(keys int64) bool {
	return len(f.words) < maxFilterWords && keys > int64(len(f.words))*maxKeysPerWord
}

func (f *filter) place(digest commands.Digest) (word *atomic.Uint64, mask uint64) {
	for _, b := range digest[8 : 8+bitsPerKey] {
		mask |= 1 << (b % 64)
	}
	// The leading bits choose the word, so keys in order fill it in order.
	return &f.words[uint64(binary.BigEndian.Uint32(digest[:]))*uint64(len(f.words))>>32], mask
}

func (f *filter) add(digest commands.Digest) {
	word, mask := f.place(digest)
	word.Or(mask)
}

// lacks is true only of a digest that was never added.
func (f *filter) lacks(digest commands.Digest) bool {
	word, mask := f.place(digest)
	return word.Load()&mask != mask
}
