package scenarios

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"starledger/cmd/e2e/ledgertest"
	"starledger/infra/keyfile"
)

// hashes are random, so any digits may stand in one.
var hashes = regexp.MustCompile(`[0-9a-f-]{36,}`)

// tokenOf returns the caller that a player's own client is.
func tokenOf(maker ledgertest.Caller, player string) ledgertest.Caller {
	maker.T.Helper()
	return maker.As(maker.Do("POST", "players/"+player+"/tokens", "", "").OK().Get("token").Str)
}

func TestAPlayerSeesNothingOfStaffOrOfOthers(t *testing.T) {
	l := embedded(t).serve(goldenGame())
	l.Register("ann", "bob", "cheat")
	l.Send("player-joined", `{"player":"watcher","server":"hub","hidden":true,"permissions":["freeze"]}`).OK()
	sam, samID := keyWith(l.Caller, `"role":"support"`)
	sam.Send("grant", `{"player":"ann","stars":50,"reason":"private words"}`).OK()
	l.Grant("cheat", 777)
	l.Send("transfer-stars", `{"from":"ann","to":"bob","amount":5,"reason":"private words"}`).OK()
	l.Send("challenge", `{"challenger":"cheat","target":"ann","wager":{"kind":"stars","stars":999999}}`)
	duel := l.StartDuel("ann", 1)
	l.Finish(duel, "B").OK()
	l.Send("void-duel", `{"duel":%s,"reason":"private words"}`, duel.Get("result.duel").Raw).OK()
	l.Send("freeze", `{"player":"cheat","server":"hub","staff":"watcher"}`).OK()
	head := l.Send("freeze", `{"player":"ann","server":"hub","staff":"watcher","reason":"private words"}`).OK().Get("position").Int()

	ann := tokenOf(l.NewKey("server"), "ann")
	var commands []string
	var seen strings.Builder
	for _, commit := range ann.Feed("after=0").Until(head) {
		commands = append(commands, commit.Has("players", `["ann"]`).Get("command").Str)
		seen.WriteString(commit.Body)
	}
	if got := strings.Join(commands, " "); got != "register-player grant transfer-stars start-duel finish-duel void-duel freeze" {
		t.Errorf("ann's feed has %s", got)
	}
	for path := range strings.FieldsSeq(strings.ReplaceAll(ownReads, "~", "players/{player}")) {
		seen.WriteString(ann.Get(newSamples().fill(path)).OK().Body)
	}
	for _, secret := range []string{"private words", "watcher", "cheat", "777", samID, `"root"`} {
		if _, after, found := strings.Cut(hashes.ReplaceAllString(seen.String(), ""), secret); found {
			t.Errorf("ann sees %s%.200s", secret, after)
		}
	}
	ann.Get("players/ann/movements").OK().Has(`items.#(kind=="transfer").counterparty`, `"bob"`, `items.#(kind=="grant").amount`, "50")
	ann.Get("players/ann").OK().Has("stars", "45", "freeze.since", `"2027-01-06T17:00:00Z"`)

	// The freezes that a member of the staff gave are not their own.
	watcher := tokenOf(l.Caller, "watcher").Feed("after=0&topic=freezes,books")
	l.Grant("watcher", 1)
	watcher.Next().Has("command", `"player-joined"`) // It dealt the starter deck.
	watcher.Next().Has("command", `"grant"`)
	for _, query := range []string{"player=bob", "topic=refusals", "topic=keys"} {
		_, refusal := ann.TryFeed(query, "")
		refusal.Fails(403, "forbidden")
	}
}

func TestATokenCannotBeAlteredAndEnds(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann", "bob", "auth0|5f")
	server, serverID := keyWith(l.Caller, `"role":"server","expires_at":"2027-01-06T17:40:00Z"`)
	before := position(l.Caller)
	ann := tokenOf(server, "ann")
	long := server.Do("POST", "players/ann/tokens", "", `{"duration":"1h"}`).OK().Has("expires_at", `"2027-01-06T17:40:00Z"`)
	server.Do("POST", "players/ann/tokens", "", `{"duration":"61m"}`).Fails(400, "invalid_request", "at most 1h")
	server.Do("POST", "players/zed/tokens", "", "").Fails(404, "unknown_player")
	tokenOf(server, "auth0%7C5f").Get("players/auth0%7c5f").OK()
	ann.Get("players/ann?player=bob").Fails(400, "invalid_request")
	blind, _ := keyWith(l.Caller, `"role":"server","permissions":["create-token"]`)
	blind.Do("POST", "players/ann/tokens", "", "").Fails(403, "forbidden", "read")
	if made := position(l.Caller) - before; made != 1 {
		t.Errorf("one key and some tokens made %d commits", made)
	}

	encoded, signature, _ := strings.Cut(strings.TrimPrefix(ann.Key, "slp_"), ".")
	claims, err := base64.RawURLEncoding.DecodeString(encoded)
	must(t, err)
	for old, forged := range map[string]string{`"ann"`: `"bob"`, "17:15": "17:39", serverID: "root", `"master_key":"`: `"master_key":"0`} {
		altered := base64.RawURLEncoding.EncodeToString([]byte(strings.Replace(string(claims), old, forged, 1)))
		l.As(fmt.Sprintf("slp_%s.%s", altered, signature)).Get("players/ann").Fails(401, "unauthorized", "player token")
	}

	short, lasting := ann.Feed(""), l.As(long.Get("token").Str).Feed("")
	l.Clock("2027-01-06T17:15:00Z")
	ann.Get("players/ann").Fails(401, "unauthorized", "player token")
	l.Grant("ann", 1)
	lasting.Next().Has("command", `"grant"`)
	l.Send("revoke-key", `{"id":%q}`, serverID).OK()
	l.Grant("ann", 2)
	for want, feed := range map[string]*ledgertest.Feed{"expired": short, "revoked": lasting} {
		if commits, cause := feed.Rest(); len(commits) > 0 || cause != want {
			t.Errorf("a feed gets %v and ends as %q, want %s", commits, cause, want)
		}
	}
}

func TestRotatingTheRootKeyEndsItsTokensAndNoKey(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann")
	old, server := l.Key, l.NewKey("server")
	ofRoot, ofServer := tokenOf(l.Caller, "ann"), tokenOf(server, "ann")
	must(t, keyfile.RotateRoot(l.Options.Data))
	l.Restart()
	for key, status := range map[string]int{old: 401, ofRoot.Key: 401, l.Key: 200, server.Key: 200, ofServer.Key: 200} {
		l.As(key).Get("players/ann").Is(status)
	}
	file, err := os.Stat(filepath.Join(l.Options.Data, keyfile.RootName))
	if err != nil || file.Mode().Perm() != 0o600 {
		t.Errorf("the new root.key is %v, %v", file, err)
	}
}

func TestOnlyTokensAreAnsweredToOtherOrigins(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann")
	ann := tokenOf(l.Caller, "ann")
	for key, want := range map[string]string{ann.Key: "*", ann.Key + "0": "*", l.Key: "", l.NewKey("server").Key: ""} {
		if got := l.As(key).Get("players/ann").Header.Get("Access-Control-Allow-Origin"); got != want {
			t.Errorf("%.8s… is answered to the origin %q", key, got)
		}
	}
	for path, want := range map[string]string{"players/ann": "*", "feed": "*", "commands/grant": "", "players/ann/tokens": "", "keys": ""} {
		if got := l.As("").Do(http.MethodOptions, path, "", "").Header.Get("Access-Control-Allow-Origin"); got != want {
			t.Errorf("the preflight of %s allows the origin %q", path, got)
		}
	}
}

func TestOnePlayersFloodLeavesOthersAlone(t *testing.T) {
	l := embedded(t).serve(small)
	l.Register("ann", "bob")
	server := l.NewKey("server")
	ann := tokenOf(server, "ann")
	for sent := 0; ann.Get("keys").Status != 429; sent++ {
		if sent > 3000 {
			t.Fatal("a token has no rate")
		}
	}
	tokenOf(server, "bob").Get("players/bob").OK()
	server.Get("players/ann").OK()
}
