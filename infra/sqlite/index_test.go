package sqlite

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

func digestAt(position int64) commands.Digest {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(position)))
	return commands.Digest(sum[:])
}

func markAt(position int64) commit.Mark {
	digest := digestAt(position)
	return commit.Mark{Position: position, Hash: sha256.Sum256(digest[:])}
}

func openTestIndex(t testing.TB, dir string) *index {
	t.Helper()
	indexes, err := OpenIndexes(dir)
	must(t, err)
	ix, err := indexes.Open("main")
	must(t, err)
	t.Cleanup(func() { must(t, ix.Close()) })
	return ix.(*index)
}

// extend adds a key for each of the next count commits.
func extend(t testing.TB, ix *index, count int) {
	t.Helper()
	reached, err := ix.Reached(t.Context())
	must(t, err)
	entries := make([]commands.IndexEntry, count)
	for i := range entries {
		position := reached.Position + 1 + int64(i)
		entries[i] = commands.IndexEntry{Digest: digestAt(position), Position: position}
	}
	must(t, ix.Add(t.Context(), entries, markAt(reached.Position+int64(count))))
}

// covers checks that the index has the first count keys, and none of the next.
func covers(t *testing.T, ix *index, count int64) {
	t.Helper()
	digests := make([]commands.Digest, count+200)
	for i := range digests {
		digests[i] = digestAt(int64(i + 1))
	}
	positions, reached, err := ix.Find(t.Context(), digests)
	must(t, err)
	mark, err := ix.Reached(t.Context())
	must(t, err)
	if reached != count || count > 0 && mark != markAt(count) || count == 0 && mark != (commit.Mark{}) {
		t.Fatalf("reached %d and %v, want %d", reached, mark, count)
	}
	for i, got := range positions {
		if want := int64(i + 1); want <= count && got != want || want > count && got != 0 {
			t.Fatalf("key %d of %d has position %d", want, count, got)
		}
	}
}

func TestIndexFindsItsKeysAcrossMergesAndRestarts(t *testing.T) {
	dir := t.TempDir()
	ix := openTestIndex(t, dir)
	covers(t, ix, 0)
	total := int64(0)
	for _, count := range []int{1, 0, 900, 30, 30, 100, 5} {
		extend(t, ix, count)
		total += int64(count)
		covers(t, ix, total)
		must(t, ix.Close())
		ix = openTestIndex(t, dir)
		covers(t, ix, total)
	}
	must(t, ix.Reset(t.Context()))
	covers(t, ix, 0)
	extend(t, ix, 10)
	must(t, ix.Close())
	covers(t, openTestIndex(t, dir), 10)
}

func TestIndexNeverMissesAKeyThatItClaimsToCover(t *testing.T) {
	const total, fewWords = 4000, 256
	ix := openTestIndex(t, t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var finders errgroup.Group
	for range 2 {
		finders.Go(func() error {
			for ctx.Err() == nil {
				want := 1 + rand.Int64N(total)
				positions, reached, err := ix.Find(t.Context(), []commands.Digest{digestAt(want)})
				if err != nil {
					return err
				}
				if positions[0] != want && (positions[0] != 0 || want <= reached) {
					return fmt.Errorf("key %d has position %d, with %d reached", want, positions[0], reached)
				}
			}
			return nil
		})
	}
	for range 3 {
		extend(t, ix, 200)
		extend(t, ix, 200)
		must(t, ix.Reset(t.Context()))
	}
	ix.mu.Lock()
	ix.filter = &filter{words: make([]atomic.Uint64, fewWords)} // soon outgrown
	ix.mu.Unlock()
	for range 8 {
		extend(t, ix, total/8)
	}
	ix.filling.Wait()
	stop()
	must(t, finders.Wait())

	if len(ix.filter.words) == fewWords {
		t.Error("the filter did not grow")
	}
	for position := int64(1); position <= total; position++ {
		if digest := digestAt(position); ix.pending[digest] == 0 && ix.filter.lacks(digest) {
			t.Fatalf("the filter lacks key %d", position)
		}
	}
}

func TestIndexIsUnchangedByAnAddThatFails(t *testing.T) {
	ix := openTestIndex(t, t.TempDir())
	extend(t, ix, 100)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	err := ix.Add(ended, []commands.IndexEntry{{Digest: digestAt(101), Position: 101}}, markAt(101))
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the context's error", err)
	}
	covers(t, ix, 100)
}

func TestFilterIsFilledFromTheWholeFile(t *testing.T) {
	const total = keysPerFillStep + 100
	ix := openTestIndex(t, t.TempDir())
	extend(t, ix, total)
	must(t, ix.merge(t.Context()))
	f := newFilter(total)
	must(t, ix.fill(f))
	for position := int64(1); position <= total; position++ {
		if f.lacks(digestAt(position)) {
			t.Fatalf("the filter lacks key %d", position)
		}
	}
}

func TestFilterPassesFewAbsentKeysAtItsHighestLoad(t *testing.T) {
	const keys = 16 * minFilterWords * maxKeysPerWord
	f := newFilter(keys / 2)
	if f.outgrown(keys) || !f.outgrown(keys+1) {
		t.Fatalf("%d keys are not the highest load of %d words", keys, len(f.words))
	}
	for position := range int64(keys) {
		f.add(digestAt(position))
	}
	passed := 0
	for position := range int64(keys) {
		if !f.lacks(digestAt(keys + position)) {
			passed++
		}
	}
	if passed > keys/150 {
		t.Errorf("%d of %d absent keys passed", passed, keys)
	}
	if largest := newFilter(1 << 40); len(largest.words) != maxFilterWords || largest.outgrown(1<<40) {
		t.Errorf("the largest filter has %d words", len(largest.words))
	}
}
