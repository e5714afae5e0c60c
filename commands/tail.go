package commands

import (
	"sync"

	"starledger/aggregates/kernel/commit"
)

// The tail holds at most this much, and only for a few seconds.
const (
	maxTailCommits = 65_536
	maxTailBytes   = 64 << 20
	tailTicks      = 3
)

// tail keeps the latest durable commits decoded, so that readers who keep up
// need neither the store nor the decoder.
type tail struct {
	mu      sync.RWMutex
	entries []tailEntry
	bytes   int
	tick    int
}

type tailEntry struct {
	commit *commit.Commit
	size   int
	tick   int
}

// add appends commits that follow the last one added, unless the tail was reset.
func (t *tail) add(commits []*commit.Commit, records []commit.Record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, c := range commits {
		size := records[i].Size()
		t.entries = append(t.entries, tailEntry{commit: c, size: size, tick: t.tick})
		t.bytes += size
	}
	t.trim()
}

// age is called once for each housekeeping tick.
func (t *tail) age() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tick++
	t.trim()
}

func (t *tail) trim() {
	for len(t.entries) > 0 && (len(t.entries) > maxTailCommits || t.bytes > maxTailBytes || t.entries[0].tick < t.tick-tailTicks) {
		t.bytes -= t.entries[0].size
		t.entries[0] = tailEntry{}
		t.entries = t.entries[1:]
	}
	if len(t.entries) == 0 {
		t.entries = nil
	}
}

func (t *tail) empty() bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return len(t.entries) == 0
}

func (t *tail) reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.entries, t.bytes = nil, 0
}

// after returns up to limit commits from position+1, or none if the tail does
// not hold that one.
func (t *tail) after(position int64, limit int) []*commit.Commit {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if len(t.entries) == 0 {
		return nil
	}
	first := position + 1 - t.entries[0].commit.Position
	if first < 0 || first >= int64(len(t.entries)) {
		return nil
	}
	commits := make([]*commit.Commit, min(limit, len(t.entries)-int(first)))
	for i := range commits {
		commits[i] = t.entries[int(first)+i].commit
	}
	return commits
}
