package realm

import (
	"maps"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
)

// registry is the declarations of one state's features, gathered for use.
type registry struct {
	// folds has the folds of each type of event, in the order of the features.
	folds        map[string][]feature.Fold
	tables       []table.Saver
	ends         feature.Ends
	due          []func() (Deadline, bool)
	afterRestore []func()
	afterRaise   []func()
}

// registered returns the state's registry, which it makes on first use.
func (s *State) registered() *registry {
	if s.registry != nil {
		return s.registry
	}
	r := &registry{folds: map[string][]feature.Fold{}, ends: feature.Ends{}}
	for _, declared := range s.declare() {
		for _, event := range declared.Events {
			r.addFold(event.Fold)
		}
		for _, fold := range declared.Follows {
			r.addFold(fold)
		}
		r.tables = append(r.tables, declared.Tables...)
		maps.Copy(r.ends, declared.Ends)
		if declared.Due != nil {
			r.due = append(r.due, declared.Due)
		}
		if declared.AfterRestore != nil {
			r.afterRestore = append(r.afterRestore, declared.AfterRestore)
		}
		if declared.AfterRaise != nil {
			r.afterRaise = append(r.afterRaise, declared.AfterRaise)
		}
	}
	s.registry = r
	s.showFacts()
	return r
}

func (r *registry) addFold(fold feature.Fold) {
	eventType := fold.New().EventType()
	r.folds[eventType] = append(r.folds[eventType], fold)
}

// showFacts tells the features where the realm's history stands.
func (s *State) showFacts() {
	s.world.UUID, s.world.Format, s.world.Position, s.world.At = s.UUID, s.Format, s.Mark.Position, s.At
	s.world.Sender = s.Sender
}

// NextDeadline returns the first deadline, if there is any.
func (s *State) NextDeadline() (Deadline, bool) {
	next, found := s.world.Deadlines.First()
	for _, due := range s.registered().due {
		if deadline, has := due(); has && (!found || deadline.At <= next.At) {
			next, found = deadline, true
		}
	}
	return next, found
}

// Waits yields all that the ledger is waiting to hear from game servers.
func (s *State) Waits(yield func(Wait) bool) { s.world.Waits.All(yield) }

// NextDue is NextDeadline, but also counts each wait that is over at some time. silentSince
// says since when its caller has listened for that one in vain.
func (s *State) NextDue(at calendar.Instant, silentSince func(Wait) calendar.Instant) (Deadline, bool) {
	next, found := s.NextDeadline()
	for wait := range s.Waits {
		if end := wait.Deadline(silentSince(wait)); end.At <= at && (!found || end.At < next.At) {
			next, found = end, true
		}
	}
	return next, found
}

// Expire decides what is to be done at a deadline that has come.
func (s *State) Expire(m Moment, d Deadline) []commit.Event { return s.registered().ends[d.Kind](m, d) }
