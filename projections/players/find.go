package players

import (
	"cmp"
	"maps"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/rules"
)

// Account is what other reads need of a player.
type Account struct {
	Name *string
	// Position and RegisteredAt are those of the registration.
	Position     int64
	RegisteredAt calendar.Instant
	// CreatedAt is the account's date, which is earlier for an imported player, or after a merge.
	CreatedAt calendar.Instant
	// Balances has each currency of which the player has some now, stars included.
	Balances ruleset.Amounts
	// Standing is the present one. MergedInto is the id that has a merged account now.
	Standing   player.Standing
	MergedInto player.ID
}

// Find returns a player's account, or a NotFoundError.
func Find(r *projections.Reader, id player.ID) (Account, error) {
	return find(r, id, projections.Present)
}

// find dates the account by the merges within a cut.
func find(r *projections.Reader, id player.ID, cut projections.Cut) (a Account, err error) {
	var stars int64
	var currencies string
	found, err := r.One(`
		select p.name, p.position, p.registered_at,
			coalesce((select min(m.since) from merges m where m.into_player = $1 and m.at <= $2 and m.position <= $3), i.since, p.registered_at),
			coalesce(a.stars, 0), coalesce(a.currencies, ''),
			p.standing, coalesce(p.merged_into, '')
		from players p left join accounts a on a.account = p.player left join imports i on i.player = p.player where p.player = $1`,
		[]any{string(id), cut.At, cut.Position},
		&a.Name, &a.Position, &a.RegisteredAt, &a.CreatedAt, &stars, &currencies, &a.Standing, &a.MergedInto)
	if !found {
		return a, cmp.Or(err, projections.NotFound(player.Unknown, "there is no player %s", id))
	}
	a.Balances, err = heldIn(stars, currencies)
	return a, err
}

// heldIn reads the two columns of an account, and leaves out what is zero.
func heldIn(stars int64, currencies string) (held ruleset.Amounts, err error) {
	err = projections.FromJSON(currencies, &held)
	maps.DeleteFunc(held, func(_ ruleset.CurrencyID, amount int64) bool { return amount == 0 })
	return held.WithStars(stars), err
}

// FindAt is Find for a player who must have been registered by a cut.
func FindAt(r *projections.Reader, id player.ID, cut projections.Cut) (Account, error) {
	a, err := find(r, id, cut)
	if err == nil && !cut.Includes(a.RegisteredAt, a.Position) {
		err = projections.NotFound(player.Unknown, "player %s was not registered until %s, by commit %d", id, a.RegisteredAt, a.Position)
	}
	return a, err
}

// AwaitsStyle reports whether a player, who was registered by a cut, had yet to choose a starter style then.
func AwaitsStyle(r *projections.Reader, id player.ID, cut projections.Cut) (bool, error) {
	return r.One(`select 1 from deferred_starters where player = $1 and (dealt_in is null or dealt_at > $2 or dealt_in > $3)`,
		[]any{string(id), cut.At, cut.Position}, new(int))
}

// Rules returns the rule set as of a cut, for a read about a player who must exist by then.
func Rules(r *projections.Reader, id player.ID, cut projections.Cut) (rules.Version, error) {
	if _, err := FindAt(r, id, cut); err != nil {
		return rules.Version{}, err
	}
	return rules.At(r, cut)
}

// History is projections.ReadLatest for a list about a player, who must exist and is $3.
func History[T any](
	r *projections.Reader, id player.ID, list string, paging projections.Paging,
	query string, scan func(projections.Row) (int64, T, error), args ...any,
) (projections.Page[T], error) {
	if _, err := Find(r, id); err != nil {
		return projections.Page[T]{}, err
	}
	return projections.ReadLatest(r, list, paging, query, scan, append([]any{string(id)}, args...)...)
}
