package realm

import (
	"errors"
	"fmt"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/rulebook"
)

// Apply folds the next commit into the state. It needs no rules or secrets. An
// error is a *commit.DamageError, after which the state must be discarded.
func (s *State) Apply(c *commit.Commit) error {
	if err := c.Follows(s.Mark); err != nil {
		return err
	}
	if c.At < s.At {
		return commit.Damaged(c.Position, "its time %s is before %s", c.At, s.At)
	}
	if c.Format < s.Format {
		return commit.Damaged(c.Position, "it goes back from format %d to format %d", s.Format, c.Format)
	}
	raises := s.Format == commit.FirstFormat && c.Format > s.Format
	s.Format, s.Mark, s.At, s.Sender = c.Format, c.Mark(), c.At, c.Sender
	s.showFacts()
	if raises {
		s.foldRaised()
	}
	if c.MasterKey != "" && !slices.Contains(s.MasterKeys, c.MasterKey) {
		s.MasterKeys = append(slices.Clip(s.MasterKeys), c.MasterKey)
	}
	for _, event := range c.Events {
		if err := s.fold(event); err != nil {
			return commit.Damaged(c.Position, "it breaks an invariant: %v", err)
		}
	}
	s.Erasures.Count(c)
	if len(s.Rulebook.Kept) == 0 {
		return commit.Damaged(c.Position, "the realm has no rule set")
	}
	if c.Position%table.PruneEvery == 0 {
		for _, tidy := range s.registered().tidy {
			tidy()
		}
	}
	return nil
}

func (s *State) fold(event commit.Event) error {
	if _, creates := event.(*Created); creates != (s.UUID == "") {
		return errors.New("a realm is created by its first event, and only then")
	}
	folds := s.registered().folds[event.EventType()]
	if len(folds) == 0 {
		return fmt.Errorf("no feature declares %s", event.EventType())
	}
	for _, fold := range folds {
		if err := fold.Apply(event); err != nil {
			return err
		}
	}
	return nil
}

// declareRealm registers the events that change the facts, and the folds that cross features.
func (s *State) declareRealm() feature.Declaration {
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "realm", ForServers: true, Fold: feature.On(s.foldCreated)},
			{Topic: "realm", ForServers: true, Fold: feature.On(func(e *WriterElected) { s.Writer = *e })},
			{Topic: "realm", ForServers: true, Fold: feature.Ignored[ClockMoved]()},
			{Topic: "realm", ForServers: true, Fold: feature.On(s.foldRestored)},
			{Topic: "realm", ForServers: true, Fold: feature.Ignored[FormatRaised]()},
			{Topic: "refusals", ForServers: true, Fold: feature.Ignored[commit.Refusal]()},
			{Topic: "rules", ForServers: true, Fold: feature.Checked(s.foldPublished)},
		},
		Follows: s.evictions(),
	}
}

func (s *State) foldCreated(e *Created) {
	s.Created = *e
	s.showFacts()
}

func (s *State) foldRaised() {
	for _, afterRaise := range s.registered().afterRaise {
		afterRaise()
	}
}

func (s *State) foldRestored(*Restored) {
	for _, afterRestore := range s.registered().afterRestore {
		afterRestore()
	}
}

func (s *State) foldPublished(e *rulebook.Published) (err error) {
	s.Rulebook, err = s.Rulebook.With(e, s.Mark.Position, s.world.Deadlines.RulesInUse())
	return err
}
