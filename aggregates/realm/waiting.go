package realm

import (
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/rulebook"
)

// waitingRules is the deadline of a scheduled rule set. Deadlines of one instant go in the
// order of their kinds' names, so a season that ends then still pays the old version's prizes.
const waitingRules feature.Kind = "rules"

// declareWaiting registers the rule set that waits for its time.
func (s *State) declareWaiting() feature.Declaration {
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "rules", Fold: feature.Checked(s.foldScheduled)},
			{Topic: "rules", Fold: feature.On(func(*rulebook.Withdrawn) { s.endWait() })},
		},
		Follows: []feature.Fold{feature.On(func(*rulebook.Published) { s.endWait() })},
		Ends:    feature.Ends{waitingRules: s.publishWaiting},
	}
}

func (s *State) foldScheduled(e *rulebook.Scheduled) error {
	if _, err := e.Draft(); err != nil {
		return fmt.Errorf("the waiting rule set: %w", err)
	}
	s.Rulebook.Waiting = e
	s.world.Urgent.Set(waitingRules, "", e.EffectiveAt, feature.NoRules)
	return nil
}

func (s *State) endWait() {
	s.Rulebook.Waiting = nil
	s.world.Urgent.Remove(waitingRules, "")
}

func (s *State) publishWaiting(m Moment, _ Deadline) []commit.Event {
	draft, _ := s.Rulebook.Waiting.Draft() // Its fold has read it once.
	_, events := s.Publish(m, draft)
	return events
}
