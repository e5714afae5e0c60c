package commands

import (
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// overlapsPerRound is how many appends of a round may have the next group decided beside them.
// A round ends with a state that is all durable, which the caches need.
const overlapsPerRound = 8

// group is the commits of one append, and the submissions that are answered after it.
type group struct {
	// after is where the log ends without the group.
	after   commit.Mark
	commits []*commit.Commit
	records []commit.Record
	bytes   int
	waiting []*submission
}

func (g *group) add(c *commit.Commit, record commit.Record) {
	g.commits = append(g.commits, c)
	g.records = append(g.records, record)
	g.bytes += record.Size()
}

// commitAt returns nil for a position outside the group.
func (g *group) commitAt(position int64) *commit.Commit {
	if i := position - g.after.Position - 1; i >= 0 && i < int64(len(g.commits)) {
		return g.commits[i]
	}
	return nil
}

// sentGroup is a group whose append is under way.
type sentGroup struct {
	group
	// facts and restored are the writer's as of the group's last commit.
	facts    realm.Facts
	restored int64
	// attempts gets each attempt whose outcome is unknown. It is closed once err and took are set.
	attempts chan error
	failures int
	err      error
	took     time.Duration
}

// send starts to append the open group, and opens the next.
func (w *writer) send() {
	sent := &sentGroup{group: w.open, facts: w.state.Facts, restored: w.restored, attempts: make(chan error)}
	w.sent, w.open = sent, group{after: w.state.Mark}
	go func() {
		defer close(sent.attempts)
		defer func() {
			if cause := recover(); cause != nil {
				sent.err = panicked(cause)
			}
		}()
		began := time.Now()
		sent.err = w.node.store.Append(w.ctx, w.id, sent.after, sent.records, func(err error) { sent.attempts <- err })
		sent.took = time.Since(began)
	}()
}

// overlap appends group after group while commands keep coming, and decides each while the one
// before is on its way. It stops early for a tick, or for the next slice of what is due.
func (w *writer) overlap() error {
	for range overlapsPerRound {
		if len(w.open.records) == 0 || len(w.ticks) > 0 || w.sliceUsed >= w.sliceBytes() {
			break
		}
		w.send()
		if err := w.takeWhileSent(); err != nil {
			return err
		}
	}
	return nil
}

// takeWhileSent decides commands until the append has ended. After a failed attempt they stay
// in the queue, where they can be turned away without a commit.
func (w *writer) takeWhileSent() (err error) {
	for err == nil && w.sent != nil && w.sent.failures == 0 && w.takesMore() {
		w.yield()
		// Answers go before more work.
		select {
		case failure, retrying := <-w.sent.attempts:
			err = w.noteAttempt(failure, retrying)
			continue
		default:
		}
		select {
		case failure, retrying := <-w.sent.attempts:
			err = w.noteAttempt(failure, retrying)
		case s := <-w.queue:
			err = w.take(s)
		}
	}
	if err != nil {
		return err
	}
	return w.awaitSent()
}

// awaitSent returns once no append is under way.
func (w *writer) awaitSent() error {
	for w.sent != nil {
		failure, retrying := <-w.sent.attempts
		if err := w.noteAttempt(failure, retrying); err != nil {
			return err
		}
	}
	return nil
}

// noteAttempt takes what the sent group's channel gave.
func (w *writer) noteAttempt(failure error, retrying bool) error {
	sent := w.sent
	if retrying {
		// One failure is often a connection that was already dead.
		sent.failures++
		if sent.failures > 1 {
			fault := w.node.logAway(failure)
			w.away(fault)
			w.release(&sent.group, fault)
			w.release(&w.open, fault)
		}
		return nil
	}
	w.sent = nil
	if sent.err != nil {
		w.open.waiting = append(sent.waiting, w.open.waiting...)
		return sent.err
	}
	w.node.config.Appended(w.id, len(sent.records), sent.bytes, sent.took)
	w.show(sent.facts, sent.commits, sent.records)
	w.recovered()
	w.noteRestore(sent.restored)
	w.release(&sent.group, nil)
	return nil
}

// flush makes every commit durable, and answers all who wait.
func (w *writer) flush() error {
	if err := w.awaitSent(); err != nil {
		return err
	}
	if len(w.open.records) == 0 {
		w.release(&w.open, nil)
		return nil
	}
	w.send()
	return w.awaitSent()
}

func (w *writer) release(g *group, err error) {
	for _, s := range g.waiting {
		w.finish(s, err)
	}
	g.waiting = nil
}
