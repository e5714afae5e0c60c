package catalogue

import (
	"cmp"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/realm"
)

var createKey = define[createKeyBody, createKeyResult](Command{
	Name:     "create-key",
	Summary:  "Create an API key for this realm",
	Example:  `{"name": "Sam of support", "role": "support", "daily_cap": {"stars": 500, "cards": 5}}`,
	Role:     access.Admin,
	Refusals: []commit.Code{access.TooManyKeys, access.ExpiryPassed, ledger.UnknownCurrency},
	reveal:   revealKey,
})

type createKeyBody struct {
	Name string      `json:"name" minLength:"1" maxLength:"100" doc:"Who or what the key is for."`
	Role access.Role `json:"role" enum:"server,admin,auditor,support,moderator,designer" doc:"A set of permissions, as list-roles has them. Support and moderator keys get a daily_cap if none is given."`
	access.Scope
}

type createKeyResult struct {
	ID  string `json:"id" doc:"Names the key in the log and in revoke-key. It is no secret."`
	Key string `json:"key,omitzero" required:"true" doc:"The bearer token, which is never stored. It is empty in a replay to another key."`
	access.Scope
}

// revealKey derives the token again, but only for the key that first asked.
func revealKey(c *commit.Commit, sender string, facts *realm.Facts, secrets realm.Secrets) any {
	created := c.Events[0].(*access.KeyCreated)
	result := struct {
		ID  string `json:"id"`
		Key string `json:"key"`
		access.Scope
	}{ID: created.ID, Scope: created.Scope}
	if sender == c.Sender {
		result.Key = facts.Token(secrets, created.MasterKey, created.ID).Text
	}
	return result
}

func (b *createKeyBody) check() error {
	if b.Server != "" && b.Role != access.Server {
		return malformed("server is only for a key with the role server, and this one has %s", b.Role)
	}
	for asset := range b.DailyCap.All() {
		if err := checkCurrency("daily_cap", asset); err != nil && asset != access.Cards {
			return err
		}
	}
	return cmp.Or(checkText("name", b.Name, false), b.checkPermissions())
}

// checkPermissions also sorts them, since their order means nothing.
func (b *createKeyBody) checkPermissions() error {
	if b.Permissions != nil && len(b.Permissions) == 0 {
		return malformed("permissions is empty; name some, or leave it out for all those of the role")
	}
	slices.Sort(b.Permissions)
	b.Permissions = slices.Compact(b.Permissions)
	for _, permission := range b.Permissions {
		switch {
		case !slices.Contains(Permissions(), permission):
			return malformed("permissions: %.64q is neither the name of a command nor one of %v", permission, access.Others)
		case !b.Role.Meets(NeedOf(permission)) && !slices.Contains(b.Role.Extras(), permission):
			return malformed("permissions: the role %s does not have %s, and permissions only narrow a role", b.Role, permission)
		}
	}
	return nil
}

func (b *createKeyBody) decide(s *realm.State, m realm.Moment) (createKeyResult, Outcome, error) {
	created, err := s.CreateKey(m, access.Order{Name: b.Name, Role: b.Role, Scope: b.Scope, NeedOf: NeedOf})
	if err != nil {
		return createKeyResult{}, Outcome{}, err
	}
	return createKeyResult{ID: created.ID, Scope: created.Scope}, emit(created), nil
}

var revokeKey = define[revokeKeyBody, revokeKeyResult](Command{
	Name:     "revoke-key",
	Summary:  "End an API key for good, and if asked the keys that it made",
	Example:  `{"id": "key-01a2", "descendants": true}`,
	Role:     access.Admin,
	Refusals: []commit.Code{access.UnknownKey},
	Previews: true,
})

type revokeKeyBody struct {
	ID          string `json:"id" minLength:"1" maxLength:"32" doc:"The key's id, not the key itself."`
	Descendants bool   `json:"descendants,omitzero" doc:"Also end the keys that it made, those that they made, and so on. The key itself may have ended already."`
}

type revokeKeyResult struct {
	ID          string   `json:"id" doc:"The id of the key that was revoked."`
	Descendants []string `json:"descendants,omitzero" doc:"The ids of the keys that ended with it. Absent unless that was asked for."`
}

func (b *revokeKeyBody) decide(s *realm.State, _ realm.Moment) (revokeKeyResult, Outcome, error) {
	if !b.Descendants {
		revoked, err := s.Keyring.Revoke(b.ID)
		return revokeKeyResult{ID: b.ID}, emit(revoked), err
	}
	all, err := s.Keyring.RevokeWithDescendants(b.ID)
	result := revokeKeyResult{ID: b.ID, Descendants: []string{}}
	var outcome Outcome
	for _, revoked := range all {
		outcome.Events = append(outcome.Events, revoked)
		if revoked.ID != b.ID {
			result.Descendants = append(result.Descendants, revoked.ID)
		}
	}
	return result, outcome, err
}
