package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"starledger/commands"
)

const (
	oldestVersion = 14
	// latencySamples is how many calls a latency is the median of.
	latencySamples = 9
	// Every read makes a few round trips, and every command waits for a commit.
	slowRoundTrip = 10 * time.Millisecond
	slowCommit    = 25 * time.Millisecond
)

// check looks at one side of a server. It changes nothing that it does not undo.
type check struct {
	name string
	run  func(context.Context, *pgx.Conn) (verdict, error)
}

// verdict is a finding that is yet to be given its check's name.
type verdict = commands.Finding

func ok(format string, args ...any) verdict {
	return verdict{Level: commands.LevelOK, Detail: fmt.Sprintf(format, args...)}
}

func warning(format string, args ...any) verdict {
	return verdict{Level: commands.LevelWarning, Detail: fmt.Sprintf(format, args...)}
}

func failure(format string, args ...any) verdict {
	return verdict{Level: commands.LevelFailure, Detail: fmt.Sprintf(format, args...)}
}

// ExamineLog checks whether a database can hold the log. It may be in use.
func ExamineLog(ctx context.Context, url string) []commands.Finding {
	return examine(ctx, "log", url, []check{
		{"version", checkVersion},
		{"rights", checkLogRights},
		{"append size", checkAppendSize},
		{"durability", checkDurability},
		{"replication", checkReplication},
		{"connections", checkConnections(logConnections + listenConnections + watchConnections)},
		{"read latency", checkRoundTrip},
		{"write latency", checkCommit},
	})
}

// ExamineViews checks whether a database can hold the views. It may be in use.
func ExamineViews(ctx context.Context, url string) []commands.Finding {
	return examine(ctx, "views", url, []check{
		{"version", checkVersion},
		{"rights", checkViewRights},
		{"connections", checkConnections(readConnections + writeConnections + watchConnections)},
		{"read latency", checkRoundTrip},
	})
}

func examine(ctx context.Context, store, url string, checks []check) []commands.Finding {
	p, err := connectToExamine(ctx, store, url)
	if err != nil {
		return []commands.Finding{{Check: "connection", Level: commands.LevelFailure, Detail: err.Error()}}
	}
	defer p.close()
	findings := []commands.Finding{{Check: "connection", Level: commands.LevelOK, Detail: p.name}}
	for _, check := range checks {
		var found verdict
		err := p.do(ctx, func(ctx context.Context, conn *pgx.Conn) (err error) {
			found, err = check.run(ctx, conn)
			return err
		})
		if err != nil {
			found = failure("%v", withAdvice(err))
		}
		found.Check = check.name
		findings = append(findings, found)
	}
	return findings
}

// connectToExamine connects as a node does, but sets nothing up. It makes two
// connections, since that is what shows a pooler that shares sessions.
func connectToExamine(ctx context.Context, store, url string) (*pool, error) {
	s, err := newServer(store, url)
	if err != nil {
		return nil, err
	}
	p, err := s.newPool(purpose{
		name: "doctor", connections: 2, timeout: logTimeout,
		// A check that is paused must not keep a lock from the nodes.
		settings: map[string]string{"idle_in_transaction_session_timeout": milliseconds(maxWriteIdle)},
	})
	if err != nil {
		return nil, err
	}
	ping := func(ctx context.Context, conn *pgx.Conn) error { return conn.Ping(ctx) }
	err = p.do(ctx, func(ctx context.Context, _ *pgx.Conn) error { return p.do(ctx, ping) })
	if err != nil {
		p.close()
		return nil, withAdvice(err)
	}
	return p, nil
}

// withAdvice adds what to do to an error that does not say so itself.
func withAdvice(err error) error {
	_, unconnected := errors.AsType[*pgconn.ConnectError](err)
	switch {
	case unconnected:
		return fmt.Errorf("%w; check that the URL names the primary, an existing database, and a role with its password", err)
	case sqlState(err) == permissionDenied:
		return fmt.Errorf("%w; give all nodes one role, and grant it CREATE on the database", err)
	case sqlState(err) == readOnly:
		return fmt.Errorf("%w; turn default_transaction_read_only off for the role", err)
	case errors.Is(err, errTimeout):
		return fmt.Errorf("%w; check the network, the server's load, and any pooler's limit on connections", err)
	}
	return err
}

func checkVersion(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	var major int
	err := conn.QueryRow(ctx, "select current_setting('server_version_num')::integer / 10000").Scan(&major)
	if major < oldestVersion {
		return failure("PostgreSQL %d is too old; upgrade it to %d or later", major, oldestVersion), err
	}
	return ok("PostgreSQL %s", conn.PgConn().ParameterStatus("server_version")), err
}

// checkConnections checks that the server has room for the connections of one more node.
func checkConnections(needed int) func(context.Context, *pgx.Conn) (verdict, error) {
	const selectFree = `
		select least(
			current_setting('max_connections')::integer - current_setting('superuser_reserved_connections')::integer
				- (select count(*) from others),
			(select nullif(rolconnlimit, -1) from pg_roles where rolname = session_user)
				- (select count(*) from others where usename = session_user),
			(select nullif(datconnlimit, -1) from pg_database where datname = current_database())
				- (select count(*) from others where datname = current_database()))`
	const withOthers = `
		with others as (
			select * from pg_stat_activity where datname is not null and application_name <> current_setting('application_name'))`
	return func(ctx context.Context, conn *pgx.Conn) (verdict, error) {
		var free int
		err := conn.QueryRow(ctx, withOthers+selectFree).Scan(&free)
		if free < needed {
			return warning("%d are free, and one more node takes up to %d; "+
				"raise max_connections, or the connection limit of the role or database", free, needed), err
		}
		return ok("%d are free, and a node takes up to %d", free, needed), err
	}
}

func checkRoundTrip(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	took, err := medianTime(ctx, conn, "select")
	if took > slowRoundTrip {
		return warning("a round trip takes %v, and every read makes a few; move the nodes nearer to the server", took), err
	}
	return ok("a round trip takes %v", took), err
}

func checkCommit(ctx context.Context, conn *pgx.Conn) (verdict, error) {
	if _, err := conn.Exec(ctx, commitDurably); err != nil {
		return verdict{}, err
	}
	// A transaction must write before its commit waits for the disk. This one makes an
	// empty large object and removes it again, which needs no right and leaves nothing.
	took, err := medianTime(ctx, conn, "select lo_unlink(lo_create(0))")
	if took > slowCommit {
		return warning("a durable commit takes %v, and every command waits for one; "+
			"give the write-ahead log a faster disk, or bring the synchronous standby nearer", took), err
	}
	return ok("a durable commit takes %v", took), err
}

func medianTime(ctx context.Context, conn *pgx.Conn, statement string) (time.Duration, error) {
	took := make([]time.Duration, latencySamples)
	for i := range took {
		began := time.Now()
		if _, err := conn.Exec(ctx, statement); err != nil {
			return 0, err
		}
		took[i] = time.Since(began)
	}
	slices.Sort(took)
	return took[len(took)/2].Round(time.Microsecond), nil
}
