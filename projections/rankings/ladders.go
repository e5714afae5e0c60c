package rankings

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// UnknownLadder is the code for a ladder that no rule set in force or past season has.
const UnknownLadder commit.Code = "unknown_ladder"

// LadderSeason is one season of one ladder.
type LadderSeason struct {
	Ladder  string            `json:"ladder" doc:"The ladder's id."`
	Season  string            `json:"season" example:"2027-01" doc:"A month, a week such as 2027-W03, or all."`
	EndsAt  *calendar.Instant `json:"ends_at" doc:"When the season ends. Null if the rule set has no seasons."`
	Rated   bool              `json:"rated" doc:"True if the ladder has Glicko-2 ratings, and orders by them."`
	Players int64             `json:"players" doc:"How many are ranked."`

	MinMatches int `json:"min_matches,omitzero" doc:"The counted matches that a player needs to be ranked. Absent if one is enough."`

	terms terms
}

func (s LadderSeason) key() boardKey { return boardKey{s.Ladder, s.Season} }

// Standing is one player's row of a ladder.
type Standing struct {
	Rank int64 `json:"rank" doc:"The place on the ladder, from 1. No two players share one."`
	SeasonRecord
}

// SeasonRecord is a player's results in one season of a ladder.
type SeasonRecord struct {
	Player    player.ID         `json:"player"`
	Name      *string           `json:"name" doc:"The display name, or null if there is none."`
	Wins      int64             `json:"wins" doc:"The season's counted matches that the player won."`
	Losses    int64             `json:"losses" doc:"Those that they lost."`
	Draws     int64             `json:"draws,omitzero" doc:"The draws that were rated. Absent for none."`
	LastWinAt *calendar.Instant `json:"last_win_at" doc:"When the last of those wins was, or null without one."`
	Rating    *float64          `json:"rating,omitzero" doc:"The Glicko-2 rating, which starts at 1500. Absent if there is none."`
	Deviation *float64          `json:"deviation,omitzero" doc:"How uncertain the rating is, in its points. It starts at 350."`
}

func (s *standingRow) shown(season LadderSeason) SeasonRecord {
	record := SeasonRecord{Player: s.player, Wins: s.wins, Losses: s.losses, Draws: s.draws, LastWinAt: projections.OrNil(s.lastWin)}
	if season.Rated || s.rating != ladder.Initial {
		rating := s.rating.Idle(s.ratedAt, season.terms.at, season.terms.idlePeriod)
		record.Rating, record.Deviation = new(ladder.Points(rating.Rating)), new(ladder.Points(rating.Deviation))
	}
	return record
}

// named is shown, with the player's name.
func (s *standingRow) named(r *projections.Reader, season LadderSeason) (SeasonRecord, error) {
	record := s.shown(season)
	_, err := r.One(`select name from players where player = $1`, []any{string(s.player)}, &record.Name)
	return record, err
}

// seasonOf describes a season, or for an empty name the one that holds now. Its terms are those at a cut.
func seasonOf(r *projections.Reader, id, name string, now calendar.Instant, cut projections.Cut) (LadderSeason, error) {
	current, err := rules.Current(r)
	if err != nil {
		return LadderSeason{}, err
	}
	s := LadderSeason{Ladder: id, Season: cmp.Or(name, current.Rules.SeasonAt(now))}
	if period, dated := current.Rules.Timezone.Named(s.Season); dated {
		s.EndsAt = &period.Until
	} else if s.Season != "all" {
		return s, projections.Invalid("season: %q is not a month such as 2027-01, a week such as 2027-W03, or all", name)
	}
	if settings := current.Rules.Ladder(id); settings != nil {
		s.Rated = settings.Rating == ruleset.Glicko2
	} else if ever, err := r.One(`select 1 from standing_blocks where ladder = $1 limit 1`, []any{id}, new(int)); !ever {
		return s, cmp.Or(err, projections.NotFound(UnknownLadder, "there is no ladder %q", id))
	}
	if s.terms, err = termsOf(r, s.key(), now, cut); err != nil {
		return s, err
	}
	s.MinMatches = s.terms.minMatches
	_, err = r.One(`select cast(coalesce(sum(players), 0) as bigint) from standing_blocks where ladder = $1 and season = $2`,
		[]any{id, s.Season}, &s.Players)
	return s, err
}

// standings reads a page of a season from a place. rest completes the query: it
// compares with $3, and orders. The ranks are left to the caller.
func standings(r *projections.Reader, s LadderSeason, rest, place string, paging projections.Paging) (projections.Page[Standing], error) {
	return projections.ReadPage(r, "ladder", paging, `
		select `+standingColumns+`, (select p.name from players p where p.player = s.player)
		from standings s where s.ladder = $1 and s.season = $2 and s.place <> '' and `+rest+` limit $4`,
		[]any{s.Ladder, s.Season, place, paging.Rows()}, func(row projections.Row) (string, Standing, error) {
			var found standingRow
			var name *string
			err := found.scan(row, &name)
			standing := Standing{SeasonRecord: found.shown(s)}
			standing.Name = name
			return found.place, standing, err
		})
}

// downFrom reads a page of a season, ranked, from a place downwards.
func downFrom(r *projections.Reader, s LadderSeason, place string, paging projections.Paging) (projections.Page[Standing], error) {
	page, err := standings(r, s, `s.place >= $3 order by s.place`, place, paging)
	first, rankErr := rank(r, s.key(), place)
	for i := range page.Items {
		page.Items[i].Rank = first + int64(i)
	}
	return page, cmp.Or(err, rankErr)
}

// LadderPage is a page of a season, best first.
type LadderPage struct {
	LadderSeason
	projections.Page[Standing]
}

// Ladder returns a page of a season, or for an empty name of the current one.
func Ladder(r *projections.Reader, id, season string, now calendar.Instant, paging projections.Paging) (page LadderPage, err error) {
	first, err := paging.First("ladder")
	if err != nil {
		return page, err
	}
	if page.LadderSeason, err = seasonOf(r, id, season, now, projections.Present); err == nil {
		page.Page, err = downFrom(r, page.LadderSeason, first, paging)
	}
	return page, err
}

// Neighbourhood is a player's place on a ladder, among those next to them.
type Neighbourhood struct {
	LadderSeason
	Rank  *int64     `json:"rank" doc:"Null if the player has no counted match in the season, has fewer than min_matches, or is banned."`
	Items []Standing `json:"items" doc:"The player and their neighbours, best first. Empty without a rank."`

	Provisional *SeasonRecord `json:"provisional,omitzero" doc:"The record of a player who has counted matches, but too few to be ranked."`
}

// Around returns a player's row with some rows on either side. It does not
// tell an unknown player from an unranked one, since anyone may be allowed to ask.
func Around(r *projections.Reader, id, season string, who player.ID, around int, now calendar.Instant) (n Neighbourhood, err error) {
	if n.LadderSeason, err = seasonOf(r, id, season, now, projections.Present); err != nil {
		return n, err
	}
	own, err := standingOf(r, n.key(), who)
	if err != nil || own.matches() == 0 || own.barred {
		return n, err
	}
	if own.place == "" {
		record, err := own.named(r, n.LadderSeason)
		n.Provisional = &record
		return n, err
	}
	above, aboveErr := standings(r, n.LadderSeason, `s.place < $3 order by s.place desc`, own.place, projections.Paging{Limit: around})
	below, err := downFrom(r, n.LadderSeason, own.place, projections.Paging{Limit: around + 1})
	if err = cmp.Or(aboveErr, err); err != nil {
		return n, err
	}
	n.Rank = &below.Items[0].Rank
	for i := range above.Items {
		above.Items[i].Rank = *n.Rank - 1 - int64(i)
	}
	slices.Reverse(above.Items)
	n.Items = append(above.Items, below.Items...)
	return n, nil
}

// LadderList has each ladder with its seasons.
type LadderList struct {
	Items []LadderSeasons `json:"items" doc:"The rule set's ladders, and then those that only past seasons have."`
}

// LadderSeasons is a ladder, and the seasons that can be read of it.
type LadderSeasons struct {
	Ladder  string   `json:"ladder" doc:"The ladder's id."`
	Retired bool     `json:"retired,omitzero" doc:"True if the current rule set no longer has the ladder."`
	Seasons []string `json:"seasons" doc:"Those with a counted match, and the current one, newest first."`
}

// Ladders lists the ladders of the rule set, and then those that only past seasons have.
func Ladders(r *projections.Reader, now calendar.Instant) (list LadderList, err error) {
	current, err := rules.Current(r)
	if err != nil {
		return list, err
	}
	for _, settings := range current.Rules.Ladders {
		list.Items = append(list.Items, LadderSeasons{Ladder: settings.ID, Seasons: []string{current.Rules.SeasonAt(now)}})
	}
	played, err := projections.ReadAll(r, `select ladder, season from standing_blocks where first_place = '' order by ladder, season desc`,
		func(row projections.Row, key *boardKey) error { return row.Scan(&key.ladder, &key.season) })
	for _, key := range played {
		i := slices.IndexFunc(list.Items, func(l LadderSeasons) bool { return l.Ladder == key.ladder })
		if i < 0 {
			i = len(list.Items)
			list.Items = append(list.Items, LadderSeasons{Ladder: key.ladder, Retired: true})
		}
		if item := &list.Items[i]; !slices.Contains(item.Seasons, key.season) {
			item.Seasons = append(item.Seasons, key.season)
		}
	}
	return list, err
}
