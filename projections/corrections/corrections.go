package corrections

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/aggregates/reprice"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// Correction is a correction, and what it has done so far.
type Correction struct {
	reprice.Started
	Position   int64             `json:"position" doc:"The position of the commit that first opened it."`
	Sender     string            `json:"sender" doc:"The id of the key that did, or root."`
	StartedAt  calendar.Instant  `json:"started_at" doc:"When that was."`
	FinishedAt *calendar.Instant `json:"finished_at" doc:"When no player had a difference left, or null until then."`
	Status     string            `json:"status" enum:"open,stopped,finished" doc:"An open one has steps to take. Send correct again for a stopped one."`
	Steps      int64             `json:"steps" doc:"How many steps its job has."`
	Done       int64             `json:"done" doc:"How many of them have been taken."`
	reprice.Totals
}

const selectCorrections = `
	select c.position, c.sender, c.at, c.finished_at, c.started, c.totals, j.steps, j.done, j.cancelled_reason is not null
	from corrections c join jobs j on j.job = c.job `

func scanCorrection(row projections.Row) (_ int64, c Correction, err error) {
	var started, totals string
	var cancelled bool
	err = row.Scan(&c.Position, &c.Sender, &c.StartedAt, &c.FinishedAt, &started, &totals, &c.Steps, &c.Done, &cancelled)
	switch {
	case c.FinishedAt != nil:
		c.Status = "finished"
	case cancelled || c.Done == c.Steps:
		c.Status = "stopped"
	default:
		c.Status = "open"
	}
	err = cmp.Or(err, projections.FromJSON(started, &c.Started), projections.FromJSON(totals, &c.Totals))
	return c.Position, c, err
}

// List returns a page of the corrections, newest first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Correction], error) {
	return projections.ReadLatest(r, "corrections", paging,
		selectCorrections+`where c.position <= $1 order by c.position desc limit $2`, scanCorrection)
}

// Get returns one correction.
func Get(r *projections.Reader, id string) (Correction, error) {
	missing := projections.NotFound(reprice.Unknown, "there is no correction %q; that of version 7 would be %s", id, reprice.IDOf(7))
	return projections.ReadOne(r, selectCorrections+`where c.correction = $1`, scanCorrection, id, missing)
}

// CorrectedPlayer is one player's settlement.
type CorrectedPlayer struct {
	Player   player.ID        `json:"player"`
	Position int64            `json:"position" doc:"The position of its commit in the log."`
	At       calendar.Instant `json:"at" doc:"When the player was settled."`
	reprice.Outcome
}

// Players returns a page of those whom a correction has settled, the latest first. If
// short is true it leaves out those whose whole difference was paid or taken.
func Players(r *projections.Reader, id string, short bool, paging projections.Paging) (page projections.Page[CorrectedPlayer], err error) {
	if _, err := Get(r, id); err != nil {
		return page, err
	}
	return projections.ReadLatest(r, "corrected-players", paging, `
		select position, player, at, outcome from corrected_players
		where correction = $3 and position <= $1 and (short or short = $4) order by position desc limit $2`,
		func(row projections.Row) (_ int64, p CorrectedPlayer, err error) {
			var outcome string
			err = row.Scan(&p.Position, &p.Player, &p.At, &outcome)
			err = cmp.Or(err, projections.FromJSON(outcome, &p.Outcome))
			return p.Position, p, err
		}, id, short)
}

// DebtsOf returns what a player owed at a cut.
func DebtsOf(r *projections.Reader, id player.ID, cut projections.Cut) (debts ruleset.Amounts, err error) {
	var owed string
	_, err = r.One(`select owed from debts where player = $1 and at <= $2 and position <= $3 order by position desc limit 1`,
		[]any{string(id), cut.At, cut.Position}, &owed)
	err = cmp.Or(err, projections.FromJSON(owed, &debts))
	return debts, err
}
