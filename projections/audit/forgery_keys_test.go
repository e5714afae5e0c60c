package audit

import (
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/commands/playtest"
)

func TestForgedUseOfKeysIsCaught(t *testing.T) {
	h := history{newGame(t, playtest.SampleWith(t, playtest.Lenient...).Draft), map[string]int64{}}
	const until = `"expires_at":"2027-02-25T13:00:00Z"`
	h.send("import-player", `{"player":"ann","stars":500}`)
	hub := h.as("hub", "create-key", `{"name":"hub","role":"server","server":"hub","permissions":["play"]}`)("id")
	designer := h.send("create-key", `{"name":"di","role":"designer"}`).Get("id").Str
	h.as("support", "create-key", `{"name":"sue","role":"support"}`)
	lead := h.as("lead", "create-key",
		`{"name":"lead","role":"admin","permissions":["create-key","grant","remove"],"daily_cap":{"stars":100},`+until+`}`)("id")
	h.sender = lead
	sam := h.as("sam", "create-key", `{"name":"sam","role":"support","permissions":["grant"],"daily_cap":{"stars":90},`+until+`}`)("id")
	h.as("first", "remove", `{"player":"ann","stars":40,"reason":"r"}`)
	h.sender = sam
	h.as("second", "grant", `{"player":"ann","stars":60,"reason":"r"}`)
	h.sender = hub
	h.as("start", "server-started", `{"server":"hub"}`)
	h.sender = commit.SenderRoot
	top := h.send("create-key", `{"name":"top","role":"admin"}`).Get("id").Str
	h.sender = top
	low := h.send("create-key", `{"name":"low","role":"auditor"}`).Get("id").Str
	h.as("revoke", "revoke-key", `{"id":%q,"descendants":true}`, top)
	h.wait(time.Hour)
	h.at["expiry"] = h.state.Mark.Position
	_, err := verify(t, rehashed(t, h.lines()), Options{})
	must(t, err)

	const lastEvent = `,\{"type":"[\w.]+","data":\{[^{}]*(\{[^{}]*\})?[^{}]*\}\}\],"hash"`
	for name, forgery := range map[string]struct {
		lines     []string
		at, cause string
	}{
		"a command beyond the role":     {h.edited("second", sam+`","rules`, designer+`","rules`), "second", "role designer does not allow"},
		"a command beyond the key":      {h.edited("first", lead+`","rules`, sam+`","rules`), "first", "permissions do not allow"},
		"a command after the expiry":    {h.edited("second", `"at":"2027-02-25T12`, `"at":"2027-02-25T13`), "second", "which expired"},
		"another server":                {h.edited("start", `"hub"`, `"arena"`), "start", `is the key of "hub"`},
		"a permission beyond the role":  {h.edited("hub", `"play"`, `"grant"`), "hub", "does not have the permission"},
		"support with no cap":           {h.edited("support", `,"daily_cap":\{[^}]*\}`, ``), "support", "needs a daily cap"},
		"a permission beyond the maker": {h.edited("sam", `\["grant"\]`, `["inspect"]`), "sam", "its maker lacks"},
		"a longer life than the maker":  {h.edited("sam", `T13:`, `T14:`), "sam", "outlives its maker"},
		"a higher cap than the maker":   {h.edited("sam", `"stars":90`, `"stars":101`), "sam", "higher daily cap"},
		"more than the maker's cap":     {h.edited("lead", `"stars":100`, `"stars":99`), "second", "passes the daily cap of 99"},
		"a maker who is not charged":    {h.edited("second", lastEvent, `],"hash"`), "second", "lacks the event KeyCapUsed"},
		"a lower count":                 {h.edited("first", `"used":\{"stars":40`, `"used":{"stars":4`), "first", "used"},
		"a descendant who is spared":    {h.edited("revoke", lastEvent, `],"hash"`), "revoke", "lacks the event KeyRevoked"},
		"a stranger among descendants":  {h.edited("revoke", low, hub), "revoke", "id"},
		"an expiry of a lasting key":    {h.edited("expiry", `"id":"[\w-]+"`, `"id":"`+hub+`"`), "expiry", "whose time is over"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFault(t, rehashed(t, forgery.lines), Options{}, h.at[forgery.at], forgery.cause)
		})
	}
}
