package rankings

import (
	"cmp"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/profiles"
	"starledger/projections/rules"
)

// LadderAt is Ladder as of a cut. The views keep only the present order, so each
// page adds up the season's results again.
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
	ranked, err := standingsAt(r, page.key(), page.terms, cut)
	page.Players = int64(len(ranked))
	i, _ := slices.BinarySearchFunc(ranked, first, func(s standingRow, place string) int { return cmp.Compare(s.place, place) })
	for ; err == nil && i < len(ranked) && len(page.Items) < paging.Limit; i++ {
		standing := Standing{Rank: int64(i + 1)}
		standing.SeasonRecord, err = ranked[i].named(r, page.LadderSeason)
		page.Items = append(page.Items, standing)
	}
	if i < len(ranked) {
		page.NextCursor = projections.CursorAt(list, ranked[i].place)
	}
	return page, err
}

// pastRecord adds up one player's results, in any order.
type pastRecord struct {
	standingRow
	// rated is the last result that changed the rating, and voids are those that were undone.
	rated ratedResult
	voids []ratedResult
}

// ratedResult is a change of rating as it is stored, with the position at which it
// was made or undone.
type ratedResult struct {
	position int64
	change   string
}

// barredAt is true if the player of the standing s was banned or closed at the instant $3
// and the position $4. An erased player is left out of the past too.
const barredAt = `(
	exists (select 1 from bans b where b.player = s.player and b.since <= $3 and b.position <= $4
		and not coalesce(b.ended_at <= $3 and b.ended_in <= $4, false))
	or exists (select 1 from closures c where c.player = s.player and (c.standing = 'erased' or c.at <= $3 and c.position <= $4)))`

// standingsAt returns a season's standings as of a cut, in order.
func standingsAt(r *projections.Reader, key boardKey, t terms, cut projections.Cut) (ranked []standingRow, err error) {
	records := map[player.ID]*pastRecord{}
	err = r.Query(`
		select r.player, r.position, r.at, r.outcome, coalesce(r.rating_change, ''),
			case when r.voided_position <= $4
				then coalesce((select v.position from voids v where v.subject = r.match_id and v.at <= $3), 0) else 0 end
		from standings s cross join results r
		where s.ladder = $1 and s.season = $2 and r.player = s.player and r.position <= $4 and r.at <= $3
		and r.ladder = $1 and r.season = $2 and not `+barredAt,
		[]any{key.ladder, key.season, cut.At, cut.Position}, func(row projections.Row) error {
			var id player.ID
			var result ratedResult
			var at calendar.Instant
			var ended profiles.Outcome
			var voidedAt int64
			if err := row.Scan(&id, &result.position, &at, &ended, &result.change, &voidedAt); err != nil {
				return err
			}
			if records[id] == nil {
				records[id] = &pastRecord{standingRow: standingRow{player: id, rating: ladder.Initial}}
			}
			records[id].add(result, at, ended, voidedAt)
			return nil
		})
	for _, record := range records {
		err = cmp.Or(err, record.rate())
		record.settle(t.needed())
		if record.place != "" {
			ranked = append(ranked, record.standingRow)
		}
	}
	slices.SortFunc(ranked, func(a, b standingRow) int { return cmp.Compare(a.place, b.place) })
	return ranked, err
}

func (p *pastRecord) add(result ratedResult, at calendar.Instant, ended profiles.Outcome, voidedAt int64) {
	if result.change != "" && result.position > p.rated.position {
		p.rated, p.ratedAt = result, at
	}
	if voidedAt > 0 {
		p.voids = append(p.voids, ratedResult{position: voidedAt, change: result.change})
		return
	}
	p.tally(ended, +1)
	if ended == profiles.Won {
		p.lastWin = max(p.lastWin, at)
	}
}

// rate finds the rating. A result records the rating after it, so only the voids
// since the last result are still to be subtracted.
func (p *pastRecord) rate() error {
	change := ladder.Change{After: ladder.Initial}
	err := projections.FromJSON(p.rated.change, &change)
	p.rating = change.After
	slices.SortFunc(p.voids, func(a, b ratedResult) int { return cmp.Compare(a.position, b.position) })
	for _, void := range p.voids {
		if void.position > p.rated.position && void.change != "" {
			err = cmp.Or(err, projections.FromJSON(void.change, &change))
			p.rating = p.rating.Without(change)
		}
	}
	return err
}
