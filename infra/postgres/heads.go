package postgres

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// Followers poll while there are commits, and otherwise wait to be told of one. A NOTIFY
// in each append would be quicker, but makes all commits of a server take turns.
const (
	// headPoll is how often the heads of all followed realms are read, in one query.
	// It is the most that following adds to the delay of another node's commit.
	headPoll = 20 * time.Millisecond
	// announceEvery is the least time between two notifications from a node that appends.
	announceEvery = time.Second
	// alertFor is how long polling goes on after one, or after a commit was found. It covers
	// the appends up to the next.
	alertFor = 2 * announceEvery
	// quietPoll finds a server that is away, and the commit of a node that died before it could tell.
	quietPoll = time.Second

	channel = "starledger_appends"
)

// heads wakes followers when their realm has grown.
type heads struct {
	// listener has the one connection that polls, and pool those that notify.
	pool, listener *pool

	mu          sync.Mutex
	followers   map[string][]*follower
	polling     bool
	announcedAt time.Time
}

type follower struct {
	realm string
	after atomic.Int64
	// told is false while a node of the first release may write the realm. That one announces nothing.
	told atomic.Bool
	// woken keeps one signal, so none is lost between a read and the wait.
	woken chan struct{}
}

func listen(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "listen "+channel)
	return err
}

// announce has every node poll for a while. It does not wait for the server.
func (h *heads) announce() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.announcedAt) < announceEvery {
		return
	}
	h.announcedAt = time.Now()
	go func() {
		// After a failure, the others find the commit within quietPoll.
		_ = h.pool.do(h.pool.life, func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, "notify "+channel)
			return err
		})
	}()
}

func (h *heads) join(realm string, after int64) *follower {
	f := &follower{realm: realm, woken: make(chan struct{}, 1)}
	f.after.Store(after)
	// A poller that waits does not know of this follower, who may never be told of a commit.
	defer h.announce()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.followers[realm] = append(h.followers[realm], f)
	if !h.polling {
		h.polling = true
		go h.poll()
	}
	return f
}

func (h *heads) leave(f *follower) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.followers[f.realm] = slices.DeleteFunc(h.followers[f.realm], func(other *follower) bool { return other == f })
	if len(h.followers[f.realm]) == 0 {
		delete(h.followers, f.realm)
	}
}

func (f *follower) wait(ctx, life context.Context) {
	select {
	case <-f.woken:
	case <-ctx.Done():
	case <-life.Done():
	}
}

// reached wakes the followers of a realm that are short of position, and reports whether there were any.
func (h *heads) reached(realm string, position int64) (woke bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, f := range h.followers[realm] {
		if f.after.Load() < position {
			woke = true
			select {
			case f.woken <- struct{}{}:
			default:
			}
		}
	}
	return woke
}

// followed returns the realms to poll, and whether the appends of all are announced. If there are none, polling ends.
func (h *heads) followed() (realms []string, told bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.polling = len(h.followers) > 0 && h.pool.life.Err() == nil
	if !h.polling {
		return nil, false
	}
	told = true
	for realm, followers := range h.followers {
		realms = append(realms, realm)
		told = told && !slices.ContainsFunc(followers, func(f *follower) bool { return !f.told.Load() })
	}
	return realms, told
}

func (h *heads) poll() {
	alertAt := time.Now()
	for realms, told := h.followed(); realms != nil; realms, told = h.followed() {
		conn, err := h.listener.acquire(h.pool.life, func(ctx context.Context, conn *pgx.Conn) error {
			grown, err := h.look(ctx, conn, realms)
			if grown {
				alertAt = time.Now()
			}
			return err
		})
		if err != nil {
			for _, realm := range realms {
				h.reached(realm, math.MaxInt64) // Their own reads report the fault.
			}
			time.Sleep(headPoll)
			continue
		}
		pause := headPoll
		if told && time.Since(alertAt) > alertFor {
			pause = quietPoll
		}
		if h.notifiedWithin(conn.Conn(), pause) {
			alertAt = time.Now()
		}
		conn.Release()
	}
}

// look wakes the followers whose realms have grown.
func (h *heads) look(ctx context.Context, conn *pgx.Conn, realms []string) (grown bool, err error) {
	var realm string
	var position int64
	rows, _ := conn.Query(ctx, "select id, position from starledger.realms where id = any($1)", realms)
	_, err = pgx.ForEachRow(rows, []any{&realm, &position}, func() error {
		grown = h.reached(realm, position) || grown
		return nil
	})
	return grown, err
}

// notifiedWithin waits for an announcement. A connection that breaks counts as one, since one may be lost with it.
func (h *heads) notifiedWithin(conn *pgx.Conn, pause time.Duration) bool {
	ctx, cancel := context.WithTimeout(h.pool.life, pause)
	defer cancel()
	_, err := conn.WaitForNotification(ctx)
	return err == nil || conn.IsClosed()
}
