package commands

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
)

// Realm is one realm on one node. Its methods are safe for concurrent use. All
// changes are made by its one goroutine, the runner, and what the methods show
// is durable.
type Realm struct {
	id     string
	node   *Node
	index  Index
	logger *slog.Logger

	status  atomic.Pointer[status]
	tail    tail
	head    sharedCall[headAnswer]
	rewinds rewinds
	vault   vault
	// finished is nil until this node has finished an erasure.
	finished atomic.Pointer[finished]
	// ownClock is nil unless the realm's time is ahead of the host's clock.
	ownClock atomic.Pointer[ownClock]
	// loadedAt is when a load last made progress, or nil between loads.
	loadedAt atomic.Pointer[time.Time]
	// retention is what the store last said of a setting that will hide history.
	retention atomic.Pointer[string]
	// alive has since when each game server that is alive has been silent, while this node writes.
	alive atomic.Pointer[map[presence.Server]calendar.Instant]
	// missedBeat tells the writer that the ledger may have failed to take a heartbeat.
	missedBeat atomic.Bool

	// readings are the long folds of the log that requests have begun.
	readings readings
	// followed is the replay that the writer keeps up for a correction, if any.
	followed atomic.Pointer[followedReplay]

	// ticks holds a housekeeping tick. rest is nil unless the runner needs none for now.
	ticks chan struct{}
	rest  atomic.Pointer[rest]

	mailbox mailbox
	queue   chan *submission
	queued  atomic.Int64
	// pins counts the submissions that need recent keys to stay in memory.
	pins atomic.Int64
}

// status is what the runner last published.
type status struct {
	// facts is nil until the realm has loaded.
	facts *realm.Facts
	// load counts the times that the state was loaded.
	load    int
	writing bool
	// elsewhere is set while the writer is another process, which may be running.
	elsewhere *NotWriterError
	fault     *UnavailableError
	// replaced is closed when there is a newer status.
	replaced chan struct{}
}

func (s *status) halted() bool { return s.fault != nil && s.fault.Halted }

func newRealm(n *Node, id string, index Index) *Realm {
	r := &Realm{
		id:     id,
		node:   n,
		index:  index,
		logger: n.config.Logger.With("realm", id),
		ticks:  make(chan struct{}, 1),
		queue:  make(chan *submission, queueSlots),
	}
	r.mailbox.filled = make(chan struct{}, 1)
	r.status.Store(&status{replaced: make(chan struct{})})
	r.head.call = r.readHead
	r.noteProgress()
	return r
}

// publish changes the status. Only the runner calls it.
func (r *Realm) publish(change func(*status)) {
	old := r.status.Load()
	next := *old
	change(&next)
	next.replaced = make(chan struct{})
	r.status.Store(&next)
	close(old.replaced)
}

// await returns the first status that is ready.
func (r *Realm) await(ctx context.Context, ready func(*status) bool) (*status, error) {
	for {
		s := r.status.Load()
		if ready(s) {
			return s, nil
		}
		select {
		case <-s.replaced:
		case <-ctx.Done():
			if s.fault != nil {
				return nil, s.fault
			}
			return nil, unavailable("realm %s is still catching up with its log", r.id)
		}
	}
}

// ID returns the realm's id.
func (r *Realm) ID() string { return r.id }

// Facts returns the facts as of the last commit that this node has seen, or nil
// if the realm has not loaded.
func (r *Realm) Facts() *realm.Facts { return r.status.Load().facts }

// Watch returns the facts as Facts does, and a channel that is closed once there
// may be newer ones.
func (r *Realm) Watch() (*realm.Facts, <-chan struct{}) {
	s := r.status.Load()
	return s.facts, s.replaced
}

// Changed returns the channel of Watch alone.
func (r *Realm) Changed() <-chan struct{} { return r.status.Load().replaced }

// Position returns the position of the last commit that this node has seen.
func (r *Realm) Position() int64 {
	if facts := r.Facts(); facts != nil {
		return facts.Mark.Position
	}
	return 0
}

// Writing reports whether this node takes itself to be the realm's writer.
func (r *Realm) Writing() bool { return r.status.Load().writing }

// IsSelf reports whether a writer is this run of this node.
func (r *Realm) IsSelf(writer realm.WriterElected) bool { return writer == r.node.self }

// Elsewhere names the realm's writer if that is another process, or returns nil.
func (r *Realm) Elsewhere() *NotWriterError { return r.status.Load().elsewhere }

// Queued returns how many commands wait for their answer.
func (r *Realm) Queued() int64 { return r.queued.Load() }

// Fault returns why the realm takes no commands now, or nil.
func (r *Realm) Fault() *UnavailableError { return r.status.Load().fault }

// Halted reports whether the realm takes no commands until an operator helps.
func (r *Realm) Halted() bool { return r.status.Load().halted() }

// Loading reports whether the realm's state is being loaded, and how long ago that
// last made progress.
func (r *Realm) Loading() (loading bool, stalledFor time.Duration) {
	if at := r.loadedAt.Load(); at != nil {
		return true, time.Since(*at)
	}
	return false, 0
}

func (r *Realm) noteProgress() { r.loadedAt.Store(new(time.Now())) }

// DrawSecret derives the secret of a draw that is over, in a realm that has loaded.
func (r *Realm) DrawSecret(masterKey, id string) draw.Secret {
	return r.Facts().DrawSecret(r.node.config.Secrets, masterKey, id)
}

// Sync returns facts that include every commit answered before the call, on
// any node, and none that the log has lost.
func (r *Realm) Sync(ctx context.Context) (*realm.Facts, error) {
	var head headAnswer
	if r.node.Shared() {
		var err error
		head, err = r.head.do(ctx)
		if err != nil && r.Halted() {
			return nil, r.Fault()
		}
		if err != nil {
			return nil, err
		}
	}
	caughtUp := func(s *status) bool { return s.facts != nil && s.facts.Mark.Position >= head.Position }
	s, err := r.await(ctx, func(s *status) bool { return caughtUp(s) || s.halted() })
	switch {
	case err != nil:
		return nil, err
	case s.halted() && (!caughtUp(s) || head.wentBack):
		return nil, s.fault
	case head.wentBack || r.contradicts(head.Mark):
		return nil, unavailable("the log of realm %s has gone back, and this node is loading it again", r.id)
	}
	return s.facts, nil
}

// headAnswer is where the store said that the log ends.
type headAnswer struct {
	commit.Mark
	// wentBack is true if this node had already seen a later commit.
	wentBack bool
}

// readHead asks the store where the log ends, and tells the runner. A deposed
// writer that is idle, or a node whose log went back, would not hear of it otherwise.
func (r *Realm) readHead() (headAnswer, error) {
	ctx, cancel := context.WithTimeout(r.node.ctx, storeTimeout)
	defer cancel()
	before := r.Position()
	mark, err := r.node.config.Log.Head(ctx, r.id)
	if err != nil {
		return headAnswer{}, r.node.logAway(err)
	}
	head := headAnswer{Mark: mark, wentBack: mark.Position < before}
	if head.wentBack || r.contradicts(mark) {
		r.mailbox.post(func(m *messages) { m.recheck = true })
	} else if mark.Position > r.Position() && r.Writing() {
		// It may only be the writer's own append, which it has not published yet.
		r.mailbox.post(func(m *messages) { m.head = max(m.head, mark.Position) })
	}
	return head, nil
}

// TakeOver makes this node the writer, if the one named is still the writer. It
// returns once the realm has another writer, whichever that is.
func (r *Realm) TakeOver(ctx context.Context, from realm.WriterElected) error {
	r.mailbox.post(func(m *messages) { m.takeOverFrom = from.Node })
	s, err := r.await(ctx, func(s *status) bool { return s.fault != nil || s.facts != nil && s.facts.Writer != from })
	if err == nil && s.fault != nil {
		return s.fault
	}
	return err
}
