package processes

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"starledger/cmd/e2e/ledgertest"
)

func TestAnOperatorWorksInBulkAndOnTime(t *testing.T) {
	s, game := newShell(t), ledgertest.SmallGame().With("trades: {fee: 1}")
	p := s.serve("--rules", game.Dir(t))
	s = s.with("STARLEDGER_URL="+p.URL, "STARLEDGER_KEY="+p.NewKey("admin").Key)
	wantStars := func(player string, want int64) {
		t.Helper()
		if got := p.Stars(player); got != want {
			t.Errorf("%s has %d stars, want %d", player, got, want)
		}
	}
	p.Register("ann", "bob")
	must(t, os.WriteFile(filepath.Join(s.dir, "outage.csv"), []byte("player;stars\r\nann;50\r\n007;20\r\n"), 0o600))
	grant := []string{"bulk", "grant", "outage.csv", "--reason", "outage", "--refused", "left.csv"}
	contains(t, s.ok(append(grant, "--dry-run")...), "70 stars", "1 would be done and 1 refused", "1 unknown_player")
	wantStars("ann", 0)
	for _, want := range []string{"refused 1 row, now in left.csv", "done already"} {
		report, warnings, exit := s.run(grant...)
		contains(t, fmt.Sprint(report, warnings, "exit ", exit), "1 done, 1 refused", want, "exit 1")
	}
	contains(t, s.fails("bulk", "grant", "left.csv", "--reason", "outage", "--refused", "./left.csv"), "would replace it")
	// The next file has the same rows, and is another job.
	_, _, exit := s.run("bulk", "grant", "left.csv", "--reason", "outage", "--refused", "still-left.csv")
	if exit != 1 {
		t.Errorf("a job with a refused row exits with %d", exit)
	}
	p.Register("007")
	for range 2 {
		contains(t, s.ok("bulk", "grant", "still-left.csv", "--reason", "outage"), "1 done, 0 refused")
	}
	must(t, os.WriteFile(filepath.Join(s.dir, "summed.csv"), []byte("player,stars\nann,5\nTotal,5\n"), 0o600))
	contains(t, s.fails("bulk", "grant", "summed.csv", "--dry-run"), "line 3", "looks like a total")
	wantStars("ann", 50)
	wantStars("007", 20)

	p.Win("bob", 1, "S")
	p.Win("bob", 1, "A")
	search := []string{"bulk", "grant", "--command", "finish-duel", "--each", "stars=100", "--reason", "r"}
	s.ok(search...)
	p.Win("ann", 1, "D")
	contains(t, s.ok(search...), "1 done")
	wantStars("bob", 109)
	wantStars("ann", 51)
	void := []string{"bulk", "void", "--player", "bob", "--type", "DuelEnded", "--reason", "r"}
	contains(t, s.ok(append(void, "--dry-run")...), "9 stars and 2 cards")
	s.ok(void...)
	wantStars("bob", 100)
	contains(t, s.ok("jobs", "list"), "outage.csv", "commits?player=bob")

	s.ok("rules", "publish", game.Replacing("fee: 1", "fee: 2").Dir(t))
	_, warnings, _ := s.run("rules", "publish", game.Dir(t), "--effective-at", "2999-01-01T00:00:00Z")
	contains(t, warnings, "undoes a change of version 2", "trades.fee: 1 -> 2")
	contains(t, s.ok("rules", "versions"), "waiting", "2999-01-01")
	contains(t, s.ok("rules", "withdraw"), "Withdrew")
	_, warnings, _ = s.run("rules", "check", game.Replacing("fee: 1", "fee: 1000000").Dir(t))
	contains(t, warnings, "Warning: trades.fee", "nobody can trade")
	s.ok("export", "--output", "log.jsonl")
	s.ok("verify", "log.jsonl")
}
