package features

import (
	"strings"

	"starledger/aggregates/job"
	"starledger/aggregates/kernel/commit"
	"starledger/projections/audit/replay"
)

// jobs replays bulk work: each step is of its job's kind, and comes once and in order.
// What a step does is checked by its own command.
type jobs struct {
	*replay.Engine
	// open has the jobs with steps left.
	open map[string]*openJob
	// stepping is the job of which the command under replay is a step, if any.
	stepping string
}

type openJob struct {
	*job.Started
	done int64
}

func newJobs(e *replay.Engine) *jobs { return &jobs{Engine: e, open: map[string]*openJob{}} }

func (f *jobs) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Command("start-job", replay.ByAdmin, func() { f.start() }),
		replay.Command("cancel-job", replay.ByAdmin, f.cancel),
		replay.Guard(f.checkStep),
	}
}

func (f *jobs) start() *job.Started {
	e := replay.Take[*job.Started](f.Commit)
	if e.Steps < 1 || strings.TrimSpace(e.Reason) == "" {
		replay.Fail("job %.64q needs steps and a reason", e.Job)
	}
	f.UsesID("job " + e.Job)
	f.open[e.Job] = &openJob{Started: e}
	return e
}

func (f *jobs) needsOpen(name string) *openJob {
	open := f.open[name]
	if open == nil {
		replay.Fail("job %.64q is not open", name)
	}
	return open
}

func (f *jobs) cancel() {
	e := replay.Peek[*job.Cancelled](f.Commit)
	replay.Emit(f.Commit, &job.Cancelled{Job: e.Job, Done: f.needsOpen(e.Job).done, Reason: e.Reason})
	delete(f.open, e.Job)
}

func (f *jobs) checkStep(replay.Sender) {
	f.stepping = ""
	switch {
	case replay.Has[*commit.Refusal](f.Commit):
		if e := replay.Peek[*commit.Refusal](f.Commit); e.Job != "" || e.Step != 0 {
			f.step(e.Job, e.Step)
		}
	case replay.Has[*job.Stepped](f.Commit):
		e := replay.Take[*job.Stepped](f.Commit)
		f.step(e.Job, e.Step)
	}
}

func (f *jobs) step(name string, step int64) {
	open := f.needsOpen(name)
	if f.Command != open.Kind && !strings.HasPrefix(f.Command, open.Kind+"-") {
		replay.Fail("%s is no step of job %s, whose kind is %.64q", f.Command, name, open.Kind)
	}
	f.stepping = name
	open.done++
	if step != open.done {
		replay.Fail("it is step %d of job %s, but step %d is next", step, name, open.done)
	}
	if open.done == open.Steps {
		delete(f.open, name)
	}
}
