package features

import (
	"cmp"
	"slices"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

const (
	// clockTolerance is how far a game server's clock may be from the ledger's.
	clockTolerance = calendar.Duration(time.Minute)
	// leavesKept is how many of a player's leaves a later join can meet.
	leavesKept = 16
)

// keptLeave is a leave whose join may still come.
type keptLeave struct {
	presence.Left
	at calendar.Instant
	// counted is false if it was ignored when it came.
	counted bool
}

func (f *presences) checkStamp(stamp presence.Stamp) {
	if stamp.HappenedAt > f.At.Add(clockTolerance) {
		replay.Fail("the report is believed to have happened at %s, over a minute ahead", stamp.HappenedAt)
	}
}

func otherLogin(a, b string) bool { return a != "" && b != "" && a != b }

// keepLeave notes a leave that has a stamp, in place of an earlier one of its login and server.
func (f *presences) keepLeave(e *presence.Left, counted bool, joinedAt calendar.Instant) {
	if e.Connection == "" && e.HappenedAt == 0 {
		return
	}
	kept, leave := f.leaves[e.Player], keptLeave{*e, cmp.Or(e.HappenedAt, f.At), counted}
	if i := slices.IndexFunc(kept, func(k keptLeave) bool { return k.Server == e.Server && k.Connection == e.Connection }); i >= 0 {
		if kept[i].at > leave.at {
			return
		}
		leave.counted = counted || kept[i].counted && kept[i].Cause == e.Cause
		kept = slices.Delete(kept, i, i+1)
	}
	place := len(kept)
	for place > 0 && kept[place-1].at > leave.at {
		place--
	}
	f.leaves[e.Player] = slices.Insert(kept, place, leave)
	f.forgetLeaves(e.Player, joinedAt)
}

func (f *presences) forgetLeaves(id player.ID, before calendar.Instant) {
	kept := slices.DeleteFunc(f.leaves[id], func(k keptLeave) bool { return k.at < before })
	f.leaves[id] = kept[max(0, len(kept)-leavesKept):]
	if len(kept) == 0 {
		delete(f.leaves, id)
	}
}

// endOf returns the end of a join, if that is known before the join is.
func (f *presences) endOf(e *presence.Joined) *keptLeave {
	for _, k := range f.leaves[e.Player] {
		byTime := e.HappenedAt != 0 && k.at >= e.HappenedAt && !otherLogin(e.Connection, k.Connection)
		byQuit := e.HappenedAt == 0 && e.Connection != "" && e.Connection == k.Connection && k.Cause == presence.Quit
		if k.Server == e.Server && (byTime || byQuit) {
			return &k
		}
	}
	if f.servers.endedSince(e) {
		return &keptLeave{Left: presence.Left{Player: e.Player, Server: e.Server, Cause: presence.Shutdown}}
	}
	return nil
}

// isLate reports whether a join must change nothing. over says that its end is known.
func (w *whereabouts) isLate(e *presence.Joined, over bool) bool {
	switch {
	case e.HappenedAt == 0:
		return over
	case e.HappenedAt != w.joinedAt:
		return e.HappenedAt < w.joinedAt
	case e.Connection != w.connection:
		return e.Connection < w.connection
	case e.Server != w.server:
		return e.Server < w.server
	default:
		return over
	}
}

// counts reports whether a leave must take effect.
func (f *presences) counts(p *replay.Player, e *presence.Left) bool {
	w := f.where.Of(p)
	stranded := w.stranded || w.joined && f.servers.all[w.server].lostAfter(w.resets)
	there := f.online(w) || stranded && p.Frozen != nil && e.Cause == presence.Quit
	older := e.HappenedAt != 0 && e.HappenedAt < w.joinedAt
	return w.server == "" || there && w.server == e.Server && !otherLogin(w.connection, e.Connection) && !older
}
