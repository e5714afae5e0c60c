package commands

import (
	"context"
	"errors"
	"slices"
	"time"

	"starledger/aggregates/kernel/commit"
)

// Store is a Log with a limit on the time of each call, and errors that name it.
type Store struct {
	Log Log
}

// Away says that the log cannot be reached.
func (s Store) Away(err error) *UnavailableError {
	return unavailable("the log (%s) is unavailable: %w", s.Log, err)
}

// Read returns up to limit records from position after+1. An error is a
// *commit.DamageError or an *UnavailableError.
func (s Store) Read(ctx context.Context, id string, after int64, limit int) ([]commit.Record, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	records, err := s.Log.Read(ctx, id, after, limit)
	if err != nil && !isDamage(err) {
		return nil, s.Away(err)
	}
	return records, err
}

// Head returns the last commit's mark. Its errors are those of Read.
func (s Store) Head(ctx context.Context, id string) (commit.Mark, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	head, err := s.Log.Head(ctx, id)
	if err != nil && !isDamage(err) {
		return head, s.Away(err)
	}
	return head, err
}

// keysPerCall is few enough for a store that needs a read for each player.
const keysPerCall = 512

// Keys returns those of some personal keys that are stored. An error is an *UnavailableError.
func (s Store) Keys(ctx context.Context, id string, names []commit.KeyName) (all []commit.PersonalKey, err error) {
	for some := range slices.Chunk(names, keysPerCall) {
		call, cancel := context.WithTimeout(ctx, storeTimeout)
		keys, err := s.Log.Keys(call, id, some)
		cancel()
		if err != nil {
			return nil, s.Away(err)
		}
		all = append(all, keys...)
	}
	return all, nil
}

// Append sends the same records until the log says whether it has them, or ctx
// ends. It tells failed of each attempt whose outcome is unknown.
func (s Store) Append(ctx context.Context, id string, after commit.Mark, records []commit.Record, failed func(error)) error {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		// A shutdown lets the attempt finish, so that its callers get answers.
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
		err := s.Log.Append(attempt, id, after, records)
		cancel()
		if err == nil || errors.Is(err, ErrConflict) || isDamage(err) {
			return err
		}
		failed(err)
		if !sleep(ctx, pause) {
			return err
		}
	}
}

// AppendWithin is Append with a limit on its whole time. An error is ErrConflict, a
// *commit.DamageError or an *UnavailableError.
func (s Store) AppendWithin(ctx context.Context, limit time.Duration, id string, after commit.Mark, records ...commit.Record) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := s.Append(ctx, id, after, records, func(error) {})
	if err != nil && !errors.Is(err, ErrConflict) && !isDamage(err) {
		return s.Away(err)
	}
	return err
}

func isDamage(err error) bool {
	_, damaged := errors.AsType[*commit.DamageError](err)
	return damaged
}

// sleep waits, and reports whether ctx is still live.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
