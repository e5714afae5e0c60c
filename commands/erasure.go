package commands

import (
	"context"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

// An erasure is decided by its commit alone. The rest follows from the log, and every node
// does it, again after each load: so a crash or a restored key store cannot leave it undone.

const (
	// forgetTimeout leaves time for every erasure of a realm's history, as after a start.
	forgetTimeout = 10 * time.Minute
	// finishedPoll is how often an erasure's answer looks whether it may go.
	finishedPoll = 10 * time.Millisecond
)

// finished says up to which position this node has finished erasures, since which load.
type finished struct {
	load     int
	position int64
}

func (r *Realm) finishedUpTo() int64 {
	if f := r.finished.Load(); f != nil && f.load == r.status.Load().load {
		return f.position
	}
	return 0
}

// erasedBy returns the players whom some commits erase.
func erasedBy(commits ...*commit.Commit) (ids []player.ID) {
	for _, c := range commits {
		for _, event := range c.Events {
			if erasure, ok := event.(*player.Erasure); ok {
				ids = append(ids, erasure.IDs()...)
			}
		}
	}
	return ids
}

// finishErasures starts to destroy the keys of erased players, and to replace a snapshot that
// has their data. After a failure, the next call tries again.
func (r *runner) finishErasures() {
	from, last := r.finishedUpTo(), r.state.Erasures.Last()
	if last <= from || len(r.saving) > 0 {
		return
	}
	r.saving <- struct{}{}
	state, load, staleSnapshot := r.state.Clone(), r.status.Load().load, last > r.loadedFrom
	go func() {
		defer func() { <-r.saving }()
		if err := r.forget(state, from); err != nil {
			r.logger.Error("an erasure is not finished: the personal keys could not be destroyed; trying again", "error", err)
			return
		}
		if !staleSnapshot || r.saveSnapshot(state) {
			r.finished.Store(&finished{load: load, position: last})
		}
	}()
}

// forget destroys the keys of those who were erased after a position.
func (r *Realm) forget(state *realm.State, after int64) error {
	ctx, cancel := context.WithTimeout(r.node.ctx, forgetTimeout)
	defer cancel()
	var players []string
	for _, id := range state.Erasures.After(after) {
		players = append(players, string(id))
	}
	return r.node.config.Log.Forget(ctx, r.id, players)
}

// awaitErasure returns once this node has finished any erasure that a commit holds.
func (r *Realm) awaitErasure(ctx context.Context, c *commit.Commit) error {
	for len(erasedBy(c)) > 0 && r.finishedUpTo() < c.Position {
		if !sleep(ctx, finishedPoll) {
			return unavailable("the erasure is recorded at position %d, but not yet finished; send it again with the same key", c.Position)
		}
	}
	return nil
}
