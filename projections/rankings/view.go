// Package rankings is the view of each ladder's seasons, and of the pairs who were flagged on one.
package rankings

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/rules"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{
	Migrations: projections.Migrations{1: schema, 2: schema2},
	Fills:      map[int]func(*projections.Batch){2: fillPast},
	Fold:       fold,
}

var (
	standingsTable = projections.NewTable("standings", `
		ladder text, season text, player text, wins bigint, losses bigint, last_win_at timestamptz,
		rating_milli bigint, deviation_milli bigint, volatility_micro bigint, place text, draws bigint, rated_at timestamptz,
		barred boolean, listed_in bigint`,
		`on conflict (ladder, season, player) do update set wins = excluded.wins, losses = excluded.losses,
		last_win_at = excluded.last_win_at,
		rating_milli = excluded.rating_milli, deviation_milli = excluded.deviation_milli, volatility_micro = excluded.volatility_micro,
		place = excluded.place, draws = excluded.draws, rated_at = excluded.rated_at, barred = excluded.barred,
		listed_in = excluded.listed_in`)
	blocksTable = projections.NewTable("standing_blocks", "ladder text, season text, first_place text, players bigint",
		"on conflict (ladder, season, first_place) do update set players = excluded.players")
)

func fold(b *projections.Batch) {
	changed, inForce := boards{}, &rules.Calendar{Batch: b}
	for c, event := range b.Events() {
		if id, standing := players.StandingAfter(event); id != "" {
			changed.bar(b, c, id, standing)
		}
		switch e := event.(type) {
		case *match.Ended:
			if e.Ending == match.Cancelled || e.Counted == nil {
				continue
			}
			if outline := inForce.OutlineAt(c); outline != nil {
				changed.add(b, c, e, termsIn(outline, e.Counted.Ladder, c.At))
			}
		case *match.Voided:
			if e.Counted != nil {
				changed.void(b, c, e)
			}
		case *rulebook.Published:
			if outline := inForce.OutlineAt(c); outline != nil {
				changed.publish(b, c, outline)
			}
		case *ladder.Flagged:
			b.Add(flagsTable, c.Position, c.At, e.Match, e.Ladder, string(e.Players[0]), string(e.Players[1]), e.Address, int64(e.Streak))
		case *player.Erasure:
			b.Erase(e, flagsTable, `update flags set address = '' where player_a = $1 or player_b = $1`)
			for _, id := range e.Merged {
				changed.bar(b, c, id, player.Erased)
			}
		}
	}
	for _, season := range changed {
		season.save(b)
	}
}

func (changed boards) add(b *projections.Batch, c *commit.Commit, e *match.Ended, t terms) {
	season := changed.open(b, boardKey{e.Counted.Ladder, e.Counted.Season})
	// The first block shows that a season was played, even while nobody in it is ranked.
	season.blocks[0].changed = true
	for side, id := range e.Players {
		s := season.standing(b, id)
		s.count(e.Winner, c.At, e.Counted, side)
		season.move(b, c, s, t)
	}
}

func (changed boards) void(b *projections.Batch, c *commit.Commit, e *match.Voided) {
	season := changed.open(b, boardKey{e.Counted.Ladder, e.Counted.Season})
	t, err := termsOf(b.Reader, season.key, c.At, projections.Cut{At: c.At, Position: c.Position})
	b.Fail(err)
	for side, id := range e.Players {
		s := season.standing(b, id)
		s.uncount(e.Winner, lastWin(b, c, e.Counted, id), e.Counted, side)
		season.move(b, c, s, t)
	}
}

// bar takes a player off every season of every ladder, or puts them back.
func (changed boards) bar(b *projections.Batch, c *commit.Commit, id player.ID, standing player.Standing) {
	played, err := projections.ReadAll(b.Reader, `
		select s.ladder, s.season from standing_blocks k cross join standings s
		where k.first_place = '' and s.ladder = k.ladder and s.season = k.season and s.player = $1`,
		func(row projections.Row, key *boardKey) error { return row.Scan(&key.ladder, &key.season) }, string(id))
	b.Fail(err)
	for _, key := range played {
		changed.open(b, key).standing(b, id)
	}
	for _, season := range changed {
		if s := season.standings[id]; s != nil {
			t, err := termsOf(b.Reader, season.key, c.At, projections.Cut{At: c.At, Position: c.Position})
			b.Fail(err)
			s.barred = standing != player.Open
			season.erased = season.erased || standing == player.Erased
			season.move(b, c, s, t)
		}
	}
}

// publish ranks the players of the current seasons by a new rule set's minimum of matches.
func (changed boards) publish(b *projections.Batch, c *commit.Commit, outline *ruleset.RuleSet) {
	for _, settings := range outline.Ladders {
		season, t := changed.open(b, boardKey{settings.ID, outline.SeasonAt(c.At)}), termsIn(outline, settings.ID, c.At)
		misplaced, err := projections.ReadAll(b.Reader, `
			select `+standingColumns+` from standings s
			where ladder = $1 and season = $2 and not barred and (place = '') <> (wins + losses + draws < $3)`,
			func(row projections.Row, s *standingRow) error { return s.scan(row) }, settings.ID, season.key.season, t.needed())
		b.Fail(err)
		for _, stored := range misplaced {
			season.standings[stored.player] = cmp.Or(season.standings[stored.player], &stored)
		}
		for _, s := range season.standings {
			season.move(b, c, s, t)
		}
	}
}

// lastWin returns the time of a player's last win that still counts after a commit, or
// 0. The results already have the later commits of the batch, which it leaves out.
func lastWin(b *projections.Batch, c *commit.Commit, entry *ladder.Entry, id player.ID) (at calendar.Instant) {
	_, err := b.One(`
		select at from results
		where player = $1 and ladder = $2 and season = $3 and outcome = 'win'
			and position <= $4 and (voided_position is null or voided_position > $4)
		order by position desc limit 1`, []any{string(id), entry.Ladder, entry.Season, c.Position}, &at)
	b.Fail(err)
	return at
}
