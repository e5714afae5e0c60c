package webhooks

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/webhook"
)

const (
	pageCommits = 256
	// pageLife is how long messages are made from one read of the log, so that what
	// has been erased since is not sent.
	pageLife = time.Second
	// reportEvery bounds the commits that a busy webhook adds, and what a crash repeats.
	reportEvery = 5 * time.Second
	// maxPassedOver is how many commits of other topics are worth a report, which
	// spares the next writer reading them.
	maxPassedOver = 100_000
	// faultPause follows a fault of the ledger's own.
	faultPause = time.Second
)

// backoff has the wait after each failure in a row. The last is kept up.
var backoff = []time.Duration{5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute, time.Hour}

var errNoURL = errors.New("what is sealed is not a URL")

// retryIn adds up to a tenth, so that webhooks which failed together do not return together.
func retryIn(failures int, asked time.Duration) time.Duration {
	wait := max(backoff[min(failures, len(backoff))-1], min(asked, slices.Max(backoff)))
	return wait + rand.N(wait/10)
}

// sender sends one webhook's messages, one at a time. Between them it holds only its
// place in the log.
type sender struct {
	*Hub
	realm  Realm
	logger *slog.Logger
	// began is the webhook as it was when the sender started.
	began *webhook.Hook

	// mark is the last commit that was delivered or passed over. Its hash is empty until it is read.
	mark     commit.Mark
	failures int
	// unreported is what the log does not know yet.
	unreported      webhook.Progress
	reportedThrough int64
	reportedAt      time.Time
	// waitingSince is the time of the first commit that is still to be delivered, or 0.
	waitingSince atomic.Int64

	stop    context.CancelFunc
	stopped chan struct{}
}

// run sends until ctx ends.
func (s *sender) run(ctx context.Context) {
	defer close(s.stopped)
	for ctx.Err() == nil {
		pause, err := s.step(ctx)
		if err != nil && ctx.Err() == nil {
			s.logger.Warn("a webhook waits for the ledger", "error", err)
			pause = faultPause
		}
		sleep(ctx, pause)
	}
	if s.unreported.Delivered > 0 {
		// If this fails, the next sender repeats those messages.
		_ = s.report(ctx)
	}
}

// step does the next thing, and says how long to pause after it.
func (s *sender) step(ctx context.Context) (pause time.Duration, err error) {
	// A report that has failed is due still, so nothing is sent while the fence cannot be passed.
	if err := s.reportIfDue(ctx); err != nil {
		return 0, err
	}
	facts, changed := s.realm.Watch()
	if facts.Mark.Position <= s.mark.Position {
		s.idle(ctx, changed)
		return 0, nil
	}
	page, err := s.readPage(ctx)
	if err != nil {
		return 0, err
	}
	pause, err = s.sendPage(ctx, page)
	if err == nil {
		err = s.reportIfDue(ctx)
	}
	return pause, err
}

// idle waits for a commit, or until a report is due.
func (s *sender) idle(ctx context.Context, changed <-chan struct{}) {
	var due <-chan time.Time
	if s.unreported.Delivered > 0 {
		due = time.After(reportEvery - time.Since(s.reportedAt))
	}
	select {
	case <-changed:
	case <-due:
	case <-ctx.Done():
	}
}

func (s *sender) readPage(ctx context.Context) ([]*commit.Commit, error) {
	if !s.realm.InMemory(s.mark.Position + 1) {
		if err := s.storeTurns.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer s.storeTurns.Release(1)
	}
	if s.mark.Position > 0 && s.mark.Hash == (commit.Hash{}) {
		c, err := s.realm.Commit(ctx, s.mark.Position)
		if err != nil {
			return nil, err
		}
		s.mark = c.Mark()
	}
	return s.realm.Since(ctx, s.mark, pageCommits)
}

// sendPage sends what the webhook wants of some commits, up to the first failure.
func (s *sender) sendPage(ctx context.Context, page []*commit.Commit) (pause time.Duration, err error) {
	wanted := slices.DeleteFunc(slices.Clone(page), func(c *commit.Commit) bool { return !wants(s.began, c) })
	for read := time.Now(); len(wanted) > 0; {
		s.mark = commit.Mark{Position: wanted[0].Position - 1, Hash: wanted[0].Previous}
		s.waitingSince.Store(int64(wanted[0].At))
		if pause > 0 || time.Since(read) > pageLife {
			return pause, nil
		}
		var sent int
		sent, pause, err = s.send(ctx, wanted)
		if sent == 0 {
			return pause, err
		}
		wanted = wanted[sent:]
	}
	s.waitingSince.Store(0)
	if len(page) > 0 {
		s.mark = page[len(page)-1].Mark()
	}
	if len(page) < pageCommits {
		pause = max(pause, rest)
	}
	return pause, nil
}

// send makes one attempt at the first of some commits, and says how many were accepted.
func (s *sender) send(ctx context.Context, commits []*commit.Commit) (sent int, pause time.Duration, err error) {
	facts, _ := s.realm.Watch()
	hook := facts.Hooks[s.began.Webhook]
	if !s.isCurrent(hook) {
		return 0, rest, nil
	}
	url, err := hook.URL(s.Secrets, facts.UUID)
	if err == nil && hook.Style == webhook.Discord {
		url, err = confirming(url)
	}
	if err != nil {
		return 0, 0, err
	}
	m, err := compose(facts, hook, commits)
	if err != nil {
		return 0, 0, err
	}
	rejected := post(ctx, s.client, url, hook.Signers(s.Secrets, facts.UUID, s.realm.Now()), m)
	switch {
	case rejected != nil && ctx.Err() != nil:
		return 0, 0, ctx.Err()
	case rejected != nil:
		return 0, s.noteFailure(commits[0].Position, rejected), nil
	case hook.Style != webhook.JSON:
		pause = chatPace
	}
	s.failures = 0
	s.unreported.Delivered += int64(m.commits)
	return m.commits, pause, nil
}

// isCurrent reports whether this is still the sender of a webhook, as that is now.
func (s *sender) isCurrent(hook *webhook.Hook) bool {
	return sends(s.realm, hook) && hook.Started == s.began.Started
}

// noteFailure returns the wait before the next attempt.
func (s *sender) noteFailure(position int64, rejected *rejection) time.Duration {
	s.failures++
	s.unreported.Failure = &webhook.Failure{Position: position, Cause: rejected.cause, Status: rejected.status}
	wait := retryIn(s.failures, rejected.retryAfter)
	s.logger.Warn("a webhook's message was not delivered",
		"position", position, "cause", rejected.cause, "status", rejected.status, "retry_in", wait.Round(time.Second))
	return wait
}

func (s *sender) reportIfDue(ctx context.Context) error {
	delivered := s.unreported.Delivered > 0 && time.Since(s.reportedAt) >= reportEvery
	if delivered || s.unreported.Failure != nil || s.mark.Position-s.reportedThrough >= maxPassedOver {
		return s.report(ctx)
	}
	return nil
}

// report outlasts ctx, so that a clean stop repeats nothing.
func (s *sender) report(ctx context.Context) error {
	s.unreported.Through = s.mark.Position
	if err := s.realm.ReportDeliveries(context.WithoutCancel(ctx), s.began, s.unreported); err != nil {
		return err
	}
	s.unreported, s.reportedThrough, s.reportedAt = webhook.Progress{}, s.mark.Position, time.Now()
	return nil
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
