//go:build unix

package processes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
)

func TestAFeedMovesBetweenNodesAndEndsOnEitherWhenItsKeyIsRevoked(t *testing.T) {
	eachSharedSetup(t, func(t *testing.T, log, views string) {
		c := startCluster(t, log, views)
		server := c.nodes[0].Ready().NewKey("server")
		c.nodes[1].Ready().Register("ann")
		feed := server.Feed("")
		for i := range 10 {
			a, b := c.nodes[i%2], c.nodes[1-i%2]
			missed := a.Grant("ann", 1).Get("position").Raw
			// Whichever node follows, it knows a position that the other has just given out.
			fresh := b.As(server.Key).Feed("")
			feed = feed.Resume(b.URL)
			live := a.Grant("ann", 1).Get("position").Raw
			feed.Next().Has("position", missed)
			feed.Next().Has("position", live)
			fresh.Next().Has("position", live)
			fresh.Cut()
		}
		feeds := []*ledgertest.Feed{c.nodes[0].As(server.Key).Feed(""), c.nodes[1].As(server.Key).Feed("")}
		c.nodes[0].Send("revoke-key", `{"id":%q}`, strings.Split(server.Key, "_")[2]).OK()
		for i, feed := range feeds {
			if commits, cause := feed.Rest(); len(commits) > 0 || cause != "revoked" {
				t.Errorf("on node %d, a revoked key got %v and the end %q", i, commits, cause)
			}
		}
	})
}

// slowCommit holds a transaction that stores the name of the player "slow" open at its
// commit, for as long as the test has the advisory lock.
const slowCommit = `
create function slow_commit() returns trigger language plpgsql as $$ begin perform pg_advisory_xact_lock(77); return null; end $$;
create constraint trigger slow_commit after insert on starledger.personal_keys deferrable initially deferred
	for each row when (new.player = 'slow') execute function slow_commit();
select pg_advisory_lock(77)`

// startOnPostgres starts two nodes, and connects to their database.
func startOnPostgres(t *testing.T) (*cluster, *pgx.Conn) {
	log, views := sharedSetups[0].Prepare(t).URLs(t)
	c := startCluster(t, log, views)
	c.nodes[0].Ready()
	c.nodes[1].Ready()
	db, err := pgx.Connect(t.Context(), log)
	must(t, err)
	t.Cleanup(func() { _ = db.Close(t.Context()) })
	return c, db
}

func TestNoReaderSkipsTheCommitOfASlowWriter(t *testing.T) {
	c, db := startOnPostgres(t)
	exec := func(sql string) {
		_, err := db.Exec(t.Context(), sql)
		must(t, err)
	}
	const blocked = `select count(*) >= $1 from pg_stat_activity where wait_event_type = 'Lock' and query like '%select starledger.append%'`
	waiting := func(count int) func() bool {
		return func() (reached bool) {
			must(t, db.QueryRow(t.Context(), blocked, count).Scan(&reached))
			return reached
		}
	}
	c.nodes[0].Send("register-player", `{"player":"named","name":"First"}`).OK() // This creates the table of keys.
	exec(slowCommit)
	writer := c.writer()
	slow, other := c.nodes[writer], c.nodes[1-writer]
	feeds := []*ledgertest.Feed{slow.Feed("after=0"), other.Feed("after=0")}
	load := startLoad(t, slow.Caller, other.Caller)
	load.progress()

	go slow.Send("register-player", `{"player":"slow","name":"Slow"}`)
	ledgertest.Eventually(t, "the writer's commit is held up", waiting(1))
	slow.pause()
	ledgertest.Eventually(t, "the other node tries to write as well", waiting(2))
	exec(`select pg_advisory_unlock(77)`)
	ledgertest.Eventually(t, "the other node writes", func() bool {
		return other.SendKeyed("next", "register-player", `{"player":"next"}`).Status == 200
	})
	slow.resume()
	load.progress()
	load.stop()

	var stored []string
	for _, hash := range gjson.Get(other.Get("export").OK().Body, "..#.hash").Array() {
		stored = append(stored, hash.Str)
	}
	for i, feed := range feeds {
		var hashes []string
		var sawSlow, elections int
		for len(hashes) < len(stored) {
			commit := feed.Next()
			hashes = append(hashes, commit.Get("hash").Str)
			sawSlow += len(commit.Get(`players.#(=="slow")#`).Array())
			elections += len(commit.Get(`events.#(type=="WriterElected.v1")#`).Array())
		}
		if !slices.Equal(hashes, stored) || sawSlow != 1 || elections < 2 {
			t.Errorf("feed %d differs from the log, or has the slow commit %d times and %d writers", i, sawSlow, elections)
		}
	}
}

func TestRestoringTheLogUnderRunningNodesEndsTheirFeeds(t *testing.T) {
	c, db := startOnPostgres(t)
	feeds := []*ledgertest.Feed{c.nodes[0].Feed(""), c.nodes[1].Feed("")}
	c.nodes[0].Register("ann", "bob", "cy")
	for _, feed := range feeds {
		feed.Take(3)
	}
	loseCommitsAfter(c.nodes[0], db, 1)
	for i, feed := range feeds {
		if commits, cause := feed.Rest(); len(commits) > 0 || cause != "diverged" {
			t.Errorf("feed %d got %v and the end %q", i, commits, cause)
		}
	}
}

func TestTailFollowsThroughARestart(t *testing.T) {
	s := newShell(t)
	p := s.serve("--rules", ledgertest.SmallGame().Dir(t))
	s = s.with("STARLEDGER_URL=" + p.URL)
	p.Register("ann", "bob")

	var output ledgertest.Logs
	follower := s.command(t.Context(), "tail", "--player", "ann")
	follower.Stdout, follower.Stderr = &output, &output
	must(t, follower.Start())
	shows := func(text string) {
		ledgertest.Eventually(t, "tail shows "+text, func() bool { return strings.Contains(output.String(), text) })
	}
	shows("Following after position 3.")
	p.Grant("bob", 1)
	p.Send("grant", `{"player":"ann","stars":7,"reason":"two\nlines \u202e"}`).OK()
	shows(`reason="two\nlines \u202e"`)
	p.kill()
	p = s.serve("--listen", p.address())
	p.Grant("ann", 8)
	shows("stars=8")
	must(t, follower.Process.Signal(os.Interrupt))
	must(t, follower.Wait())
	contains(t, output.String(), "grant by root\n    AssetsMoved ", "to=ann stars=7", "Reconnecting", "Resumed.")
	if text := output.String(); strings.Count(text, "AssetsMoved") != 2 {
		t.Errorf("tail printed:\n%s", text)
	}

	lines := s.ok("tail", "--after", "0", "--topic", "players,books", "--json", "--count", "3")
	if got := fmt.Sprint(gjson.Get(lines, "..#.position")); got != "[2,3,4]" {
		t.Errorf("the positions are %s in %s", got, lines)
	}
	contains(t, s.fails("tail", "--after", "99"), "position_beyond_head")
	contains(t, s.fails("tail", "--topic", "cards"), "the topics are")
}
