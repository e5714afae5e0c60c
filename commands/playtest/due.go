package playtest

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/realm"
)

// NextDue returns the first thing that is due at some time, for a stand-in for the writer
// that has always been listening and has heard no heartbeat.
func NextDue(state *realm.State, now calendar.Instant) (realm.Deadline, bool) {
	due, found := state.NextDeadline()
	end, over := state.FirstSilence(now, func(wait realm.Wait) calendar.Instant { return wait.From })
	if over && (!found || end.At < due.At) {
		return end, true
	}
	return due, found && due.At <= now
}
