package client

import (
	"context"
	"time"
)

// APIKey is a key that was just created.
type APIKey struct {
	ID string `json:"id"`
	// Key is the bearer token. No list shows it again.
	Key string `json:"key"`
}

// KeyOrder is the body of create-key. What is zero is left as the role has it.
type KeyOrder struct {
	Name        string    `json:"name"`
	Role        string    `json:"role"`
	Permissions []string  `json:"permissions,omitzero"`
	ExpiresAt   time.Time `json:"expires_at,omitzero"`
	// DailyCap is by currency, and under "cards" for copies.
	DailyCap map[string]int64 `json:"daily_cap,omitzero"`
	Server   string           `json:"server,omitzero"`
}

// CreateKey makes an API key with all that a role may do. It needs an admin's key.
func (c *Client) CreateKey(ctx context.Context, name, role string) (created APIKey, err error) {
	_, err = c.Send(ctx, Command{Name: "create-key", Body: KeyOrder{Name: name, Role: role}}, &created)
	return created, err
}

type revocation struct {
	ID          string `json:"id"`
	Descendants bool   `json:"descendants,omitzero"`
}

// RevokeKey ends the API key with an id, for good. It needs an admin's key.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	_, err := c.Send(ctx, Command{Name: "revoke-key", Body: revocation{ID: id}}, nil)
	return err
}

// RevokeKeyAndDescendants also ends the keys that the key made, and theirs, and returns their ids.
func (c *Client) RevokeKeyAndDescendants(ctx context.Context, id string) ([]string, error) {
	var result struct {
		Descendants []string `json:"descendants"`
	}
	_, err := c.Send(ctx, Command{Name: "revoke-key", Body: revocation{ID: id, Descendants: true}}, &result)
	return result.Descendants, err
}
