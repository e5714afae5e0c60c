// Package keys is the view of a realm's API keys.
package keys

import (
	_ "embed"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema}, Fold: fold}

var keysTable = projections.NewTable("api_keys", `
	position bigint, id text, name text, role text, hash text, created_at timestamptz, created_by text`, "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *access.KeyCreated:
			b.Add(keysTable, c.Position, e.ID, e.Name, string(e.Role), e.Hash.String(), c.At, c.Sender)
		case *access.KeyRevoked:
			b.Exec(keysTable, `update api_keys set revoked_at = $1 where id = $2`, c.At, e.ID)
		}
	}
}

// Key is an API key, without the key itself.
type Key struct {
	ID        string            `json:"id" doc:"Names the key in the log and in revoke-key. It is no secret."`
	Name      string            `json:"name" doc:"Who or what the key is for."`
	Role      access.Role       `json:"role" enum:"server,admin,auditor" doc:"What the key may do."`
	Hash      string            `json:"hash" doc:"SHA-256 of the key."`
	CreatedAt calendar.Instant  `json:"created_at" doc:"When it was created."`
	CreatedBy string            `json:"created_by" doc:"The id of the key that created it, or root."`
	RevokedAt *calendar.Instant `json:"revoked_at" doc:"When it was revoked, or null while it is in force."`
}

// List returns a page of the realm's keys, revoked ones too, newest first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Key], error) {
	return projections.ReadLatest(r, "keys", paging, `
		select position, id, name, role, hash, created_at, created_by, revoked_at
		from api_keys where position <= $1 order by position desc limit $2`,
		func(row projections.Row) (position int64, k Key, err error) {
			err = row.Scan(&position, &k.ID, &k.Name, &k.Role, &k.Hash, &k.CreatedAt, &k.CreatedBy, &k.RevokedAt)
			return position, k, err
		})
}

var nameLookup = projections.NewLookup(`with wanted (id) as (values %s)
	select k.id, k.name from wanted w cross join api_keys k where k.id = w.id`, projections.Text)

// SenderNames are the names of some keys.
type SenderNames struct {
	Names map[string]string `json:"names" doc:"By the key's id, revoked or not. An id that is no key of the realm is left out."`
}

// NamesOf looks up the names of keys.
func NamesOf(r *projections.Reader, ids []string) (SenderNames, error) {
	found := SenderNames{Names: map[string]string{}}
	return found, nameLookup.Run(r, projections.TextKeys(ids), func(row projections.Row) error {
		var id, name string
		err := row.Scan(&id, &name)
		found.Names[id] = name
		return err
	})
}
