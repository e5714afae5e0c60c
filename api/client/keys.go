package client

import "context"

// APIKey is a key that was just created.
type APIKey struct {
	ID string `json:"id"`
	// Key is the bearer token. No list shows it again.
	Key string `json:"key"`
}

// CreateKey makes an API key with the role server, admin or auditor. It needs an admin's key.
func (c *Client) CreateKey(ctx context.Context, name, role string) (created APIKey, err error) {
	body := struct {
		Name string `json:"name"`
		Role string `json:"role"`
	}{name, role}
	_, err = c.Send(ctx, Command{Name: "create-key", Body: body}, &created)
	return created, err
}

// RevokeKey ends the API key with an id, for good. It needs an admin's key.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	body := struct {
		ID string `json:"id"`
	}{id}
	_, err := c.Send(ctx, Command{Name: "revoke-key", Body: body}, nil)
	return err
}
