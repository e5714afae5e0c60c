package postgres

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
	"starledger/infra/storetest/logtest"
	"starledger/infra/storetest/pgtest"
)

// finds checks that a check has a level and mentions a text.
func finds(t *testing.T, findings []commands.Finding, check string, level commands.Level, text string) {
	t.Helper()
	for _, found := range findings {
		if found.Check == check && found.Level == level && strings.Contains(found.Detail, text) {
			return
		}
	}
	t.Errorf("want %s for %s with %q, got %+v", level, check, text, findings)
}

func findsNoFailure(t *testing.T, findings []commands.Finding) {
	t.Helper()
	for _, found := range findings {
		if found.Level == commands.LevelFailure {
			t.Errorf("%+v", found)
		}
	}
	finds(t, findings, "rights", commands.LevelOK, "the role can")
}

// asRole creates a plain role, and returns the URL of the same database for it.
func asRole(t *testing.T, adminURL, role string) string {
	adminRuns(t, connectAdmin(t, adminURL), "create role "+role+" login password 'own-secret'")
	address, err := url.Parse(adminURL)
	must(t, err)
	address.User = url.UserPassword(role, "own-secret")
	return address.String()
}

// TestExamine runs its cases in turn, since some of them affect the whole server.
func TestExamine(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	for _, c := range []struct {
		name string
		run  func(t *testing.T, url string)
	}{
		{"it leaves nothing", examiningLeavesNothing},
		{"rights", examineRights},
		{"the log's tables", examineTables},
		{"the server's settings", examineSettings},
		{"no connection", examineNoConnection},
		{"a pooler", func(t *testing.T, url string) {
			findsNoFailure(t, ExamineLog(t.Context(), server.Pooled(t, url, "session")))
			findings := ExamineLog(t.Context(), server.Pooled(t, url, "transaction"))
			finds(t, findings, "connection", commands.LevelFailure, "pool_mode = session")
		}},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, server.NewDatabase(t)) })
	}
}

func examiningLeavesNothing(t *testing.T, url string) {
	ctx := t.Context()
	admin := connectAdmin(t, url)
	leavesAlone := func(query string) {
		t.Helper()
		var before, after string
		must(t, admin.QueryRow(ctx, query).Scan(&before))
		findsNoFailure(t, ExamineLog(ctx, url))
		findsNoFailure(t, ExamineViews(ctx, url))
		must(t, admin.QueryRow(ctx, query).Scan(&after))
		if before != after {
			t.Errorf("%s gave %s before, and %s after", query, before, after)
		}
	}
	leavesAlone(`select concat_ws(' ', (select count(*) from pg_namespace), (select count(*) from pg_class),
		(select count(*) from pg_largeobject_metadata))`)
	must(t, openTestLog(t, url).Append(ctx, "main", commit.Mark{}, logtest.Records(commit.Mark{}, 2)))
	leavesAlone("select concat_ws(' ', (select count(*) from starledger.realms), (select count(*) from starledger.commits), " +
		"(select count(*) from starledger.blocks))")
}

func examineRights(t *testing.T, url string) {
	ctx := t.Context()
	admin := connectAdmin(t, url)
	plain := asRole(t, url, "plain")
	finds(t, ExamineLog(ctx, plain), "rights", commands.LevelFailure, "grant it CREATE")
	finds(t, ExamineViews(ctx, plain), "rights", commands.LevelFailure, "grant it CREATE")

	adminRuns(t, admin, "create schema starledger authorization plain", "create schema realm_main authorization plain")
	findsNoFailure(t, ExamineLog(ctx, plain))
	finds(t, ExamineViews(ctx, plain), "rights", commands.LevelWarning, "a new realm or a rebuild will fail")

	adminRuns(t, admin, "alter role plain connection limit 8", "alter role plain set default_transaction_read_only = on")
	findings := ExamineLog(ctx, plain)
	finds(t, findings, "connections", commands.LevelWarning, "takes up to 9")
	finds(t, findings, "rights", commands.LevelFailure, "default_transaction_read_only")
	adminRuns(t, admin, "alter role plain connection limit -1", "alter role plain reset all")

	// A node with another role has been here.
	_, err := openTestLog(t, url).Realms(ctx)
	must(t, err)
	openNames(t, url, "main")
	finds(t, ExamineLog(ctx, plain), "rights", commands.LevelFailure, "give all nodes one role")
	finds(t, ExamineViews(ctx, plain), "rights", commands.LevelFailure, "another role owns realm_main")
}

func examineTables(t *testing.T, url string) {
	ctx := t.Context()
	admin := connectAdmin(t, url)
	must(t, migrate(ctx, admin))
	adminRuns(t, admin, "alter table starledger.commits set unlogged", "alter table starledger.blocks add check (position < 500)")
	findings := ExamineLog(ctx, url)
	finds(t, findings, "durability", commands.LevelFailure, "a crash would empty")
	finds(t, findings, "rights", commands.LevelOK, "")
	finds(t, findings, "append size", commands.LevelFailure, "check constraint")

	adminRuns(t, admin, "insert into starledger.migrations (version) values (99)")
	finds(t, ExamineLog(ctx, url), "rights", commands.LevelFailure, "upgrade starledger")
}

func examineSettings(t *testing.T, url string) {
	ctx := guarded(t)
	admin := connectAdmin(t, url)
	awaitSetting := func(name, value string) {
		adminRuns(t, admin, "alter system set "+name+" = '"+value+"'", "select pg_reload_conf()")
		for got := "?"; got != value; time.Sleep(10 * time.Millisecond) {
			must(t, admin.QueryRow(ctx, "show "+name).Scan(&got))
		}
	}
	for _, c := range []struct {
		name, bad, good string
		check           func(context.Context, *pgx.Conn) (verdict, error)
		level           commands.Level
	}{
		{"fsync", "off", "on", checkDurability, commands.LevelFailure},
		{"full_page_writes", "off", "on", checkDurability, commands.LevelWarning},
		{"synchronous_standby_names", "absent", "", checkReplication, commands.LevelFailure},
	} {
		awaitSetting(c.name, c.bad)
		finds(t, examine(ctx, "log", url, []check{{c.name, c.check}}), c.name, c.level, c.name)
		awaitSetting(c.name, c.good)
	}

	// A connection for replication counts as a standby from the moment that it opens.
	standby, err := pgconn.Connect(ctx, url+"&replication=true")
	must(t, err)
	defer func() { must(t, standby.Close(ctx)) }()
	finds(t, ExamineLog(ctx, url), "replication", commands.LevelWarning, "a failover can lose answered commands")
}

func examineNoConnection(t *testing.T, url string) {
	wrong := strings.Replace(asRole(t, url, "stranger"), "own-secret", "wrong-secret", 1)
	findings := ExamineLog(t.Context(), wrong)
	finds(t, findings, "connection", commands.LevelFailure, "a role with its password")
	if len(findings) != 1 || strings.Contains(findings[0].Detail, "secret") {
		t.Errorf("want one finding, without the password: %+v", findings)
	}
	finds(t, ExamineViews(t.Context(), "postgres://ana:a@b@127.0.0.1/ledger"), "connection", commands.LevelFailure, "percent-encoded")
}
