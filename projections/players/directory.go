package players

import (
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// Listing is a player in a list of players.
type Listing struct {
	Player       player.ID        `json:"player"`
	Name         *string          `json:"name" doc:"The display name, or null if there is none."`
	Stars        int64            `json:"stars" doc:"The stars that can be spent."`
	Balances     ruleset.Amounts  `json:"balances" doc:"Each currency of which the player has some."`
	RegisteredAt calendar.Instant `json:"registered_at" doc:"When the ledger opened the account."`
	Frozen       bool             `json:"frozen" doc:"True while a freeze is in force."`
	Banned       bool             `json:"banned,omitzero" doc:"True while a ban is in force."`
}

const listingColumns = `p.player, p.name, coalesce((select a.stars from accounts a where a.account = p.player), 0), p.registered_at,
	coalesce((select f.released_at is null from freezes f where f.player = p.player order by f.position desc limit 1), false),
	coalesce((select a.currencies from accounts a where a.account = p.player), ''), p.standing = 'banned' `

func scanListing(row projections.Row, l *Listing) (err error) {
	var currencies string
	if err := row.Scan(&l.Player, &l.Name, &l.Stars, &l.RegisteredAt, &l.Frozen, &currencies, &l.Banned); err != nil {
		return err
	}
	l.Balances, err = heldIn(l.Stars, currencies)
	return err
}

// List returns a page of the players whose accounts are not closed, in order of id.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Listing], error) {
	return projections.ReadAscending(r, "players", paging,
		`select `+listingColumns+`from players p where p.player >= $1 and `+NotClosed+` order by p.player limit $2`,
		func(row projections.Row) (key string, l Listing, err error) {
			err = scanListing(row, &l)
			return string(l.Player), l, err
		})
}

var nameLookup = projections.NewLookup(`with wanted (player) as (values %s)
	select p.player, p.name from wanted w cross join players p where p.player = w.player and p.name is not null`, projections.Text)

// Names are the display names of some players.
type Names struct {
	Names map[player.ID]string `json:"names" doc:"By id. A player who is unknown or has no name is left out."`
}

// NamesOf looks up the display names of players.
func NamesOf(r *projections.Reader, ids []player.ID) (Names, error) {
	found := Names{Names: map[player.ID]string{}}
	return found, nameLookup.Run(r, projections.TextKeys(ids), func(row projections.Row) error {
		var id player.ID
		var name string
		err := row.Scan(&id, &name)
		found.Names[id] = name
		return err
	})
}
