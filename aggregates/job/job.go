// Package job owns bulk work. A job is one named thing in the log, which is done in
// numbered steps. A step is an ordinary command with a commit of its own, so other
// commands flow between steps. The state knows only how far each job got, which is
// enough for a step never to apply twice, and for anyone to resume.
package job

import (
	"fmt"
	"strings"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
)

// The refusals about jobs.
const (
	Exists    commit.Code = "job_exists"
	Unknown   commit.Code = "unknown_job"
	Over      commit.Code = "job_over"
	WrongStep commit.Code = "wrong_step"
)

// Started opens a job.
type Started struct {
	Job    string `json:"job" doc:"The job's name, which no other job ever has."`
	Kind   string `json:"kind" doc:"The first word of its steps' commands, such as grant or void."`
	Reason string `json:"reason" doc:"Why it is done."`
	Source string `json:"source,omitzero" doc:"Where its steps came from, such as a file or a search."`
	Steps  int64  `json:"steps" doc:"How many steps it has."`
	Digest string `json:"digest" doc:"A hash of its steps, by which whoever resumes it knows that they have the same."`
}

// Stepped makes its commit the next step of a job. A step that the rules refused is
// named by its commit.Refusal instead.
type Stepped struct {
	Job  string `json:"job" doc:"The job's name."`
	Step int64  `json:"step" doc:"The step's number, from 1."`
}

// Cancelled ends a job before its last step.
type Cancelled struct {
	Job    string `json:"job" doc:"The job's name."`
	Done   int64  `json:"done" doc:"How many steps had been taken. They stay."`
	Reason string `json:"reason" doc:"Why it was given up."`
}

// EventType implements commit.Event.
func (*Started) EventType() string { return "JobStarted.v1" }

// EventType implements commit.Event.
func (*Stepped) EventType() string { return "JobStepped.v1" }

// EventType implements commit.Event.
func (*Cancelled) EventType() string { return "JobCancelled.v1" }

// Format implements commit.Later.
func (*Started) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Stepped) Format() int { return commit.SecondFormat }

// Format implements commit.Later.
func (*Cancelled) Format() int { return commit.SecondFormat }

// Progress is how far a job got.
type Progress struct {
	Kind        string
	Steps, Done int64
	Cancelled   bool
}

// Jobs is the feature. It keeps jobs that are over too, so that no name is used twice.
type Jobs struct {
	all table.Table[string, Progress]
}

// Declare registers the feature.
func (j *Jobs) Declare() feature.Declaration {
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "jobs", Fold: feature.On(j.foldStarted)},
			{Topic: "jobs", Fold: feature.Checked(func(e *Stepped) error { return j.advance(e.Job, e.Step) })},
			{Topic: "jobs", Fold: feature.On(j.foldCancelled)},
		},
		Follows: []feature.Fold{feature.Checked(j.foldRefused)},
		Tables:  []table.Saver{&j.all},
	}
}

func (j *Jobs) foldStarted(e *Started) { j.all.Set(e.Job, Progress{Kind: e.Kind, Steps: e.Steps}) }

func (j *Jobs) foldRefused(e *commit.Refusal) error {
	if e.Job == "" {
		return nil
	}
	return j.advance(e.Job, e.Step)
}

func (j *Jobs) advance(name string, step int64) error {
	progress, err := j.open(name)
	if err != nil || step != progress.Done+1 {
		return fmt.Errorf("step %d is not the next of job %s", step, name)
	}
	progress.Done = step
	j.all.Set(name, progress)
	return nil
}

func (j *Jobs) foldCancelled(e *Cancelled) {
	progress, _ := j.all.Get(e.Job)
	progress.Cancelled = true
	j.all.Set(e.Job, progress)
}

// open returns the progress of a job that has steps left, or refuses.
func (j *Jobs) open(name string) (Progress, error) {
	progress, found := j.all.Get(name)
	switch {
	case !found:
		return progress, commit.Refuse(Unknown, "there is no job %s", name)
	case progress.Cancelled:
		return progress, commit.Refuse(Over, "job %s was cancelled after %d of its %d steps", name, progress.Done, progress.Steps)
	case progress.Done == progress.Steps:
		return progress, commit.Refuse(Over, "job %s has taken all of its %d steps", name, progress.Steps)
	}
	return progress, nil
}

// IsOpen reports whether a job has steps left.
func (j *Jobs) IsOpen(name string) bool {
	_, err := j.open(name)
	return err == nil
}

// Start decides to open a job.
func (j *Jobs) Start(job Started) (*Started, error) {
	if old, found := j.all.Get(job.Job); found {
		return nil, commit.Refuse(Exists, "there is a job %s already, which has taken %d of its %d steps", job.Job, old.Done, old.Steps)
	}
	return &job, nil
}

// Step decides that a command is the next step of a job.
func (j *Jobs) Step(name string, step int64, command string) (*Stepped, error) {
	progress, err := j.open(name)
	kind, _, _ := strings.Cut(command, "-")
	switch {
	case err != nil:
		return nil, err
	case kind != progress.Kind:
		return nil, commit.Refuse(WrongStep, "job %s is of the kind %s, so %s is none of its steps", name, progress.Kind, command)
	case step != progress.Done+1:
		return nil, commit.Refuse(WrongStep, "the next step of job %s is %d, not %d", name, progress.Done+1, step)
	}
	return &Stepped{Job: name, Step: step}, nil
}

// Cancel decides to give up the rest of a job.
func (j *Jobs) Cancel(name, reason string) (*Cancelled, error) {
	progress, err := j.open(name)
	if err != nil {
		return nil, err
	}
	return &Cancelled{Job: name, Done: progress.Done, Reason: reason}, nil
}
