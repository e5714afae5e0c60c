package commands

import (
	"context"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// subject is the finished thing whose past a command needs, if it needs any: the duel
// that it voids, say, or the exchange that may have used its ref.
type subject struct {
	id string
	// digests are those of the tags of the thing's end and of its void.
	digests []Digest
	// past has the commits that were fetched outside the writer's loop.
	past realm.Past
}

func subjectOf(id string) subject {
	if id == "" {
		return subject{}
	}
	ended, voided := realm.Tags(id)
	return subject{id: id, digests: []Digest{digestOfTag(ended), digestOfTag(voided)}}
}

// complete fetches the commits that the past still lacks. ended and voided are the
// positions of the tags, or 0. An id that is named after a position beyond head has no end yet.
func (s subject) complete(ended, voided, head int64, fetch func(int64) (*commit.Commit, error)) (past realm.Past, err error) {
	past = s.past
	if named := realm.PositionOf(s.id); named > 0 && named <= head {
		ended = named
	}
	if past.Ended == nil && ended > 0 {
		past.Ended, err = fetch(ended)
	}
	if past.Voided == nil && voided > 0 && err == nil {
		past.Voided, err = fetch(voided)
	}
	return past, err
}

// indexedPast fetches what is durable of a subject's past, outside the writer's loop.
// positions are what the index has for its digests.
func (r *Realm) indexedPast(ctx context.Context, s subject, positions []int64, head int64) (realm.Past, error) {
	if s.id == "" {
		return realm.Past{}, nil
	}
	return s.complete(positions[0], positions[1], head, func(position int64) (*commit.Commit, error) {
		return r.Commit(ctx, position)
	})
}

// recentPast completes a subject's past with what the index did not have yet. That
// is rarely more than one read of the log, and only for a void or a ref that is used.
func (w *writer) recentPast(s subject) (realm.Past, error) {
	if s.id == "" {
		return realm.Past{}, nil
	}
	ended, voided := w.keys.positions[s.digests[0]], w.keys.positions[s.digests[1]]
	past, err := s.complete(ended, voided, w.state.Mark.Position, w.commitAt)
	if err == nil && past.Ended != nil {
		past.Repriced, err = w.state.Repricing.LastRepricing(past.Ended, w.commitAt)
	}
	return past, err
}

// commitAt returns a commit that the state has, durable or not.
func (w *writer) commitAt(position int64) (*commit.Commit, error) {
	c := w.open.commitAt(position)
	if c == nil && w.sent != nil {
		c = w.sent.commitAt(position)
	}
	if c != nil {
		return c, nil
	}
	return w.Commit(w.ctx, position)
}
