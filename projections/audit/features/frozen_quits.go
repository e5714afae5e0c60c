package features

import (
	"time"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/presence"
	"starledger/projections/audit/replay"
)

// transferWait is how long a frozen player has to arrive after a transfer.
const transferWait = calendar.Duration(time.Minute)

// frozenLeave replays what a leave means for a freeze. inFeed says that no answer carries a quit's commands.
func (f *presences) frozenLeave(p *replay.Player, e *presence.Left, inFeed bool) {
	// The wait holds from the log's second format on, and for any report with a stamp.
	waits := f.Summary.Format > commit.FirstFormat || e.Connection != "" || e.HappenedAt != 0
	switch {
	case p.Frozen == nil || e.HappenedAt != 0 && e.HappenedAt.Add(clockTolerance) < p.Frozen.Since:
	case e.Cause == presence.Quit:
		f.frozenQuit(p, inFeed)
	case e.Cause == presence.Transfer && waits:
		replay.Emit(f.Commit, &freeze.Awaited{Notice: notice(p, p.Frozen.Staff, e.Server), Within: transferWait})
		w := f.where.Of(p)
		w.awaitedUnder, w.arriveBy = p.Frozen, f.At.Add(transferWait)
	}
}

func (f *presences) frozenQuit(p *replay.Player, inFeed bool) {
	w, rules := f.where.Of(p), f.Version.Freeze
	w.awaitedUnder = nil
	due := &freeze.Quit{Notice: notice(p, p.Frozen.Staff, w.server), Alert: rules != nil && rules.AlertQuit}
	if rules != nil && inFeed && len(rules.QuitCommands) > 0 {
		// They can have the player's name, so an audit sees only that there is something.
		f.SealedAbout(p.ID)
	}
	replay.Emit(f.Commit, due)
}

func (f *presences) neverArrived(e *freeze.Quit) {
	p := f.Players.Get(e.Player)
	if w := f.where.Of(p); p.Frozen == nil || w.awaitedUnder != p.Frozen || f.At < w.arriveBy {
		replay.Fail("%s is said to have quit, but is not a frozen player who is overdue from a transfer", p.ID)
	}
	f.frozenQuit(p, true)
}
