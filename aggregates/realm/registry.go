package realm

import (
	"maps"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/table"
)

// registry is the declarations of one state's features, gathered for use.
type registry struct {
	// folds has the folds of each type of event, in the order of the features.
	folds        map[string][]feature.Fold
	tables       []table.Saver
	ends         feature.Ends
	tidy         []func()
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
		if declared.Tidy != nil {
			r.tidy = append(r.tidy, declared.Tidy)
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
