package catalogue

import (
	"cmp"
	"errors"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/job"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
)

// JobStep is part of each body whose command can be a step of a job.
type JobStep struct {
	Job  string `json:"job,omitzero" pattern:"^[a-z0-9][a-z0-9._-]{0,63}$" patternDescription:"a job's name" doc:"The job of which this is a step, if any."`
	Step int64  `json:"step,omitzero" minimum:"1" doc:"The step's number, which must be the job's next."`
}

// stepper is a body with a JobStep.
type stepper interface {
	jobStep() JobStep
}

func (s JobStep) jobStep() JobStep { return s }

var stepRefusals = []commit.Code{job.Unknown, job.Over, job.WrongStep}

// stepOf returns the step that a body claims to be, which is zero for none.
func stepOf(body any) JobStep {
	if stepping, ok := body.(stepper); ok {
		return stepping.jobStep()
	}
	return JobStep{}
}

func (s JobStep) checkStep() error {
	if (s.Job == "") != (s.Step == 0) {
		return malformed("job and step go together; send both or neither")
	}
	return nil
}

// decideStep decides a request that may be a step of a job. Once it is the job's turn
// for it, the step is taken whether or not the rules refuse the command.
func (r *Request) decideStep(s *realm.State, m realm.Moment) (Outcome, error) {
	step := stepOf(r.body)
	if step.Job == "" {
		return r.decideByStanding(s, m)
	}
	stepped, err := s.Jobs.Step(step.Job, step.Step, r.Command.Name)
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := r.decideByStanding(s, m)
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		refusal.Job, refusal.Step = step.Job, step.Step
	}
	outcome.Events = slices.Insert(outcome.Events, 0, commit.Event(stepped))
	return outcome, err
}

// JobName names a job in a body.
type JobName struct {
	Job string `json:"job" pattern:"^[a-z0-9][a-z0-9._-]{0,63}$" patternDescription:"of up to 64 lower-case letters, digits and . _ -" doc:"The job's name."`
}

var startJob = define[startJobBody, done](Command{
	Name:    "start-job",
	Summary: "Open a job: bulk work in numbered steps, which never apply twice and can be resumed",
	Example: `{"job": "outage-june", "kind": "grant", "reason": "The outage of 3 June", "steps": 100000, ` +
		`"digest": "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{job.Exists},
})

type startJobBody struct {
	JobName
	Kind   string `json:"kind" pattern:"^[a-z]{1,32}$" patternDescription:"one lower-case word" doc:"The first word of its steps' commands, such as grant or void."`
	Reason string `json:"reason" maxLength:"1000" doc:"Why it is done."`
	Source string `json:"source,omitzero" maxLength:"2000" doc:"Where its steps came from, such as a file or a search."`
	Steps  int64  `json:"steps" minimum:"1" maximum:"1000000000" doc:"How many steps it has."`
	Digest string `json:"digest" pattern:"^[0-9a-f]{64}$" patternDescription:"SHA-256 in hex" doc:"A hash of its steps, for whoever resumes it."`
}

func (b *startJobBody) check() error {
	return cmp.Or(checkReason(b.Reason), checkText("source", b.Source, false))
}

func (b *startJobBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	started, err := s.Jobs.Start(job.Started{Job: b.Job, Kind: b.Kind, Reason: b.Reason, Source: b.Source, Steps: b.Steps, Digest: b.Digest})
	return done{}, emit(started), err
}

var cancelJob = define[cancelJobBody, done](Command{
	Name:     "cancel-job",
	Summary:  "Give up the steps that a job has not taken yet",
	Example:  `{"job": "outage-june", "reason": "It was the wrong file"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{job.Unknown, job.Over},
})

type cancelJobBody struct {
	JobName
	Reason string `json:"reason" maxLength:"1000" doc:"Why it is given up."`
}

func (b *cancelJobBody) check() error { return checkReason(b.Reason) }

func (b *cancelJobBody) decide(s *realm.State, _ realm.Moment) (done, Outcome, error) {
	cancelled, err := s.Jobs.Cancel(b.Job, b.Reason)
	return done{}, emit(cancelled), err
}
