package projections

import (
	"context"

	"starledger/aggregates/access"
	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
)

func createKey(ctx context.Context, tx Tx, c *commit.Commit, e *access.KeyCreated) error {
	return tx.Exec(ctx, `insert into api_keys (position, id, name, role, hash, created_at, created_by) values ($1, $2, $3, $4, $5, $6, $7)`,
		c.Position, e.ID, e.Name, string(e.Role), e.Hash.String(), c.At, c.Sender)
}

func revokeKey(ctx context.Context, tx Tx, c *commit.Commit, e *access.KeyRevoked) error {
	return tx.Exec(ctx, `update api_keys set revoked_at = $1 where id = $2`, c.At, e.ID)
}

// Key is an API key, without the key itself.
type Key struct {
	ID        string            `json:"id"`
	Name      string            `json:"name"`
	Role      access.Role       `json:"role" enum:"server,admin,auditor"`
	Hash      string            `json:"hash" doc:"SHA-256 of the key."`
	CreatedAt calendar.Instant  `json:"created_at"`
	CreatedBy string            `json:"created_by"`
	RevokedAt *calendar.Instant `json:"revoked_at"`
}

// Keys returns a page of the realm's keys, revoked ones too, newest first.
func (r *Reader) Keys(paging Paging) (Page[Key], error) {
	const list = "keys"
	start, err := paging.start(list)
	if err != nil {
		return Page[Key]{}, err
	}
	return readPage(r, list, paging, `
		select position, id, name, role, hash, created_at, created_by, revoked_at
		from api_keys where position <= $1 order by position desc limit $2`,
		[]any{start, int64(paging.Limit + 1)}, func(row Row) (position int64, k Key, err error) {
			err = row.Scan(&position, &k.ID, &k.Name, &k.Role, &k.Hash, &k.CreatedAt, &k.CreatedBy, &k.RevokedAt)
			return position, k, err
		})
}
