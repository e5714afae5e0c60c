package api

import (
	"starledger/commands/catalogue"
	"starledger/projections"
	"starledger/projections/jobs"
)

type jobRefusalsParams struct {
	catalogue.JobName
	PageParams
}

var jobReads = []*read{
	defineRead(read{
		id: "list-jobs", path: "/jobs", audience: staff,
		summary: "The jobs, with their progress, newest first",
	}, func(p *PageParams, v *viewer) (projections.Page[jobs.Job], error) {
		return jobs.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "get-job", path: "/jobs/:job", audience: staff,
		summary: "One job, and how far it got",
	}, func(p *catalogue.JobName, v *viewer) (jobs.Job, error) {
		return jobs.Get(v.Reader, p.Job)
	}),

	defineRead(read{
		id: "list-job-refusals", path: "/jobs/:job/refusals", audience: staff,
		summary: "The steps of a job that the rules refused, in order",
	}, func(p *jobRefusalsParams, v *viewer) (projections.Page[jobs.RefusedStep], error) {
		return jobs.Refusals(v.Reader, p.Job, p.paging())
	}),
}
