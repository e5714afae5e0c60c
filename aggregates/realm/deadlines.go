package realm

import (
	"encoding/binary"
	"fmt"

	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/table"
)

// deadlines orders the activities under way by when they expire.
type deadlines struct {
	queue table.Table[string, player.Activity]
}

func deadlineKey(a player.Activity) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(a.ExpiresAt))) + a.ID
}

func (d *deadlines) add(a player.Activity)    { d.queue.Set(deadlineKey(a), a) }
func (d *deadlines) remove(a player.Activity) { d.queue.Delete(deadlineKey(a)) }

// NextDeadline returns the activity that expires first, if any is under way.
func (s *State) NextDeadline() (player.Activity, bool) {
	for _, activity := range s.deadlines.queue.All {
		return activity, true
	}
	return player.Activity{}, false
}

// Expire decides the end of an activity whose deadline has passed.
func (s *State) Expire(m Moment, activity player.Activity) []commit.Event {
	switch activity.Kind {
	case player.InDuel:
		return s.expireDuel(m, activity.ID)
	default:
		panic(fmt.Sprintf("an activity of kind %q has no expiry", activity.Kind))
	}
}

// claimable checks that a player exists and is free. If only an overdue
// activity holds them, it returns the events that expire it, so that no decision
// depends on the timer being prompt.
func (s *State) claimable(m Moment, id player.ID) ([]commit.Event, error) {
	p, err := s.roster.Find(id)
	switch {
	case err != nil || p.Activity == nil:
		return nil, err
	case m.Now >= p.Activity.ExpiresAt:
		return s.Expire(m, *p.Activity), nil
	default:
		return nil, commit.Refuse(player.Busy, "%s is in %s %q, which expires at %s; finish it first",
			id, p.Activity.Kind, p.Activity.ID, p.Activity.ExpiresAt)
	}
}
