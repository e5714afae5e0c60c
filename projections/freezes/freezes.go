// Package freezes is the view of the players whom staff have frozen. It also answers who hears whom.
package freezes

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/freeze"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var freezesTable = projections.NewTable("freezes",
	"position bigint, id text, player text, staff text, server text, reason text, since timestamptz, until timestamptz, quits bigint", "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *freeze.Frozen:
			b.Add(freezesTable, c.Position, e.Freeze, string(e.Player), projections.OrNull(string(e.Staff)), string(e.Server),
				projections.OrNull(e.Reason), e.Since, projections.OrNull(e.Until), int64(0))
		case *freeze.Released:
			b.Exec(freezesTable, `
				update freezes
				set released_at = $1, released_by = $2, released_server = $3, release_reason = $4, expired = $5, released_in = $6
				where player = $7 and id = $8`,
				c.At, projections.OrNull(string(e.Staff)), string(e.Server), projections.OrNull(e.Reason), e.Expired, c.Position,
				string(e.Player), e.Freeze)
		case *freeze.Quit:
			b.Exec(freezesTable, `update freezes set quits = quits + 1 where player = $1 and id = $2`, string(e.Player), e.Freeze)
		}
	}
}

// FreezeRecord is a freeze, in force or past.
type FreezeRecord struct {
	Player player.ID `json:"player"`
	Name   *string   `json:"name" doc:"The display name, or null if there is none."`
	freeze.Freeze
	Position int64    `json:"position" doc:"The position of the commit that began it, which says who sent that."`
	Seconds  int64    `json:"seconds" doc:"How long it lasted, or has lasted so far."`
	Quits    int      `json:"quits" doc:"How often the player quit during it."`
	Release  *Release `json:"release" doc:"Null while the freeze is in force."`
}

// Release is the end of a freeze.
type Release struct {
	Position int64            `json:"position" doc:"The position of the commit that ended it."`
	At       calendar.Instant `json:"at" doc:"When the freeze ended."`
	Staff    *player.ID       `json:"staff" doc:"Null for the console, or if the freeze ran out."`
	Server   presence.Server  `json:"server" doc:"Where the order was given, or if it ran out, where it began."`
	Reason   string           `json:"reason,omitzero" doc:"The words of whoever released the player, if they gave any."`
	Expired  bool             `json:"expired" doc:"True if a timed freeze ran out."`
}

const selectFreezes = `
	select f.position, f.player, (select p.name from players p where p.player = f.player), f.id, f.staff, f.server,
	coalesce(f.reason, ''), f.since, f.until,
		f.quits, f.released_at, f.released_by, coalesce(f.released_server, ''), coalesce(f.release_reason, ''), coalesce(f.expired, false),
		coalesce(f.released_in, 0)
	from freezes f `

func scanFreeze(now calendar.Instant) func(projections.Row) (int64, FreezeRecord, error) {
	return func(row projections.Row) (position int64, f FreezeRecord, err error) {
		var release Release
		var releasedAt *calendar.Instant
		err = row.Scan(&position, &f.Player, &f.Name, &f.Freeze.Freeze, &f.Staff, &f.Server, &f.Reason, &f.Since, &f.Until,
			&f.Quits, &releasedAt, &release.Staff, &release.Server, &release.Reason, &release.Expired, &release.Position)
		f.Position = position
		if releasedAt != nil {
			release.At = *releasedAt
			f.Release = &release
		}
		end := min(*cmp.Or(releasedAt, &now), *cmp.Or(f.Until, new(calendar.Last)))
		f.Seconds = max(0, int64(end-f.Since)/1000)
		return position, f, err
	}
}

// InForce returns the freeze that a player is under at now, going by the commits up to through, or nil.
func InForce(r *projections.Reader, id player.ID, through projections.Cut, now calendar.Instant) (*freeze.Frozen, error) {
	f := &freeze.Frozen{Notice: freeze.Notice{Player: id}}
	var until *calendar.Instant
	var released bool
	found, err := r.One(`
		select id, coalesce(staff, ''), server, coalesce(reason, ''), since, until, coalesce(released_at <= $2 and released_in <= $3, false)
		from freezes where player = $1 and since <= $2 and position <= $3 order by position desc limit 1`,
		[]any{string(id), through.At, through.Position}, &f.Freeze, &f.Staff, &f.Server, &f.Reason, &f.Since, &until, &released)
	if !found || until != nil && now >= *until || released {
		return nil, err
	}
	f.Until = *cmp.Or(until, new(calendar.Instant))
	return f, nil
}

// List returns a page of the freezes in force, newest first.
func List(r *projections.Reader, now calendar.Instant, paging projections.Paging) (projections.Page[FreezeRecord], error) {
	return projections.ReadLatest(r, "freezes", paging,
		selectFreezes+`where f.released_at is null and f.position <= $1 order by f.position desc limit $2`, scanFreeze(now))
}

// OfPlayer returns a page of the freezes that a player has been under, newest first.
func OfPlayer(
	r *projections.Reader, id player.ID, now calendar.Instant, paging projections.Paging,
) (projections.Page[FreezeRecord], error) {
	return players.History(r, id, "freezes", paging,
		selectFreezes+`where f.player = $3 and f.position <= $1 order by f.position desc limit $2`, scanFreeze(now))
}

// ByStaff returns a page of the freezes that a staff member began or ended, newest first.
func ByStaff(r *projections.Reader, id player.ID, now calendar.Instant, paging projections.Paging) (projections.Page[FreezeRecord], error) {
	return players.History(r, id, "freezes", paging,
		selectFreezes+`where f.position in (
			select * from (select position from freezes where staff = $3 and position <= $1 order by position desc limit $2) begun
			union all
			select * from (select position from freezes where released_by = $3 and position <= $1 order by position desc limit $2) ended)
		order by f.position desc limit $2`, scanFreeze(now))
}
