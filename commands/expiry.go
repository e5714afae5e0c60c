package commands

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
)

// waitsInASlice is how many waits end in one round. A lost server's commit is small, but its fold is long.
const waitsInASlice = 8

func (w *writer) sliceBytes() int { return cmp.Or(w.node.config.SliceBytes, defaultSliceBytes) }

// expire commits what is due, and returns a time at which nothing is that must precede every
// command. Once the round's slice is used up, the rest waits for the next round, or for catchUpWith.
func (w *writer) expire() (calendar.Instant, error) {
	if w.state.Writer != w.node.self {
		return w.now(), nil
	}
	if err := w.restoreIfDue(); err != nil {
		return 0, err
	}
	for {
		now := w.now()
		due, found := w.nextDue()
		if !found || due.At > now {
			return now, nil
		}
		if err := w.commitDue(due, now); err != nil {
			return now, err
		}
	}
}

// nextDue returns the first deadline that this round may take, with the waits that are over in their turn.
func (w *writer) nextDue() (realm.Deadline, bool) {
	if w.sliceUsed >= w.sliceBytes() {
		return w.state.NextUrgent()
	}
	next, found := w.state.NextDeadline()
	if w.listener.until == 0 {
		return next, found
	}
	end, over := w.state.FirstSilence(w.listener.until, w.listener.silentSince)
	switch {
	case !over:
		w.listener.until = 0
	case !found || end.At < next.At:
		w.sliceUsed += w.sliceBytes() / waitsInASlice
		return end, true
	}
	return next, found
}

func (w *writer) commitDue(due realm.Deadline, now calendar.Instant) error {
	header := w.ownHeader("expire", now)
	header.MasterKey = w.node.config.Secrets.Current()
	if _, err := w.commit(header, w.state.Expire(w.moment(now), due)); err != nil {
		return err
	}
	w.sliceUsed += w.open.records[len(w.open.records)-1].Size()
	return nil
}

// behind reports whether something that is due at a time has been left for a later round.
func (w *writer) behind(now calendar.Instant) bool {
	next, found := w.state.NextDeadline()
	return found && next.At <= now || w.listener.until != 0
}

// catchUpWith is expire, and also commits all that is due of what a command would touch.
func (w *writer) catchUpWith(sender string, item *item) (calendar.Instant, error) {
	for {
		now, err := w.expire()
		if err != nil || w.sliceUsed < w.sliceBytes() || !w.behind(now) {
			return now, err
		}
		moment := w.moment(now)
		moment.Sender = sender
		// The decision itself meets any error again, and reports it.
		moment.Past, _ = w.recentPast(item.subject)
		due, found := w.overdueFor(item.request, moment)
		if !found {
			return now, nil
		}
		if err := w.commitDue(due, now); err != nil {
			return now, err
		}
	}
}

func (w *writer) overdueFor(request *catalogue.Request, moment realm.Moment) (realm.Deadline, bool) {
	// A decision that panics here does so again in consult, which reports it.
	defer func() { _ = recover() }()
	return request.Overdue(w.state, moment)
}
