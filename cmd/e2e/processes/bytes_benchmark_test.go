//go:build linux

package processes

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"starledger/cmd/e2e/ledgertest"
)

// BenchmarkBytes measures what each kind of work adds to each store. Commits that share
// a write take less of the log, so transfers are also sent by one client alone.
func BenchmarkBytes(b *testing.B) {
	const players, few = 3000, "10"
	for _, setup := range ledgertest.Setups[:2] {
		b.Run(setup.String(), func(b *testing.B) {
			log, views := setup.Prepare(b).URLs(b)
			d := &disk{shell: serverShell(b).with("STARLEDGER_LOG="+log, "STARLEDGER_VIEWS="+views), b: b, database: views}
			work := func(count int, args ...string) figures {
				return d.after(append(args, "--players", fmt.Sprint(players), "--count", fmt.Sprint(count))...)
			}
			before := d.after("--rules", *benchRules, "--players", few, "--count", "1", "player")
			add := func(name string, count int, after figures) {
				report(b, name, growth(before, after, count))
				before = after
			}
			// These come first, or PostgreSQL would fit them into the gaps between larger rows.
			add("transfer-alone", players, d.after("transfers", "--clients", "1", "--players", few, "--count", fmt.Sprint(players)))
			start := before
			add("player", players, work(1, "player"))
			add("transfer-in-batches", 8*players, work(8*players, "batches"))
			// A player took two commits, so each now has ten.
			report(b, "commit-of-those-two", growth(start, before, 10*players))
			add("transfer-of-64-clients", 4*players, work(4*players, "transfers"))
			add("won-duel", players, work(players, "duels"))
		})
	}
}

// serverShell returns a shell that serves with this build, or with the one of -beside.
func serverShell(b *testing.B) shell {
	if *benchBeside != "" {
		return newShell(b).using(*benchBeside)
	}
	return newShell(b)
}

// growth returns the bytes that each of count things added to each store, and to all.
func growth(before, after figures, count int) figures {
	added := figures{}
	for part := range after {
		added[part+"-B"] = (after[part] - before[part]) / float64(count)
		added["all-B"] += added[part+"-B"]
	}
	return added
}

// disk is the stores of one ledger. database is empty unless they are in PostgreSQL.
type disk struct {
	shell
	b        *testing.B
	database string
}

// after runs `starledger bench`, and returns the size of each store. It stops the server
// first, which empties the write-ahead logs and saves the key index and the snapshots.
func (d *disk) after(args ...string) figures {
	server := d.serve()
	server.Ready()
	newShell(d.b).at(server).bench(append(args, "--duration", "1h")...)
	server.interrupt()

	sizes := figures{"log": 0, "views": 0, "index": 0, "snapshots": 0}
	data := os.DirFS(filepath.Join(d.dir, defaultData))
	must(d.b, fs.WalkDir(data, ".", func(path string, entry fs.DirEntry, err error) error {
		part, _, _ := strings.Cut(strings.ReplaceAll(path, ".", "/"), "/")
		if _, counted := sizes[part]; err != nil || !counted || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			sizes[part] += float64(info.Size())
		}
		return err
	}))
	if d.database != "" {
		const selectSize = "select sum(pg_total_relation_size(relid))::float from pg_stat_user_tables where schemaname = $1"
		sizes["log"] = queryFigure(d.b, d.database, selectSize, "starledger")
		sizes["views"] = queryFigure(d.b, d.database, selectSize, "realm_bench")
	}
	return sizes
}

func queryFigure(b *testing.B, database, query string, args ...any) (figure float64) {
	conn, err := pgx.Connect(b.Context(), database)
	must(b, err)
	must(b, conn.QueryRow(b.Context(), query, args...).Scan(&figure))
	must(b, conn.Close(b.Context()))
	return figure
}
