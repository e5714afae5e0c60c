package audit

import (
	"slices"

	"starledger/aggregates/challenge"
	"starledger/aggregates/freeze"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
)

// notice returns what an event says of a player's freeze.
func (a *account) notice(staff player.ID, server presence.Server) freeze.Notice {
	return freeze.Notice{Freeze: a.frozen.Freeze, Player: a.id, Staff: staff, Server: server}
}

// authorise fails unless an order came from the console, or from other staff who may give it.
func (r *replay) authorise(order freeze.Notice) {
	if order.Staff != "" && (order.Staff == order.Player || !r.unfrozen(order.Staff).permissions.Freeze) {
		fail("%s may not freeze or release %s", order.Staff, order.Player)
	}
}

func (r *replay) freeze() {
	e := take[*freeze.Frozen](r)
	a := r.account(e.Player)
	needs(r.rules.Freeze, "freeze")
	r.authorise(e.Notice)
	switch {
	case a.frozen != nil || a.permissions.FreezeBypass:
		fail("%s is frozen already, or has the freeze_bypass permission", a.id)
	case e.Since != r.At || e.Until != 0 && e.Until <= r.At:
		fail("the freeze of %s does not run from the commit's time onward", a.id)
	}
	r.opens(e.Freeze)
	a.frozen = e
	if s, ok := a.busy.(*openSession); a.busy != nil && (!ok || s.kind != player.Elsewhere) {
		a.busy.cutShort(r, player.ByFreeze, a.id)
	}
	if a.held != nil {
		r.endChallenge(a.held, challenge.Cancelled, player.ByFreeze)
	}
	for _, id := range slices.Sorted(slices.Values(a.sent)) {
		r.endChallenge(r.challenges[id], challenge.Cancelled, player.ByFreeze)
	}
}

// released returns the player whom the commit releases.
func (r *replay) released() *account {
	a := r.account(peek[*freeze.Released](r).Player)
	if a.frozen == nil {
		fail("%s is released without being frozen", a.id)
	}
	return a
}

func (r *replay) unfreeze() {
	a, e := r.released(), peek[*freeze.Released](r)
	r.authorise(e.Notice)
	r.thaw(a, &freeze.Released{Notice: a.notice(e.Staff, e.Server), Reason: e.Reason})
}

func (r *replay) expireFreeze() {
	a := r.released()
	if a.frozen.Until == 0 || r.At < a.frozen.Until {
		fail("the freeze of %s has not run out", a.id)
	}
	r.thaw(a, &freeze.Released{Notice: a.notice("", a.frozen.Server), Expired: true})
}

func (r *replay) thaw(a *account, due *freeze.Released) {
	due.FrozenBy, a.frozen = a.frozen.Staff, nil
	emit(r, due)
	r.snapshotsDue(a)
}

func (r *replay) toggleFreeze() {
	if has[*freeze.Released](r) {
		r.unfreeze()
	} else {
		r.freeze()
	}
}

func (r *replay) storeSnapshot() {
	due := *peek[*stash.Snapshot](r)
	a := r.account(due.Player)
	if m, playing := a.busy.(*openMatch); playing {
		due.With = m.id
	} else if a.frozen != nil {
		due.With = a.frozen.Freeze
	} else {
		fail("%s leaves a snapshot, but is neither frozen nor in a match", a.id)
	}
	emit(r, &due)
	r.opens(due.Snapshot)
	a.snapshots = slices.Insert(a.snapshots, 0, due.Snapshot)
}

func (r *replay) snapshotsDue(a *account) {
	if len(a.snapshots) > 0 {
		emit(r, &stash.Due{Player: a.id, Snapshots: a.snapshots})
	}
}

func (r *replay) confirmRestored() {
	e := take[*stash.Restored](r)
	a := r.account(e.Player)
	i := slices.Index(a.snapshots, e.Snapshot)
	if i < 0 {
		fail("%s has no snapshot %.64q to restore", a.id, e.Snapshot)
	}
	a.snapshots = slices.Delete(a.snapshots, i, i+1)
}
