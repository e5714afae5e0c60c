// Package activities is the view of what keeps players busy.
package activities

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/solo"
	"starledger/aggregates/trade"
	"starledger/aggregates/wager"
	"starledger/projections"
	"starledger/projections/duels"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var activitiesTable = projections.NewTable("activities", `
	player text, position bigint, kind text, id text, rules bigint, server text, arena text, reason text,
	staked bigint, started_at timestamptz, expires_at timestamptz`, "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *trade.Opened:
			begin(b, c, claim{Activity: e.Activity()}, e.Players[:]...)
		case *trade.Settled:
			end(b, c, e.Players[:]...)
		case *trade.OffersSettled:
			end(b, c, e.Players[:]...)
		case *trade.Cancelled:
			end(b, c, e.Players[:]...)
		case *match.Started:
			staked := cmp.Or(e.Stakes, &wager.Stakes{}).Stars
			begin(b, c, claim{Activity: e.Activity(), server: e.Server, arena: e.Arena, staked: staked}, e.Players[:]...)
		case *match.Attempt:
			change(b, e.Players[:], "expires_at = $2", e.ExpiresAt)
		case *match.Ended:
			end(b, c, e.Players[:]...)
		case *solo.Started:
			begin(b, c, claim{Activity: e.Activity(), server: e.Server, arena: e.Arena}, e.Player)
		case *solo.Ended:
			end(b, c, e.Player)
		}
	}
}

// claim is the start of an activity that is not a duel.
type claim struct {
	player.Activity
	server presence.Server
	arena  string
	staked int64
}

func begin(b *projections.Batch, c *commit.Commit, a claim, ids ...player.ID) {
	for _, id := range ids {
		b.Add(activitiesTable, string(id), c.Position, string(a.Kind), a.ID, int64(c.Rules),
			projections.OrNull(string(a.server)), projections.OrNull(a.arena), projections.OrNull(a.Reason), a.staked, c.At, a.ExpiresAt)
	}
}

// change sets columns, from $2 on, of the activity that each player is in. It
// is their last, which the primary key finds however long their history is.
func change(b *projections.Batch, ids []player.ID, assignments string, values ...any) {
	for _, id := range ids {
		b.Exec(activitiesTable, `update activities set `+assignments+`
			where player = $1 and position = (select max(position) from activities where player = $1)`,
			append([]any{string(id)}, values...)...)
	}
}

func end(b *projections.Batch, c *commit.Commit, ids ...player.ID) {
	change(b, ids, "ended_at = $2, ended_in = $3", c.At, c.Position)
}

// Occupation is what keeps a player busy.
type Occupation struct {
	// Activity is nil for a player who is free.
	Activity *player.Activity
	// Rules is the version that it began with.
	Rules  int
	Staked int64
}

// Of returns what a player is in at now, going by the commits up to through.
func Of(r *projections.Reader, id player.ID, through projections.Cut, now calendar.Instant) (o Occupation, err error) {
	var a player.Activity
	var ended bool
	found, err := r.One(`
		select kind, id, expires_at, coalesce(reason, ''), rules, staked, coalesce(ended_at <= $2 and ended_in <= $3, false)
		from activities where player = $1 and started_at <= $2 and position <= $3 order by position desc limit 1`,
		[]any{string(id), through.At, through.Position}, &a.Kind, &a.ID, &a.ExpiresAt, &a.Reason, &o.Rules, &o.Staked, &ended)
	if err != nil {
		return o, err
	}
	if found && !ended {
		// Stakes stay in escrow until the commit that ends the match, even if that comes late.
		if now < a.ExpiresAt {
			o.Activity = &a
		}
		return o, nil
	}
	open, err := duels.Open(r, id, through, now)
	if open == nil {
		return Occupation{}, err
	}
	return Occupation{Activity: new(open.Activity()), Rules: open.Rules}, err
}
