package processes

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

func TestARuleSetGoesFromInitToRollback(t *testing.T) {
	s := newShell(t)
	s = s.with("STARLEDGER_URL=" + s.serve().URL)
	s.ok("rules", "init", "game")
	contains(t, s.fails("rules", "init", "game"), "nothing was written")
	contains(t, s.ok("rules", "check", "game"), "digest: "+gjson.Get(s.ok("rules", "show"), "digest").Str)
	contains(t, s.ok("rules", "diff", "game"), "No differences")

	path := filepath.Join(s.dir, "game", "rules.yaml")
	text, err := os.ReadFile(path)
	must(t, err)
	edit := func(old, replacement string) {
		must(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o600))
	}
	edit("max: 30}", "max: -30}")
	contains(t, s.fails("rules", "check", "game"), "rules.yaml:")
	contains(t, s.fails("rules", "publish", "game"), "rules.yaml:")
	edit("max: 30}", "max: 31}")
	const change = "limits[duels-per-hour].max: 30 -> 31\n"
	server := strings.TrimSpace(s.ok("keys", "create", "lobby"))
	if got := s.ok("rules", "diff", "game", "--key", server); got != change {
		t.Errorf("the differences are %q", got)
	}
	contains(t, s.fails("rules", "publish", "game", "--key", server), "403 forbidden")
	contains(t, s.ok("rules", "publish", "game"), "version 2")
	contains(t, s.ok("rules", "diff", "2"), change)
	contains(t, s.ok("rules", "rollback", "1"), "version 3")
	contains(t, s.ok("rules", "diff", "1", "3"), "No differences")
	if lines := strings.Count(s.ok("rules", "versions"), "\n"); lines != 4 {
		t.Errorf("the list of versions has %d lines", lines)
	}
	contains(t, s.fails("rules", "show", "9"), "unknown_version")
	contains(t, s.fails("rules", "chek", "game"), "chek")
}

func TestCheckPrintsTheSameForTablesFromASpreadsheet(t *testing.T) {
	s, clean := newShell(t), ledgertest.SmallGame()
	saved := clean.Replacing("0000000", "")
	for _, name := range []string{"cards.csv", "drops.csv", "opponents.csv"} {
		header, rows, _ := strings.Cut(strings.ReplaceAll(saved[name], ",", ";"), "\n")
		saved[name] = "\uFEFFMy table;;\r\n;;\r\n" + strings.ToUpper(header) + "\r\n" + strings.ReplaceAll(rows, "\n", "\r\n") + ";;\r\n"
	}
	if want, got := s.ok("rules", "check", clean.Dir(t)), s.ok("rules", "check", saved.Dir(t)); got != want {
		t.Errorf("clean:\n%s\nsaved:\n%s", want, got)
	}
}

func TestClientCommands(t *testing.T) {
	s := newShell(t)
	p := s.serve("--rules", ledgertest.SmallGame().Dir(t))
	s = s.with("STARLEDGER_URL=" + p.URL)
	server := s.with("STARLEDGER_KEY=" + strings.TrimSpace(s.ok("keys", "create", "lobby", "--role", "server")))

	first := server.ok("send", "register-player", `{"player": "ann", "name": "Ann <3"}`, "--idempotency-key", "k")
	if again := server.ok("send", "register-player", `{"player": "ann", "name": "Ann <3"}`, "--idempotency-key", "k"); again != first {
		t.Errorf("first %s, then %s", first, again)
	}
	contains(t, server.fails("send", "register-player", `{"player": "ann"}`), "409 player_exists")
	contains(t, server.fails("send", "register-player", `{player: ann}`), "not JSON")
	contains(t, server.fails("send", "register-player"), "the body is empty")
	s.ok("send", "grant", `{"player": "ann", "stars": 12, "cards": [4], "reason": "two\nlines"}`)
	contains(t, server.ok("player", "ann"), "Ann <3", "12", "Comet", "two lines")
	contains(t, server.fails("player", "bob"), "no player bob")
	contains(t, server.ok("get", "players/ann/movements?limit=1"), `"asset": "card:4"`)

	id := regexp.MustCompile(`key-\w+`).FindString(s.ok("keys", "list"))
	s.ok("keys", "revoke", id)
	contains(t, server.fails("player", "ann"), "revoked")

	s.ok("realms", "create", "second")
	contains(t, s.ok("realms", "list"), "main", "second")
	contains(t, s.fails("player", "ann", "--realm", "second"), "no player ann")

	elsewhere := newShell(t).with("STARLEDGER_URL=" + p.URL)
	contains(t, elsewhere.fails("player", "ann"), "--key")
	p.kill()
	contains(t, s.fails("player", "ann", "--retry-for", "0s"), "no ledger answers at "+p.URL)
}

func TestTheDemoPlaysAndPassesItsAudit(t *testing.T) {
	s := newShell(t)
	contains(t, s.with("TMPDIR="+s.dir).ok("demo", "--once"), "24 players", "Audit passed",
		"The log of realm main is sound", "views match the replay")
	if left, err := os.ReadDir(s.dir); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v behind (%v)", left, err)
	}
}

func TestTheDemoPlaysAGameWithoutDuels(t *testing.T) {
	s := newShell(t)
	summary := s.ok("demo", "--once", "--game", "cinder-market")
	contains(t, summary, "Audit passed", " gold, ", "The log of realm main is sound", "views match the replay")
	for _, count := range captures(`(\d+) (?:exchanges|payments|packs|trades|store receipts|admin corrections)`, summary) {
		if count == "0" {
			t.Errorf("something was never played:\n%s", summary)
		}
	}
	if words := captures(`(?i)\b(stars?|duels?)\b`, summary); len(words) > 0 {
		t.Errorf("the summary speaks of %v:\n%s", words, summary)
	}
	contains(t, s.fails("demo", "--game", "chess"), "lantern-tide or cinder-market")
}
