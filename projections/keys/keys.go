// Package keys is the view of a realm's API keys.
package keys

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

var (
	//go:embed schema.sql
	schema string
	//go:embed schema_2.sql
	schema2 string
)

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var keysTable = projections.NewTable("api_keys", `
	position bigint, id text, name text, role text, hash text, created_at timestamptz, created_by text, scope text`, "")

func fold(b *projections.Batch) {
	used := map[string]*access.CapUsed{}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *access.KeyCreated:
			b.Add(keysTable, c.Position, e.ID, e.Name, string(e.Role), e.Hash.String(), c.At, c.Sender, scopeColumn(e.Scope))
		case *access.KeyRevoked:
			b.Exec(keysTable, `update api_keys set revoked_at = $1 where id = $2`, c.At, e.ID)
		case *access.CapUsed:
			used[e.ID] = e
		}
	}
	for id, e := range used {
		b.Exec(keysTable, `update api_keys set cap_used = $1 where id = $2`, projections.ToJSON(e), id)
	}
}

// scopeColumn is null for a key with all of its role, as in the rows of the first schema.
func scopeColumn(scope access.Scope) any {
	if text := projections.ToJSON(scope); text != "{}" {
		return text
	}
	return nil
}

// Key is an API key, without the key itself.
type Key struct {
	ID         string            `json:"id" doc:"Names the key in the log and in revoke-key. It is no secret."`
	Name       string            `json:"name" doc:"Who or what the key is for."`
	Role       access.Role       `json:"role" enum:"server,admin,auditor,support,moderator,designer" doc:"A set of permissions, as list-roles has them."`
	Hash       string            `json:"hash" doc:"SHA-256 of the key."`
	CreatedAt  calendar.Instant  `json:"created_at" doc:"When it was created."`
	CreatedBy  string            `json:"created_by" doc:"The id of the key that created it, or root."`
	RevokedAt  *calendar.Instant `json:"revoked_at" doc:"When it was revoked or expired, or null while it is in force."`
	LastUsedAt *calendar.Instant `json:"last_used_at" doc:"Its latest request of any kind, or null if none is known. It is not in the log, so a rebuild forgets it."`
	access.Scope
	UsedToday ruleset.Amounts `json:"used_today,omitempty" doc:"How much of daily_cap is used. Absent if none."`
}

// List returns a page of the realm's keys, revoked ones too, newest first.
func List(r *projections.Reader, now calendar.Instant, paging projections.Paging) (projections.Page[Key], error) {
	unsaved := projections.Memory[Uses](r)
	return projections.ReadLatest(r, "keys", paging, `
		select position, id, name, role, hash, created_at, created_by, revoked_at, last_used_at, coalesce(scope, ''), coalesce(cap_used, '')
		from api_keys where position <= $1 order by position desc limit $2`,
		func(row projections.Row) (position int64, k Key, err error) {
			var scope, capUsed string
			var used access.CapUsed
			err = row.Scan(&position, &k.ID, &k.Name, &k.Role, &k.Hash, &k.CreatedAt, &k.CreatedBy, &k.RevokedAt, &k.LastUsedAt,
				&scope, &capUsed)
			err = cmp.Or(err, projections.FromJSON(scope, &k.Scope), projections.FromJSON(capUsed, &used))
			if now < used.Until {
				k.UsedToday = used.Used
			}
			k.LastUsedAt = unsaved.latest(k.ID, k.LastUsedAt)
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
