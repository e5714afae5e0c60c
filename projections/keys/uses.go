package keys

import (
	"context"
	"maps"
	"sync"

	"starledger/aggregates/kernel/calendar"
	"starledger/projections"
)

// Uses has the latest use of each key on this node, until the views have it. A use is
// no commit, since a read would then cost a write.
type Uses struct {
	mu sync.Mutex
	at map[string]calendar.Instant
}

// NoteUse remembers that a key of a realm made a request.
func NoteUse(realm *projections.Projector, id string, at calendar.Instant) {
	u := projections.MemoryOf[Uses](realm)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.at == nil {
		u.at = map[string]calendar.Instant{}
	}
	u.at[id] = max(u.at[id], at)
}

// latest returns the later of a key's saved and unsaved uses.
func (u *Uses) latest(id string, saved *calendar.Instant) *calendar.Instant {
	u.mu.Lock()
	defer u.mu.Unlock()
	if at, found := u.at[id]; found && (saved == nil || at > *saved) {
		return &at
	}
	return saved
}

// SaveUses writes what was noted to the views. Nodes that share them may do so in any order.
func SaveUses(ctx context.Context, realm *projections.Projector) error {
	u := projections.MemoryOf[Uses](realm)
	u.mu.Lock()
	saving := maps.Clone(u.at)
	u.mu.Unlock()
	if len(saving) == 0 {
		return nil
	}
	err := realm.Annotate(ctx, func(tx projections.Tx) error {
		for id, at := range saving {
			const update = `update api_keys set last_used_at = $1 where id = $2 and (last_used_at is null or last_used_at < $1)`
			if err := tx.Exec(ctx, update, at, id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.DeleteFunc(u.at, func(id string, at calendar.Instant) bool { return saving[id] == at })
	return nil
}
