package esdblog

import "sync"

const (
	// rememberedCommits is how many mappings a log keeps at least. Each append,
	// read and delivery leaves one, so this is seconds of work at full load, in
	// about 2 MiB. A forgotten mapping costs one search.
	rememberedCommits = 8192
	// rememberedRealms is far more realms than one node writes to. Forgetting one
	// costs a few small reads.
	rememberedRealms = 4096
)

// memory is a map that keeps its latest limit entries, and at most twice that.
type memory[K comparable, V any] struct {
	limit int

	mu           sync.Mutex
	newer, older map[K]V
}

func newMemory[K comparable, V any](limit int) *memory[K, V] {
	return &memory[K, V]{limit: limit, newer: map[K]V{}, older: map[K]V{}}
}

func (m *memory[K, V]) get(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.newer[key]
	if !ok {
		value, ok = m.older[key]
	}
	return value, ok
}

func (m *memory[K, V]) put(key K, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.newer) >= m.limit {
		clear(m.older)
		m.newer, m.older = m.older, m.newer
	}
	m.newer[key] = value
}

func (m *memory[K, V]) forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.newer, key)
	delete(m.older, key)
}
