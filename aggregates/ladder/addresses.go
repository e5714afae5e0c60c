package ladder

import (
	"slices"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
)

// Sharing is a match whose players have one address.
type Sharing struct {
	Match   string      `json:"match" doc:"The id of the match."`
	Players player.Pair `json:"players" doc:"Sides A and B."`
	// Address is a keyed hash.
	Address string `json:"address" doc:"A keyed hash of the IP address that they share. Empty once either player is erased."`
}

// Personal implements personal.Event.
func (s *Sharing) Personal() (any, []player.ID) { return &s.Address, s.Players[:] }

// AddressShared follows the start of such a match.
type AddressShared struct {
	Sharing
	// Again lets a reader without the personal keys follow a streak.
	Again bool `json:"again,omitzero" doc:"True if the last match of both was against each other, on the same address. Format 2."`
}

// Format implements commit.Later.
func (e *AddressShared) Format() int { return commit.SecondFormatIf(e.Again) }

// Flagged asks admins to look at a pair. It blocks nothing.
type Flagged struct {
	Sharing
	Ladder string `json:"ladder" doc:"The id of the ladder that raised the flag."`
	// Streak is how many matches in a row they have now played on that address.
	Streak int `json:"streak" doc:"How many matches in a row they have played on that address."`
}

// EventType implements commit.Event.
func (*AddressShared) EventType() string { return "AddressShared.v1" }

// EventType implements commit.Event.
func (*Flagged) EventType() string { return "PairFlagged.v1" }

// Streak is a player's latest matches, if they were all against one opponent on one address.
type Streak struct {
	Opponent player.ID
	Address  string
	Matches  int
}

// StreakAfter returns a pair's streak after one more match on an address that
// they share. It is 0 if they share none.
func (l *Ladders) StreakAfter(players player.Pair, address string) int {
	if address == "" {
		return 0
	}
	var before [2]int
	for side, id := range players {
		if streak, _ := l.streaks.Get(id); streak.Opponent == players[1-side] && streak.Address == address {
			before[side] = streak.Matches
		}
	}
	return min(before[0], before[1]) + 1
}

// Played folds a finished match into its players' streaks.
func (l *Ladders) Played(players player.Pair, address string) {
	matches := l.StreakAfter(players, address)
	for side, id := range players {
		if matches == 0 {
			l.streaks.Delete(id)
		} else {
			l.streaks.Set(id, Streak{Opponent: players[1-side], Address: address, Matches: matches})
		}
	}
}

// AddressOf returns the address of a match that starts. If the personal keys were lost, it
// returns a stand-in with which the pair's streak goes as it did.
func (l *Ladders) AddressOf(e *AddressShared) string {
	streak, _ := l.streaks.Get(e.Players[0])
	switch {
	case e.Address != "":
		return e.Address
	case e.Again:
		return streak.Address
	default:
		return e.Match
	}
}

// foldErasure ends every streak with an erased player on either side.
func (l *Ladders) foldErasure(e *player.Erasure) {
	ended := e.IDs()
	erased := len(ended)
	for id, streak := range l.streaks.All {
		if slices.Contains(ended[:erased], streak.Opponent) {
			ended = append(ended, id)
		}
	}
	for _, id := range ended {
		l.streaks.Delete(id)
	}
}
