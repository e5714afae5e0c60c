package audit

import (
	"starledger/aggregates/freeze"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

// whereabouts is where a player is, or last was.
type whereabouts struct {
	// server is empty if no server has reported the player.
	server presence.Server
	// joined holds for as long as that server has had these many resets.
	joined      bool
	resets      int
	permissions presence.Permissions
}

func (r *replay) online(a *account) bool { return a.joined && a.resets == r.resets[a.server] }

func (r *replay) playerJoined() {
	e := take[*presence.Joined](r)
	if r.accounts[e.Player] == nil {
		r.registerPlayer()
	}
	a := r.account(e.Player)
	if r.rename(a); r.online(a) && a.server != e.Server {
		r.walkOut(a, a.server, presence.Transfer)
	}
	a.whereabouts = whereabouts{server: e.Server, joined: true, resets: r.resets[e.Server], permissions: e.Permissions}
	if has[*presence.AddressSeen](r) {
		emit(r, &presence.AddressSeen{Player: a.id, Address: peek[*presence.AddressSeen](r).Address})
	}
	if a.frozen != nil {
		emit(r, &freeze.Returned{Notice: a.notice(a.frozen.Staff, e.Server)})
	}
}

func (r *replay) playerLeft() {
	var e *presence.Left
	late := has[*presence.LeftLate](r)
	if late {
		e = (*presence.Left)(take[*presence.LeftLate](r))
	} else {
		e = take[*presence.Left](r)
	}
	a := r.account(e.Player)
	switch there := a.server == "" || r.online(a) && a.server == e.Server; {
	case e.Cause != presence.Quit && e.Cause != presence.Transfer && e.Cause != presence.Shutdown:
		fail("a player cannot leave for the cause %.64q", e.Cause)
	case late && there:
		fail("the leave of %s is ignored, but they were on %q", a.id, e.Server)
	case late:
		return
	case !there:
		fail("%s leaves %q without being there", a.id, e.Server)
	}
	a.server, a.joined = e.Server, false
	if r.walkOut(a, e.Server, e.Cause); a.frozen != nil && e.Cause == presence.Quit {
		emit(r, &freeze.Quit{Notice: a.notice(a.frozen.Staff, e.Server), Alert: r.rules.Freeze != nil && r.rules.Freeze.AlertQuit})
	}
}

// walkOut ends the match or session that a player leaves behind on a server.
func (r *replay) walkOut(a *account, server presence.Server, why presence.Cause) {
	if a.busy == nil {
		return
	}
	if host := a.busy.base().server; why != presence.Quit && host != "" && host != server {
		return
	}
	cause := player.ByPlayer
	if why == presence.Shutdown {
		cause = player.ByShutdown
	}
	switch thing := a.busy.(type) {
	case *openSession:
		thing.cutShort(r, cause, "")
	case *openMatch:
		if thing.needsLive(r); cause == player.ByShutdown {
			thing.cutShort(r, cause, "")
		} else {
			r.endMatch(thing, &match.Ended{Ending: match.Forfeit, Winner: thing.Players[1-sideOf(thing.Players, a.id)]})
		}
	}
}

func (r *replay) updatePresence() {
	e := take[*presence.Updated](r)
	r.account(e.Player).permissions = e.Permissions
}

func (r *replay) resetServer(started bool) {
	server := peek[*presence.ServerReset](r).Server
	if emit(r, &presence.ServerReset{Server: server, Started: started}); server == "" {
		fail("a server needs a name")
	}
	r.resets[server]++
	r.evict(player.ByShutdown, func(u *underWay) bool { return u.server == server })
}
