package presence

import (
	"time"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
)

// The limits on heartbeats.
const (
	MinHeartbeat = calendar.Duration(time.Second)
	MaxHeartbeat = calendar.Duration(time.Hour)
	// MissedBeats is how many heartbeats in a row a server misses to be lost.
	MissedBeats = 3
)

// NotAlive refuses the heartbeat of a server that the ledger is not watching, and play on one that is down.
const NotAlive commit.Code = "server_not_alive"

// NextBeat is the kind of the wait for a heartbeat, which has the server's name.
const NextBeat feature.Kind = "heartbeat"

// run is a game server's latest run.
type run struct {
	// Heartbeat is 0 for a server that promised none.
	Heartbeat calendar.Duration
	// EndedAt is 0 while it runs.
	EndedAt calendar.Instant
	Lost    bool
}

func (l *Lobby) foldServerReset(e *ServerReset) {
	latest := run{Heartbeat: e.Heartbeat}
	if !e.Started {
		latest, _ = l.runs.Get(e.Server)
		latest.EndedAt, latest.Lost = l.world.At, e.Lost
	}
	l.runs.Set(e.Server, latest)
	for _, id := range l.On(e.Server) {
		l.foldLeft(&Left{Player: id, Server: e.Server, Cause: Shutdown})
	}
	if e.Heartbeat == 0 {
		l.world.Waits.Remove(NextBeat, string(e.Server))
	} else {
		l.world.Waits.Set(feature.Wait{Kind: NextBeat, ID: string(e.Server), From: l.world.At, For: MissedBeats * e.Heartbeat})
	}
}

// lose decides the end of a server that has missed its heartbeats.
func lose(_ feature.Moment, due feature.Deadline) []commit.Event {
	return []commit.Event{&ServerReset{Server: Server(due.ID), Lost: true}}
}

// Heartbeat returns how often a server promised to beat, or refuses one that is not alive.
func (l *Lobby) Heartbeat(server Server) (calendar.Duration, error) {
	const advice = "send server-started with a heartbeat, and then player-joined for each of its players"
	switch latest, _ := l.runs.Get(server); {
	case latest.Lost:
		return 0, commit.Refuse(NotAlive, "server %s was ended at %s after %d missed heartbeats; %s",
			server, latest.EndedAt, MissedBeats, advice)
	case latest.EndedAt != 0:
		return 0, commit.Refuse(NotAlive, "server %s stopped at %s; %s", server, latest.EndedAt, advice)
	case latest.Heartbeat == 0:
		return 0, commit.Refuse(NotAlive, "server %s has not started with a heartbeat; %s", server, advice)
	default:
		return latest.Heartbeat, nil
	}
}

// CanHost refuses a server that promised heartbeats and has ended. Nothing would
// cancel what a late request began there.
func (l *Lobby) CanHost(server Server) error {
	if latest, _ := l.runs.Get(server); latest.Heartbeat == 0 {
		return nil
	}
	_, err := l.Heartbeat(server)
	return err
}
