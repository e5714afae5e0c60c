package processes

import (
	"strings"
	"testing"
)

func TestAMoveCarriesThePersonalKeysAndAnAuditorGetsNone(t *testing.T) {
	s := newShell(t)
	p := s.serve()
	admin := s.at(p)
	for _, id := range []string{"ann", "mal"} {
		p.Send("register-player", `{"player":%q,"name":"Name of %[1]s"}`, id).OK()
	}
	admin.with("STARLEDGER_KEY="+p.NewKey("auditor").Key).ok("export", "-o", "audit.jsonl")
	contains(t, admin.notes("export", "-o", "main.jsonl"), "main.jsonl.personal-keys has the keys")
	contains(t, s.read("main.jsonl.personal-keys"), `"ann"`, `"mal"`)
	if s.read("audit.jsonl") != s.read("main.jsonl") || s.read("audit.jsonl.personal-keys") != "" {
		t.Error("an auditor gets another export than an admin, or the keys")
	}
	admin.ok("send", "erase-player", `{"player":"mal","reason":"r"}`)
	admin.ok("export", "-o", "main.jsonl")
	keys := s.read("main.jsonl.personal-keys")
	if strings.Contains(keys, `"mal"`) {
		t.Error("an export that was brought up to date keeps the key of an erased player")
	}
	p.stop()

	contains(t, s.fails("import", "--move", "audit.jsonl", "--data", "new"), "nothing was imported", "for 2 players", "--personal-keys FILE")
	contains(t, s.notes("import", "audit.jsonl", "--data", "blank"), "keys of 2 players were missing")
	s.write("cut", keys[:len(keys)-10])
	contains(t, s.fails("import", "--move", "main.jsonl", "--personal-keys", "cut", "--data", "new"), "cut: line 1 is not a personal key")
	s.write("wrong", keys[:strings.Index(keys, `"secret"`)]+`"secret":"`+strings.Repeat("A", 43)+`="}`)
	contains(t, s.fails("import", "--move", "main.jsonl", "--personal-keys", "wrong", "--data", "new"), "does not open with the keys")

	s.ok("import", "--move", "main.jsonl", "--data", "new")
	moved := s.serve("--data", "new", "--key-dir", "starledger-data")
	moved.Player("ann").Has("name", `"Name of ann"`)
	moved.Player("mal").Has("name", "null")
}
