// Package jobs is the view of bulk work: each job's progress, and its refused steps.
package jobs

import (
	_ "embed"

	"starledger/aggregates/job"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/projections"
)

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema2}, Fold: fold}

var jobsTable = projections.NewTable("jobs", `
	position bigint, job text, kind text, reason text, source text, digest text, sender text, started_at timestamptz, steps bigint`, "")

var refusalsTable = projections.NewTable("job_refusals", "job text, step bigint, position bigint, code text, detail text", "")

// advance is how far one batch takes a job.
type advance struct {
	done, refused int64
	at            calendar.Instant
}

func fold(b *projections.Batch) {
	advances := map[string]advance{}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *job.Started:
			b.Add(jobsTable, c.Position, e.Job, e.Kind, e.Reason, e.Source, e.Digest, c.Sender, c.At, e.Steps)
		case *job.Stepped:
			advances[e.Job] = advance{done: e.Step, refused: advances[e.Job].refused, at: c.At}
		case *commit.Refusal:
			if e.Job != "" {
				advances[e.Job] = advance{done: e.Step, refused: advances[e.Job].refused + 1, at: c.At}
				b.Add(refusalsTable, e.Job, e.Step, c.Position, string(e.Code), e.Detail)
			}
		case *job.Cancelled:
			b.Exec(jobsTable, `update jobs set cancelled_reason = $1 where job = $2`, e.Reason, e.Job)
		}
	}
	for name, a := range advances {
		b.Exec(jobsTable, `update jobs set done = $1, refused = refused + $2, stepped_at = $3 where job = $4`, a.done, a.refused, a.at, name)
	}
}
