package duel

import (
	"slices"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Tally counts a player's wins against one opponent.
type Tally struct {
	Opponent ruleset.OpponentID
	// Wins are those of the last season in which the player won.
	Season string
	Wins   int
	// StoryWins are those of all time. An import counts as one.
	StoryWins int
}

// In returns the wins that count in a season.
func (t Tally) In(season string) int {
	if t.Season != season {
		return 0
	}
	return t.Wins
}

// Tally returns a player's wins against an opponent.
func (d *Duels) Tally(id player.ID, opponent ruleset.OpponentID) Tally {
	tallies, _ := d.Tallies.Get(id)
	for _, tally := range tallies {
		if tally.Opponent == opponent {
			return tally
		}
	}
	return Tally{Opponent: opponent}
}

func (d *Duels) keep(id player.ID, tally Tally) {
	tallies, _ := d.Tallies.Get(id)
	others := slices.DeleteFunc(slices.Clone(tallies), func(t Tally) bool { return t.Opponent == tally.Opponent })
	d.Tallies.Set(id, append(others, tally))
}

func (d *Duels) countWin(e *Ended) {
	tally := d.Tally(e.Player, e.Opponent)
	if tally.Season, tally.Wins = e.Season, e.SeasonWins; e.Kind == Story {
		tally.StoryWins++
	}
	d.keep(e.Player, tally)
}

// Import folds the opponents that a player had beaten before the import.
func (d *Duels) Import(e *player.Imported) {
	if len(e.Beaten) == 0 {
		return
	}
	tallies := make([]Tally, len(e.Beaten))
	for i, opponent := range e.Beaten {
		tallies[i] = Tally{Opponent: opponent, StoryWins: 1}
	}
	d.Tallies.Set(e.Player, tallies)
}

// StoryOpponents returns how many different opponents a player has beaten in the story.
func (d *Duels) StoryOpponents(id player.ID) (count int) {
	tallies, _ := d.Tallies.Get(id)
	for _, tally := range tallies {
		count += min(tally.StoryWins, 1)
	}
	return count
}
