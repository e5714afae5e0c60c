package commands

import (
	"math"
	"time"

	"starledger/aggregates/kernel/calendar"
)

// keepHouse gives each realm its housekeeping ticks until the node stops. It leaves out
// those that rest, so an idle node wakes once a second however many realms it has.
func (n *Node) keepHouse() {
	ticker := time.NewTicker(housekeepingEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
		case <-n.ctx.Done():
			return
		}
		now := n.now(0)
		for _, r := range *n.realms.Load() {
			if r.restsAt(now) {
				continue
			}
			select {
			case r.ticks <- struct{}{}:
			default:
			}
		}
	}
}

// rest is the span of the node's time in which a runner has nothing to do unless it is
// woken. It is one of times and not a timer, since the host's clock may jump either way.
type rest struct{ from, until calendar.Instant }

func (r *Realm) restsAt(now calendar.Instant) bool {
	rest := r.rest.Load()
	if rest == nil || r.readings.any() {
		return false
	}
	// A test realm's time moves only by commits.
	return r.node.TestMode() || rest.from <= now && now < rest.until
}

// restIfIdle follows a tick. Whatever wakes the runner next ends the rest.
func (r *runner) restIfIdle() {
	if !r.idle() {
		return
	}
	// Before from, the realm would be ahead of the host's clock.
	span := rest{from: r.state.At.Add(-calendar.Duration(clockTolerance)), until: math.MaxInt64}
	if next, found := r.state.NextDeadline(); found {
		span.until = next.At.Add(-calendar.Duration(housekeepingEvery))
	}
	r.rest.Store(&span)
}

// idle reports whether a tick would find nothing to do.
func (r *runner) idle() bool {
	for range r.state.Waits {
		return false
	}
	indexed := r.keys.reached.Position >= r.state.Mark.Position
	saved := len(r.saving) == 0 && r.state.Erasures.Last() <= r.finishedUpTo()
	return indexed && saved && r.tail.empty() && r.followed.Load() == nil && r.ownClock.Load() == nil
}
