package commands

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// runner is the one goroutine of a realm. It loads the state, and then either
// writes the log or follows it.
type runner struct {
	*Realm
	// state is nil while it has to be loaded. Between a writer's rounds it
	// holds only what is durable.
	state *realm.State
	keys  *recentKeys
	// haltCause is set once a halt has been asked for.
	haltCause error

	// formerWriter wrote an imported realm in the log that it came from.
	formerWriter string
	// earlierRun is the writer at this node's address when the node started, until it is replaced.
	earlierRun string
	// replaces names the writer that this node will try to take over from, attempts more times.
	replaces string
	attempts int
	// endTerm cancels the Term of the writer that was last published.
	endTerm context.CancelFunc

	// snapshotAt is the position of the last snapshot, and loadedFrom of the one that was loaded.
	snapshotAt, loadedFrom int64
	// saving holds a token while a snapshot is being written, or an erasure finished.
	saving chan struct{}
}

// brokenError says that the realm must halt, though its log may be sound.
type brokenError struct{ error }

func (e brokenError) Unwrap() error { return e.error }

// run serves the realm until ctx ends.
func (r *Realm) run(ctx context.Context, formerWriter string) {
	run := &runner{
		Realm:        r,
		formerWriter: formerWriter,
		endTerm:      func() {},
		saving:       make(chan struct{}, 1),
	}
	defer run.close()
	for pause := firstPause; ctx.Err() == nil; {
		loading := run.state == nil
		err := run.step(ctx)
		_, misconfigured := errors.AsType[*SetupError](err)
		_, broken := errors.AsType[brokenError](err)
		switch {
		case err == nil || ctx.Err() != nil:
			pause = firstPause
		case misconfigured || broken || loading && isDamage(err):
			run.halt(ctx, err)
		case errors.Is(err, ErrConflict) || errors.Is(err, commit.ErrDiverged) || isDamage(err):
			r.logger.Warn("the log is not where this node left it; loading the realm again", "cause", err)
			run.state = nil
		default:
			run.away(err)
			sleep(ctx, pause)
			pause = min(2*pause, longestPause)
		}
	}
}

// step does one thing that the realm's situation calls for.
func (r *runner) step(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r.state = nil
			err = panicked(cause)
		}
	}()
	r.rest.Store(nil)
	switch {
	case r.haltCause != nil:
		return brokenError{r.haltCause}
	case r.state == nil:
		return r.load(ctx)
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	r.recovered()
	writer := r.state.Writer
	takingOver := writer.Node == r.replaces && r.attempts > 0
	r.attempts = max(0, r.attempts-1)
	switch {
	case writer == r.node.self:
		return r.write(ctx)
	case takingOver || r.isGone(writer):
		return r.elect(ctx)
	default:
		return r.follow(ctx)
	}
}

func panicked(cause any) error {
	return brokenError{fmt.Errorf("it panicked: %v\n%s", cause, debug.Stack())}
}

// show publishes durable commits, and the facts as of the last of them.
func (r *runner) show(facts realm.Facts, commits []*commit.Commit, records []commit.Record) {
	if erased := erasedBy(commits...); len(erased) > 0 {
		// These commits and the tail's may have the data, so readers must go to the log.
		r.vault.erase(erased)
		r.tail.reset()
	} else {
		r.tail.add(commits, records)
	}
	r.checkClock()
	r.publish(func(s *status) { r.setFacts(s, facts) })
}

func (r *runner) setFacts(s *status, facts realm.Facts) {
	if s.facts == nil || s.facts.Writer != facts.Writer {
		s.elsewhere = r.beginTerm(facts.Writer)
	}
	s.facts = &facts
}

func (r *runner) yield() {
	if yield := r.node.config.Yield; yield != nil {
		yield()
	}
}

// maintain keeps the caches up with a state that is all durable.
func (r *runner) maintain() {
	r.yield()
	r.keys.maintain(r.state.Mark, r.pins.Load() == 0)
	r.finishErasures()
	if r.state.Mark.Position-r.snapshotAt >= r.node.config.SnapshotEvery && len(r.saving) == 0 {
		r.saving <- struct{}{}
		r.snapshotAt = r.state.Mark.Position
		clone := r.state.Clone()
		go func() {
			r.saveSnapshot(clone)
			<-r.saving
		}()
	}
}

// away makes commands fail at once, until recovered is called.
func (r *runner) away(err error) {
	fault := &UnavailableError{Cause: err}
	if r.Fault() == nil {
		r.logger.Error("the realm takes no commands until its store is back", "error", err)
	}
	r.publish(func(s *status) { s.fault = fault })
	r.drain(fault)
}

func (r *runner) recovered() {
	if r.Fault() != nil {
		r.logger.Info("the realm takes commands again")
		r.publish(func(s *status) { s.fault = nil })
	}
}

// halt refuses every command for as long as the process runs.
func (r *runner) halt(ctx context.Context, cause error) {
	r.state = nil
	fault := &UnavailableError{Cause: fmt.Errorf("realm %s is halted: %w", r.id, cause), Halted: true}
	if _, misconfigured := errors.AsType[*SetupError](cause); misconfigured {
		r.logger.Error("this node is not set up to serve the realm", "error", cause)
	} else {
		r.logger.Error("the realm is halted and needs an operator", "error", cause)
	}
	r.publish(func(s *status) { s.fault = fault })
	r.loadedAt.Store(nil)
	for {
		select {
		case s := <-r.queue:
			r.finish(s, fault)
		case <-ctx.Done():
			return
		}
	}
}

// drain fails every submission that is waiting.
func (r *runner) drain(err error) {
	for len(r.queue) > 0 {
		r.finish(<-r.queue, err)
	}
}

func (r *runner) close() {
	r.endTerm()
	stopping := unavailable("the node is stopping")
	r.publish(func(s *status) { s.fault = stopping })
	r.drain(stopping)
	r.saving <- struct{}{}
	if r.state != nil {
		r.keys.flush(r.state.Mark)
		if r.state.Mark.Position > r.snapshotAt {
			r.saveSnapshot(r.state)
		}
	} else if r.keys != nil {
		r.keys.settle()
	}
	if err := r.index.Close(); err != nil {
		r.logger.Warn("the key index did not close cleanly", "error", err)
	}
}
