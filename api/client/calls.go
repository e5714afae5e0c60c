package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/google/uuid"
)

// Command is a command to send.
type Command struct {
	Name string `json:"name"`
	// Key is the idempotency key. If it is empty, a random one covers the retries
	// of this one call; give your own to retry after your process restarts.
	Key string `json:"key"`
	// Body is encoded with encoding/json.
	Body any `json:"body"`
}

func (c Command) withKey() Command {
	if c.Key == "" {
		c.Key = uuid.NewString()
	}
	return c
}

// Answer is a command that was accepted.
type Answer struct {
	Position int64           `json:"position"`
	At       time.Time       `json:"at"`
	Result   json.RawMessage `json:"result"`
	// Replayed is true if an earlier request with the same key did the work.
	Replayed bool `json:"-"`
}

// Send sends one command, and decodes its result into result unless that is
// nil. A refusal is a *Problem with status 409.
func (c *Client) Send(ctx context.Context, command Command, result any) (Answer, error) {
	command = command.withKey()
	var answer Answer
	header, err := c.do(ctx, call{
		method: http.MethodPost, path: c.realmPath("commands/" + url.PathEscape(command.Name)),
		key: command.Key, body: command.Body, answer: &answer,
	})
	answer.Replayed = header.Get("Idempotent-Replayed") == "true"
	if err == nil && result != nil {
		err = json.Unmarshal(answer.Result, result)
	}
	return answer, err
}

// Outcome is the answer to one command of a batch.
type Outcome struct {
	Answer
	// Problem is nil if the command was accepted.
	Problem *Problem
}

// SendBatch sends up to 1,000 commands, which are decided in order and each on its own.
func (c *Client) SendBatch(ctx context.Context, commands []Command) ([]Outcome, error) {
	keyed := make([]Command, len(commands))
	for i, command := range commands {
		keyed[i] = command.withKey()
	}
	return postBatch(ctx, c, "commands", keyed)
}

func postBatch[T any](ctx context.Context, c *Client, path string, commands []T) ([]Outcome, error) {
	request := struct {
		Commands []T `json:"commands"`
	}{commands}
	var response struct {
		Results []struct {
			Status   int             `json:"status"`
			Body     json.RawMessage `json:"body"`
			Replayed bool            `json:"replayed"`
		} `json:"results"`
	}
	if _, err := c.do(ctx, call{method: http.MethodPost, path: c.realmPath(path), body: request, answer: &response}); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(response.Results))
	for i, result := range response.Results {
		outcomes[i].Replayed = result.Replayed
		if result.Status != http.StatusOK {
			outcomes[i].Problem = problemOf(result.Status, result.Body)
		} else if err := json.Unmarshal(result.Body, &outcomes[i].Answer); err != nil {
			return nil, fmt.Errorf("decode result %d: %w", i, err)
		}
	}
	return outcomes, nil
}

// Read decodes a read of the realm into answer. path is relative to the realm,
// and may have a query: "players/alice/movements?limit=10".
func (c *Client) Read(ctx context.Context, path string, answer any) error {
	_, err := c.do(ctx, call{method: http.MethodGet, path: c.realmPath(path), answer: answer})
	return err
}

// File is one file of a rule set.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Realm describes one game world.
type Realm struct {
	Realm    string    `json:"realm"`
	Test     bool      `json:"test"`
	Position int64     `json:"position"`
	Rules    int       `json:"rules"`
	Now      time.Time `json:"now"`
	// Writer is the address of the node that writes the realm, on a shared log.
	Writer string `json:"writer"`
	// Fault says why the realm takes no commands, if it does not.
	Fault string `json:"fault"`
}

// CreateRealm makes a realm with a rule set, or with the sample game if files is
// empty. It needs the root key.
func (c *Client) CreateRealm(ctx context.Context, id string, files []File) (created Realm, err error) {
	body := struct {
		Realm string `json:"realm"`
		Files []File `json:"files,omitempty"`
	}{id, files}
	_, err = c.do(ctx, call{method: http.MethodPost, path: "/v1/realms", body: body, answer: &created})
	return created, err
}

// Realms lists the realms. It needs the root key.
func (c *Client) Realms(ctx context.Context) ([]Realm, error) {
	var list struct {
		Items []Realm `json:"items"`
	}
	_, err := c.do(ctx, call{method: http.MethodGet, path: "/v1/realms", answer: &list})
	return list.Items, err
}

// MoveTestClock moves a test ledger's time forward. It needs the root key.
func (c *Client) MoveTestClock(ctx context.Context, to time.Time) error {
	body := struct {
		Now time.Time `json:"now"`
	}{to}
	_, err := c.do(ctx, call{method: http.MethodPost, path: "/v1/test-clock", body: body})
	return err
}
