package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/storetest/logtest"
	"starledger/infra/storetest/pgtest"
	"starledger/projections"
)

// TestFaults runs its cases in turn, since some of them affect the whole server.
func TestFaults(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	for _, c := range []struct {
		name string
		run  func(t *testing.T, url string)
	}{
		{"nodes set up at once", nodesSetUpAtOnce},
		{"a newer schema is refused", newerSchemaIsRefused},
		{"missing history is damage", missingHistoryIsDamage},
		{"rows beyond the head are damage", rowsBeyondTheHeadAreDamage},
		{"the first release reads up to the raise", firstReleaseReadsUpToTheRaise},
		{"a role needs only its own schemas", plainRole},
		{"an admin reads the views", adminReadsViews},
		{"a commit is hidden until a standby has it", waitsForStandby},
		{"the server restarts", func(t *testing.T, url string) { serverRestarts(t, server, url) }},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, server.NewDatabase(t)) })
	}
}

func adminRuns(t *testing.T, admin *pgx.Conn, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := admin.Exec(context.Background(), statement)
		must(t, err)
	}
}

func mentions(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func nodesSetUpAtOnce(t *testing.T, url string) {
	var nodes errgroup.Group
	for i := range 6 {
		log := openTestLog(t, url)
		nodes.Go(func() error {
			return log.Append(t.Context(), fmt.Sprint("realm-", i), commit.Mark{}, logtest.Records(commit.Mark{}, 1))
		})
	}
	must(t, nodes.Wait())
}

func newerSchemaIsRefused(t *testing.T, url string) {
	_, err := openTestLog(t, url).Realms(t.Context())
	must(t, err)
	adminRuns(t, connectAdmin(t, url), "insert into starledger.migrations (version) values (99)")
	_, err = openTestLog(t, url).Realms(t.Context())
	mentions(t, err, "version 99")
	mentions(t, err, "upgrade starledger")
}

func missingHistoryIsDamage(t *testing.T, url string) {
	log := openTestLog(t, url)
	var head commit.Mark
	for i := range 12 {
		records := logtest.RecordsOfFormat(commit.FirstFormat+i/6, head, 1)
		must(t, log.Append(t.Context(), "main", head, records))
		head = records[0].Mark()
	}
	adminRuns(t, connectAdmin(t, url),
		"delete from starledger.commits where position in (1, 4)",
		"update starledger.commits set line = left(line, 40) where position = 6",
		"delete from starledger.blocks where position in (8, 12)",
		"update starledger.blocks set data = substr(data, 1, 40) where position = 10")
	for _, position := range []int64{1, 4, 6, 8, 10, 12} {
		_, err := log.Read(t.Context(), "main", position-1, 100)
		if damage, ok := errors.AsType[*commit.DamageError](err); !ok || damage.Position != position {
			t.Errorf("got %v, want damage at %d", err, position)
		}
	}
	if records, err := log.Read(t.Context(), "main", 1, 100); len(records) != 2 {
		t.Errorf("got %d records before the gap: %v", len(records), err)
	}
}

func rowsBeyondTheHeadAreDamage(t *testing.T, url string) {
	log := openTestLog(t, url)
	records := logtest.Records(commit.Mark{}, 9)
	must(t, log.Append(t.Context(), "main", commit.Mark{}, records))
	adminRuns(t, connectAdmin(t, url), fmt.Sprintf("update starledger.realms set position = 1, hash = decode('%s', 'hex')", records[0].Hash))
	mentions(t, log.Append(t.Context(), "main", records[0].Mark(), logtest.Records(records[0].Mark(), 1)), "beyond its recorded head")
}

// The first release knows only the first migration, its function and its table of lines.
func firstReleaseReadsUpToTheRaise(t *testing.T, url string) {
	ctx, admin := t.Context(), connectAdmin(t, url)
	adminRuns(t, admin, fmt.Sprintf(migrationScript, 1, 1, createLog))
	var none commit.Mark
	history := logtest.RecordsOfFormat(commit.FirstFormat, none, 4)
	history = append(history, logtest.Records(history[3].Mark(), 4)...)
	var lines []string
	for _, record := range history {
		lines = append(lines, string(record.AppendLine(nil)))
	}
	_, err := admin.Exec(ctx, "select starledger.append('main', 0, $1, $2, $3)", none.Hash[:], history[1].Hash[:], lines[:2])
	must(t, err)

	log := openTestLog(t, url)
	must(t, log.Append(ctx, "main", history[1].Mark(), history[2:4]))
	must(t, log.Append(ctx, "main", history[3].Mark(), history[4:6]))
	must(t, log.Append(ctx, "main", history[5].Mark(), history[6:]))
	var seen []string
	var version int
	must(t, admin.QueryRow(ctx, "select array(select line from starledger.commits order by position), max(version) from starledger.migrations").
		Scan(&seen, &version))
	if !slices.Equal(seen, lines[:5]) || version != 1 {
		t.Errorf("the first release finds version %d, and the lines %q", version, seen)
	}
	if all, err := log.Read(ctx, "main", 0, 10); !reflect.DeepEqual(all, history) {
		t.Errorf("read %d commits that differ from those sent: %v", len(all), err)
	}
}

func plainRole(t *testing.T, adminURL string) {
	admin := connectAdmin(t, adminURL)
	adminRuns(t, admin, "create role node login password 'own-secret'",
		"create schema starledger authorization node", "create schema realm_main authorization node")
	address, err := url.Parse(adminURL)
	must(t, err)
	address.User = url.UserPassword("node", "own-secret")
	must(t, putNames(t.Context(), openNames(t, address.String(), "main"), "ana", 1))

	for configured, want := range map[string]string{"off": "on", "remote_write": "on", "remote_apply": "remote_apply"} {
		adminRuns(t, admin, "alter role node set synchronous_commit = "+configured)
		var got string
		must(t, openTestLog(t, address.String()).pool.do(t.Context(), func(ctx context.Context, conn *pgx.Conn) error {
			return conn.QueryRow(ctx, "show synchronous_commit").Scan(&got)
		}))
		if got != want {
			t.Errorf("synchronous_commit %s became %s, want %s", configured, got, want)
		}
	}

	address.User = url.UserPassword("node", "wrong-secret")
	_, err = openTestLog(t, address.String()).Realms(t.Context())
	mentions(t, err, "password authentication failed")
	if strings.Contains(fmt.Sprint(err), "secret") {
		t.Errorf("%q quotes the password", err)
	}
}

func adminReadsViews(t *testing.T, url string) {
	db := openNames(t, url, "eu-west")
	must(t, db.Write(t.Context(), func(tx projections.Tx) error { return tx.Put(t.Context(), namesTable, []any{"a\x00b\xff"}) }))
	var got string
	must(t, connectAdmin(t, url).QueryRow(t.Context(),
		"select concat_ws(', ', name, pg_collation_for(name), pg_typeof(at)) from realm_eu_west.names").Scan(&got))
	if want := "a\uFFFDb\uFFFD, \"C\", timestamp with time zone"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func waitsForStandby(t *testing.T, url string) {
	ctx := guarded(t)
	log := openTestLog(t, url)
	admin := connectAdmin(t, url)
	await := func(query string) {
		for met := false; !met; time.Sleep(10 * time.Millisecond) {
			must(t, admin.QueryRow(ctx, query).Scan(&met))
		}
	}
	_, err := log.Realms(ctx)
	must(t, err)
	adminRuns(t, admin, "alter system set synchronous_standby_names = 'absent'", "select pg_reload_conf()")
	restore := func() { adminRuns(t, admin, "alter system reset synchronous_standby_names", "select pg_reload_conf()") }
	defer restore()
	await("select current_setting('synchronous_standby_names') = 'absent'")
	adminRuns(t, admin, "checkpoint") // The setting takes effect once the checkpointer has read it.

	records := logtest.Records(commit.Mark{}, 2)
	abandoned, abandon := context.WithCancel(ctx)
	appending := start(func() error { return log.Append(abandoned, "main", commit.Mark{}, records) })
	await("select count(*) > 0 from pg_stat_activity where wait_event = 'SyncRep'")
	abandon()
	if err := <-appending; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	time.Sleep(200 * time.Millisecond) // A request to cancel would arrive meanwhile.
	if head, err := log.Head(ctx, "main"); err != nil || head.Position != 0 {
		t.Errorf("the head is at %d before a standby has it: %v", head.Position, err)
	}
	restore()
	must(t, log.Append(ctx, "main", commit.Mark{}, records))
}

func serverRestarts(t *testing.T, server *pgtest.Server, url string) {
	ctx := guarded(t)
	log := openTestLog(t, url)
	db := openNames(t, url, "main")
	records := logtest.Records(commit.Mark{}, 3)
	must(t, log.Append(ctx, "main", commit.Mark{}, records[:2])) // This also syncs the table of names.
	_, err := countNames(ctx, db)
	must(t, err)
	delivered := make(chan struct{})
	follower := openTestLog(t, url)
	following := start(func() error {
		return follower.Follow(ctx, "main", 0, func([]commit.Record) error { close(delivered); return nil })
	})
	<-delivered

	server.Stop()
	mentions(t, <-following, follower.String())
	late := openTestLog(t, url)
	_, err = late.Head(ctx, "main")
	mentions(t, err, late.String())

	// The first calls succeed, though every pooled connection is stale.
	server.Restart()
	must(t, log.Append(ctx, "main", records[1].Mark(), records[2:]))
	must(t, putNames(ctx, db, "ana", 1))
	if count, err := countNames(ctx, db); count != 1 {
		t.Errorf("there are %d names: %v", count, err)
	}
	for _, log := range []*Log{log, follower, late} {
		if got, err := log.Read(ctx, "main", 0, 10); len(got) != len(records) {
			t.Errorf("read %d commits: %v", len(got), err)
		}
	}
}

func TestURLsNeverShowTheirPassword(t *testing.T) {
	for text, valid := range map[string]bool{
		"postgres://ana:secret@127.0.0.1:5433/ledger":                 true,
		"postgresql://ana:sec%40ret@127.0.0.1/ledger?sslmode=disable": true,
		"postgres://ana@127.0.0.1/ledger?password=secret":             true,
		"postgres://ana:secret@127.0.0.1:port/ledger":                 false,
		"postgres://ana:secret@127.0.0.1/ledger?sslmode=odd":          false,
		"postgres://ana@127.0.0.1/ledger?password=secret&sslmode=odd": false,
		"postgres://ana:1/secret@127.0.0.1/ledger":                    false,
		"postgres://ana:1?secret@127.0.0.1/ledger":                    false,
		"postgres://ana:a@secret@127.0.0.1/ledger":                    false,
		"postgres://ana:secret%zz@127.0.0.1/ledger":                   false,
		"postgres://ana:secret":                                       false,
		"mysql://ana:secret@127.0.0.1/ledger":                         false,
	} {
		log, err := OpenLog(text)
		shown := fmt.Sprint(err)
		if err == nil {
			shown = log.String()
			must(t, log.Close())
		}
		if (err == nil) != valid || strings.Contains(shown, "sec") {
			t.Errorf("%s is shown as: %s", text, shown)
		}
	}
}
