// Package webhooks sends a realm's commits to its webhooks, from the realm's writer.
//
// Nothing is queued or stored for a webhook. Its sender pulls commits from the log as a
// reader of the feed does, and now and then commits how far it has come. So a dead
// receiver only falls behind, and any later writer goes on from there.
package webhooks

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
)

const (
	// rest follows each look at a realm, so that a busy one wakes nobody for every commit.
	rest = 100 * time.Millisecond
	// storeReads is how many of a node's senders may read old commits at once.
	storeReads = 2
)

// Options are what an operator says of a node's webhooks.
type Options struct {
	// Off keeps the node from sending any.
	Off bool
	// Allowed are the addresses that may be dialled although they are not public.
	Allowed   []netip.Prefix
	Redirects bool
}

// Config is what a Hub is made from.
type Config struct {
	Options
	Secrets realm.Secrets
	Logger  *slog.Logger
}

// Realm is a realm on this node. *commands.Realm is one.
type Realm interface {
	ID() string
	Now() calendar.Instant
	Writing() bool
	Watch() (*realm.Facts, <-chan struct{})
	InMemory(position int64) bool
	Commit(ctx context.Context, position int64) (*commit.Commit, error)
	Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error)
	ReportDeliveries(ctx context.Context, began *webhook.Hook, progress webhook.Progress) error
}

// Hub runs the senders of one node.
type Hub struct {
	Config
	client     *http.Client
	storeTurns *semaphore.Weighted
	// senders has the *sender of each senderKey.
	senders sync.Map
}

type senderKey struct{ realm, webhook string }

// NewHub returns a hub that serves no realm yet.
func NewHub(config Config) *Hub {
	return &Hub{Config: config, client: newClient(config.Options), storeTurns: semaphore.NewWeighted(storeReads)}
}

// sends reports whether this node should be sending to a webhook, which may be nil.
func sends(r Realm, hook *webhook.Hook) bool { return hook != nil && hook.Paused == "" && r.Writing() }

// Serve keeps a sender running for each of a realm's webhooks, whenever this node is the
// writer. It returns once ctx has ended and they have reported.
func (h *Hub) Serve(ctx context.Context, r Realm) {
	if h.Off {
		return
	}
	running := map[string]*sender{}
	for ctx.Err() == nil {
		facts, changed := r.Watch()
		if facts != nil && h.stopOutdated(r, facts.Hooks, running) {
			// Their last reports have changed the facts.
			continue
		}
		if facts != nil {
			h.startMissing(ctx, r, facts.Hooks, running)
		}
		sleep(ctx, rest)
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	h.stopOutdated(r, nil, running)
	h.client.CloseIdleConnections()
}

func (h *Hub) stopOutdated(r Realm, hooks webhook.Hooks, running map[string]*sender) (stopped bool) {
	for id, s := range running {
		if s.isCurrent(hooks[id]) {
			continue
		}
		s.stop()
		<-s.stopped
		h.senders.Delete(senderKey{r.ID(), id})
		delete(running, id)
		stopped = true
	}
	return stopped
}

func (h *Hub) startMissing(ctx context.Context, r Realm, hooks webhook.Hooks, running map[string]*sender) {
	for id, hook := range hooks {
		if running[id] != nil || !sends(r, hook) {
			continue
		}
		ctx, stop := context.WithCancel(ctx)
		s := &sender{
			Hub: h, realm: r, logger: h.Logger.With("realm", r.ID(), "webhook", id), began: hook,
			mark: commit.Mark{Position: hook.Through}, reportedThrough: hook.Through, failures: hook.Failures,
			stop: stop, stopped: make(chan struct{}),
		}
		running[id] = s
		h.senders.Store(senderKey{r.ID(), id}, s)
		go s.run(ctx)
	}
}

// Delay returns the age of the first commit that this node has yet to deliver to a webhook.
func (h *Hub) Delay(r Realm, id string) time.Duration {
	s, found := h.senders.Load(senderKey{r.ID(), id})
	if !found {
		return 0
	}
	since := calendar.Instant(s.(*sender).waitingSince.Load())
	if since == 0 {
		return 0
	}
	return r.Now().Time().Sub(since.Time())
}
