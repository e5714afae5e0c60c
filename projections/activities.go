package projections

import (
	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

var activitiesTable = newTable("activities", `player text, position bigint, kind text, id text, rules bigint, server text, arena text,
	reason text, staked bigint, started_at timestamptz, expires_at timestamptz`, "")

// claim is the start of an activity that is not a duel.
type claim struct {
	player.Activity
	server presence.Server
	arena  string
	staked int64
}

func (b *batch) claim(c *commit.Commit, a claim, ids ...player.ID) {
	for _, id := range ids {
		b.add(activitiesTable, string(id), c.Position, string(a.Kind), a.ID, int64(c.Rules), orNull(string(a.server)), orNull(a.arena),
			orNull(a.Reason), a.staked, c.At, a.ExpiresAt)
	}
}

// changeActivity sets a time of the activity that one or two players are in. It
// is their last, which the primary key finds however long their history is.
func (b *batch) changeActivity(column string, to calendar.Instant, ids ...player.ID) {
	for _, id := range ids {
		b.exec(activitiesTable, `update activities set `+column+` = $1
			where player = $2 and position = (select max(position) from activities where player = $2)`, to, string(id))
	}
}

func (b *batch) release(c *commit.Commit, ids ...player.ID) {
	b.changeActivity("ended_at", c.At, ids...)
}

// occupation is what keeps a player busy.
type occupation struct {
	// activity is nil for a player who is free.
	activity *player.Activity
	rules    int
	staked   int64
}

// occupation returns what a player is in at now, going by the commits up to through.
func (r *Reader) occupation(id player.ID, through, now calendar.Instant) (o occupation, err error) {
	var a player.Activity
	var endedAt *calendar.Instant
	found, err := r.one(`
		select kind, id, expires_at, coalesce(reason, ''), rules, staked, ended_at
		from activities where player = $1 and started_at <= $2 order by position desc limit 1`,
		[]any{string(id), through}, &a.Kind, &a.ID, &a.ExpiresAt, &a.Reason, &o.rules, &o.staked, &endedAt)
	if err != nil {
		return o, err
	}
	if found && (endedAt == nil || *endedAt > through) {
		// Stakes stay in escrow until the commit that ends the match, even if that comes late.
		if now < a.ExpiresAt {
			o.activity = &a
		}
		return o, nil
	}
	open, err := r.openDuel(id, through, now)
	if open == nil {
		return occupation{}, err
	}
	return occupation{activity: new(open.Activity()), rules: open.Rules}, err
}
