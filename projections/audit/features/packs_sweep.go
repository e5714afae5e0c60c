package features

import (
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/pack"
	"starledger/projections/audit/replay"
)

// sweep is a walk over all players, in as many commits as it takes.
type sweep struct {
	// from is the position at which it began.
	from int64
}

// stale reports whether a commitment is from before a restore, and so has to be withdrawn.
func (f *packs) stale(c *commitment) bool { return c != nil && c.position < f.restoredAt }

// startSweep takes the place of any sweep that is under way.
func (f *packs) startSweep(replace bool) {
	replay.Emit(f.Commit, &pack.SweepStarted{Replace: replace})
	f.sweep = &sweep{from: f.Position}
	if replace {
		f.restoredAt = f.Position
	}
}

// needsNoSweep holds a log of the first format to the first release's rule.
func (f *packs) needsNoSweep(replay.Sender) {
	if f.sweep != nil && f.Summary.Format == commit.FirstFormat {
		replay.Fail("%s was decided during the sweep of commitments that began at position %d", f.Command, f.sweep.from)
	}
}

// continueSweep replays one step of the walk, and after the last checks that it missed nobody.
// A step that does not move the walk on is for a player whom a command is about to touch.
func (f *packs) continueSweep() {
	if f.sweep == nil {
		replay.Fail("no sweep of commitments is under way")
	}
	for replay.Has[*draw.Withdrawn](f.Commit) {
		e := replay.Peek[*draw.Withdrawn](f.Commit)
		held := f.slot(f.Players.Get(e.Player), e.Kind)
		if !f.stale(*held) {
			replay.Fail("%.64q is withdrawn, though no restore calls for that", e.Draw)
		}
		f.draws.withdraw(*held)
		*held = nil
	}
	for replay.Has[*draw.Committed](f.Commit) {
		p := f.Players.Get(replay.Peek[*draw.Committed](f.Commit).Player)
		if f.lacks(p) == "" {
			replay.Fail("%s gets a commitment, but lacks none", p.ID)
		}
		f.offer(p)
	}
	if !replay.Has[*pack.Swept](f.Commit) {
		f.NeedsSecondFormat("a step ahead of the sweep")
		return
	}
	if replay.Take[*pack.Swept](f.Commit).Next != "" {
		return
	}
	for _, p := range f.Players.All {
		if f.lacks(p) != "" || f.stale(f.held.Of(p).welcome) || f.stale(f.held.Of(p).shop) {
			replay.Fail("the sweep of commitments ends, but has missed %s", p.ID)
		}
	}
	f.sweep = nil
}
