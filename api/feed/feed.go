// Package feed owns the live feed: commits as server-sent events, stripped for a
// role and filtered.
//
// Nothing is queued for a reader. Each pulls the commits after its own mark from
// its realm, a page at a time, so a slow one only falls behind. Readers that are
// behind take turns by key and by realm, a page a turn.
package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/api/admission"
)

// Limits bound the feeds of one node.
type Limits struct {
	Readers         int
	ReadersPerRealm int
	// ReadersPerKey also bounds those of all player tokens together.
	ReadersPerKey    int
	ReadersPerPlayer int
	// KeepAlive is the longest that a feed is silent.
	KeepAlive time.Duration
	// Stall is how long a reader may take to accept one page. It must be well
	// above KeepAlive: over HTTP/2 it also ends a feed that writes nothing.
	Stall time.Duration
}

// DefaultLimits leave half of a node's readers to other keys and a quarter to other
// realms, and keep a feed alive through the usual proxies.
var DefaultLimits = Limits{
	Readers:          4096,
	ReadersPerRealm:  3072,
	ReadersPerKey:    2048,
	ReadersPerPlayer: 4,
	KeepAlive:        10 * time.Second,
	Stall:            30 * time.Second,
}

// catchUpReads is how many readers may catch up from the store at once, and how many
// from memory, so that they leave the store's connections and the processors to the writers.
const catchUpReads = 2

// catchUpTurns refuses nobody, since Limits bound the readers that can wait.
func catchUpTurns() *admission.Turns {
	return &admission.Turns{PerKey: catchUpReads, PerRealm: catchUpReads, PerNode: catchUpReads}
}

// The ways in which a feed is refused.
var (
	ErrTooMany  = errors.New("too many feeds are open")
	ErrStopping = errors.New("the node is stopping")
)

// Source is a realm on this node. *commands.Realm is one.
type Source interface {
	ID() string
	Watch() (*realm.Facts, <-chan struct{})
	InMemory(position int64) bool
	Commit(ctx context.Context, position int64) (*commit.Commit, error)
	Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error)
}

// Metrics is told of each feed.
type Metrics interface {
	FeedOpened(realm string)
	// FeedEnded gets "left", "slow", "revoked", "expired", "diverged", "unavailable" or "stopping".
	FeedEnded(realm, cause string)
}

// Request is what a reader asked for. Its key has been checked.
type Request struct {
	Source Source
	// Unavailable reports whether the source may be missing commits that other nodes have.
	Unavailable func() bool
	Sender      string
	Staff       bool
	Filter      Filter
	After       commit.Mark
	// Announce is set if the reader does not know After, and needs it to resume.
	Announce bool
	// Player and Expired are set for a player token, whose Sender is the key that made it.
	Player  player.ID
	Expired func() bool
}

// Tenant names whose share of feeds and turns the reader takes. All players have one
// share, so that they cannot crowd out the game server that made their tokens.
func (r Request) Tenant() string {
	if r.Player != "" {
		return "players"
	}
	return r.Sender
}

// share is a bound on the feeds that one holder has open.
type share struct {
	holder  string
	most    int
	refusal string
}

func (r Request) shares(limits Limits) []share {
	id := r.Source.ID()
	ofRealm := share{"realm " + id, limits.ReadersPerRealm, "one realm has at most %d on a node"}
	if r.Player == "" {
		return []share{{r.Tenant(), limits.ReadersPerKey, "one API key holds at most %d on a node"}, ofRealm}
	}
	return []share{
		{"player " + id + " " + string(r.Player), limits.ReadersPerPlayer, "one player holds at most %d on a node"},
		{r.Tenant(), limits.ReadersPerKey, "all players hold at most %d on a node; try another node"},
		ofRealm,
	}
}

// Hub serves the feeds of one node.
type Hub struct {
	limits  Limits
	metrics Metrics
	logger  *slog.Logger

	frames frames
	// The turns are apart so that a reader of recent commits never waits for a slow store.
	storeTurns, memoryTurns *admission.Turns

	running context.Context
	stop    context.CancelFunc

	// readers changes only while mu is held.
	readers atomic.Int64
	mu      sync.Mutex
	// held counts the feeds of each share's holder.
	held map[string]int
}

// NewHub returns a hub with no readers.
func NewHub(limits Limits, metrics Metrics, logger *slog.Logger) *Hub {
	h := &Hub{
		limits: limits, metrics: metrics, logger: logger,
		frames:     frames{byKey: map[frameKey]*frame{}},
		storeTurns: catchUpTurns(), memoryTurns: catchUpTurns(),
		held: map[string]int{},
	}
	h.running, h.stop = context.WithCancel(context.Background())
	return h
}

// Stop ends every feed within a second, and refuses new ones. It does not wait.
func (h *Hub) Stop() { h.stop() }

// MarkAt returns the mark of a position that the source has reached. It may wait
// for one of the sender's turns at the store, until ctx ends.
func (h *Hub) MarkAt(ctx context.Context, source Source, sender string, position int64) (commit.Mark, error) {
	facts, _ := source.Watch()
	switch {
	case position == facts.Mark.Position:
		return facts.Mark, nil
	case position == 0:
		return commit.Mark{}, nil
	case !source.InMemory(position):
		done, ok := h.storeTurns.Take(ctx, admission.Tenant{Realm: source.ID(), Key: sender})
		if !ok {
			return commit.Mark{}, fmt.Errorf("%w and catching up", ErrTooMany)
		}
		defer done()
	}
	c, err := source.Commit(ctx, position)
	if err != nil {
		return commit.Mark{}, err
	}
	return c.Mark(), nil
}

// Serve streams a feed until it ends. It returns an error only if it has
// written nothing.
func (h *Hub) Serve(ctx context.Context, w http.ResponseWriter, request Request) error {
	shares := request.shares(h.limits)
	if err := h.enter(shares); err != nil {
		return err
	}
	h.metrics.FeedOpened(request.Source.ID())
	end := unavailable
	defer func() {
		h.leave(shares)
		h.metrics.FeedEnded(request.Source.ID(), string(end))
	}()
	r := &reader{
		Request: request, hub: h, wire: newWire(w, h.limits.Stall),
		mark: request.After, lastID: request.After.Position,
	}
	end = r.run(ctx)
	return nil
}

func (h *Hub) enter(shares []share) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.running.Err() != nil:
		return ErrStopping
	case h.readers.Load() >= int64(h.limits.Readers):
		return fmt.Errorf("%w: a node serves at most %d; try another node", ErrTooMany, h.limits.Readers)
	}
	for _, s := range shares {
		if h.held[s.holder] >= s.most {
			return fmt.Errorf("%w: "+s.refusal, ErrTooMany, s.most)
		}
	}
	h.readers.Add(1)
	for _, s := range shares {
		h.held[s.holder]++
	}
	return nil
}

func (h *Hub) leave(shares []share) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.readers.Add(-1)
	for _, s := range shares {
		h.held[s.holder]--
		if h.held[s.holder] == 0 {
			delete(h.held, s.holder)
		}
	}
}
