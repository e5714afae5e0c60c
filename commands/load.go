package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// load builds the state from the snapshot and the log, and gathers the keys
// that the index lacks.
func (r *runner) load(ctx context.Context) error {
	began := time.Now()
	r.noteProgress()
	r.drain(errRetry)
	if r.keys != nil {
		r.keys.settle()
	}
	// A snapshot would hide a log whose beginning is gone.
	if first, err := r.readLog(ctx, 0, 1); err != nil {
		return err
	} else if len(first) == 0 {
		return commit.Damaged(1, "the realm's log is empty")
	}
	r.loadRewinds()
	previous := r.Facts()
	if err := r.checkSeen(ctx, previous); err != nil {
		return err
	}
	state, diverged, err := r.loadSnapshot(ctx)
	if err != nil {
		return err
	}
	from := state.Mark.Position
	err = r.replay(ctx, state)
	if from > 0 && isDamage(err) {
		r.logger.Warn("the log does not continue the snapshot; replaying all of it", "cause", err)
		r.keys.settle()
		state, from = &realm.State{}, 0
		err = r.replay(ctx, state)
	}
	if err == nil {
		// The log may have gone back during the replay.
		err = r.checkSeen(ctx, previous)
	}
	if err == nil {
		err = r.checkSetup(state)
	}
	if err != nil {
		return err
	}
	r.state, r.snapshotAt, r.loadedFrom = state, from, from
	if diverged {
		// Left in place, the old snapshot would show the same rewind at each load.
		r.snapshotAt = -r.node.config.SnapshotEvery
	}
	if previous == nil && state.Writer.Address == r.node.self.Address {
		// Only this once is a writer at this node's address an earlier run of it.
		// Later it is another node that was given the same address.
		r.earlierRun = state.Writer.Node
	}
	r.vault.reset(state.Erasures.After(0))
	r.tail.reset()
	if previous != nil && state.At < previous.At {
		// The commits that were ahead may be among the lost ones.
		r.ownClock.Store(nil)
	}
	r.checkClock()
	r.loadedAt.Store(nil)
	r.publish(func(s *status) {
		r.setFacts(s, r.state.Facts)
		s.load++
	})
	r.logger.Info("realm loaded",
		"position", state.Mark.Position, "replayed", state.Mark.Position-from, "took", time.Since(began).Round(time.Millisecond))
	return nil
}

// checkSeen notes a rewind if the log lacks the last commit that this node has shown.
func (r *runner) checkSeen(ctx context.Context, shown *realm.Facts) error {
	if shown == nil {
		return nil
	}
	err := r.stillHolds(ctx, shown.Mark)
	if errors.Is(err, commit.ErrDiverged) {
		return nil
	}
	return err
}

// replay brings the state and the keys up to the log's end.
func (r *runner) replay(ctx context.Context, state *realm.State) error {
	reached, err := r.index.Reached(ctx)
	if err != nil {
		return fmt.Errorf("read the key index: %w", err)
	}
	reached, err = r.checkIndex(ctx, reached)
	if err != nil {
		return err
	}
	if err := r.replayFrom(ctx, state, reached); err != nil {
		return err
	}
	// If the log went back meanwhile, a state that was behind the index does not show it.
	still, err := r.checkIndex(ctx, reached)
	if err != nil || still == reached {
		return err
	}
	return r.replayFrom(ctx, state, still)
}

// replayFrom reads the log from whichever is behind: the state, or the index at its mark.
func (r *runner) replayFrom(ctx context.Context, state *realm.State, mark commit.Mark) error {
	head, err := r.node.store.Head(ctx, r.id)
	if err != nil {
		return err
	}
	r.keys = newRecentKeys(r.Realm, mark)
	indexed := mark.Position
	if state.Mark.Position < mark.Position {
		mark = state.Mark
	}
	for {
		records, err := r.readLog(ctx, mark.Position, readPage)
		if err != nil || len(records) == 0 {
			return err
		}
		commits, err := r.reveal(ctx, records)
		if err != nil {
			return err
		}
		for _, c := range commits {
			err = c.Follows(mark)
			if err == nil && c.Position > state.Mark.Position {
				err = state.Apply(c)
			}
			if err != nil {
				return err
			}
			mark = c.Mark()
			if c.Position > indexed {
				r.keys.note(c)
			}
		}
		r.noteProgress()
		r.keys.maintain(mark, true)
		if err := r.keys.blocked(); err != nil {
			return err
		}
		if r.node.Shared() && mark.Position >= head.Position && mark == state.Mark && mark.Position >= indexed {
			// A busy writer elsewhere would keep this going for ever.
			return nil
		}
	}
}

// checkIndex returns the mark that the index reached, or empties an index that was
// built from another history and returns none.
func (r *runner) checkIndex(ctx context.Context, mark commit.Mark) (commit.Mark, error) {
	err := r.stillHolds(ctx, mark)
	if !errors.Is(err, commit.ErrDiverged) {
		return mark, err
	}
	r.logger.Warn("the key index is from another log, or the log was restored; rebuilding it", "reached", mark.Position)
	if r.keys != nil {
		r.keys.settle()
	}
	if err := r.index.Reset(ctx); err != nil {
		return mark, fmt.Errorf("empty the key index: %w", err)
	}
	return commit.Mark{}, nil
}

// loadSnapshot returns the saved state if it is usable, and else an empty one.
// diverged is true if the log does not hold the commit that the snapshot reached.
func (r *runner) loadSnapshot(ctx context.Context) (state *realm.State, diverged bool, err error) {
	err = r.node.config.Snapshots.Load(r.id, func(reader io.Reader) (err error) {
		state, err = realm.Load(progressReader{reader, r.Realm})
		return err
	})
	if err == nil {
		err = r.stillHolds(ctx, state.Mark)
		diverged = errors.Is(err, commit.ErrDiverged)
		if !diverged {
			return state, false, err
		}
	}
	if !errors.Is(err, fs.ErrNotExist) {
		r.logger.Warn("the snapshot is not usable; replaying the whole log", "cause", err)
	}
	return &realm.State{}, diverged, nil
}

// progressReader shows that a realm's load goes on while a large snapshot is read.
type progressReader struct {
	io.Reader
	realm *Realm
}

func (p progressReader) Read(into []byte) (int, error) {
	p.realm.noteProgress()
	return p.Reader.Read(into)
}

func (r *runner) saveSnapshot(state *realm.State) (saved bool) {
	began := time.Now()
	if err := r.node.config.Snapshots.Save(r.id, state.Save); err != nil {
		r.logger.Warn("the snapshot was not saved; the next start will replay more", "error", err)
		return false
	}
	r.logger.Info("snapshot saved", "position", state.Mark.Position, "took", time.Since(began).Round(time.Millisecond))
	return true
}

// checkSetup refuses a realm that this process cannot serve faithfully.
func (r *runner) checkSetup(state *realm.State) error {
	switch {
	case state.Test && !r.node.TestMode():
		return setupError("realm %s is a test realm and opens only with --test-clock; "+
			"use another data folder or log for a real ledger", r.id)
	case !state.Test && r.node.TestMode():
		return setupError("realm %s is a real realm and never opens with --test-clock; "+
			"use another data folder or log for tests", r.id)
	}
	for _, id := range state.MasterKeys {
		if !r.node.config.Secrets.Has(id) {
			return setupError("realm %s needs master key %s, which master.key does not hold; "+
				"put back the master.key that this log was written with", r.id, id)
		}
	}
	return nil
}
