package commands

import (
	"context"
	"errors"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/presence"
	"starledger/aggregates/realm"
)

// longestRound is the most time between two rounds of a writer that is listening. After
// a longer one it was paused or stuck, and the silence may have been its own.
const longestRound = calendar.Duration(housekeepingEvery * 3 / 2)

// listener is what one writer has heard. No commit has it, so a new writer starts
// every wait afresh.
type listener struct {
	// since is when the writer began to listen, or last may have missed something.
	since calendar.Instant
	// round is when it last went through its loop.
	round calendar.Instant
	// until is not 0 while waits that were over at that time may be left to end.
	until calendar.Instant
	// beats has the last heartbeat of each server that is alive.
	beats map[presence.Server]calendar.Instant
}

// silentSince returns the time from which a wait's silence counts.
func (l *listener) silentSince(wait realm.Wait) calendar.Instant {
	if wait.Kind == presence.NextBeat {
		return max(wait.From, l.since, l.beats[presence.Server(wait.ID)])
	}
	return max(wait.From, l.since)
}

// Beat is a heartbeat that was heard.
type Beat struct {
	Server    presence.Server   `json:"server"`
	Heartbeat calendar.Duration `json:"heartbeat" doc:"How often the server promised to send one."`
	At        calendar.Instant  `json:"at" doc:"When it was heard, by the ledger's clock."`
	ExpiresAt calendar.Instant  `json:"expires_at" doc:"The server is lost if no other is heard by then."`
}

// Heartbeat keeps a game server alive, and commits nothing. It returns a *commit.Refusal for
// a server that is not alive, and a *NotWriterError on a node that is not the writer.
func (r *Realm) Heartbeat(ctx context.Context, sender string, server presence.Server) (Beat, error) {
	var beat Beat
	var refusal error
	// No conflict would tell a deposed writer to pass this on.
	facts, err := r.Sync(ctx)
	if err == nil && !facts.Accepts(sender) {
		return Beat{}, ErrRevoked
	}
	if err == nil {
		err = r.perform(ctx, func(w *writer) error {
			beat, refusal = w.hear(server)
			return nil
		})
	}
	if err == nil {
		return beat, refusal
	}
	if _, away := errors.AsType[*UnavailableError](err); away || errors.Is(err, ErrOverloaded) {
		r.missedBeat.Store(true)
	}
	return Beat{}, err
}

func (w *writer) hear(server presence.Server) (Beat, error) {
	every, err := w.state.Lobby.Heartbeat(server)
	if err != nil {
		return Beat{}, err
	}
	now := w.now()
	w.listener.beats[server] = now
	return Beat{Server: server, Heartbeat: every, At: now, ExpiresAt: now.Add(presence.MissedBeats * every)}, nil
}

// noteRound starts every wait afresh if the writer may have missed something since its last round.
func (w *writer) noteRound() {
	now := w.now()
	stalled := !w.node.TestMode() && now > w.listener.round.Add(longestRound)
	if w.missedBeat.Swap(false) || stalled {
		w.listener.since = now
	}
	w.listener.round = now
}

// checkWaits ends what has been silent for too long. It goes through every wait, so it is
// done once a second and not for each command.
func (w *writer) checkWaits() error {
	if w.node.Shared() && w.anyLate() {
		// While the log is away other nodes pass nothing on, and an idle writer would not notice.
		if _, err := w.head.do(w.ctx); err != nil {
			w.missedBeat.Store(true)
		}
	}
	w.noteRound()
	return w.endWaits(w.listener.round)
}

// anyLate reports whether some wait is half over.
func (w *writer) anyLate() bool {
	now := w.now()
	for wait := range w.state.Waits {
		if now >= w.listener.silentSince(wait).Add(wait.For/2) {
			return true
		}
	}
	return false
}

// endWaits commits the end of the waits that were over at some time, each in its turn among the deadlines.
func (w *writer) endWaits(listenedUntil calendar.Instant) error {
	w.listener.until = max(w.listener.until, listenedUntil)
	_, err := w.expire()
	w.publishAlive()
	return err
}

// publishAlive shows the servers that are alive, and forgets the heartbeats of any other.
func (w *writer) publishAlive() {
	alive := map[presence.Server]calendar.Instant{}
	for wait := range w.state.Waits {
		if server := presence.Server(wait.ID); wait.Kind == presence.NextBeat {
			alive[server] = w.listener.silentSince(wait)
		}
	}
	for server := range w.listener.beats {
		if alive[server] == 0 {
			delete(w.listener.beats, server)
		}
	}
	w.alive.Store(&alive)
}

// Silences returns how long each game server that is alive has been silent, up to a
// second too long. Only the writer knows, so on any other node it is empty.
func (r *Realm) Silences() map[string]time.Duration {
	silences := map[string]time.Duration{}
	if alive := r.alive.Load(); alive != nil {
		now := r.Now().Time()
		for server, since := range *alive {
			silences[string(server)] = max(0, now.Sub(since.Time()))
		}
	}
	return silences
}
