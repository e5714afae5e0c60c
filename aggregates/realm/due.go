package realm

import (
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
)

// NextDeadline returns the first deadline, if there is any.
func (s *State) NextDeadline() (Deadline, bool) {
	next := s.urgent()
	next.Consider(s.world.Deadlines.First())
	next.Consider(s.Packs.NextSweepStep())
	return next.Deadline, next.Found
}

// NextUrgent returns the first deadline that must precede every command. In a log of the first
// format that is any, since the first release's verifier lets no command into a sweep.
func (s *State) NextUrgent() (Deadline, bool) {
	if s.Format == commit.FirstFormat {
		return s.NextDeadline()
	}
	next := s.urgent()
	return next.Deadline, next.Found
}

func (s *State) urgent() (next feature.Earliest) {
	s.registered()
	next.Consider(s.world.Urgent.First())
	next.Consider(s.Packs.Closing())
	return next
}

// FirstDueOf returns the first thing that is due of some players and things under way, given by
// their ids. Any other text among those is passed over.
func (s *State) FirstDueOf(now calendar.Instant, ids []string) (Deadline, bool) {
	var next feature.Earliest
	for _, id := range ids {
		things := s.Challenges.Of(player.ID(id))
		if p, exists := s.world.Roster.Players.Get(player.ID(id)); exists && p.Activity != nil {
			things = append(things, p.Activity.ID)
		}
		for _, thing := range append(things, id) {
			next.Consider(s.world.Deadlines.FirstOf(thing))
		}
		next.Consider(s.Packs.SweepStepOf(player.ID(id), now))
	}
	return next.Deadline, next.Found && next.At <= now
}

// FirstDueInArena returns the first thing that is due and has a place in an arena.
func (s *State) FirstDueInArena(now calendar.Instant) (Deadline, bool) {
	for due := range s.world.Deadlines.Until(now) {
		var arena string
		switch due.Kind {
		case player.InMatch:
			playing, _ := s.Matches.Find(due.ID)
			arena = playing.Arena
		case player.InTraining:
			arena = s.Sessions.Session(due.ID).Arena
		}
		if arena != "" {
			return due, true
		}
	}
	return Deadline{}, false
}

// Watch runs a decision, and returns the ids of the accounts and books that it looked at.
func (s *State) Watch(decide func()) (ids []string) {
	s.world.Roster.Players.Watcher = func(id player.ID) { ids = append(ids, string(id)) }
	s.world.Books.Watch(func(account ledger.Account) { ids = append(ids, string(account)) })
	defer func() {
		s.world.Roster.Players.Watcher = nil
		s.world.Books.Watch(nil)
	}()
	decide()
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Waits yields all that the ledger is waiting to hear from game servers.
func (s *State) Waits(yield func(Wait) bool) { s.world.Waits.All(yield) }

// FirstSilence returns the end of the first wait that is over at some time. silentSince says
// since when its caller has listened for that one in vain.
func (s *State) FirstSilence(at calendar.Instant, silentSince func(Wait) calendar.Instant) (Deadline, bool) {
	var next feature.Earliest
	for wait := range s.Waits {
		next.Consider(wait.Deadline(silentSince(wait)), true)
	}
	return next.Deadline, next.Found && next.At <= at
}

// Expire decides what is to be done at a deadline that has come.
func (s *State) Expire(m Moment, d Deadline) []commit.Event { return s.registered().ends[d.Kind](m, d) }
