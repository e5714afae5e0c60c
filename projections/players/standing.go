package players

import (
	"starledger/aggregates/ban"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/projections"
)

// NotClosed is a condition on the row p of players.
const NotClosed = `p.standing in ('open', 'banned')`

var closuresTable = projections.NewTable("closures",
	"player text, position bigint, at timestamptz, standing text, merged_into text, reason text, sender text", "")

// StandingAfter returns the player whose standing an event changes, if any, and the new one.
func StandingAfter(event commit.Event) (id player.ID, standing player.Standing) {
	switch e := event.(type) {
	case *ban.Banned:
		return e.Player, player.Banned
	case *ban.Lifted:
		return e.Player, player.Open
	case *player.Closed:
		return e.Player, e.Standing
	}
	return "", ""
}

// foldStandings runs once the batch's players have their rows.
func foldStandings(b *projections.Batch) {
	for c, event := range b.Events() {
		if id, standing := StandingAfter(event); id != "" {
			b.Exec(playersTable, `update players set standing = $2 where player = $1`, string(id), string(standing))
		}
		if e, closes := event.(*player.Closed); closes {
			into := projections.OrNull(string(e.Into))
			b.Add(closuresTable, string(e.Player), c.Position, c.At, string(e.Standing), into, e.Reason, c.Sender)
			if e.Into != "" {
				b.Exec(playersTable, `update players set merged_into = $2 where player = $1 or merged_into = $1`, string(e.Player), into)
			}
		}
	}
}

// Closure is how an account was closed.
type Closure struct {
	At       calendar.Instant `json:"at" doc:"When the account was closed."`
	Position int64            `json:"position" doc:"The position of that commit in the log."`
	Sender   string           `json:"sender" doc:"The id of the key that closed it, or root."`
	Reason   string           `json:"reason" doc:"Why, in the staff member's words."`
}

// ClosureAt returns how an account had been closed by a cut, or nil.
func ClosureAt(r *projections.Reader, id player.ID, cut projections.Cut) (*Closure, error) {
	var c Closure
	found, err := r.One(`select at, position, sender, reason from closures where player = $1 and at <= $2 and position <= $3`,
		[]any{string(id), cut.At, cut.Position}, &c.At, &c.Position, &c.Sender, &c.Reason)
	if !found {
		return nil, err
	}
	return &c, nil
}
