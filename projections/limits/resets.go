package limits

import (
	_ "embed"

	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/projections"
)

//go:embed resets.sql
var resetsSchema string

var resetsTable = projections.NewTable("limit_resets",
	"player text, position bigint, at timestamptz, limit_id text, measure text, since timestamptz, used bigint", "")

func foldResets(b *projections.Batch) {
	for c, event := range b.Events() {
		if e, ok := event.(*limits.Reset); ok && e.Limit != "" {
			b.Add(resetsTable, string(e.Player), c.Position, c.At, e.Limit, string(e.Measure), e.Since, e.Used)
		}
	}
}

// resetsOf returns a player's latest reset of each limit, as of a cut.
func resetsOf(r *projections.Reader, id player.ID, cut projections.Cut) ([]limits.Reset, error) {
	return projections.ReadAll(r, `
		select limit_id, measure, since, used from limit_resets where player = $1 and (limit_id, position) in (
			select limit_id, max(position) from limit_resets where player = $1 and at <= $2 and position <= $3 group by limit_id)`,
		func(row projections.Row, e *limits.Reset) error {
			return row.Scan(&e.Limit, &e.Measure, &e.Since, &e.Used)
		},
		string(id), cut.At, cut.Position)
}
