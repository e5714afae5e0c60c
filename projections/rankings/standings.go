package rankings

import (
	"cmp"
	"fmt"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/profiles"
)

// boardKey names one season of one ladder.
type boardKey struct{ ladder, season string }

// standingRow is one player's record on one ladder in one season.
type standingRow struct {
	player              player.ID
	wins, losses, draws int64
	// lastWin is 0 for a player without a win, and ratedAt for one without a rated match.
	lastWin, ratedAt calendar.Instant
	// rating stays at ladder.Initial on a ladder that is not rated.
	rating ladder.Rating
	// barred is true while the player is banned or closed.
	barred bool
	// place sorts as the ladder does, and is empty for a player who is not ranked.
	place string
	// listed is the standing as past_standings has it last.
	listed listing
}

func (s *standingRow) matches() int64 { return s.wins + s.losses + s.draws }

// A place is made of the rating, the wins, the losses, the last win and the player.
const (
	placeFormat = "%010d %010d %010d %015d %s"
	// playerInPlace is the SQL for the last of those.
	playerInPlace = "substr(place, 50)"
	mostWins      = 9_999_999_999
)

// settle gives the player the place of their record, if it has the matches that are needed
// and they are not barred.
func (s *standingRow) settle(needed int64) {
	s.place = ""
	if s.matches() >= needed && !s.barred {
		s.place = fmt.Sprintf(placeFormat, ladder.MaxRating-s.rating.Rating, mostWins-s.wins, s.losses, int64(s.lastWin), s.player)
	}
}

// readPlace fills in what the place is made of.
func (s *standingRow) readPlace() error {
	_, err := fmt.Sscanf(s.place, "%d %d %d %d %s", &s.rating.Rating, &s.wins, &s.losses, &s.lastWin, &s.player)
	s.rating.Rating = ladder.MaxRating - s.rating.Rating
	s.wins = mostWins - s.wins
	return err
}

// tally adds an outcome, or with the sign -1 takes it out.
func (s *standingRow) tally(outcome profiles.Outcome, sign int64) {
	switch outcome {
	case profiles.Won:
		s.wins += sign
	case profiles.Lost:
		s.losses += sign
	case profiles.Drawn:
		s.draws += sign
	}
}

// count adds one side's result in a match that ended at an instant.
func (s *standingRow) count(winner player.ID, at calendar.Instant, entry *ladder.Entry, side int) {
	s.tally(profiles.OutcomeFor(s.player, winner), +1)
	if winner == s.player {
		s.lastWin = at
	}
	if len(entry.Ratings) > 0 {
		s.rating, s.ratedAt = entry.Ratings[side].After, at
	}
}

// uncount takes such a result out again. lastWin is the last of the wins that are left.
func (s *standingRow) uncount(winner player.ID, lastWin calendar.Instant, entry *ladder.Entry, side int) {
	s.tally(profiles.OutcomeFor(s.player, winner), -1)
	s.lastWin = lastWin
	if len(entry.Ratings) > 0 {
		s.rating = s.rating.Without(entry.Ratings[side])
	}
}

const standingColumns = `
	s.player, s.wins, s.losses, s.draws, s.last_win_at, s.rated_at, s.rating_milli, s.deviation_milli, s.volatility_micro,
	s.place, s.barred, s.listed_in`

// scan reads standingColumns, and then more.
func (s *standingRow) scan(row projections.Row, more ...any) error {
	var lastWin, ratedAt *calendar.Instant
	var listedIn int64
	err := row.Scan(append([]any{
		&s.player, &s.wins, &s.losses, &s.draws, &lastWin, &ratedAt, &s.rating.Rating, &s.rating.Deviation, &s.rating.Volatility,
		&s.place, &s.barred, &listedIn,
	}, more...)...)
	s.lastWin = *cmp.Or(lastWin, new(calendar.Instant))
	s.ratedAt = *cmp.Or(ratedAt, new(calendar.Instant))
	s.listed = s.listing(listedIn)
	return err
}

// standingOf returns a player's record, which is empty if they are not on the ladder.
func standingOf(r *projections.Reader, key boardKey, id player.ID) (*standingRow, error) {
	s := &standingRow{player: id, rating: ladder.Initial}
	return s, r.Query(`select `+standingColumns+` from standings s where ladder = $1 and season = $2 and player = $3`,
		[]any{key.ladder, key.season, string(id)}, func(row projections.Row) error { return s.scan(row) })
}

// rank returns the rank, from 1, of the first player at or below a place.
func rank(r *projections.Reader, key boardKey, place string) (int64, error) {
	var first string
	var above, within int64
	_, err := r.One(`
		select first_place,
			(select cast(coalesce(sum(players), 0) as bigint) from standing_blocks
			where ladder = $1 and season = $2 and first_place < b.first_place)
		from (select first_place from standing_blocks
			where ladder = $1 and season = $2 and first_place <= $3 order by first_place desc limit 1) b`,
		[]any{key.ladder, key.season, place}, &first, &above)
	if err == nil {
		_, err = r.One(`select count(*) from standings where ladder = $1 and season = $2 and place <> '' and place >= $3 and place < $4`,
			[]any{key.ladder, key.season, first, place}, &within)
	}
	return above + within + 1, err
}
