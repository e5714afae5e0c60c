package commands

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/reprice"
	"starledger/aggregates/rulebook"
	"starledger/commands/catalogue"
)

const (
	// closeEnough is how many commits a replay may leave for the writer's loop to fold.
	closeEnough = 512
	// maxDecoders is about as many as one fold can keep up with.
	maxDecoders = 4
)

// Impact returns what the play of the last days would have paid under a draft. After
// ErrStillReading, the same call goes on from where this one stopped.
func (r *Realm) Impact(ctx context.Context, draft rulebook.Draft, days int) (impact reprice.Impact, err error) {
	facts := r.Facts()
	current := facts.Rulebook.Current()
	key := fmt.Sprint("impact of ", draft.Digest, " on version ", current.Version, " over ", days)
	err = r.withReading(ctx, key, func(g *reading) error {
		if g.fold == nil {
			forecast, err := r.newForecast(ctx, facts, draft, days)
			if err != nil {
				return err
			}
			g.begin(forecast)
			g.until = facts.Mark.Position
		}
		err := r.readOn(ctx, g, g.until, min(runtime.GOMAXPROCS(0), maxDecoders))
		if !errors.Is(err, ErrStillReading) {
			r.readings.end(key, g)
		}
		if err == nil {
			impact = g.fold.(*reprice.Forecast).Impact(current.Version)
		}
		return err
	})
	return impact, err
}

func (r *Realm) newForecast(ctx context.Context, facts *realm.Facts, draft rulebook.Draft, days int) (*reprice.Forecast, error) {
	now, current := r.Now(), facts.Rulebook.Current()
	period := calendar.Period{From: max(0, now.Add(-calendar.Duration(days)*calendar.Duration(24*time.Hour))), Until: now}
	after, inForce, err := catalogue.Before(ctx, r, reprice.WarmUp(period.From, current.Rules, draft.Rules))
	if err != nil {
		return nil, err
	}
	next := rulebook.Version{Published: facts.Rulebook.Publish(draft, now), Rules: draft.Rules}
	return reprice.NewForecast(after, inForce, &current, &next, period), nil
}

// followedReplay is a replay that has caught up with the writer, which folds each new
// commit into it. So a step of a correction sees all play up to the moment of its decision.
type followedReplay struct {
	*reprice.Replay
	scope string
	// idle counts the housekeeping ticks since a request last asked for it.
	idle atomic.Int64
}

// feedReplay folds the commit that the state has just taken.
func (w *writer) feedReplay(c *commit.Commit) {
	if followed := w.followed.Load(); followed != nil && followed.Fold(c) != nil {
		w.followed.Store(nil)
	}
}

// following returns the replay of a scope, if the writer follows it.
func (r *Realm) following(scope string) *reprice.Replay {
	followed := r.followed.Load()
	if followed == nil || followed.scope != scope {
		return nil
	}
	followed.idle.Store(0)
	return followed.Replay
}

// Replay implements catalogue.History, on the writer. It may return ErrStillReading.
func (r *Realm) Replay(ctx context.Context, scope reprice.Scope) (*reprice.Replay, error) {
	key := scope.String()
	if replay := r.following(key); replay != nil {
		return replay, nil
	}
	var followed *reprice.Replay
	err := r.inStep(ctx, scope, true, func(_ *writer, replay *reprice.Replay) {
		followed = replay
		r.followed.Store(&followedReplay{Replay: replay, scope: key})
	})
	if err != nil {
		return nil, err
	}
	return followed, nil
}

// PreviewCorrection returns what is left for a correction to do, on the writer. It may
// return ErrStillReading, or the *commit.Refusal that the command would get for its terms.
func (r *Realm) PreviewCorrection(ctx context.Context, terms reprice.Terms) (reprice.Preview, error) {
	if _, err := r.awaitWriter(ctx); err != nil {
		return reprice.Preview{}, err
	}
	scope, err := catalogue.ScopeOf(ctx, r, terms)
	if err != nil {
		return reprice.Preview{}, err
	}
	var state *realm.State
	var left *reprice.Differences
	err = r.inStep(ctx, scope, false, func(w *writer, replay *reprice.Replay) { state, left = w.state.Clone(), replay.Copy() })
	if err != nil {
		return reprice.Preview{}, err
	}
	return state.Repricing.Preview(realm.Moment{Now: r.Now()}, terms, left), nil
}

// inStep calls use in the writer's loop, with the replay of a scope at the state's own
// position. Nearly all of the log is read before that, outside the loop. If keeps is
// true, the replay belongs to use from then on.
func (r *Realm) inStep(ctx context.Context, scope reprice.Scope, keeps bool, use func(*writer, *reprice.Replay)) error {
	key := scope.String()
	return r.withReading(ctx, key, func(g *reading) error {
		if followed, err := r.useFollowed(ctx, key, use); followed || err != nil {
			return err
		}
		err := r.approachHead(ctx, g, scope)
		if errors.Is(err, ErrStillReading) {
			return err
		}
		if err == nil {
			err = r.finishInLoop(ctx, g, use)
		}
		if err != nil || keeps {
			r.readings.end(key, g)
		}
		return err
	})
}

// useFollowed calls use in the writer's loop if that follows the replay of a scope, and reports whether it did.
func (r *Realm) useFollowed(ctx context.Context, scope string, use func(*writer, *reprice.Replay)) (bool, error) {
	var replay *reprice.Replay
	err := r.perform(ctx, func(w *writer) error {
		replay = r.following(scope)
		if replay != nil {
			use(w, replay)
		}
		return nil
	})
	return err == nil && replay != nil, err
}

// approachHead reads until few commits are left. It takes one processor, so that commands keep their pace.
func (r *Realm) approachHead(ctx context.Context, g *reading, scope reprice.Scope) error {
	if g.fold == nil {
		replay, err := catalogue.NewReplay(ctx, r, scope)
		if err != nil {
			return err
		}
		g.begin(replay)
	}
	for {
		if err := r.readOn(ctx, g, r.Position(), 0); err != nil || r.Position()-g.fold.Reached() <= closeEnough {
			return err
		}
	}
}

// finishInLoop folds the last commits in the writer's loop, and calls use there.
func (r *Realm) finishInLoop(ctx context.Context, g *reading, use func(*writer, *reprice.Replay)) error {
	// A replay that fails must not stop the writer, so the task returns no error of its own.
	var failed error
	err := r.perform(ctx, func(w *writer) error {
		failed = w.foldRest(g)
		if failed == nil {
			use(w, g.fold.(*reprice.Replay))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return failed
}

func (w *writer) foldRest(g *reading) error {
	for g.fold.Reached() < w.state.Mark.Position {
		c, err := w.commitAt(g.fold.Reached() + 1)
		if err != nil {
			return err
		}
		if err := g.take(c); err != nil {
			return err
		}
	}
	if g.last != w.state.Mark {
		return unavailable("the log went back while it was being read")
	}
	return nil
}
