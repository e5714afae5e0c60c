// Package presence is the view of where players are, as game servers report it.
package presence

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema}, Fold: fold}

var presenceTable = projections.NewTable("presence", `
	player text, server text, online boolean, since timestamptz, hidden boolean, can_freeze boolean,
	freeze_bypass boolean`,
	`on conflict (player) do update set server = excluded.server, online = excluded.online, since = excluded.since,
	hidden = excluded.hidden, can_freeze = excluded.can_freeze, freeze_bypass = excluded.freeze_bypass`)

const insertPresence = `insert into presence (player, server, online, since, hidden, can_freeze, freeze_bypass) `

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *presence.Joined:
			b.Set(presenceTable, string(e.Player),
				string(e.Player), string(e.Server), true, c.At, e.Hidden, e.Permissions.Freeze, e.Permissions.FreezeBypass)
		case *presence.Updated:
			b.Exec(presenceTable, insertPresence+`values ($1, '', false, $2, $3, $4, $5) on conflict (player)
				do update set hidden = excluded.hidden, can_freeze = excluded.can_freeze, freeze_bypass = excluded.freeze_bypass`,
				string(e.Player), c.At, e.Hidden, e.Permissions.Freeze, e.Permissions.FreezeBypass)
		case *presence.Left:
			b.Exec(presenceTable, insertPresence+`values ($1, $2, false, $3, false, false, false) on conflict (player)
				do update set server = excluded.server, online = false, since = excluded.since`,
				string(e.Player), string(e.Server), c.At)
		case *player.Closed:
			b.Exec(presenceTable, `
				update presence set since = case when online then $2 else since end, online = false,
					hidden = false, can_freeze = false, freeze_bypass = false
				where player = $1`, string(e.Player), c.At)
		case *presence.ServerReset:
			b.Exec(presenceTable, `update presence set online = false, since = $1 where online and server = $2`, c.At, string(e.Server))
		}
	}
}

// Presence is where a player is, or last was.
type Presence struct {
	Status      string            `json:"status" enum:"online,offline,unknown" doc:"It is unknown until a server has reported the player."`
	Server      presence.Server   `json:"server,omitzero" doc:"Where the player is, or last was. Absent if unknown."`
	Since       *calendar.Instant `json:"since" doc:"When the ledger recorded that join or leave. Null if unknown."`
	Hidden      bool              `json:"hidden" doc:"True if the player is kept off opponent lists."`
	Permissions []string          `json:"permissions" enum:"freeze,freeze_bypass" doc:"Those of the last join or update-presence."`
}

// Of returns what game servers last said of a player.
func Of(r *projections.Reader, id player.ID) (p Presence, err error) {
	_, missing := players.Find(r, id)
	var online, canFreeze, bypass bool
	_, err = r.One(`select server, online, since, hidden, can_freeze, freeze_bypass from presence where player = $1`,
		[]any{string(id)}, &p.Server, &online, &p.Since, &p.Hidden, &canFreeze, &bypass)
	switch {
	case online:
		p.Status = "online"
	case p.Server != "":
		p.Status = "offline"
	default:
		p = Presence{Status: "unknown", Hidden: p.Hidden}
	}
	if canFreeze {
		p.Permissions = append(p.Permissions, "freeze")
	}
	if bypass {
		p.Permissions = append(p.Permissions, "freeze_bypass")
	}
	return p, cmp.Or(missing, err)
}
