// Package bans is the view of the players whom staff have banned.
package bans

import (
	_ "embed"

	"starledger/aggregates/ban"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema}, Fold: fold}

var bansTable = projections.NewTable("bans",
	"position bigint, id text, player text, reason text, sender text, since timestamptz, until timestamptz", "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *ban.Banned:
			end(b, c, e.Player, "replaced", "")
			b.Add(bansTable, c.Position, e.Ban, string(e.Player), e.Reason, c.Sender, c.At, projections.OrNull(e.Until))
		case *ban.Lifted:
			if e.Expired {
				end(b, c, e.Player, "expired", "")
			} else {
				end(b, c, e.Player, "lifted", e.Reason)
			}
		case *player.Closed:
			end(b, c, e.Player, "closed", "")
		}
	}
}

// end ends a player's ban, if they have one.
func end(b *projections.Batch, c *commit.Commit, id player.ID, cause, reason string) {
	b.Exec(bansTable, `
		update bans set ended_at = $2, ended_in = $3, ended_by = $4, end_cause = $5, end_reason = $6
		where player = $1 and ended_at is null`, string(id), c.At, c.Position, c.Sender, cause, projections.OrNull(reason))
}

// BanRecord is a ban, in force or past.
type BanRecord struct {
	Player player.ID `json:"player"`
	Name   *string   `json:"name" doc:"The display name, or null if there is none."`
	ban.Ban
	Position int64   `json:"position" doc:"The position of its commit in the log."`
	Sender   string  `json:"sender" doc:"The id of the key that banned the player, or root."`
	End      *BanEnd `json:"end" doc:"Null while the ban is in force."`
}

// BanEnd is the end of a ban.
type BanEnd struct {
	At     calendar.Instant `json:"at" doc:"When the ban ended."`
	Cause  string           `json:"cause" enum:"lifted,expired,closed,replaced" doc:"It is replaced if a merge brought a longer ban."`
	Sender string           `json:"sender" doc:"The id of the key that ended it, root, or ledger."`
	Reason string           `json:"reason,omitzero" doc:"The words of whoever lifted it, if they gave any."`
}

const selectBans = `
	select b.position, b.player, (select p.name from players p where p.player = b.player), b.id, b.reason, b.since, b.until, b.sender,
		b.ended_at, coalesce(b.end_cause, ''), coalesce(b.ended_by, ''), coalesce(b.end_reason, '')
	from bans b `

func scanBan(row projections.Row) (position int64, b BanRecord, err error) {
	var end BanEnd
	var endedAt *calendar.Instant
	err = row.Scan(&b.Position, &b.Player, &b.Name, &b.Ban.Ban, &b.Reason, &b.Since, &b.Until, &b.Sender,
		&endedAt, &end.Cause, &end.Sender, &end.Reason)
	if endedAt != nil {
		end.At = *endedAt
		b.End = &end
	}
	return b.Position, b, err
}

// InForce returns the ban that a player is under at now, going by the commits up to through, or nil.
func InForce(r *projections.Reader, id player.ID, through projections.Cut, now calendar.Instant) (*ban.Ban, error) {
	var b ban.Ban
	var ended bool
	found, err := r.One(`
		select id, reason, since, until, coalesce(ended_at <= $2 and ended_in <= $3, false)
		from bans where player = $1 and since <= $2 and position <= $3 order by position desc limit 1`,
		[]any{string(id), through.At, through.Position}, &b.Ban, &b.Reason, &b.Since, &b.Until, &ended)
	if !found || ended || b.Until != nil && now >= *b.Until {
		return nil, err
	}
	return &b, nil
}

// List returns a page of the bans in force, newest first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[BanRecord], error) {
	return projections.ReadLatest(r, "bans", paging,
		selectBans+`where b.ended_at is null and b.position <= $1 order by b.position desc limit $2`, scanBan)
}

// OfPlayer returns a page of the bans that a player has been under, newest first.
func OfPlayer(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[BanRecord], error) {
	return players.History(r, id, "bans", paging,
		selectBans+`where b.player = $3 and b.position <= $1 order by b.position desc limit $2`, scanBan)
}
