package audit

import (
	"strings"
	"testing"

	"starledger/commands/playtest"
)

func TestForgedPrivacyIsCaught(t *testing.T) {
	h := history{newGame(t, playtest.SampleWith(t, playtest.Lenient...).Draft), map[string]int64{}}
	const together = `{"players":["ann","bob"],"mode":"ranked","ips":["203.0.113.7","203.0.113.7"]}`
	play := func(label string) {
		h.as(label+" ends", "finish-match", `{"match":%q,"winner":"bob","ending":"forfeit"}`, h.as(label, "start-match", together)("match"))
	}
	h.send("register-player", `{"player":"ann","name":"Ann"}`)
	h.send("upgrade-format", `{}`)
	h.as("register", "register-player", `{"player":"bob","name":"Bob"}`)
	play("first match")
	play("second match")
	h.send("freeze", `{"player":"ann","server":"lobby"}`)
	h.as("store", "store-snapshot", `{"player":"ann","server":"lobby","data":%q}`, strings.Repeat("x", 32<<10-2))
	h.as("erase", "erase-player", `{"player":"ann","reason":"r"}`)
	h.as("later", "register-player", `{"player":"cy","name":"Cy"}`)
	_, err := verify(t, rehashed(t, h.lines()), Options{})
	must(t, err)

	const erasure = `,\{"type":"PlayerErased.v1","data":\{[^{}]*\}\}`
	for name, forgery := range map[string]struct {
		at, pattern, text, cause string
	}{
		"a name in clear":           {"register", `"name":""`, `"name":"Bob"`, "in clear"},
		"a streak out of nothing":   {"first match", `"address":""`, `"address":"","again":true`, "on one address again"},
		"a larger inventory":        {"store", `\}\],"data":"`, `}],"data":"` + strings.Repeat("A", 200), "the most is 32768"},
		"a closing without erasure": {"erase", erasure, ``, "lacks the event PlayerErased"},
		"a count that hides one":    {"erase", `,"commits_in_clear":1\}`, `}`, "commits_in_clear"},
		"an answer that hides one":  {"erase", `"commits_in_clear":1,`, `"commits_in_clear":0,`, "as commits_in_clear"},
		"another player erased too": {"erase", `,"commits_in_clear":1\}`, `,"merged":["bob"],"commits_in_clear":1}`, "merged"},
		"data of an erased player":  {"later", `"keys":\[\{"player":"cy"`, `"keys":[{"player":"ann"`, "unknown or erased"},
	} {
		t.Run(name, func(t *testing.T) {
			wantFault(t, rehashed(t, h.edited(forgery.at, forgery.pattern, forgery.text)), Options{}, h.at[forgery.at], forgery.cause)
		})
	}
}
