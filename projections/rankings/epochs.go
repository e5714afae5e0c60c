package rankings

import (
	"fmt"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/projections"
)

// An epoch lasts for so many changes for each player whom it starts with, and at least for
// minEpochChanges. Longer ones take less room, and a read passes over more rows.
const (
	epochChangesPerPlayer = 2
	minEpochChanges       = 256
)

var (
	pastTable = projections.NewTable("past_standings", `
		ladder text, season text, epoch bigint, place text, since bigint, until bigint,
		draws bigint, deviation_milli bigint, volatility_micro bigint, rated_at timestamptz`,
		"on conflict (ladder, season, epoch, place, since) do update set until = excluded.until")
	changesTable = projections.NewTable("ladder_changes",
		"ladder text, season text, position bigint, at timestamptz, epoch bigint, changes_left bigint, players bigint", "")
)

// listing is a row of past_standings. It is empty for a player who is not ranked.
type listing struct {
	place                        string
	since                        int64
	draws, deviation, volatility int64
	ratedAt                      calendar.Instant
}

func (s *standingRow) listing(since int64) listing {
	if s.place == "" {
		return listing{}
	}
	return listing{
		place: s.place, since: since,
		draws: s.draws, deviation: s.rating.Deviation, volatility: s.rating.Volatility, ratedAt: s.ratedAt,
	}
}

// seasonState is a row of ladder_changes. It is empty before a season's first.
type seasonState struct {
	position, epoch, changesLeft, players int64
}

func stateAt(r *projections.Reader, key boardKey, cut projections.Cut) (s seasonState, err error) {
	_, err = r.One(`
		select position, epoch, changes_left, players from ladder_changes
		where ladder = $1 and season = $2 and at <= $3 and position <= $4 order by position desc limit 1`,
		[]any{key.ladder, key.season, cut.At, cut.Position}, &s.position, &s.epoch, &s.changesLeft, &s.players)
	return s, err
}

// list records a standing as a commit leaves it, if a ladder shows that otherwise than before.
func (season *board) list(b *projections.Batch, c *commit.Commit, s *standingRow) {
	if s.listing(s.listed.since) == s.listed {
		return
	}
	state := &season.state
	if state.changesLeft <= 0 && state.position != c.Position {
		season.startEpoch(b)
	}
	if s.listed.place != "" {
		season.setListing(b, s.listed, c.Position)
		state.players--
	}
	s.listed = s.listing(c.Position)
	if s.listed.place != "" {
		season.setListing(b, s.listed, 0)
		state.players++
	}
	state.position = c.Position
	state.changesLeft--
	b.Set(changesTable, fmt.Sprint(season.key, c.Position),
		season.key.ladder, season.key.season, c.Position, c.At, state.epoch, state.changesLeft, state.players)
}

func (season *board) setListing(b *projections.Batch, l listing, until int64) {
	b.Set(pastTable, fmt.Sprint(season.key, l.since, " ", l.place),
		season.key.ladder, season.key.season, season.state.epoch, l.place, l.since, projections.OrNull(until),
		l.draws, l.deviation, l.volatility, projections.OrNull(l.ratedAt))
}

func (season *board) startEpoch(b *projections.Batch) {
	b.Exec(pastTable, `
		insert into past_standings
		select ladder, season, epoch + 1, place, since, until, draws, deviation_milli, volatility_micro, rated_at
		from past_standings where ladder = $1 and season = $2 and epoch = $3 and until is null`,
		season.key.ladder, season.key.season, season.state.epoch)
	season.state.epoch++
	season.state.changesLeft = max(minEpochChanges, epochChangesPerPlayer*season.state.players)
}

// forgetErased takes the players whom the batch has erased, and their old ids, out of the season's past.
func (season *board) forgetErased(b *projections.Batch) {
	const theirs = `from past_standings where ladder = $1 and season = $2
		and ` + playerInPlace + ` in (
			with erased as (select player from closures where standing = 'erased' and position > $3)
			select player from erased union all select p.player from erased e cross join players p where p.merged_into = e.player)`
	args := []any{season.key.ladder, season.key.season, b.Progress.Mark.Position}
	b.Exec(pastTable, `insert into erased_standings select ladder, season, epoch, since, until `+theirs, args...)
	b.Exec(pastTable, `delete `+theirs, args...)
}
