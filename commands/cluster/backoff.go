package cluster

import (
	"fmt"
	"sync"
	"time"

	"starledger/aggregates/realm"
	"starledger/commands"
)

const (
	// failingGrace is how long a writer that answers may report a fault and keep its
	// realm. Nodes do not meet a shared store's fault, or its end, at the same moment.
	failingGrace = 1500 * time.Millisecond
	// After losing a realm to a node that it cannot reach, a node takes it back only
	// once that writer has been silent for firstHold, and a command waits. Each further
	// loss doubles the time, up to maxDoublings times.
	firstHold    = 2 * time.Second
	maxDoublings = 4
	// idleHolds is how many times as long it waits without a command. The writer may
	// have died by now, and things that are due must not wait for ever.
	idleHolds = 16
)

// writerWatch is what this node has seen of one realm's writers. It tells a writer that
// is dead from one that runs but cannot be reached, so that two nodes do not take a
// realm from each other without end.
type writerWatch struct {
	mu sync.Mutex
	// writer and position are from the last look, and changedAt is when they last changed.
	writer    realm.WriterElected
	wrote     bool
	position  int64
	changedAt time.Time

	// losses counts the realm, or the race for it, being lost since a writer last answered.
	losses int
	// unreachable is set while there are losses and the writer does not answer.
	unreachable error
	// failingSince is when the writer began to report a fault that this node does not have.
	failingSince time.Time
	takingOver   bool
}

// observe looks at the realm as it is now.
func (w *writerWatch) observe(r *commands.Realm) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.update(r)
}

func (w *writerWatch) update(r *commands.Realm) {
	facts := r.Facts()
	if facts == nil {
		return
	}
	if facts.Mark.Position != w.position {
		w.position, w.changedAt = facts.Mark.Position, time.Now()
	}
	if facts.Writer == w.writer {
		return
	}
	if w.wrote {
		w.losses++
	}
	w.writer = facts.Writer
	w.wrote = r.IsSelf(facts.Writer)
	w.unreachable = nil
	w.failingSince = time.Time{}
	w.takingOver = false
}

// reached notes a writer that answered, and reports whether it has been failing for too long.
func (w *writerWatch) reached(failing bool) (overdue bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.losses, w.unreachable = 0, nil
	if !failing {
		w.failingSince = time.Time{}
		return false
	}
	if w.failingSince.IsZero() {
		w.failingSince = time.Now()
	}
	return time.Since(w.failingSince) >= failingGrace
}

// missed notes a writer that did not answer. It returns a conflict the first time
// that it finds one with that writer.
func (w *writerWatch) missed(r *commands.Realm, writer realm.WriterElected, cause error, waiting bool) (mayTakeOver bool, conflict error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.update(r)
	if w.writer != writer || w.losses == 0 {
		return w.writer == writer, nil
	}
	if w.unreachable == nil {
		w.unreachable = fmt.Errorf("the writer of realm %s reaches the log, but this node cannot reach it at %s; "+
			"unless it is paused, check its --advertise and the network between the nodes: %w", r.ID(), writer.Address, cause)
		conflict = w.unreachable
	}
	hold := w.hold()
	if !waiting {
		hold *= idleHolds
	}
	return time.Since(w.changedAt) >= hold, conflict
}

func (w *writerWatch) hold() time.Duration { return firstHold << min(w.losses-1, maxDoublings) }

// holdingBack returns why a command can neither be passed on nor make this node take over.
func (w *writerWatch) holdingBack(r *commands.Realm) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.unreachable == nil {
		return nil
	}
	w.update(r)
	if time.Since(w.changedAt) >= w.hold() {
		return nil
	}
	return w.unreachable
}

func (w *writerWatch) conflict() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.unreachable
}

// begin reports whether this is the first attempt to take over from the writer.
func (w *writerWatch) begin() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	first := !w.takingOver
	w.takingOver = true
	return first
}

func (w *writerWatch) lostRace() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.losses++
}
