// Package stashes is the view of the inventories that game servers have stored, and not yet given back.
package stashes

import (
	_ "embed"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/player"
	"starledger/aggregates/stash"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema}, Fold: fold}

var stashesTable = projections.NewTable("snapshots", `
	player text, position bigint, id text, server text, kept_with text, data text`, "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *stash.Inventory:
			b.Add(stashesTable, string(e.Player), c.Position, e.Snapshot, string(e.Server), e.With, projections.ToJSON(e.Data))
		case *player.Merge:
			b.Exec(stashesTable, `update snapshots set player = $2 where player = $1`, string(e.From), string(e.Into))
			if e.Freeze != "" {
				b.Exec(stashesTable, `update snapshots set kept_with = $2 where player = $1 and kept_with like 'freeze-%'`, string(e.Into), e.Freeze)
			}
		case *stash.Restored:
			b.Exec(stashesTable, `delete from snapshots where player = $1 and id = $2`, string(e.Player), e.Snapshot)
		case *player.Erasure:
			b.Erase(e, stashesTable, `delete from snapshots where player = $1`)
		}
	}
}

// OfPlayer returns a page of what is still to be given back to a player, newest first.
func OfPlayer(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[stash.Inventory], error) {
	return players.History(r, id, "snapshots", paging, `
		select position, id, player, server, kept_with, data from snapshots
		where player = $3 and position <= $1 order by position desc limit $2`,
		func(row projections.Row) (position int64, s stash.Inventory, err error) {
			var data string
			err = row.Scan(&position, &s.Snapshot, &s.Player, &s.Server, &s.With, &data)
			s.Data = jsontext.Value(data)
			return position, s, err
		})
}
