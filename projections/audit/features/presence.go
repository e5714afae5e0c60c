package features

import (
	"cmp"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

// presences replays which game server each player is on.
type presences struct {
	*replay.Engine
	players *players
	servers *servers
	where   replay.ByPlayer[whereabouts]
	// leaves are by id, since a leave may come before the join that registers its player.
	leaves map[player.ID][]keptLeave
}

func newPresences(e *replay.Engine, players *players, servers *servers) *presences {
	return &presences{Engine: e, players: players, servers: servers, leaves: map[player.ID][]keptLeave{}}
}

func (f *presences) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("player-joined", replay.ByServer, f.join),
		replay.Command("player-left", replay.ByServer, f.leave),
		replay.Command("update-presence", replay.ByServer, f.update),
		replay.Expiry(f.neverArrived),
	}
}

// whereabouts is where a player is, or last was.
type whereabouts struct {
	// server is empty if no server has reported the player.
	server presence.Server
	// joined holds for as long as that server has had these many resets.
	joined      bool
	resets      int
	permissions presence.Permissions
	hidden      bool
	// stranded is true if they left by a shutdown while their server was lost.
	stranded bool
	// connection and joinedAt are those of the latest join.
	connection string
	joinedAt   calendar.Instant
	// awaitedUnder is the freeze during which the player left by transfer, until they arrive or quit.
	awaitedUnder *freeze.Frozen
	arriveBy     calendar.Instant
}

// hosted is an activity that ends when a player leaves its server.
type hosted interface {
	replay.Activity
	leftBy(id player.ID, cause player.Cause)
}

func (f *presences) online(w *whereabouts) bool {
	return w.joined && w.resets == f.servers.all[w.server].resets
}

// needsOnline passes a player whom no server has reported.
func (f *presences) needsOnline(p *replay.Player) {
	if w := f.where.Of(p); w.server != "" && !f.online(w) {
		replay.Fail("%s takes part in %s, but is offline", p.ID, f.Command)
	}
}

func (f *presences) join() {
	var e *presence.Joined
	late := replay.Has[*presence.JoinedLate](f.Commit)
	if late {
		e = (*presence.Joined)(replay.Take[*presence.JoinedLate](f.Commit))
	} else {
		e = replay.Take[*presence.Joined](f.Commit)
	}
	f.checkStamp(e.Stamp)
	if f.Players.All[e.Player] == nil {
		f.players.register()
	}
	p, end := f.Players.Open(e.Player), f.endOf(e)
	w := f.where.Of(p)
	if due := w.isLate(e, end != nil); late != due {
		replay.Fail("the join of %s is late: %t, but the log says otherwise", p.ID, due)
	}
	if late || end != nil {
		f.Answered("ignored", "true")
	} else {
		f.Answered("ignored", "")
	}
	if late {
		return
	}
	if f.online(w) && w.server != e.Server {
		walkOut(p, w.server, presence.Transfer)
	}
	*w = whereabouts{server: e.Server, joined: true, resets: f.servers.all[e.Server].resets, permissions: e.Permissions, hidden: e.Hidden}
	w.connection, w.joinedAt = e.Connection, cmp.Or(e.HappenedAt, f.At)
	f.forgetLeaves(p.ID, w.joinedAt)
	if end != nil {
		f.passThrough(p, end)
		return
	}
	f.players.rename(p)
	if replay.Has[*presence.AddressSeen](f.Commit) {
		replay.Emit(f.Commit, &presence.AddressSeen{Player: p.ID, Address: replay.Peek[*presence.AddressSeen](f.Commit).Address})
	}
	if p.Frozen != nil {
		replay.Emit(f.Commit, &freeze.Returned{Notice: notice(p, p.Frozen.Staff, e.Server)})
	}
}

// passThrough replays the end of a join, when that end was known first.
func (f *presences) passThrough(p *replay.Player, end *keptLeave) {
	replay.Emit(f.Commit, &end.Left)
	w := f.where.Of(p)
	f.takeOff(w, &end.Left)
	f.keepLeave(&end.Left, true, w.joinedAt)
	if !end.counted {
		walkOut(p, end.Server, end.Cause)
	}
	if !end.counted || end.Cause == presence.Transfer {
		f.frozenLeave(p, &end.Left, true)
	}
}

func (f *presences) leave() {
	var e *presence.Left
	late := replay.Has[*presence.LeftLate](f.Commit)
	if late {
		e = (*presence.Left)(replay.Take[*presence.LeftLate](f.Commit))
	} else {
		e = replay.Take[*presence.Left](f.Commit)
	}
	f.checkStamp(e.Stamp)
	if e.Cause != presence.Quit && e.Cause != presence.Transfer && e.Cause != presence.Shutdown {
		replay.Fail("a player cannot leave for the cause %.64q", e.Cause)
	}
	if late && e.Stamp != (presence.Stamp{}) && f.Players.All[e.Player] == nil {
		f.keepLeave(e, false, 0)
		return
	}
	p := f.Players.Open(e.Player)
	w := f.where.Of(p)
	switch there := f.counts(p, e); {
	case late && there:
		replay.Fail("the leave of %s is ignored, but they were on %q", p.ID, e.Server)
	case !late && !there:
		replay.Fail("%s leaves %q without being there", p.ID, e.Server)
	}
	f.keepLeave(e, !late, w.joinedAt)
	if late {
		return
	}
	f.takeOff(w, e)
	walkOut(p, e.Server, e.Cause)
	f.frozenLeave(p, e, false)
}

func (f *presences) takeOff(w *whereabouts, e *presence.Left) {
	s := f.servers.all[e.Server]
	w.server, w.joined, w.stranded = e.Server, false, e.Cause == presence.Shutdown && s.lostAfter(s.resets-1)
}

// walkOut ends the match or session that a player leaves behind on a server.
func walkOut(p *replay.Player, server presence.Server, why presence.Cause) {
	switch thing, ok := p.Busy.(hosted); {
	case !ok:
	case why != presence.Quit && thing.Base().Server != "" && thing.Base().Server != server:
	case why == presence.Shutdown:
		thing.leftBy(p.ID, player.ByShutdown)
	default:
		thing.leftBy(p.ID, player.ByPlayer)
	}
}

func (f *presences) update() {
	e := replay.Take[*presence.Updated](f.Commit)
	w := f.where.Of(f.Players.Open(e.Player))
	w.permissions, w.hidden = e.Permissions, e.Hidden
}
