package projections

import (
	"starledger/aggregates/books"
	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
)

var voidsTable = newTable("voids", "subject text, position bigint, at timestamptz, sender text, reason text, details text", "")

// Voiding is the void of a duel, trade or match.
type Voiding struct {
	Position int64            `json:"position"`
	At       calendar.Instant `json:"at"`
	Sender   string           `json:"sender" doc:"The id of the admin's key, or root."`
	books.Void
}

func (b *batch) void(c *commit.Commit, subject string, void books.Void) {
	b.add(voidsTable, subject, c.Position, c.At, c.Sender, void.Reason, toJSON(Voiding{Position: c.Position, At: c.At, Sender: c.Sender, Void: void}))
}
