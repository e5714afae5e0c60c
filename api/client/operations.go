package client

import (
	"context"
	"net/http"
)

// Rebuild is how far a rebuild of a realm's views has come.
type Rebuild struct {
	ID string `json:"id"`
	// State is "running", "done" or "failed".
	State string `json:"state"`
	// Position is the last commit that the new tables have, of Head.
	Position int64  `json:"position"`
	Head     int64  `json:"head"`
	Error    string `json:"error"`
}

// StartRebuild has a node rebuild the realm's views, unless it is doing so. It
// needs an admin's key. Reading "rebuild" from the same node says how it goes.
func (c *Client) StartRebuild(ctx context.Context) (started Rebuild, err error) {
	_, err = c.do(ctx, call{method: http.MethodPost, path: c.realmPath("rebuild"), answer: &started})
	return started, err
}

// MasterKeys are the ids of the master keys that one node holds.
type MasterKeys struct {
	Current string   `json:"current"`
	Held    []string `json:"held"`
}

// MasterKeys asks a node for its keys' ids. It needs the root key.
func (c *Client) MasterKeys(ctx context.Context) (keys MasterKeys, err error) {
	_, err = c.do(ctx, call{method: http.MethodGet, path: "/v1/master-keys", answer: &keys})
	return keys, err
}
