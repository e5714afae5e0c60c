package client

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
)

// stepsAtOnce keeps a job's batches short, since other commands wait behind each.
const stepsAtOnce = 100

// Plan is a job with all of its steps. Whoever has the same plan can resume the job.
type Plan struct {
	Job string `json:"job"`
	// Kind is the first word of the steps' commands.
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	Source string `json:"source"`
	// Digest is SHA-256, in hex, of whatever tells these steps from others.
	Digest string `json:"digest"`
	Steps  []Step `json:"steps"`
}

// Step is one command of a plan.
type Step struct {
	Name string `json:"name"`
	// Body lacks reason, job and step, which are added when it is sent.
	Body StepBody `json:"body"`
}

// StepBody is a JSON object whose numbers are decoded without rounding.
type StepBody map[string]any

// UnmarshalJSON implements json.Unmarshaler.
func (b *StepBody) UnmarshalJSON(data []byte) error {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(data, &fields)
	*b = make(StepBody, len(fields))
	for name, value := range fields {
		(*b)[name] = value
	}
	return err
}

func (s Step) with(fields StepBody) Command {
	maps.Copy(fields, s.Body)
	return Command{Name: s.Name, Body: fields}
}

// Job says how far a job got.
type Job struct {
	Job    string `json:"job"`
	Reason string `json:"reason"`
	Source string `json:"source"`
	Digest string `json:"digest"`
	// Status is open, finished or cancelled.
	Status string `json:"status"`
	Steps  int    `json:"steps"`
	// Done counts the steps that have been taken, and Refused those of them that the rules refused.
	Done    int `json:"done"`
	Refused int `json:"refused"`
}

// Job reads a job's progress. The Code of the error is unknown_job if there is none.
func (c *Client) Job(ctx context.Context, name string) (job Job, err error) {
	err = c.Read(ctx, "jobs/"+url.PathEscape(name), &job)
	return job, err
}

// PreviewJob tries the steps of a plan after the first done, and records nothing. It calls
// each with every step's number and outcome. No step sees what another would do.
func (c *Client) PreviewJob(ctx context.Context, plan Plan, done int, each func(step int, outcome Outcome)) error {
	for steps := range slices.Chunk(plan.Steps[done:], stepsAtOnce) {
		commands := make([]Command, len(steps))
		for i, step := range steps {
			commands[i] = step.with(StepBody{"reason": plan.Reason})
		}
		outcomes, err := c.PreviewBatch(ctx, commands)
		if err != nil {
			return err
		}
		for _, outcome := range outcomes {
			done++
			each(done, outcome)
		}
	}
	return nil
}

// RunJob starts a plan's job unless it exists, and takes the steps that it has left. It
// calls progress after each batch. Several callers may run one job at once.
func (c *Client) RunJob(ctx context.Context, plan Plan, progress func(Job)) (Job, error) {
	job, err := c.openJob(ctx, plan)
	for err == nil && job.Status == "open" {
		job, err = c.takeSteps(ctx, plan, job)
		progress(job)
	}
	if err == nil && job.Status == "cancelled" {
		err = fmt.Errorf("job %s was cancelled after %d of its %d steps", job.Job, job.Done, job.Steps)
	}
	return job, err
}

// Progress returns how far a plan's job has got, which is the zero Job if it has not been
// started. It fails if a job of that name has other steps.
func (c *Client) Progress(ctx context.Context, plan Plan) (Job, error) {
	job, err := c.Job(ctx, plan.Job)
	switch {
	case Code(err) == "unknown_job":
		return Job{}, nil
	case err == nil && (job.Digest != plan.Digest || job.Steps != len(plan.Steps)):
		return Job{}, fmt.Errorf("job %s was started with other steps than these; resume it with those, or give these another name", plan.Job)
	}
	return job, err
}

func (c *Client) openJob(ctx context.Context, plan Plan) (Job, error) {
	job, err := c.Progress(ctx, plan)
	if err != nil || job.Status != "" {
		return job, err
	}
	body := StepBody{
		"job": plan.Job, "kind": plan.Kind, "reason": plan.Reason, "source": plan.Source, "digest": plan.Digest, "steps": len(plan.Steps),
	}
	if _, err := c.Send(ctx, Command{Name: "start-job", Body: body}, nil); err != nil && Code(err) != "job_exists" {
		return job, err
	}
	return c.Progress(ctx, plan)
}

// takeSteps sends a job's next batch, and returns its progress after that.
func (c *Client) takeSteps(ctx context.Context, plan Plan, job Job) (Job, error) {
	var commands []Command
	for i := job.Done; i < min(job.Done+stepsAtOnce, job.Steps); i++ {
		commands = append(commands, plan.Steps[i].with(StepBody{"reason": job.Reason, "job": job.Job, "step": i + 1}))
	}
	outcomes, err := c.SendBatch(ctx, commands)
	if err != nil {
		return job, err
	}
	for _, outcome := range outcomes {
		switch problem := outcome.Problem; {
		case problem == nil:
		case problem.Position == 0:
			return job, fmt.Errorf("step %d of job %s: %w", job.Done+1, job.Job, problem)
		case slices.Contains([]string{"wrong_step", "job_over", "unknown_job"}, problem.Code):
			return c.catchUp(ctx, job, problem)
		default:
			job.Refused++
		}
		job.Done++
	}
	if job.Done == job.Steps {
		job.Status = "finished"
	}
	return job, nil
}

// catchUp reads the progress of a job that somebody else has moved on or cancelled.
func (c *Client) catchUp(ctx context.Context, known Job, problem *Problem) (Job, error) {
	job, err := c.Job(ctx, known.Job)
	if err == nil && job == known {
		err = fmt.Errorf("step %d of job %s: %w", job.Done+1, job.Job, problem)
	}
	return job, err
}
