package features

import (
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

// servers replays the starts and ends of game servers. Heartbeats are in no commit, so
// it can tell that a server was ended too early, but not that one was kept too long.
type servers struct {
	*replay.Engine
	all map[presence.Server]gameServer
}

type gameServer struct {
	// resets counts its starts and ends.
	resets    int
	heartbeat calendar.Duration
	// endedAt is 0 while it runs.
	startedAt, endedAt calendar.Instant
	// losses has how many resets came before each time that it was lost.
	losses []int
}

// lostAfter reports whether the server was lost when it had had some resets.
func (s gameServer) lostAfter(resets int) bool {
	_, lost := slices.BinarySearch(s.losses, resets)
	return lost
}

func (f *servers) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("server-started", replay.ByServer, f.start),
		replay.Command("server-stopped", replay.ByServer, f.stop),
		replay.Expiry(f.lose),
	}
}

func (f *servers) start() {
	e := replay.Peek[*presence.ServerReset](f.Commit)
	if every := time.Duration(e.Heartbeat); every != 0 && (every < time.Second || every > time.Hour) {
		replay.Fail("a server cannot have a heartbeat of %s", e.Heartbeat)
	}
	f.reset(&presence.ServerReset{Server: e.Server, Started: true, Heartbeat: e.Heartbeat})
}

func (f *servers) stop() {
	f.reset(&presence.ServerReset{Server: replay.Peek[*presence.ServerReset](f.Commit).Server})
}

func (f *servers) lose(e *presence.ServerReset) {
	if s := f.all[e.Server]; s.heartbeat == 0 || s.endedAt != 0 || f.At < s.startedAt.Add(3*s.heartbeat) {
		replay.Fail("the ledger ends server %.64q, which cannot have missed three heartbeats", e.Server)
	}
	f.reset(&presence.ServerReset{Server: e.Server, Lost: true})
}

func (f *servers) reset(due *presence.ServerReset) {
	replay.Emit(f.Commit, due)
	if due.Server == "" {
		replay.Fail("a server needs a name")
	}
	s := f.all[due.Server]
	if due.Lost {
		s.losses = append(s.losses, s.resets)
	}
	s.resets++
	s.endedAt = f.At
	if due.Started {
		s = gameServer{resets: s.resets, losses: s.losses, heartbeat: due.Heartbeat, startedAt: f.At}
	}
	f.all[due.Server] = s
	f.Open.Interrupt(player.ByShutdown, func(u *replay.UnderWay) bool { return u.Server == due.Server })
}

// endedSince reports whether a join is one to a run of its server that is over.
func (f *servers) endedSince(join *presence.Joined) bool {
	s := f.all[join.Server]
	return s.endedAt != 0 && (s.heartbeat != 0 || join.HappenedAt != 0 && join.HappenedAt < s.endedAt)
}

// mustHost fails for play that begins on a server which promised heartbeats and has ended.
func (f *servers) mustHost(server presence.Server) {
	if s := f.all[server]; s.heartbeat != 0 && s.endedAt != 0 {
		replay.Fail("play begins on server %.64q, which is down", server)
	}
}
