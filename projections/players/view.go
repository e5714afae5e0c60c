// Package players is the view of who is registered, and under which name.
package players

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/aggregates/starter"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var (
	playersTable = projections.NewTable("players", "player text, name text, registered_at timestamptz, position bigint",
		"on conflict (player) do update set name = excluded.name")
	importsTable  = projections.NewTable("imports", "player text, since timestamptz, welcome_opened boolean", "")
	deferredTable = projections.NewTable("deferred_starters", "player text", "")
	namesTable    = projections.NewTable("names", "player text, folded text", "on conflict (player) do update set folded = excluded.folded")
)

type playerRow struct {
	name string
	// first is the commit of registration, unless the store already has the player.
	first *commit.Commit
	// registered is true if the batch has the registration.
	registered bool
}

func fold(b *projections.Batch) {
	indexBacklog(b)
	rows := map[player.ID]playerRow{}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *player.Registered:
			rows[e.Player] = playerRow{first: c, registered: true}
		case *player.Named:
			rows[e.Player] = playerRow{name: e.Name, first: cmp.Or(rows[e.Player].first, c), registered: rows[e.Player].registered}
		case *player.Imported:
			b.Add(importsTable, string(e.Player), e.Since, e.WelcomeOpened)
		case *starter.Deferred:
			b.Add(deferredTable, string(e.Player))
		case *starter.Dealt:
			if _, opensAccount := c.Events[0].(*player.Registered); !opensAccount {
				stopWaiting(b, c, e.Player)
			}
		case *merge.Carried:
			foldCarried(b, c, e)
		}
	}
	ids := slices.Sorted(maps.Keys(rows))
	dropWords(b, slices.DeleteFunc(slices.Clone(ids), func(id player.ID) bool { return rows[id].registered }))
	for _, id := range ids {
		row := rows[id]
		b.Add(playersTable, string(id), projections.OrNull(row.name), row.first.At, row.first.Position)
		if row.name != "" {
			b.Add(namesTable, string(id), foldName(row.name))
		}
		addWords(b, id, row.name)
	}
	foldStandings(b)
	foldErasures(b)
}

// foldName drops capitals and accents. The stores' own lower() knows only ASCII.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(strings.TrimSpace(name)))
}

// stopWaiting records that a player has a starter deck, if they were waiting for one.
func stopWaiting(b *projections.Batch, c *commit.Commit, id player.ID) {
	b.Exec(deferredTable, `update deferred_starters set dealt_at = $2, dealt_in = $3 where player = $1`, string(id), c.At, c.Position)
}
