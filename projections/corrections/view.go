// Package corrections is the view of what corrections have repriced and settled, and of players' debts.
package corrections

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/debt"
	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/reprice"
	"starledger/aggregates/reward"
	"starledger/projections"
)

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema2}, Fold: fold}

var (
	correctionsTable = projections.NewTable("corrections",
		"correction text, position bigint, at timestamptz, sender text, job text, started text, totals text",
		"on conflict (correction) do update set job = excluded.job, started = excluded.started")
	playersTable = projections.NewTable("corrected_players",
		"correction text, position bigint, at timestamptz, player text, short boolean, outcome text", "")
	repricingsTable = projections.NewTable("repricings", `
		reward text, position bigint, at timestamptz, correction text, player text, earned_at timestamptz,
		counted boolean, card bigint, rarity text, stars bigint, worth text`, "")
	debtsTable = projections.NewTable("debts", "player text, position bigint, at timestamptz, owed text", "")
)

func fold(b *projections.Batch) {
	// events has those that count for each correction's totals.
	events := map[string][]commit.Event{}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *reprice.Started:
			b.Add(correctionsTable, e.Correction, c.Position, c.At, c.Sender, e.Job, projections.ToJSON(e), "")
			b.Flush(correctionsTable)
		case *reward.Repriced:
			addRepricings(b, c, e)
			events[e.Correction] = append(events[e.Correction], e)
		case *duel.Repriced:
			events[e.Correction] = append(events[e.Correction], e)
		case *reprice.Settled:
			short := len(e.WrittenOff)+len(e.Owed)+len(e.Withheld) > 0
			b.Add(playersTable, e.Correction, c.Position, c.At, string(e.Player), short, projections.ToJSON(e.Outcome))
			events[e.Correction] = append(events[e.Correction], e)
		case *reprice.Finished:
			b.Exec(correctionsTable, `update corrections set finished_at = $1 where correction = $2`, c.At, e.Correction)
			events[e.Correction] = append(events[e.Correction], e)
		case *debt.Incurred:
			b.Add(debtsTable, string(e.Player), c.Position, c.At, projections.ToJSON(e.Debts))
		case *debt.Repaid:
			b.Add(debtsTable, string(e.Player), c.Position, c.At, projections.ToJSON(e.Debts))
		case *player.Merge:
			moveDebts(b, c, e)
		}
	}
	for correction, counted := range events {
		addToTotals(b, correction, counted)
	}
}

func addRepricings(b *projections.Batch, c *commit.Commit, e *reward.Repriced) {
	for _, change := range e.Rewards {
		b.Add(repricingsTable, change.Reward, c.Position, c.At, e.Correction, string(e.Player), change.At,
			change.Kind == reward.Duel && !change.Now.Blocked, projections.OrNull(int64(change.Card)),
			projections.OrNull(string(change.Rarity)), change.Now.Stars, projections.ToJSON(change.Now))
	}
}

// moveDebts adds the old id's debts to the new one's.
func moveDebts(b *projections.Batch, c *commit.Commit, e *player.Merge) {
	b.Flush(debtsTable)
	old, oldErr := DebtsOf(b.Reader, e.From, projections.Present)
	own, err := DebtsOf(b.Reader, e.Into, projections.Present)
	if b.Fail(cmp.Or(oldErr, err)) || len(old) == 0 {
		return
	}
	b.Add(debtsTable, string(e.From), c.Position, c.At, "{}")
	b.Add(debtsTable, string(e.Into), c.Position, c.At, projections.ToJSON(reward.Total(own, old)))
}

func addToTotals(b *projections.Batch, correction string, events []commit.Event) {
	var stored string
	var totals reprice.Totals
	_, err := b.One(`select totals from corrections where correction = $1`, []any{correction}, &stored)
	if b.Fail(cmp.Or(err, projections.FromJSON(stored, &totals))) {
		return
	}
	for _, event := range events {
		totals.Add(event)
	}
	b.Exec(correctionsTable, `update corrections set totals = $1 where correction = $2`, projections.ToJSON(totals), correction)
}
