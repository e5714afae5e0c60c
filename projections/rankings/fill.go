package rankings

import (
	"cmp"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/profiles"
)

// resultsPerFlush keeps the work between two statements of a fill short.
const resultsPerFlush = 4096

// storedResult is one player's side of a counted match, or of its void.
type storedResult struct {
	cut    projections.Cut
	void   bool
	player player.ID
	// winner is empty after a draw.
	winner player.ID
	// ratings has only the player's own change, if the match was rated.
	ratings []ladder.Change
}

func scanResult(row projections.Row, s *storedResult) error {
	var outcome profiles.Outcome
	var opponent player.ID
	var change string
	err := row.Scan(&s.cut.Position, &s.cut.At, &s.void, &s.player, &opponent, &outcome, &change)
	switch outcome {
	case profiles.Won:
		s.winner = s.player
	case profiles.Lost:
		s.winner = opponent
	}
	if change == "" {
		return err
	}
	s.ratings = make([]ladder.Change, 1)
	return cmp.Or(err, projections.FromJSON(change, &s.ratings[0]))
}

// fillPast plays the first release's seasons again. Nothing but results and their voids changed them.
func fillPast(b *projections.Batch) {
	played, err := projections.ReadAll(b.Reader, `select distinct ladder, season from standings`,
		func(row projections.Row, key *boardKey) error { return row.Scan(&key.ladder, &key.season) })
	b.Fail(err)
	for _, key := range played {
		fillSeason(b, key)
	}
}

func fillSeason(b *projections.Batch, key boardKey) {
	const (
		columns = `r.player, r.opponent, r.outcome, coalesce(r.rating_change, '') from standings s cross join results r`
		counted = `s.ladder = $1 and s.season = $2 and r.player = s.player and r.ladder = $1 and r.season = $2`
	)
	results, err := projections.ReadAll(b.Reader, `
		select r.position, r.at, false, `+columns+` where `+counted+`
		union all
		select v.position, v.at, true, `+columns+` cross join voids v where `+counted+` and v.subject = r.match_id
		order by 1`, scanResult, key.ladder, key.season)
	if b.Fail(err) {
		return
	}
	season := &board{key: key, standings: map[player.ID]*standingRow{}}
	for i, result := range results {
		s := cmp.Or(season.standings[result.player], &standingRow{player: result.player, rating: ladder.Initial})
		season.standings[s.player] = s
		c := &commit.Commit{Header: commit.Header{At: result.cut.At, Position: result.cut.Position}}
		entry := &ladder.Entry{Ladder: key.ladder, Season: key.season, Ratings: result.ratings}
		if result.void {
			s.uncount(result.winner, lastWin(b, c, entry, s.player), entry, 0)
		} else {
			s.count(result.winner, c.At, entry, 0)
		}
		s.settle(terms{}.needed())
		// Each commit has two results, so this never falls between them.
		if i%resultsPerFlush == 0 {
			b.Flush(changesTable)
			b.Flush(pastTable)
		}
		season.list(b, c, s)
	}
	season.saveStandings(b)
}
