//go:build unix

package processes

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

// firstRelease is the commit whose build writes format 1.
const firstRelease = "34daa06"

// buildFirstRelease compiles that commit out of the clone's history.
func buildFirstRelease(t *testing.T) string {
	needs(t, "git", "tar")
	dir := t.TempDir()
	tool(t, clone, nil, "git", "archive", "--output", filepath.Join(dir, "source.tar"), firstRelease)
	tool(t, dir, nil, "tar", "-xf", "source.tar")
	tool(t, dir, nil, "go", "build", "-buildvcs=false", "-o", "first", "./cmd/starledger")
	return filepath.Join(dir, "first")
}

func (p *process) terminate() {
	must(p.T, p.cmd.Process.Signal(syscall.SIGTERM))
	<-p.exited
}

// These follow "Upgrading" in docs/operations.md.
func TestUpgradingFromTheFirstRelease(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("skipped: it compiles the first release; set CI=true to run it")
	}
	t.Parallel()
	first := buildFirstRelease(t)
	t.Run("one node", func(t *testing.T) { upgradeOneNode(t, first) })
	for _, views := range []string{ledgertest.Postgres, ledgertest.SQLite} {
		setup := ledgertest.Setup{Log: ledgertest.Postgres, Views: views}
		t.Run("two nodes on "+setup.String(), func(t *testing.T) { upgradeTwoNodes(t, first, setup) })
	}
}

// raiseAndVerify takes the last steps, and checks all that was answered before and after them.
func raiseAndVerify(s shell, node *process, load *load) {
	s = s.with("STARLEDGER_URL="+node.URL, "STARLEDGER_KEY="+node.Key)
	node.Ready().Get("status").OK().Has("format", "1")
	s.ok("export", "--output", "log.jsonl")
	s.ok("verify", "log.jsonl")
	s.ok("send", "upgrade-format", "{}", "--realm", "main")
	load.progress()
	load.verify(node.Caller)
	node.Get("status").OK().Has("format", "2")
	s.ok("export", "--output", "log.jsonl")
	s.ok("verify", "log.jsonl")
}

func upgradeOneNode(t *testing.T, first string) {
	s := newShell(t)
	old := s.using(first).serve("--rules", ledgertest.SmallGame().Dir(t))
	old.Send("register-player", `{"player":"ann","name":"Annika of the Hill"}`).OK()
	load := startLoad(t, old.Ready())
	load.progress()
	s.using(first).ok("backup", "before")
	old.terminate()

	upgraded := s.serve("--listen", old.address())
	load.progress()
	upgraded.Get("player-search?q=hill").OK().Has("items.#.player", `["ann"]`)
	raiseAndVerify(s, upgraded, load)
	upgraded.terminate()
	contains(t, s.using(first).fails("serve", "--listen", "127.0.0.1:0"), "upgrade starledger")

	// The way back is the backup.
	back := newShell(t).using(first)
	back.ok("restore", filepath.Join(s.dir, "before"))
	back.serve().Ready().Player("ann").Has("name", `"Annika of the Hill"`)
}

func upgradeTwoNodes(t *testing.T, first string, setup ledgertest.Setup) {
	log, views := setup.Prepare(t).URLs(t)
	s := newShell(t)
	c := s.using(first).startCluster(log, views)
	load := startLoad(t, c.nodes[0].Ready(), c.nodes[1].Ready())
	load.progress()
	replace := func(i int, by shell) {
		c.nodes[i].terminate()
		c.shell = by
		c.restart(i)
		load.progress()
	}

	replace(0, s)
	if setup.Views == ledgertest.Postgres {
		ledgertest.Eventually(t, "the old node leaves the migrated views alone", func() bool {
			return c.nodes[1].Get("players/p0").Status == 503
		})
		c.nodes[1].Get("players/p0").Fails(503, "unavailable", "upgrade starledger")
	} else {
		// Each build takes a turn as the writer, with the other following.
		replace(1, s.using(first))
		replace(0, s)
		for i, node := range c.nodes {
			node.Send("register-player", `{"player":"via-%d","name":"Side by side"}`, i).OK()
			c.nodes[1-i].Player(fmt.Sprint("via-", i)).Has("name", `"Side by side"`)
		}
	}
	replace(1, s)
	raiseAndVerify(s, c.nodes[0], load)

	// The log now has blocks, which the first release must not take for its end.
	late := s.using(first).with("STARLEDGER_LOG="+log, "STARLEDGER_KEY_DIR=keys", "STARLEDGER_DATA=late")
	contains(t, late.fails("serve", "--listen", "127.0.0.1:0"), "upgrade starledger")
	contains(t, late.fails("backup", "cut-short"), "cannot be used")
}
