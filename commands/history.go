package commands

import (
	"context"

	"starledger/aggregates/kernel/commit"
)

// InMemory reports whether a commit can be read now without asking the store.
func (r *Realm) InMemory(position int64) bool { return len(r.tail.after(position-1, 1)) > 0 }

// readLog returns up to limit records from position after+1.
func (r *Realm) readLog(ctx context.Context, after int64, limit int) ([]commit.Record, error) {
	return r.node.store.Read(ctx, r.id, after, limit)
}

// read returns up to limit commits from position after+1, from memory if it can.
func (r *Realm) read(ctx context.Context, after int64, limit int) ([]*commit.Commit, error) {
	if commits := r.tail.after(after, limit); len(commits) > 0 {
		return commits, nil
	}
	records, err := r.readLog(ctx, after, min(limit, readPage))
	if err != nil {
		return nil, err
	}
	return r.Open(ctx, records)
}

// Commit returns the commit at a position that is known to be durable.
func (r *Realm) Commit(ctx context.Context, position int64) (*commit.Commit, error) {
	commits, err := r.read(ctx, position-1, 1)
	if err == nil && len(commits) == 0 {
		err = commit.Damaged(position, "the log no longer holds it")
	}
	if err != nil {
		return nil, &UnavailableError{Cause: err}
	}
	return commits[0], nil
}

// holds returns commit.ErrDiverged unless the store's log passes through a mark.
func (r *Realm) holds(ctx context.Context, mark commit.Mark) error {
	if mark.Position == 0 {
		return nil
	}
	records, err := r.readLog(ctx, mark.Position-1, 1)
	if err == nil && (len(records) == 0 || records[0].Mark() != mark) {
		return commit.ErrDiverged
	}
	return err
}

// Holds returns commit.ErrDiverged unless the log passes through a mark. It asks
// the store only about a commit that is not in memory.
func (r *Realm) Holds(ctx context.Context, mark commit.Mark) error {
	if known, found := r.markAt(mark.Position); found && known == mark {
		return nil
	}
	return r.holds(ctx, mark)
}

// contradicts reports whether this node has another commit in memory at a mark's position.
func (r *Realm) contradicts(mark commit.Mark) bool {
	known, found := r.markAt(mark.Position)
	return found && known != mark
}

// markAt returns the mark of a commit that is in memory.
func (r *Realm) markAt(position int64) (mark commit.Mark, found bool) {
	if facts := r.Facts(); facts != nil && facts.Mark.Position == position {
		return facts.Mark, true
	}
	if recent := r.tail.after(position-1, 1); len(recent) == 1 {
		return recent[0].Mark(), true
	}
	return mark, false
}

// Since returns up to limit of the commits that follow a mark, and none if the
// mark is at or beyond the last one that this node has seen. It returns
// commit.ErrDiverged if the mark is from another history, which it takes for a rewind.
func (r *Realm) Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error) {
	s, err := r.await(ctx, func(s *status) bool { return s.facts != nil })
	if err != nil {
		return nil, err
	}
	known := s.facts.Mark
	if mark == known {
		return nil, nil
	}
	if mark.Position >= known.Position {
		return nil, r.stillHolds(ctx, mark)
	}
	commits, err := r.read(ctx, mark.Position, int(min(int64(limit), known.Position-mark.Position)))
	if err != nil {
		return nil, err
	}
	if len(commits) == 0 {
		return nil, commit.Damaged(mark.Position+1, "the log no longer holds it")
	}
	if commits[0].Previous != mark.Hash {
		// Only the store can say which of the two is wrong.
		if err := r.stillHolds(ctx, mark); err != nil {
			return nil, err
		}
	}
	for _, c := range commits {
		if err := c.Follows(mark); err != nil {
			return nil, err
		}
		mark = c.Mark()
	}
	return commits, nil
}
