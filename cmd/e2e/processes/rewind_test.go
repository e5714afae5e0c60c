//go:build unix

package processes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"starledger/cmd/e2e/ledgertest"
	"starledger/cmd/internal/node"
)

func TestALostEndOfTheEmbeddedLogReplacesTheCommitments(t *testing.T) {
	s := newShell(t).with("STARLEDGER_RULES=" + ledgertest.SmallGame().Dir(t))
	p := s.serve()
	p.Register("ann")
	duel := p.StartDuel("ann", 1)
	must(t, p.cmd.Process.Signal(os.Interrupt))
	<-p.exited

	p = s.serve()
	revealed := p.Finish(duel, "B").Get("result.secret").Str
	p.Player("ann") // Only the views will know that there was more.
	p.kill()
	must(t, os.Remove(filepath.Join(s.dir, defaultData, "log.db-wal")))

	p = s.serve()
	if secret := p.Finish(duel, "B").Get("result.secret").Str; secret == revealed {
		t.Errorf("the duel was played again on the secret %s", secret)
	}
	p.logs("the log has gone back")
	p.CheckDraw(duel.Get("result.duel").Str)
	s.at(p).ok("export", "-o", "log.jsonl")
	s.ok("verify", "log.jsonl")
}

// loseCommitsAfter sets a PostgreSQL log back to a position at which an append ended.
func loseCommitsAfter(p *process, db *pgx.Conn, position int64) {
	hash := p.Get("export?after=%d&until=%d", position-1, position).OK().Get("hash").Str
	_, err := db.Exec(p.T.Context(), fmt.Sprintf(`delete from starledger.commits where position > %[1]d;
		delete from starledger.blocks where position > %[1]d;
		update starledger.realms set position = %[1]d, hash = decode('%[2]s', 'hex')`, position, hash))
	must(p.T, err)
}

func TestAfterAFailoverToALaggingReplicaAReadIsTrueOr503(t *testing.T) {
	log, _ := ledgertest.Setup{Log: ledgertest.Postgres}.Prepare(t).URLs(t)
	c := startCluster(t, log, "")
	db, err := pgx.Connect(t.Context(), log)
	must(t, err)
	t.Cleanup(func() { _ = db.Close(t.Context()) })
	c.nodes[0].Ready().Register("ann")
	duel := c.nodes[1].Ready().StartDuel("ann", 1)
	revealed := c.nodes[0].Finish(duel, "S").Get("result.secret").Str
	for _, node := range c.nodes {
		node.Player("ann").Has("stars", "5")
	}

	loseCommitsAfter(c.nodes[0], db, duel.Get("position").Int())
	for _, node := range c.nodes {
		ledgertest.Eventually(t, "the node answers again", func() bool {
			read := node.Get("players/ann")
			return !read.Transient() && read.OK().Has("stars", "0").Status == 200
		})
	}
	var again ledgertest.Response
	ledgertest.Eventually(t, "the duel is finished again", func() bool {
		again = c.nodes[0].SendKeyed("again", "finish-duel", `{"duel":%s,"outcome":"loss"}`, duel.Get("result.duel").Raw)
		return !again.Transient()
	})
	if again.OK().Get("result.secret").Str == revealed {
		t.Errorf("the duel was played again on the secret %s", revealed)
	}
}

func TestACheckpointShowsImportThatAnExportWasCut(t *testing.T) {
	s := newShell(t)
	p := s.serve()
	p.Register("ann")
	s.write("early.txt", s.at(p).ok("checkpoint"))
	p.Register("bob")
	s.write("last.txt", s.at(p).ok("checkpoint"))
	s.write("whole.jsonl", s.at(p).ok("export"))
	lines := strings.SplitAfter(s.read("whole.jsonl"), "\n")
	s.write("cut.jsonl", strings.Join(lines[:2], ""))
	s.write("foreign.txt", s.at(s.serve("--data", "foreign")).ok("checkpoint"))

	contains(t, s.fails("import", "cut.jsonl", "--data", "a", "--checkpoint", "last.txt"), "nothing was imported", "reached commit 3")
	contains(t, s.fails("import", "whole.jsonl", "--data", "a", "--checkpoint", "foreign.txt"), "not from this realm")
	contains(t, s.notes("import", "whole.jsonl", "--data", "a", "--checkpoint", "last.txt"), "matches the export's last commit")
	contains(t, s.notes("import", "whole.jsonl", "--data", "b", "--checkpoint", "early.txt"), "up to 2", "cannot tell")
	contains(t, s.notes("import", "cut.jsonl", "--data", "c"), "Without --checkpoint, import cannot tell")
}

// This follows "A realm whose time is ahead" in docs/recovery.md.
func TestTheWayBackForARealmWhoseTimeIsAhead(t *testing.T) {
	s := newShell(t).with("STARLEDGER_KEY_DIR=keys")
	options := node.Options{Data: filepath.Join(s.dir, defaultData), Keys: filepath.Join(s.dir, "keys"), Listen: "127.0.0.1:0"}
	l := ledgertest.Serve(t, options)
	l.Register("ann")
	l.Grant("ann", 7)
	l.Options.ClockError = 365 * 24 * time.Hour
	l.Restart()
	l.Grant("ann", 1)
	l.Stop()

	p := s.serve()
	p.logs("clock_ahead=")
	contains(t, p.Get("status").OK().Get("clock_ahead").Str, "87")
	contains(t, p.Get("/metrics").Body, `clock_ahead_seconds{realm="main"} 3.15`)
	p.Order("freeze", "ann", `,"duration":"1s"`).OK()
	ledgertest.Eventually(t, "the freeze ends", func() bool { return p.Get("commits?command=expire").Get("items.#").Int() > 0 })

	first := s.at(p).ok("get", "commits?order=oldest&limit=1&from="+time.Now().UTC().Format(time.RFC3339Nano))
	s.at(p).ok("export", "--output", "all.jsonl")
	s.at(p).ok("export", "--until", fmt.Sprint(gjson.Get(first, "items.0.position").Int()-1), "--output", "before.jsonl")
	p.kill()
	s.ok("import", "before.jsonl", "--data", "mended")
	p = s.serve("--data", "mended")
	p.Get("status").OK().Has("clock_ahead", "")
	p.Player("ann").Has("stars", "7")
	if at := p.Grant("ann", 1).Get("at").Time(); time.Since(at).Abs() > time.Hour {
		t.Errorf("a command is made at %s", at)
	}
}
