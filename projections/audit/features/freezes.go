package features

import (
	"starledger/aggregates/freeze"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

// freezes replays staff's holding a player still.
type freezes struct {
	*replay.Engine
	challenges *challenges
	presences  *presences
	stashes    *stashes
}

func (f *freezes) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("freeze", replay.ByServer, f.freeze),
		replay.Command("unfreeze", replay.ByServer, f.unfreeze),
		replay.Command("toggle-freeze", replay.ByServer, f.toggle),
		replay.Expiry(f.expire),
	}
}

// notice returns what an event says of a player's freeze.
func notice(p *replay.Player, staff player.ID, server presence.Server) freeze.Notice {
	return freeze.Notice{Freeze: p.Frozen.Freeze, Player: p.ID, Staff: staff, Server: server}
}

// authorise fails unless an order came from the console, or from other staff who may give it.
func (f *freezes) authorise(order freeze.Notice) {
	if order.Staff != "" && (order.Staff == order.Player || !f.presences.where.Of(f.Players.Unfrozen(order.Staff)).permissions.Freeze) {
		replay.Fail("%s may not freeze or release %s", order.Staff, order.Player)
	}
}

func (f *freezes) freeze() {
	e := replay.Take[*freeze.Frozen](f.Commit)
	p := f.Players.Open(e.Player)
	replay.Needs(f.Version.Freeze, "freeze")
	f.authorise(e.Notice)
	switch {
	case p.Frozen != nil || f.presences.where.Of(p).permissions.FreezeBypass:
		replay.Fail("%s is frozen already, or has the freeze_bypass permission", p.ID)
	case e.Since != f.At || e.Until != 0 && e.Until <= f.At:
		replay.Fail("the freeze of %s does not run from the commit's time onward", p.ID)
	}
	f.UsesID(e.Freeze)
	p.Frozen = e
	if p.Busy != nil {
		p.Busy.CutShort(player.ByFreeze, p.ID)
	}
	f.challenges.cancelAll(p, player.ByFreeze)
}

// frozen returns a player who must be frozen.
func (f *freezes) frozen(id player.ID) *replay.Player {
	p := f.Players.Get(id)
	if p.Frozen == nil {
		replay.Fail("%s is released without being frozen", id)
	}
	return p
}

func (f *freezes) unfreeze() {
	e := replay.Peek[*freeze.Released](f.Commit)
	p := f.frozen(e.Player)
	f.authorise(e.Notice)
	f.release(p, &freeze.Released{Notice: notice(p, e.Staff, e.Server), FrozenBy: p.Frozen.Staff, Reason: e.Reason})
}

func (f *freezes) expire(e *freeze.Released) {
	p := f.frozen(e.Player)
	if p.Frozen.Until == 0 || f.At < p.Frozen.Until {
		replay.Fail("the freeze of %s has not run out", p.ID)
	}
	f.release(p, &freeze.Released{Notice: notice(p, "", p.Frozen.Server), FrozenBy: p.Frozen.Staff, Expired: true})
}

func (f *freezes) release(p *replay.Player, due *freeze.Released) {
	replay.Emit(f.Commit, due)
	p.Frozen = nil
	f.stashes.due(p)
}

func (f *freezes) toggle() {
	if replay.Has[*freeze.Released](f.Commit) {
		f.unfreeze()
	} else {
		f.freeze()
	}
}
