package commands

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/google/uuid"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
)

// writer is a runner while it holds the fence. It folds each commit as soon as
// it is decided, so the next decision sees it, and appends them in groups.
// Nothing leaves it before it is durable.
type writer struct {
	*runner
	ctx    context.Context
	sealer *personal.Sealer

	// open takes the new commits. It follows sent, which is nil unless an append is under way.
	open group
	sent *sentGroup
	// restored is how many rewinds are followed by a restore, once the open group is durable.
	restored int64

	// sliceUsed is how many bytes of commits this round has spent on what is due.
	sliceUsed int

	listener listener
}

// write serves commands until another node is, or may be, the writer.
func (r *runner) write(ctx context.Context) (err error) {
	w := &writer{runner: r, ctx: ctx, open: group{after: r.state.Mark}, restored: r.rewinds.restored.Load()}
	w.sealer = personal.NewSealer(r.node.config.Random)
	w.listener = listener{since: r.now(), round: r.now(), beats: map[presence.Server]calendar.Instant{}}
	r.missedBeat.Store(false)
	w.publishAlive()
	r.publish(func(s *status) { s.writing = true })
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(cause)
		}
		// Only an error leaves an append under way, and that one says more.
		_ = w.awaitSent()
		r.publish(func(s *status) { s.writing = false })
		r.alive.Store(nil)
		r.followed.Store(nil)
		if err == nil {
			return
		}
		// The state has commits that the log may never have.
		r.state = nil
		if errors.Is(err, ErrConflict) {
			w.release(&w.open, errRetry)
		} else {
			w.release(&w.open, &UnavailableError{Cause: err})
		}
	}()
	return w.loop()
}

func (w *writer) loop() error {
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for w.state.Writer == w.node.self && w.keys.blocked() == nil {
		var in inputs
		select {
		case in.first = <-w.queue:
		case <-w.mailbox.filled:
		case <-w.ticks:
			in.ticked = true
		case <-alarm.C:
		case <-w.ctx.Done():
		}
		alarm.Stop()
		w.gather(&in)
		if w.ctx.Err() != nil || in.recheck || in.halt != nil || in.head > w.state.Mark.Position {
			// Those who are turned away must not find this node writing, and queue up again.
			w.publish(func(s *status) { s.writing = false })
			w.turnAway(in)
			return nil
		}
		w.noteRound()
		w.sliceUsed = 0
		if in.first != nil {
			if err := w.takeGroup(in.first); err != nil {
				return err
			}
		}
		if in.ticked {
			if err := w.checkWaits(); err != nil {
				return err
			}
		}
		if _, err := w.expire(); err != nil {
			return err
		}
		if err := w.overlap(); err != nil {
			return err
		}
		if err := w.flush(); err != nil {
			return err
		}
		w.maintain()
		if in.ticked {
			w.restIfIdle()
		}
		// Housekeeping wakes the loop before any deadline, so only a near one needs the alarm.
		if now := w.now(); w.behind(now) {
			alarm.Reset(0)
		} else if next, found := w.state.NextDeadline(); found && !w.node.TestMode() {
			if wait := next.At.Time().Sub(now.Time()); wait < housekeepingEvery {
				alarm.Reset(wait)
			}
		}
	}
	return nil
}

// takeGroup decides a submission, and those that queued up behind it.
func (w *writer) takeGroup(first *submission) error {
	start := w.open.after
	err := w.take(first)
	// Once the group has filled an append, the rest waits for the next.
	for err == nil && len(w.queue) > 0 && w.open.after == start && w.takesMore() {
		err = w.take(<-w.queue)
	}
	return err
}

// takesMore reports whether the open group is to get another submission. With all of them in one
// group, callers would idle while it is decided, and then the writer while they parse their next.
func (w *writer) takesMore() bool {
	return w.state.Writer == w.node.self && len(w.open.commits) < max(minGroup, int(w.Queued()/2))
}

func (w *writer) take(s *submission) error {
	switch {
	case s.ctx.Err() != nil:
		w.finish(s, s.ctx.Err())
		return nil
	case s.task == nil && (s.load != w.status.Load().load || s.indexed < w.keys.floor):
		w.finish(s, errRetry)
		return nil
	}
	// It waits only from here on: a flush on the way must not answer it early.
	defer func() { w.open.waiting = append(w.open.waiting, s) }()
	var err error
	if s.task != nil {
		err = s.task(w)
	}
	for i := 0; err == nil && i < len(s.items); i++ {
		err = w.decide(s.sender, s.items[i])
	}
	if err == nil {
		// What a command makes due, such as the end of a stopped server's matches, is
		// done before it is answered, as far as the slice goes.
		_, err = w.expire()
	}
	return err
}

// decide gives one command its commit, or the reason why it gets none. It
// returns an error only if the writer cannot go on.
func (w *writer) decide(sender string, item *item) error {
	item.commit, item.usedAt, item.err = nil, 0, nil
	if !w.state.Accepts(sender) {
		item.err = ErrRevoked
		return nil
	}
	item.usedAt = w.keys.positions[item.digest]
	if item.usedAt > 0 {
		return nil
	}
	now, err := w.catchUpWith(sender, item)
	if err != nil {
		return err
	}
	if !w.state.Accepts(sender) {
		// The key has just expired.
		item.err = ErrRevoked
		return nil
	}
	moment := w.moment(now)
	moment.Sender = sender
	moment.Past, item.err = w.recentPast(item.subject)
	if item.err != nil {
		return nil
	}
	header := w.ownHeader(item.request.Command.Name, now)
	header.Sender = sender
	header.Key = item.request.Key
	header.Fingerprint = item.fingerprint
	header.MasterKey = w.node.config.Secrets.Current()

	events, err := w.consult(item.request, moment, &header)
	_, malformed := errors.AsType[*catalogue.Malformed](err)
	_, denied := errors.AsType[*access.Denial](err)
	if malformed || denied {
		item.err = err
		return nil
	}
	if errors.Is(err, catalogue.ErrOutdated) {
		item.err = &UnavailableError{Cause: err}
		return nil
	}
	if err != nil {
		w.logger.Error("a command failed and was not recorded", "command", header.Command, "error", err)
		item.err = fmt.Errorf("command %s failed inside the ledger, and nothing was recorded", header.Command)
		return nil
	}
	if item.request.Preview {
		// It has position 0, since it is in no log.
		item.commit = &commit.Commit{Header: header, Events: events}
		return nil
	}
	item.commit, err = w.commitRequest(header, events, item.personal)
	if errors.Is(err, ErrTooLarge) {
		item.err = err
		return nil
	}
	return err
}

// consult runs a decision and completes its header. A decision changes nothing,
// so after a panic in it the state is still good.
func (w *writer) consult(request *catalogue.Request, moment realm.Moment, header *commit.Header) (events []commit.Event, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	outcome, err := request.Decide(w.state, moment)
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		return []commit.Event{refusal}, nil
	} else if err != nil {
		return nil, err
	}
	if outcome.Rules != 0 {
		header.Rules = outcome.Rules
	}
	header.Result, err = outcome.StoredResult(w.state)
	return outcome.Events, err
}

func (r *runner) now() calendar.Instant { return r.timeAfter(r.state.At) }

// OwnCommands are the commands of commits that are not in the catalogue.
var OwnCommands = []string{"create-realm", electCommand, "expire", "move-clock", RestoreCommand}

// ownHeader starts the header of a commit that the ledger makes by itself.
func (r *runner) ownHeader(command string, at calendar.Instant) commit.Header {
	return commit.Header{
		Format:  r.state.Format,
		At:      at,
		Command: command,
		Sender:  commit.SenderLedger,
		Rules:   r.state.Rulebook.Current().Version,
	}
}

func (w *writer) moment(now calendar.Instant) realm.Moment {
	return realm.Moment{Now: now, NewID: w.node.config.NewID, Secrets: w.node.config.Secrets}
}

// newID returns a random UUID that sorts by time, which keeps the views'
// indexes compact.
func newID() string { return uuid.Must(uuid.NewV7()).String() }

// commit adds a commit that has no request to the group, and folds it.
func (w *writer) commit(header commit.Header, events []commit.Event) (*commit.Commit, error) {
	return w.commitRequest(header, events, personal.Request{})
}

func (w *writer) commitRequest(header commit.Header, events []commit.Event, request personal.Request) (*commit.Commit, error) {
	c, record, err := w.sealer.Seal(&w.state.Erasures, w.state.Mark, header, events, request)
	if err != nil {
		return nil, brokenError{err}
	}
	size := record.Size()
	if size > commit.MaxBytes {
		return nil, ErrTooLarge
	}
	if w.open.bytes+size > commit.MaxBytes {
		if err := w.flush(); err != nil {
			return nil, err
		}
	}
	if err := w.state.Apply(c); err != nil {
		return nil, brokenError{err}
	}
	w.keys.note(c)
	w.sealer.Drop(erasedBy(c)...)
	w.feedReplay(c)
	w.open.add(c, record)
	return c, nil
}
