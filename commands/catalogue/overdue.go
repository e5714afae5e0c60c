package catalogue

import (
	"errors"

	"starledger/aggregates/arena"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// Overdue returns something due that the request's decision would meet, and that must be done first.
//
// A decision touches what its body names, and the players whom it looks at or whom its events
// name. Those are found by trying it, so no command has to list them.
func (r *Request) Overdue(s *realm.State, m realm.Moment) (realm.Deadline, bool) {
	if due, found := s.FirstDueOf(m.Now, realm.Texts(r.body)); found {
		return due, true
	}
	var outcome Outcome
	var err error
	touched := s.Watch(func() { outcome, err = r.Decide(s, m) })
	for _, id := range realm.PlayersOf(outcome.Events) {
		touched = append(touched, string(id))
	}
	due, found := s.FirstDueOf(m.Now, touched)
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused && refusal.Code == arena.AllFull && !found {
		return s.FirstDueInArena(m.Now)
	}
	return due, found
}
