package commands

import (
	"context"
	"crypto/sha256"

	"starledger/aggregates/kernel/commit"
)

// Digest stands for an idempotency key, or for the tag of a finished or voided
// thing, in memory and in the index. It is evenly distributed, and long enough
// that no two will ever share one.
type Digest [16]byte

func digestOf(key string) Digest { return digestOfText("key:", key) }

func digestOfTag(tag string) Digest { return digestOfText("", tag) }

func digestOfText(prefix, text string) Digest {
	sum := sha256.Sum256(append(append(make([]byte, 0, 256), prefix...), text...))
	return Digest(sum[:len(Digest{})])
}

// IndexEntry says which commit used a key, or has a tag.
type IndexEntry struct {
	Digest   Digest
	Position int64
}

// Index finds the commit that used an idempotency key, in one realm. It is a
// cache of the log that belongs to one node. A crash may lose its last
// additions, whole and from the end.
//
// Find is called from many goroutines at once, also during Add and Reset. The
// other methods are called from one goroutine.
type Index interface {
	// Reached returns the mark of the last commit that the index covers.
	Reached(ctx context.Context) (commit.Mark, error)

	// Find returns the position for each digest, or 0 where it has none. The
	// answer covers at least every commit up to reached.
	Find(ctx context.Context, digests []Digest) (positions []int64, reached int64, err error)

	// Add stores the entries and the new mark together. It may reorder entries.
	Add(ctx context.Context, entries []IndexEntry, reached commit.Mark) error

	// Reset empties the index.
	Reset(ctx context.Context) error

	Close() error
}
