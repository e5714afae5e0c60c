//go:build unix

package processes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"starledger/cmd/e2e/ledgertest"
)

// TestJava builds the jar once, for its own tests and for its example.
func TestJava(t *testing.T) {
	java := ledgertest.InstallJavaClient(t, clone, t.TempDir())
	java.Compile(t, clone+"/examples/java/*.java")
	for name, test := range map[string]func(*testing.T, ledgertest.Java){
		"the client passes its own tests":          passesItsOwnTests,
		"the example duels and freezes":            duelsAndFreezesAcrossServers,
		"the example keeps a quit through outages": keepsAFrozenPlayersQuit,
		"the example reports a revoked key":        reportsARevokedKeyAndGoesOn,
		"the example knows a renamed player":       knowsARenamedPlayer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, java)
		})
	}
}

func passesItsOwnTests(t *testing.T, java ledgertest.Java) {
	const sources = clone + "/api/java/src/test/java/starledger/client/"
	java = java.With(t, "/usr/share/java/junit4.jar")
	java.Compile(t, sources+"*.java")
	files, err := filepath.Glob(sources + "*Test.java")
	must(t, err)
	var classes []string
	for _, file := range files {
		classes = append(classes, strings.TrimSuffix(filepath.Base(file), ".java"))
	}
	p := newShell(t).serve()
	junit := java.Command("starledger.client.Runner", classes...)
	output := ledgertest.Tool(t, t.TempDir(), []string{"STARLEDGER_URL=" + p.URL, "STARLEDGER_KEY=" + p.Key}, junit[0], junit[1:]...)
	contains(t, output, "OK (")
}

// startDuelServer starts the example in dir, and waits until it follows the ledger.
func startDuelServer(t *testing.T, java ledgertest.Java, dir, urls, key, name string) *example {
	command := java.Command("DuelServer", name)
	server := startExample(t, dir, urls, key, command[0], command[1:]...)
	server.prints("Ready")
	return server
}

// idOf returns the id of the player who has a name.
func idOf(c ledgertest.Caller, name string) string {
	return c.Get("player-search?q=%s", name).OK().Get("items.0.player").Str
}

func duelsAndFreezesAcrossServers(t *testing.T, java ledgertest.Java) {
	c, urls, key := sampleCluster(t)
	c.nodes[0].Send("set-arena", `{"arena":"pier \"1\"","enabled":true,"spawn_a":[0,64,0],"spawn_b":{"x":9.5}}`).OK()
	hub := startDuelServer(t, java, t.TempDir(), urls, key, "hub")
	duels := startDuelServer(t, java, t.TempDir(), urls, key, "duels")
	hub.enter("join mod staff", "mod has joined")
	duels.enter("join helper staff", "helper has joined")
	duels.enter("join ann", "ann has joined")
	duels.enter("join bob", "bob has joined")
	duels.enter("duel ann bob", "To bob: ann challenges you")
	duels.enter("accept bob", `To bob: Go to {"x":9.5} in pier "1"`, "The duel is finished",
		"To ann: Here is your inventory", "To bob: Here is your inventory")
	c.nodes[0].Get("ladders/signals").Has("items.#.wins", "[1,0]")

	c.nodes[0].kill()
	hub.enter("freeze mod bob", "To mod: bob was frozen on hub")
	duels.prints("To bob: You are frozen", "To bob: Your armour is kept")
	duels.enter("duel bob ann", "Refused (player_frozen)")
	duels.enterUntil("run bob /spawn now", "bob may not run /spawn now")
	duels.enter("say bob", "bob is heard by [bob, helper]")
	duels.enter("quit bob", "The console runs: warn bob Left while frozen")
	hub.enter("join bob", "To mod: bob quit while frozen", "To bob: You are still frozen")
	hub.enter("freeze mod bob", "To bob: Here is your armour")
	must(t, duels.input.Close())
	ledgertest.Eventually(t, "the stopped server's player is offline", func() bool {
		return c.nodes[1].Get("players/%s/presence", idOf(c.nodes[1].Caller, "ann")).Get("status").Str == "offline"
	})
}

// enterUntil repeats a line whose answer depends on how far a feed has come.
func (e *example) enterUntil(line, answer string) {
	e.t.Helper()
	from := e.seen
	ledgertest.Eventually(e.t, "the example prints "+answer, func() bool {
		e.enter(line, "\n")
		return strings.Contains(e.output.String()[from:], answer)
	})
}

// withFrozenBob starts the example with mod and with bob, whom mod has frozen.
func withFrozenBob(t *testing.T, java ledgertest.Java, dir, url, key string) *example {
	server := startDuelServer(t, java, dir, url, key, "hub")
	server.enter("join mod staff", "mod has joined")
	server.enter("join bob", "bob has joined")
	server.enter("freeze mod bob", "To mod: bob was frozen on hub", "To bob: Your armour is kept")
	return server
}

// The first quit waits in the running example. The second outlasts the example's crash too.
func keepsAFrozenPlayersQuit(t *testing.T, java ledgertest.Java) {
	const punished = "The console runs: warn bob Left while frozen"
	s := newShell(t)
	p := s.serve()
	dir := t.TempDir()
	key := p.NewKey("server").Key
	server := withFrozenBob(t, java, dir, p.URL, key)

	p.kill()
	server.enter("quit bob", "Ledger: OUTAGE:")
	if os.Getenv("CI") != "" {
		time.Sleep(35 * time.Second) // Longer than a read is tried for.
	}
	p = s.serve("--listen", p.address())
	server.prints("Ledger: OUTAGE is over", punished)
	server.enter("join bob", "To bob: You are still frozen")

	p.kill()
	server.enter("quit bob", "Ledger: OUTAGE:")
	must(t, server.cmd.Process.Kill())
	p = s.serve("--listen", p.address())
	startDuelServer(t, java, dir, p.URL, key, "hub").printsSinceStart(punished)
	p.Get("freezes").Has("items.#.quits", "[2]")
}

func (e *example) printsSinceStart(text string) {
	e.t.Helper()
	e.seen = 0
	e.prints(text)
}

func reportsARevokedKeyAndGoesOn(t *testing.T, java ledgertest.Java) {
	p := newShell(t).serve()
	created := p.Send("create-key", `{"name":"hub","role":"server"}`).OK()
	server := withFrozenBob(t, java, t.TempDir(), p.URL, created.Get("result.key").Str)

	p.Send("revoke-key", `{"id":%s}`, created.Get("result.id").Raw).OK()
	server.prints("Ledger: KEY_REFUSED: the API key is not known, has been revoked or has expired")
	p.Send("unfreeze", `{"player":%q,"server":"console"}`, idOf(p.Caller, "bob")).OK()
	server.enter("join ann")
	server.enter("key "+p.NewKey("server").Key, "Ledger: KEY_REFUSED is over", "ann has joined", "To bob: Here is your armour")
}

func knowsARenamedPlayer(t *testing.T, java ledgertest.Java) {
	p := newShell(t).serve()
	server := withFrozenBob(t, java, t.TempDir(), p.URL, p.NewKey("server").Key)
	server.enter("quit bob", "The console runs:")
	server.enter("rename bob rob")
	server.enter("join rob", "To rob: You are still frozen")
	p.Get("freezes").Has("items.#.name", `["rob"]`, "items.0.player", `"9f9d51bc-70ef-31ca-9c14-f307980a29d8"`)
}
