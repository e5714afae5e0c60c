package feed

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

const hangGuard = time.Minute

// history is a realm whose log the test writes.
type history struct {
	mu      sync.Mutex
	commits []*commit.Commit
	changed chan struct{}
	away    atomic.Bool
}

func (h *history) ID() string          { return "main" }
func (h *history) InMemory(int64) bool { return false }

func (h *history) head() commit.Mark {
	if len(h.commits) == 0 {
		return commit.Mark{}
	}
	return h.commits[len(h.commits)-1].Mark()
}

func (h *history) Watch() (*realm.Facts, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return &realm.Facts{Mark: h.head()}, h.changed
}

func (h *history) Commit(context.Context, int64) (*commit.Commit, error) {
	return nil, errors.ErrUnsupported
}

func (h *history) Since(_ context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if mark.Position > int64(len(h.commits)) || mark.Position > 0 && h.commits[mark.Position-1].Mark() != mark {
		return nil, commit.ErrDiverged
	}
	rest := h.commits[mark.Position:]
	return rest[:min(limit, len(rest))], nil
}

// name commits a display name.
func (h *history) name(id player.ID, name string) *commit.Commit {
	h.mu.Lock()
	defer h.mu.Unlock()
	c, _, err := commit.Seal(h.head(), commit.Header{}, []commit.Event{&player.Named{Player: id, Name: name}})
	if err != nil {
		panic(err)
	}
	h.commits = append(h.commits, c)
	close(h.changed)
	h.changed = make(chan struct{})
	return c
}

// endings gets the cause of each feed's end.
type endings chan string

func (endings) FeedOpened(string)           {}
func (e endings) FeedEnded(_, cause string) { e <- cause }

type rig struct {
	*testing.T
	*history
	hub    *Hub
	server *httptest.Server
	ended  endings
}

// eachProtocol runs a test over HTTP/1.1 and HTTP/2, whose deadlines work
// differently, behind a server whose own timeouts are short.
func eachProtocol(t *testing.T, limits Limits, test func(r *rig)) {
	for name, http2 := range map[string]bool{"http1": false, "http2": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &rig{T: t, history: &history{changed: make(chan struct{})}, ended: make(endings, 16)}
			r.hub = NewHub(limits, r.ended, slog.New(slog.DiscardHandler))
			r.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
				asked := Request{Source: r.history, Unavailable: r.away.Load, Sender: commit.SenderRoot}
				if id := request.FormValue("player"); id != "" {
					asked.Filter.Players = map[player.ID]bool{player.ID(id): true}
				}
				if err := r.hub.Serve(request.Context(), w, asked); err != nil {
					http.Error(w, err.Error(), http.StatusTooManyRequests)
				}
			}))
			r.server.Config.ReadTimeout, r.server.Config.WriteTimeout = serverTimeout, serverTimeout
			r.server.EnableHTTP2 = http2
			if http2 {
				r.server.StartTLS()
			} else {
				r.server.Start()
			}
			t.Cleanup(r.server.Close)
			test(r)
		})
	}
}

const serverTimeout = 2 * time.Second

func (r *rig) open(query string) *http.Response {
	ctx, cancel := context.WithTimeout(r.Context(), hangGuard)
	r.Cleanup(cancel)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.server.URL+"?"+query, nil)
	if err != nil {
		r.Fatal(err)
	}
	response, err := r.server.Client().Do(request)
	if err != nil {
		r.Fatal(err)
	}
	return response
}

// readTo returns the text up to the first line that starts with a prefix.
func (r *rig) readTo(body *bufio.Reader, prefix string) (text string) {
	r.Helper()
	for line := ""; !strings.HasPrefix(line, prefix); text += line {
		var err error
		line, err = body.ReadString('\n')
		if err != nil {
			r.Fatalf("no %q after %.500q: %v", prefix, text, err)
		}
	}
	return text
}

func (r *rig) endsAs(want ending) {
	r.Helper()
	select {
	case got := <-r.ended:
		if got != string(want) {
			r.Errorf("the feed ended as %s, want %s", got, want)
		}
	case <-time.After(hangGuard):
		r.Fatalf("the feed does not end as %s", want)
	}
}

// flood commits more than the buffers of a connection hold.
func (r *rig) flood() {
	for range 48 {
		r.name("ann", strings.Repeat("x", 512<<10))
	}
}

var quickLimits = Limits{Readers: 2, ReadersPerRealm: 2, ReadersPerKey: 2, KeepAlive: 20 * time.Millisecond, Stall: hangGuard}

func TestKeepAlivesOutlastTheServersTimeoutsAndMoveAFilteredID(t *testing.T) {
	t.Parallel()
	eachProtocol(t, quickLimits, func(r *rig) {
		body := bufio.NewReader(r.open("player=ann").Body)
		r.readTo(body, ": keep-alive")
		skipped := r.name("bob", "Bob")
		if text := r.readTo(body, "id:"); !strings.HasSuffix(text, fmt.Sprintf(": keep-alive\n: hash %s\nid: 1\n", skipped.Hash)) {
			r.Errorf("the feed has %q", text)
		}
		time.Sleep(serverTimeout + 200*time.Millisecond)
		r.name("ann", "Ann")
		if text := r.readTo(body, "data:"); strings.Count(text, "id:") != 1 || !strings.Contains(text, `"name":"Ann"`) {
			r.Errorf("the feed has %q", text)
		}
		r.away.Store(true)
		r.readTo(body, ": end unavailable")
		r.endsAs(unavailable)
	})
}

func TestAReaderThatTakesNothingIsDropped(t *testing.T) {
	t.Parallel()
	limits := quickLimits
	limits.Stall = time.Second
	eachProtocol(t, limits, func(r *rig) {
		r.flood()
		r.open("")
		r.endsAs(slow)
		r.hub.frames.mu.Lock()
		defer r.hub.frames.mu.Unlock()
		if r.hub.frames.bytes > maxFrameBytes {
			r.Errorf("%d bytes of frames are kept", r.hub.frames.bytes)
		}
	})
}

func TestStoppingEndsAStalledFeedAndRefusesNewOnes(t *testing.T) {
	t.Parallel()
	limits := quickLimits
	limits.Stall = 10 * hangGuard
	eachProtocol(t, limits, func(r *rig) {
		r.flood()
		r.readTo(bufio.NewReader(r.open("").Body), "id: 2")
		time.Sleep(200 * time.Millisecond) // The buffers fill.
		r.hub.Stop()
		r.endsAs(stopping)
		if err := enter(r.hub, "main", Request{Sender: "other"}); !errors.Is(err, ErrStopping) {
			r.Errorf("a new feed gets %v", err)
		}
	})
}

func TestARestoredLogEndsTheFeed(t *testing.T) {
	eachProtocol(t, quickLimits, func(r *rig) {
		r.name("ann", "lost")
		body := bufio.NewReader(r.open("").Body)
		r.readTo(body, "data:")
		r.mu.Lock()
		r.commits = nil
		r.mu.Unlock()
		r.name("ann", "other")
		r.name("ann", "later")
		rest, err := io.ReadAll(body)
		if err != nil || strings.Contains(string(rest), "data:") || !strings.HasSuffix(string(rest), ": end diverged\n\n") {
			r.Errorf("the feed goes on with %q, %v", rest, err)
		}
		r.endsAs(diverged)
	})
}

// named is a realm of which only the id is asked.
type named struct {
	Source
	id string
}

func (n named) ID() string { return n.id }

func enter(hub *Hub, realmID string, request Request) error {
	request.Source = named{id: realmID}
	return hub.enter(request.shares(hub.limits))
}

func TestPlayersLeaveReadersToTheKeyThatMadeTheirTokens(t *testing.T) {
	hub := NewHub(Limits{Readers: 9, ReadersPerRealm: 9, ReadersPerKey: 2, ReadersPerPlayer: 1}, nil, nil)
	for i, step := range []struct {
		player player.ID
		fits   bool
	}{{"ann", true}, {"ann", false}, {"bob", true}, {"cy", false}, {"", true}, {"", true}} {
		if err := enter(hub, "x", Request{Sender: "lobby", Player: step.player}); (err == nil) != step.fits {
			t.Errorf("feed %d, of %q, gets %v", i+1, step.player, err)
		}
	}
}

func TestARealmLeavesReadersToOthers(t *testing.T) {
	hub := NewHub(Limits{Readers: 2, ReadersPerRealm: 1, ReadersPerKey: 1}, nil, nil)
	first := enter(hub, "x", Request{Sender: "a"})
	second := enter(hub, "x", Request{Sender: "b"})
	other := enter(hub, "y", Request{Sender: "c"})
	if first != nil || !errors.Is(second, ErrTooMany) || other != nil {
		t.Errorf("a realm's two feeds get %v and %v, and another's %v", first, second, other)
	}
}

func TestReadersAreBounded(t *testing.T) {
	limits := quickLimits
	limits.ReadersPerKey = 1
	eachProtocol(t, limits, func(r *rig) {
		first := r.open("")
		if refusal, _ := io.ReadAll(r.open("").Body); !strings.Contains(string(refusal), "one API key holds at most 1") {
			r.Errorf("a second feed of the key gets %q", refusal)
		}
		a := enter(r.hub, "x", Request{Sender: "a"})
		b := enter(r.hub, "y", Request{Sender: "b"})
		if a != nil || !errors.Is(b, ErrTooMany) {
			r.Errorf("the node's second and third feeds get %v and %v", a, b)
		}
		_ = first.Body.Close()
		r.endsAs(left)
		if again := r.open(""); again.StatusCode != http.StatusOK {
			r.Errorf("the freed place gives %s", again.Status)
		}
	})
}
