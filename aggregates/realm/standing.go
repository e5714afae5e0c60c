package realm

import (
	"cmp"
	"slices"

	"starledger/aggregates/ban"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// outUntil returns until when a player is banned or closed, or 0 if they are neither.
func (s *State) outUntil(id player.ID) calendar.Instant {
	if s.world.Roster.Closure(id) != nil {
		return calendar.Last
	}
	if banned := s.Bans.Of(id); banned != nil {
		return cmp.Or(banned.Until, calendar.Last)
	}
	return 0
}

// MergedInto returns every id that was merged into a player's, directly or through another.
func (s *State) MergedInto(id player.ID) []player.ID { return s.world.Roster.MergedInto(id) }

// AllMayPlay reports whether no player of the realm is closed, banned or frozen.
func (s *State) AllMayPlay() bool {
	return s.world.Roster.Closures.Len() == 0 && !s.Bans.Any() && !s.Freezes.Any()
}

// NoneClosed refuses the first of some players whose account is closed.
func (s *State) NoneClosed(ids ...player.ID) error { return s.world.Roster.NoneClosed(ids...) }

// MayPlay refuses if one of some players is closed, banned or frozen.
func (s *State) MayPlay(ids ...player.ID) error {
	return cmp.Or(s.NoneClosed(ids...), s.Bans.NoneBanned(ids...), s.Freezes.NoneFrozen(ids...))
}

// Ban decides to ban a player, and to cancel all that they have under way.
func (s *State) Ban(m Moment, id player.ID, reason string, duration calendar.Duration) (*ban.Ban, []commit.Event, error) {
	banned, err := s.Bans.Ban(m, id, reason, duration)
	if err != nil {
		return nil, nil, err
	}
	return banned.Shown(), append([]commit.Event{banned}, s.cutShort(m, player.ByBan, id)...), nil
}

// Close decides to close an account for good, and to end all that it has under way.
func (s *State) Close(m Moment, closed *player.Closed) ([]commit.Event, error) {
	id := closed.Player
	if err := cmp.Or(s.world.Roster.AllExist(id), s.NoneClosed(id)); err != nil {
		return nil, err
	}
	events := append([]commit.Event{closed}, s.cutShort(m, player.ByClosing, id)...)
	if frozen := s.Freezes.Of(id); frozen != nil {
		events = append(events, frozen.Release("", frozen.Server, ""))
	}
	return append(events, s.Packs.WithdrawAll(m, id)...), nil
}

// Erase decides to close an account, and to destroy the personal data of all its ids.
func (s *State) Erase(m Moment, id player.ID, reason string) (*player.Erasure, []commit.Event, error) {
	events, err := s.Close(m, &player.Closed{Player: id, Standing: player.Erased, Reason: reason})
	if err != nil {
		return nil, nil, err
	}
	erasure := s.Erasures.Erase(id, s.MergedInto(id))
	return erasure, append(events, erasure), nil
}

// cutShort decides the end of a player's activity and challenges. It leaves out what they
// share with some others, for whom the same commit has ended it already.
func (s *State) cutShort(m Moment, cause player.Cause, id player.ID, except ...player.ID) []commit.Event {
	var ended []commit.Event
	p, _ := s.world.Roster.Players.Get(id)
	shared := slices.ContainsFunc(except, func(id player.ID) bool {
		other, _ := s.world.Roster.Players.Get(id)
		return p.Activity != nil && other.Activity != nil && other.Activity.ID == p.Activity.ID
	})
	// A busy mark is the server's own business, and outlasts a freeze.
	stays := cause == player.ByFreeze && p.In(player.Elsewhere)
	if p.Activity != nil && !shared && !stays {
		ended = s.Expire(m, Deadline{Kind: p.Activity.Kind, ID: p.Activity.ID, Cause: cause, By: id})
	}
	return append(ended, s.Challenges.CancelAll(m, id, cause, except...)...)
}
