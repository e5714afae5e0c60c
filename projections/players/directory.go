package players

import (
	"slices"
	"strings"
	"unicode"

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

// Found are the players that a search found.
type Found struct {
	Items []Listing `json:"items" doc:"Whole matches first, then those by id, then those by name."`
	More  bool      `json:"more" doc:"True if the limit left some out."`
}

// Search returns those whose id starts with a text, and then those whose name
// does. Each is one range of an index, so the cost follows the limit.
func Search(r *projections.Reader, text string, limit int) (found Found, err error) {
	const last = string(unicode.MaxRune)
	id := strings.TrimSpace(text)
	name := foldName(text)
	if parsed, err := player.ParseID(id); err == nil {
		id = string(parsed)
	}
	if name == "" {
		return found, projections.Invalid("q has nothing to search for")
	}
	byID, err := projections.ReadAll(r, `select `+listingColumns+`
		from players p where p.player >= $1 and p.player < $2 and `+NotClosed+` order by p.player limit $3`,
		scanListing, id, id+last, int64(limit+1))
	if err != nil {
		return found, err
	}
	byName, err := projections.ReadAll(r, `select `+listingColumns+`
		from names n cross join players p
		where n.folded >= $1 and n.folded < $2 and p.player = n.player and `+NotClosed+` order by n.folded, n.player limit $3`,
		scanListing, name, name+last, int64(limit+1))

	// A whole id or name comes first, so that longer ones cannot crowd it out.
	seen := map[player.ID]bool{}
	for _, whole := range []bool{true, false} {
		for _, l := range slices.Concat(byID, byName) {
			if !seen[l.Player] && whole == (string(l.Player) == id || l.Name != nil && foldName(*l.Name) == name) {
				found.Items = append(found.Items, l)
				seen[l.Player] = true
			}
		}
	}
	return Found{Items: found.Items[:min(limit, len(found.Items))], More: len(found.Items) > limit}, err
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
	keys := make([]any, len(ids))
	for i, id := range ids {
		keys[i] = string(id)
	}
	return found, nameLookup.Run(r, keys, func(row projections.Row) error {
		var id player.ID
		var name string
		err := row.Scan(&id, &name)
		found.Names[id] = name
		return err
	})
}
