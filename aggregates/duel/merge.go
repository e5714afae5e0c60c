package duel

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// talliesOf returns all of a player's tallies, by opponent.
func (d *Duels) talliesOf(id player.ID) map[ruleset.OpponentID]Tally {
	tallies := map[ruleset.OpponentID]Tally{}
	for key, tally := range d.tallies.From(string(id) + " ") {
		digits, found := strings.CutPrefix(key, string(id)+" ")
		if !found {
			break
		}
		opponent, _ := strconv.Atoi(digits) // tallyKey wrote it.
		tallies[ruleset.OpponentID(opponent)] = tally
	}
	return tallies
}

// BeatenOnlyBy counts the opponents whom one player has beaten in the story, and another has not.
func (d *Duels) BeatenOnlyBy(one, other player.ID) (count int) {
	for opponent, tally := range d.talliesOf(one) {
		if tally.StoryWins > 0 && d.tally(other, opponent).StoryWins == 0 {
			count++
		}
	}
	return count
}

// foldMerge adds the old id's wins to the new one's, so that no tier starts again.
func (d *Duels) foldMerge(e *player.Merge) (err error) {
	tallies := d.talliesOf(e.From)
	for _, opponent := range slices.Sorted(maps.Keys(tallies)) {
		err = cmp.Or(err, d.changeTally(e.Into, opponent, func(own *Tally) { own.add(tallies[opponent]) }))
	}
	return err
}

// add keeps the later season of each length. The names of those sort by time.
func (t *Tally) add(other Tally) {
	t.StoryWins += other.StoryWins
	for i, wins := range other.Seasons {
		switch own := &t.Seasons[i]; {
		case wins.Season == own.Season:
			own.Wins += wins.Wins
		case wins.Season > own.Season:
			*own = wins
		}
	}
}
