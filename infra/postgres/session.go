package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"
)

// commonSettings hold on every connection, whatever the server or role says.
var commonSettings = map[string]string{
	"standard_conforming_strings":   "on",
	"default_transaction_isolation": "read committed",
	// Compiling takes far longer than any of these queries.
	"jit": "off",
	// A plan is kept for as long as its connection. One that was made while a table
	// was empty would go on scanning it.
	"enable_seqscan": "off",
	// One that suits the average player would fetch and sort all of a veteran's rows to find the last.
	"enable_bitmapscan": "off",
	// The server drops the connections of a machine that vanished within a minute.
	"tcp_keepalives_idle":     "30",
	"tcp_keepalives_interval": "10",
	"tcp_keepalives_count":    "3",
	// This marks a session as taken by one of the ledger's connections.
	"starledger.taken": "on",
}

// takeSession applies settings, given as a JSON object, unless the session is taken.
// They are not sent as start-up parameters, because PgBouncer refuses those.
const takeSession = `
select pg_backend_pid(), count(set_config(key, value, false)) > 0 from json_each_text($1::text::json)
where current_setting('starledger.taken', true) is distinct from 'on'`

// backendKey is where a connection keeps the process id of its backend. The id that
// it was told when it connected may be one that a pooler made up.
const backendKey = "backend"

func backendOf(conn *pgx.Conn) uint32 { return conn.PgConn().CustomData()[backendKey].(uint32) }

var errSharedSession = errors.New("a pooler gave one session to two connections; " +
	"give PgBouncer pool_mode = session and its default server_reset_query, or connect directly")

// startSession makes a new connection ready for its purpose.
func (p purpose) startSession(ctx context.Context, conn *pgx.Conn) error {
	if encoding := conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database has encoding %s; use one with encoding UTF8", encoding)
	}
	if err := p.applySettings(ctx, conn); err != nil || p.prepare == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, p.timeout) // The pool connects without the caller's deadline.
	defer cancel()
	return p.prepare(ctx, conn)
}

func (p purpose) applySettings(ctx context.Context, conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	settings := map[string]string{"statement_timeout": milliseconds(p.timeout)}
	maps.Copy(settings, commonSettings)
	maps.Copy(settings, p.settings)
	object, _ := json.Marshal(settings) // A map of strings always encodes.
	var pid uint32
	var applied bool
	err := conn.QueryRow(ctx, takeSession, pgx.QueryExecModeExec, string(object)).Scan(&pid, &applied)
	if err == nil && !applied {
		return errSharedSession
	}
	conn.PgConn().CustomData()[backendKey] = pid
	return err
}
