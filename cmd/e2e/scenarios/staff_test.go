package scenarios

import (
	"fmt"
	"testing"

	"starledger/aggregates/access"
	"starledger/cmd/e2e/ledgertest"
	"starledger/commands/catalogue"
)

var _ = scenario(capsHoldAcrossRestartsAndRaces, lastUseIsKeptWithoutACommit)

// keyWith creates a key with some fields, and returns its caller and its id.
func keyWith(maker ledgertest.Caller, fields string, args ...any) (ledgertest.Caller, string) {
	maker.T.Helper()
	created := maker.Send("create-key", `{"name":"test",`+fields+`}`, args...).OK()
	return maker.As(created.Get("result.key").Str), created.Get("result.id").Str
}

func capsHoldAcrossRestartsAndRaces(w world) {
	l := w.serve(small)
	l.Register("ann")
	lead, leadID := keyWith(l.Caller, `"role":"admin","daily_cap":{"stars":100}`)
	sam, samID := keyWith(lead, `"role":"support","daily_cap":{"stars":100}`)
	nothing, _ := keyWith(l.Caller, `"role":"support","daily_cap":{}`)
	const grant = `{"player":"ann","stars":30,"reason":"r"}`
	atOnce(8, func(i int) ledgertest.Response { return []ledgertest.Caller{lead, sam}[i%2].Send("grant", grant) })
	if stars := l.Stars("ann"); stars != 90 {
		w.Errorf("two keys under one cap of 100 gave %d stars in grants of 30", stars)
	}
	l.Send("revoke-key", `{"id":%q}`, leadID).OK()

	// Once from a snapshot, and once from the log.
	for _, forget := range []func(*testing.T, *ledgertest.Node){func(*testing.T, *ledgertest.Node) {}, removeCaches} {
		l.Stop()
		forget(w.T, l)
		l.Restart()
		l.As(sam.Key).SendKeyed("ticket", "grant", grant).Fails(403, "cap_reached", "10 left of its daily cap of 100")
		l.As(nothing.Key).Send("grant", grant).Fails(403, "cap_reached")
		l.As(sam.Key).Do("POST", "previews/remove", "", grant).Fails(403, "cap_reached")
		l.Get("keys").OK().Has(`items.2.used_today`, `{"stars":90}`, `items.1.created_by`, fmt.Sprintf("%q", leadID), `items.0.daily_cap`, `{}`)
	}
	// The denials were not recorded.
	l.SendKeyed("ticket", "grant", grant).OK()

	l.Clock("2027-01-08T00:00:00Z")
	l.Get("keys").OK().Has(`items.2.used_today`, ``)
	l.As(sam.Key).Send("grant", grant).OK()
	l.Send("revoke-key", `{"id":%q,"descendants":true}`, leadID).OK().Has("result.descendants", fmt.Sprintf("[%q]", samID))
	l.As(sam.Key).Get("players/ann").Fails(401, "unauthorized")
}

func lastUseIsKeptWithoutACommit(w world) {
	l := w.serve(small)
	auditor := l.NewKey("auditor")
	l.Get("keys").OK().Has("items.0.last_used_at", "null")
	l.Clock("2027-01-07T10:00:00Z")
	before := position(l.Caller)
	auditor.Get("flows").OK()
	l.Get("keys").OK().Has("items.0.last_used_at", `"2027-01-07T10:00:00Z"`)
	if position(l.Caller) != before {
		w.Error("a read made a commit")
	}
	l.Restart()
	l.Clock("2027-01-07T11:00:00Z")
	l.Get("keys").OK().Has("items.0.last_used_at", `"2027-01-07T10:00:00Z"`)
	l.As(auditor.Key).Get("keys").OK().Has("items.0.last_used_at", `"2027-01-07T11:00:00Z"`)
}

func TestAKeyIsHeldToItsScope(t *testing.T) {
	l := embedded(t).serve(small)
	for fields, mention := range map[string]string{
		`"role":"support","permissions":[]`:                "permissions is empty",
		`"role":"admin","permissions":["grnat"]`:           `"grnat" is neither`,
		`"role":"support","permissions":["create-key"]`:    "support does not have create-key",
		`"role":"server","permissions":["inspect"]`:        "server does not have inspect",
		`"role":"admin","server":"hub"`:                    "only for a key with the role server",
		`"role":"support","daily_cap":{"stars":-1}`:        "daily_cap",
		`"role":"support","daily_cap":{"not an asset":10}`: "daily_cap",
	} {
		l.Send("create-key", `{"name":"bad",%s}`, fields).Fails(400, "invalid_request", mention)
	}

	hub, _ := keyWith(l.Caller, `"role":"server","server":"hub","permissions":["read","play","set-arena"],"expires_at":"2027-01-07T00:00:00Z"`)
	hub.Send("set-arena", `{"arena":"pier","enabled":true}`).OK()
	hub.Send("server-started", `{"server":"hub","heartbeat":"1m"}`).OK()
	hub.Do("POST", "servers/hub/heartbeat", "", "").OK()
	hub.Do("POST", "servers/arena/heartbeat", "", "").Fails(403, "forbidden", `"hub"`)
	hub.Send("server-stopped", `{"server":"arena"}`).Fails(403, "forbidden", `"hub"`)
	hub.SendKeyed("once", "register-player", `{"player":"ann"}`).OK()
	hub.Do("POST", "players/ann/tokens", "", "").Fails(403, "forbidden", "create-token")

	feed := hub.Feed("")
	l.Clock("2027-01-07T00:00:00Z")
	if _, cause := feed.Rest(); cause != "revoked" {
		t.Errorf("the feed of an expired key ends as %q", cause)
	}
	hub.SendKeyed("once", "register-player", `{"player":"ann"}`).Fails(401, "unauthorized", "expired")
	l.Get("keys").OK().Has("items.0.revoked_at", `"2027-01-07T00:00:00Z"`, "items.0.server", `"hub"`)
}

func TestEveryPermissionOfARoleExists(t *testing.T) {
	known := map[access.Permission]bool{}
	for _, permission := range catalogue.Permissions() {
		known[permission] = true
	}
	for _, role := range access.Roles {
		for _, permission := range append(role.Extras(), role.Permissions()...) {
			if !known[permission] {
				t.Errorf("the role %s has %s, which is no permission", role, permission)
			}
		}
	}
}
