package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// lookInterval is how long a call runs before it is first looked at, and the
	// time between looks. Nearly all calls are over sooner, and cost no query.
	lookInterval = 250 * time.Millisecond
	// lookTimeout bounds one look, which a half-open connection would hold up.
	lookTimeout = 2 * time.Second
	// maxStall is how long a backend may wait for its client, without any progress,
	// while it blocks another. With the first look it makes at most 2 seconds.
	maxStall = 1500 * time.Millisecond
)

// backends describes the ledger's backends. One that waits for its client has a
// "stall", which stays the same only for as long as nothing comes from the client.
const backends = `(
	select pid, case when wait_event_type = 'Client'
		then concat_ws(' ', backend_start, state_change, query_start, bytes_processed) end as stall
	from pg_stat_activity left join pg_stat_progress_copy using (pid)
	where starts_with(application_name, '` + application + ` ') and state is not null) as backends`

const (
	selectBackends = `select pid, coalesce(stall, '') from ` + backends + `
		where pid = any(pg_blocking_pids($1) || $1::integer)`
	// The stall is checked again, so that a backend that has woken up is spared.
	endBackend = `select pid, stall from ` + backends + `
		where case when pid = $1 and stall = $2 then pg_terminate_backend(pid) end`
)

type backend struct {
	PID   uint32
	Stall string
}

// watched runs a call on the backend with the given process id, and looks after
// it if it takes long: see watch.
func (s *server) watched(ctx context.Context, pid uint32, call func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(lookInterval, func() { s.watch(ctx, pid, func() { cancel(errTimeout) }) }).Stop()
	err := call(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// watch ends the stalled backends that block pid's, and gives up on pid's own if
// it is not seen to work. The server's timeouts cannot do the first: none runs
// during a COPY's wait for data, or between the messages of one statement.
func (s *server) watch(ctx context.Context, pid uint32, giveUp func()) {
	silence := time.AfterFunc(s.silence, giveUp)
	defer silence.Stop()
	looks := time.NewTicker(lookInterval)
	defer looks.Stop()
	var since map[backend]time.Time
	for ctx.Err() == nil {
		stalls := map[backend]time.Time{}
		for _, b := range s.look(selectBackends, pid) {
			first, seen := since[b]
			switch {
			case b.PID == pid && b.Stall == "":
				silence.Reset(s.silence)
			case b.PID == pid || b.Stall == "":
			case !seen:
				stalls[b] = time.Now()
			case time.Since(first) < maxStall-lookInterval/2: // The looks are not exactly on time.
				stalls[b] = first
			default:
				s.look(endBackend, b.PID, b.Stall)
			}
		}
		since = stalls
		select {
		case <-looks.C:
		case <-ctx.Done():
		}
	}
}

// look runs a query on the watchers' connection. A failure counts as seeing
// nothing: the watched call has a deadline, and reports what is wrong.
func (s *server) look(query string, args ...any) []backend {
	// The call's own context would cost the connection each time a call ends.
	ctx, cancel := context.WithTimeout(s.life, lookTimeout)
	defer cancel()
	rows, _ := s.watchers.connections.Query(ctx, query, args...)
	seen, _ := pgx.CollectRows(rows, pgx.RowToStructByPos[backend])
	return seen
}
