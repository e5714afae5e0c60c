package jobs

import (
	"starledger/aggregates/job"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/projections"
)

// Job is a job, and how far it got.
type Job struct {
	job.Started
	Position  int64             `json:"position" doc:"The position of the commit that started it."`
	Sender    string            `json:"sender" doc:"The id of the key that started it, or root."`
	StartedAt calendar.Instant  `json:"started_at" doc:"When it was started."`
	Status    string            `json:"status" enum:"open,finished,cancelled" doc:"An open job has steps left, and can be resumed."`
	Done      int64             `json:"done" doc:"How many steps have been taken, refused ones included."`
	Refused   int64             `json:"refused" doc:"How many of those the rules refused."`
	SteppedAt *calendar.Instant `json:"stepped_at" doc:"When the last step was taken, or null before the first."`

	CancelledReason string `json:"cancelled_reason,omitzero" doc:"Why it was given up, if it was."`
}

const selectJobs = `
	select position, job, kind, reason, source, digest, sender, started_at, steps, done, refused, stepped_at,
		coalesce(cancelled_reason, '')
	from jobs `

func scanJob(row projections.Row) (_ int64, j Job, err error) {
	err = row.Scan(&j.Position, &j.Job, &j.Kind, &j.Reason, &j.Source, &j.Digest, &j.Sender, &j.StartedAt,
		&j.Steps, &j.Done, &j.Refused, &j.SteppedAt, &j.CancelledReason)
	switch {
	case j.CancelledReason != "":
		j.Status = "cancelled"
	case j.Done == j.Steps:
		j.Status = "finished"
	default:
		j.Status = "open"
	}
	return j.Position, j, err
}

// List returns a page of the jobs, newest first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Job], error) {
	return projections.ReadLatest(r, "jobs", paging, selectJobs+`where position <= $1 order by position desc limit $2`, scanJob)
}

// Get returns one job.
func Get(r *projections.Reader, name string) (Job, error) {
	missing := projections.NotFound(job.Unknown, "there is no job %s", name)
	return projections.ReadOne(r, selectJobs+`where job = $1`, scanJob, name, missing)
}

// RefusedStep is a step of a job that the rules refused.
type RefusedStep struct {
	Step     int64       `json:"step" doc:"The step's number, from 1."`
	Position int64       `json:"position" doc:"The position of the commit that recorded the refusal."`
	Code     commit.Code `json:"code" doc:"The refusal's stable code, such as unknown_player."`
	Detail   string      `json:"detail" doc:"The cause, for people."`
}

// Refusals returns a page of a job's refused steps, in order.
func Refusals(r *projections.Reader, name string, paging projections.Paging) (page projections.Page[RefusedStep], err error) {
	const list = "job-refusals"
	var first int64
	if paging.Cursor != "" {
		first, err = paging.Start(list)
	}
	if err == nil {
		_, err = Get(r, name)
	}
	if err != nil {
		return page, err
	}
	return projections.ReadPage(r, list, paging, `
		select step, position, code, detail from job_refusals where job = $1 and step >= $2 order by step limit $3`,
		[]any{name, first, paging.Rows()},
		func(row projections.Row) (_ int64, s RefusedStep, err error) {
			var code string
			err = row.Scan(&s.Step, &s.Position, &code, &s.Detail)
			s.Code = commit.Code(code)
			return s.Step, s, err
		})
}
