package client

import (
	"context"
	"net/http"
	"slices"
)

// stillReading is the code of a request that has got further through history, and is sent again.
const stillReading = "still_reading"

// RulesImpact decodes into answer what recent play would have paid under a rule set. The
// body is that of publish-rules, and may have days. It waits for as long as the ledger reads.
func (c *Client) RulesImpact(ctx context.Context, body, answer any) error {
	_, err := c.do(ctx, call{method: http.MethodPost, path: c.realmPath("rules/impact"), body: body, answer: answer})
	return err
}

// PreviewCorrection decodes into answer what is left for a correction to do. The body is
// that of correct, without its reason. It waits for as long as the ledger reads.
func (c *Client) PreviewCorrection(ctx context.Context, body, answer any) error {
	_, err := c.do(ctx, call{method: http.MethodPost, path: c.realmPath("correction-previews"), body: body, answer: answer})
	return err
}

// RunCorrection takes the steps that the job of a correction has left, as RunJob does.
func (c *Client) RunCorrection(ctx context.Context, name string, progress func(Job)) error {
	job, err := c.Job(ctx, name)
	if err != nil {
		return err
	}
	plan := Plan{Job: name, Digest: job.Digest, Steps: slices.Repeat([]Step{{Name: "correct-player"}}, job.Steps)}
	for {
		// A new writer reads the history again before its first step.
		if _, err := c.RunJob(ctx, plan, progress); Code(err) != stillReading {
			return err
		}
	}
}
