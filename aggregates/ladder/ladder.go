// Package ladder owns which matches count for a ranking, the ratings of rated
// ladders, and the watch on pairs who play from one address. The order of a
// season is kept by the views; the package season works it out once more, at the end.
package ladder

import (
	"slices"
	"time"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// Why says why a match did not count.
type Why string

// The reasons, in the order in which they are tested.
const (
	Cancelled   Why = "cancelled"
	NoLadder    Why = "no_ladder"
	NoWinner    Why = "no_winner"
	Challenged  Why = "not_from_queue"
	Inactivity  Why = "inactivity"
	TooFewTurns Why = "too_few_turns"
	TooShort    Why = "too_short"
	NoReplay    Why = "no_replay"
	PairCap     Why = "pair_cap"
)

// Candidate is what a ladder asks of a match that has a winner, or is a draw that it rates.
type Candidate struct {
	Challenged     bool
	Forfeit        bool
	Inactivity     bool
	Turns, Seconds int
	HasReplay      bool
	// PairWinsToday are the counted matches between the two, whoever won.
	PairWinsToday int
}

// Judge returns why a match does not count, or nothing if it does.
func Judge(ladder *ruleset.Ladder, c Candidate) Why {
	// On a rated ladder, nobody may dodge a loss by leaving early.
	walkover := ladder.Rating == ruleset.Glicko2 && (c.Forfeit || c.Inactivity)
	switch {
	case ladder.QueueOnly && c.Challenged:
		return Challenged
	case !walkover && c.Inactivity:
		return Inactivity
	case !walkover && c.Turns < ladder.MinTurns:
		return TooFewTurns
	case !walkover && c.Seconds < ladder.MinSeconds:
		return TooShort
	case !walkover && ladder.RequireReplay && !c.HasReplay:
		return NoReplay
	case ladder.PairWinsPerDay != nil && c.PairWinsToday >= *ladder.PairWinsPerDay:
		return PairCap
	}
	return ""
}

// Entry is a match's place on a ladder.
type Entry struct {
	Ladder string `json:"ladder" doc:"The ladder's id."`
	Season string `json:"season" doc:"The season that it counts for, such as 2027-01, 2027-W03 or all."`
	// Ratings are set on a rated ladder, in the order of the match's players.
	Ratings []Change `json:"ratings,omitempty" doc:"On a rated ladder, both changes, in the order of the players."`
}

// PairAction returns whose action, and which, the day's cap on a pair counts.
func PairAction(ladderID string, players player.Pair) (player.ID, string) {
	return min(players[0], players[1]), "ladder " + ladderID + " " + string(max(players[0], players[1]))
}

// Rated is a player's rating on one ladder, in the last season of some length that they
// played. Each length has its own, so that a change of season that is rolled back loses nothing.
type Rated struct {
	Ladder, Season string
	Rating         Rating
	// At is when the last rated match ended.
	At calendar.Instant
}

// Ladders is the feature: the ratings and streaks. Matches tell it of their results.
type Ladders struct {
	ratings table.Table[player.ID, []Rated]
	streaks table.Table[player.ID, Streak]
}

// Declare registers the feature. Its events hold hashes of addresses, so only staff see them.
func (l *Ladders) Declare(world *feature.World) feature.Declaration {
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "addresses", Fold: feature.Ignored[AddressShared]()},
			{Topic: "addresses", Fold: feature.Ignored[Flagged]()},
		},
		Follows: []feature.Fold{feature.On(l.foldErasure)},
		Tables:  []table.Saver{&l.ratings, &l.streaks},
		Tidy:    func() { l.tidy(world.At) },
	}
}

// ratedFor outlasts a month in any zone, so the season of an older rating is over.
const ratedFor = calendar.Duration(40 * 24 * time.Hour)

func (l *Ladders) tidy(now calendar.Instant) {
	current := func(r Rated) bool {
		return now < r.At.Add(ratedFor) || ruleset.Seasons[ruleset.LengthOf(r.Season)] == ruleset.NoSeasons
	}
	l.ratings.Prune(func(_ player.ID, all []Rated) bool { return !slices.ContainsFunc(all, current) })
}

func (l *Ladders) rating(id player.ID, entry *Entry) (Rated, bool) {
	all, _ := l.ratings.Get(id)
	for _, rated := range all {
		if rated.Ladder == entry.Ladder && rated.Season == entry.Season {
			return rated, true
		}
	}
	return Rated{Rating: Initial}, false
}

// RatingOf returns a player's rating in an entry's season, or false if they have none.
func (l *Ladders) RatingOf(id player.ID, entry *Entry) (Rating, bool) {
	last, rated := l.rating(id, entry)
	return last.Rating, rated
}

func (l *Ladders) keep(id player.ID, entry *Entry, rating Rating, at calendar.Instant) {
	all, _ := l.ratings.Get(id)
	others := slices.DeleteFunc(slices.Clone(all), func(r Rated) bool {
		return r.Ladder == entry.Ladder && ruleset.LengthOf(r.Season) == ruleset.LengthOf(entry.Season)
	})
	l.ratings.Set(id, append(others, Rated{Ladder: entry.Ladder, Season: entry.Season, Rating: rating, At: at}))
}

// Enter decides the entry of a match that counts. A draw has no winner.
func (l *Ladders) Enter(ladder *ruleset.Ladder, season string, players player.Pair, winner player.ID, now calendar.Instant) *Entry {
	entry := &Entry{Ladder: ladder.ID, Season: season}
	if ladder.Rating != ruleset.Glicko2 {
		return entry
	}
	var before [2]Rating
	for side, id := range players {
		last, _ := l.rating(id, entry)
		before[side] = last.Rating.Idle(last.At, now, ladder.IdlePeriod)
	}
	for side, id := range players {
		game := Game{Opponent: before[1-side], Won: id == winner, Drawn: winner == ""}
		entry.Ratings = append(entry.Ratings, Change{Before: before[side], After: before[side].After(game)})
	}
	return entry
}

// Record folds an entry.
func (l *Ladders) Record(entry *Entry, players player.Pair, at calendar.Instant) {
	for side, change := range entry.Ratings {
		l.keep(players[side], entry, change.After, at)
	}
}

// Undo folds the void of an entry.
func (l *Ladders) Undo(entry *Entry, players player.Pair) {
	for side, change := range entry.Ratings {
		if last, current := l.rating(players[side], entry); current {
			l.keep(players[side], entry, last.Rating.Without(change), last.At)
		}
	}
}
