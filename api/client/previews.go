package client

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

// Preview returns what a command would get now, as Send does, and records
// nothing. The command's key is not used.
func (c *Client) Preview(ctx context.Context, command Command, result any) (Answer, error) {
	var answer Answer
	_, err := c.do(ctx, call{
		method: http.MethodPost, path: c.realmPath("previews/" + url.PathEscape(command.Name)),
		body: command.Body, answer: &answer,
	})
	if err == nil && result != nil {
		err = json.Unmarshal(answer.Result, result)
	}
	return answer, err
}

// PreviewBatch previews up to 1,000 commands. None sees what another would do.
func (c *Client) PreviewBatch(ctx context.Context, commands []Command) ([]Outcome, error) {
	type preview struct {
		Name string `json:"name"`
		Body any    `json:"body"`
	}
	previews := make([]preview, len(commands))
	for i, command := range commands {
		previews[i] = preview{Name: command.Name, Body: command.Body}
	}
	return postBatch(ctx, c, "previews", previews)
}

// CheckRules decodes into answer what publish-rules with a body would change, and its warnings.
func (c *Client) CheckRules(ctx context.Context, body, answer any) error {
	_, err := c.do(ctx, call{method: http.MethodPost, path: c.realmPath("rules/check"), body: body, answer: answer})
	return err
}
