package rankings

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// ofItsTime is a condition on the rows of the season $1, $2 and its epoch $3: that they held at the position $4.
const ofItsTime = `ladder = $1 and season = $2 and epoch = $3 and since <= $4 and (until is null or until > $4)`

// LadderAt is Ladder as of a cut. An erased player is left out of the past too. A later page counts those above it.
func LadderAt(
	r *projections.Reader, id, season string, now calendar.Instant, cut projections.Cut, paging projections.Paging,
) (page LadderPage, err error) {
	const list = "ladder"
	first, err := paging.First(list)
	if err != nil {
		return page, err
	}
	then, err := rules.At(r, cut)
	if err != nil {
		return page, err
	}
	if page.LadderSeason, err = seasonOf(r, id, cmp.Or(season, then.Rules.SeasonAt(min(now, cut.At))), now, cut); err != nil {
		return page, err
	}
	if settings := then.Rules.Ladder(id); settings != nil {
		page.Rated = settings.Rating == ruleset.Glicko2
	}
	state, err := stateAt(r, page.key(), cut)
	if err != nil {
		return page, err
	}
	args := []any{page.Ladder, page.Season, state.epoch, state.position, first, paging.Rows()}
	var erased, above int64
	_, err = r.One(`select (select count(*) from erased_standings where `+ofItsTime+`),
		(select count(*) from past_standings where `+ofItsTime+` and place < $5)`, args, &erased, &above)
	if err != nil {
		return page, err
	}
	page.Players = state.players - erased
	page.Page, err = projections.ReadPage(r, list, paging, `
		select place, draws, deviation_milli, volatility_micro, rated_at, (select p.name from players p where p.player = `+playerInPlace+`)
		from past_standings where `+ofItsTime+` and place >= $5 order by place limit $6`, args,
		func(row projections.Row) (string, Standing, error) { return scanPast(row, page.LadderSeason) })
	for i := range page.Items {
		page.Items[i].Rank = above + int64(i) + 1
	}
	return page, err
}

func scanPast(row projections.Row, season LadderSeason) (place string, standing Standing, err error) {
	var s standingRow
	var ratedAt *calendar.Instant
	var name *string
	if err := row.Scan(&s.place, &s.draws, &s.rating.Deviation, &s.rating.Volatility, &ratedAt, &name); err != nil {
		return "", standing, err
	}
	s.ratedAt = *cmp.Or(ratedAt, new(calendar.Instant))
	err = s.readPlace()
	standing.SeasonRecord = s.shown(season)
	standing.Name = name
	return s.place, standing, err
}
