package balances

import (
	"maps"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// Holding is a player's copies of one card.
type Holding struct {
	Card   ruleset.CardID
	Copies int
	Bound  int
}

// Holdings returns the cards that a player owns as of a cut, in order of card.
func Holdings(r *projections.Reader, id player.ID, cut projections.Cut) (cards []Holding, err error) {
	if cut == projections.Present {
		return projections.ReadAll(r, `select card, copies, bound from holdings where account = $1 and copies > 0 order by card`,
			func(row projections.Row, h *Holding) error { return row.Scan(&h.Card, &h.Copies, &h.Bound) }, string(id))
	}
	then, err := bookAt(r, id, cut)
	if err != nil {
		return nil, err
	}
	for _, card := range slices.Sorted(maps.Keys(then.Copies)) {
		cards = append(cards, Holding{Card: card, Copies: int(then.Copies[card]), Bound: int(then.Bound[card])})
	}
	return cards, nil
}

// Copies returns how many copies of each card a player owns now.
func Copies(r *projections.Reader, id player.ID) (map[ruleset.CardID]int, error) {
	cards, err := Holdings(r, id, projections.Present)
	copies := make(map[ruleset.CardID]int, len(cards))
	for _, h := range cards {
		copies[h.Card] = h.Copies
	}
	return copies, err
}

// Hold is the copies of one card under the resale hold, and when the first is free.
type Hold struct {
	Copies int
	Until  calendar.Instant
}

// Holds returns a player's holds at now, going by the commits within a cut.
func Holds(r *projections.Reader, id player.ID, now calendar.Instant, cut projections.Cut) (map[ruleset.CardID]Hold, error) {
	through, err := MovementsThrough(r, cut)
	if err != nil {
		return nil, err
	}
	// The next checkpoint spares a past read the holds that came after it.
	latest := calendar.Last
	if _, err := r.One(`select coalesce(held_until, $3) `+nextCheckpoint, []any{string(id), through, now}, &latest); err != nil {
		return nil, err
	}
	holds := map[ruleset.CardID]Hold{}
	return holds, r.Query(`
		select card, until, cast(sum(copies) as bigint) from holds
		where account = $1 and until > $2 and until <= $3 and movement <= $4
		group by card, until having sum(copies) > 0 order by until desc`,
		[]any{string(id), now, latest, through}, func(row projections.Row) error {
			var card ruleset.CardID
			var h Hold
			err := row.Scan(&card, &h.Until, &h.Copies)
			holds[card] = Hold{Copies: holds[card].Copies + h.Copies, Until: h.Until}
			return err
		})
}
