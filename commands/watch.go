package commands

import "starledger/aggregates/realm"

// Watch returns the facts as Facts does, and a channel that is closed once there
// may be newer ones.
func (r *Realm) Watch() (*realm.Facts, <-chan struct{}) {
	s := r.status.Load()
	return s.facts, s.replaced
}

// InMemory reports whether a commit can be read now without asking the store.
func (r *Realm) InMemory(position int64) bool { return len(r.tail.after(position-1, 1)) > 0 }
