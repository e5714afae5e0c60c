package realm

import (
	"errors"
	"fmt"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/books"
	"starledger/aggregates/commit"
	"starledger/aggregates/duel"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/starter"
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
	s.Mark, s.At = c.Mark(), c.At
	if c.MasterKey != "" && !slices.Contains(s.MasterKeys, c.MasterKey) {
		s.MasterKeys = append(slices.Clip(s.MasterKeys), c.MasterKey)
	}
	for _, event := range c.Events {
		if err := s.fold(event); err != nil {
			return commit.Damaged(c.Position, "it breaks an invariant: %v", err)
		}
	}
	if len(s.Rulebook.Kept) == 0 {
		return commit.Damaged(c.Position, "the realm has no rule set")
	}
	return nil
}

func (s *State) fold(event commit.Event) (err error) {
	if _, creates := event.(*Created); creates != (s.UUID == "") {
		return errors.New("a realm is created by its first event, and only then")
	}
	switch e := event.(type) {
	case *books.Moved:
		return s.move(e)
	case *duel.Started:
		return s.startDuel(e)
	case *duel.Ended:
		return s.endDuel(e)
	case *player.Registered:
		return s.roster.Register(e)
	case *rulebook.Published:
		s.Rulebook, err = s.Rulebook.With(e, s.Mark.Position, s.versionsInUse())
	case *access.KeyCreated:
		s.Keys = s.Keys.With(e)
	case *access.KeyRevoked:
		s.Keys = s.Keys.Without(e)
	case *Created:
		s.Created = *e
	case *WriterElected:
		s.Writer = *e
	case *commit.Refusal, *player.Named, *starter.Dealt, *ClockMoved:
		// No decision depends on these.
	default:
		return fmt.Errorf("%s has no fold", event.EventType())
	}
	return err
}

func (s *State) move(e *books.Moved) error {
	for _, account := range [...]books.Account{e.From, e.To} {
		if account.IsSystem() {
			continue
		}
		if _, exists := s.roster.Players.Get(player.ID(account)); !exists {
			return fmt.Errorf("assets move through %s, which is not an account", account)
		}
	}
	return s.books.Move(e)
}

func (s *State) startDuel(e *duel.Started) error {
	if err := s.roster.Claim(e.Player, e.Activity()); err != nil {
		return err
	}
	s.deadlines.add(e.Activity())
	return s.duels.Start(e)
}

func (s *State) endDuel(e *duel.Ended) error {
	started, err := s.duels.End(e)
	if err != nil {
		return err
	}
	s.deadlines.remove(started.Activity())
	if loot := e.Loot; loot != nil {
		reward := limits.Reward{At: s.At, Duels: 1, Card: loot.Card, Rarity: loot.Rarity, Stars: loot.Stars}
		s.usage.Record(e.Player, reward, s.Rulebook.Current().LiveEvents)
	}
	return s.roster.Release(e.Player, e.Duel)
}

// versionsInUse tells which rule-set versions things under way began with.
func (s *State) versionsInUse() func(version int) bool {
	inUse := map[int]bool{}
	for _, started := range s.duels.Open.All {
		inUse[started.Rules] = true
	}
	return func(version int) bool { return inUse[version] }
}
