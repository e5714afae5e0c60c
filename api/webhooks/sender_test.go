package webhooks

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/webhook"
	"starledger/commands/playtest"
)

// bench is a realm in memory with one webhook, and its receiver. Its time is that of
// synctest, and nothing leaves the process.
type bench struct {
	t  *testing.T
	mu sync.Mutex

	state   realm.State
	log     []*commit.Commit
	changed chan struct{}
	hook    string
	// fenced makes reports fail. reads counts the pages that were asked for.
	fenced bool
	reads  int

	status     int
	retryAfter string
	attempts   []time.Time
	bodies     []string
	stop       func()
}

func (*bench) Current() string                                          { return "master" }
func (*bench) Has(string) bool                                          { return true }
func (*bench) Derive(string, realm.Purpose, string, []byte) commit.Hash { return commit.Hash{} }
func (*bench) ID() string                                               { return "main" }
func (*bench) Now() calendar.Instant                                    { return calendar.At(time.Now()) }
func (*bench) Writing() bool                                            { return true }
func (*bench) InMemory(int64) bool                                      { return false }

func (b *bench) with(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
}

func (b *bench) Watch() (facts *realm.Facts, changed <-chan struct{}) {
	b.with(func() { facts, changed = new(b.state.Facts), b.changed })
	return facts, changed
}

func (b *bench) Commit(_ context.Context, position int64) (c *commit.Commit, _ error) {
	b.with(func() { c = b.log[position-1] })
	return c, nil
}

func (b *bench) Since(_ context.Context, mark commit.Mark, limit int) (page []*commit.Commit, _ error) {
	b.with(func() {
		b.reads++
		page = b.log[mark.Position:min(len(b.log), int(mark.Position)+limit)]
	})
	return page, page[0].Follows(mark)
}

func (b *bench) ReportDeliveries(_ context.Context, began *webhook.Hook, progress webhook.Progress) (err error) {
	b.with(func() {
		if b.fenced {
			err = errors.New("another node is the writer")
		} else if events := b.state.Webhooks.Report(began, progress); events != nil {
			b.commit(events...)
		}
	})
	return err
}

func (b *bench) commit(events ...commit.Event) {
	c, _, err := commit.Seal(b.state.Mark, commit.Header{Format: commit.Format, At: b.Now()}, events)
	if err := errors.Join(err, b.state.Apply(c)); err != nil {
		b.t.Error(err)
	}
	b.log = append(b.log, c)
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *bench) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	answer := httptest.NewRecorder()
	time.Sleep(10 * time.Millisecond)
	b.with(func() {
		b.attempts, b.bodies = append(b.attempts, time.Now()), append(b.bodies, string(body))
		answer.Header().Set("Retry-After", b.retryAfter)
		answer.WriteHeader(b.status)
	})
	return answer.Result(), err
}

func (b *bench) serve() {
	hub := NewHub(Config{Secrets: b, Logger: slog.New(slog.DiscardHandler)})
	hub.client.Transport = b
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { hub.Serve(ctx, b) })
	b.stop = func() {
		cancel()
		serving.Wait()
	}
}

func onBench(t *testing.T, style webhook.Style, test func(*testing.T, *bench)) {
	draft := playtest.SampleWith(t).Draft
	synctest.Test(t, func(t *testing.T) {
		b := &bench{t: t, changed: make(chan struct{}), status: http.StatusOK}
		b.commit(&realm.Created{Realm: "main", UUID: "uuid"}, b.state.Rulebook.Publish(draft, b.Now()))
		asked := webhook.Subscription{Style: style, Topics: []string{"players"}}
		created, err := b.state.Webhooks.Create(realm.Moment{NewID: uuid.NewString, Secrets: b}, asked, "https://hooks.invalid", nil)
		if err != nil {
			t.Fatal(err)
		}
		b.commit(created)
		b.hook = created.Webhook
		b.serve()
		defer func() { b.stop() }()
		test(t, b)
	})
}

// register makes commits that the webhook wants, and returns their positions.
func (b *bench) register(count int) (positions []int64) {
	for range count {
		b.with(func() {
			b.commit(&player.Registered{Player: player.ID(uuid.NewString())})
			positions = append(positions, b.state.Mark.Position)
		})
	}
	return positions
}

// pass lets time pass. The senders then sleep, so their bench can be read without its lock.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (b *bench) sent() (positions []int64) {
	for _, body := range b.bodies {
		positions = append(positions, gjson.Get(body, "data.position").Int())
	}
	return positions
}

func TestABusyWebhookReportsSeldomAndACleanStopRepeatsNothing(t *testing.T) {
	onBench(t, webhook.JSON, func(t *testing.T, b *bench) {
		want := b.register(1200)
		pass(time.Minute)
		if reports := len(b.log) - 2 - len(want); reports < 2 || reports > 5 {
			t.Errorf("12 s of deliveries made %d reports", reports)
		}
		for range 2 {
			want = append(want, b.register(1)...)
			pass(time.Second)
		}
		b.stop()
		b.serve()
		pass(time.Minute)
		if got := b.sent(); !slices.Equal(got, want) {
			t.Errorf("sent %v, want %v", got, want)
		}
	})
}

func TestFailuresAreRetriedEverMoreSeldomForThreeDays(t *testing.T) {
	onBench(t, webhook.JSON, func(t *testing.T, b *bench) {
		b.with(func() { b.status = 500 })
		first := b.register(2)[0]
		pass(100 * time.Hour)
		if got := b.sent(); !slices.Equal(got, slices.Repeat([]int64{first}, webhook.MaxFailures)) {
			t.Fatalf("sent %v", got)
		}
		for i, seconds := range []float64{5, 30, 120, 600, 1800, 3600, 3600} {
			if got := b.attempts[i+1].Sub(b.attempts[i]).Seconds(); got < seconds || got > seconds*1.11 {
				t.Errorf("wait %d is %v s, want %v s", i+1, got, seconds)
			}
		}
		days := b.attempts[len(b.attempts)-1].Sub(b.attempts[0]).Hours() / 24
		if hook := b.state.Hooks[b.hook]; hook.Paused != webhook.ByFailing || hook.Through != first-1 || days < 3 || days > 3.3 {
			t.Errorf("after %.1f days the webhook is %+v", days, hook)
		}
	})
}

func TestRetryAfterIsHeededUpToAnHour(t *testing.T) {
	onBench(t, webhook.JSON, func(t *testing.T, b *bench) {
		b.with(func() { b.status, b.retryAfter = 429, "999999" })
		b.register(1)
		pass(59 * time.Minute)
		early := len(b.attempts)
		pass(10 * time.Minute)
		if early != 1 || len(b.attempts) != 2 {
			t.Errorf("the attempts were at %v", b.attempts)
		}
	})
}

func TestASenderThatCannotReportSendsNoMore(t *testing.T) {
	onBench(t, webhook.JSON, func(t *testing.T, b *bench) {
		b.with(func() { b.fenced = true })
		want := b.register(2000)
		pass(time.Minute)
		if len(b.bodies) > 700 {
			t.Errorf("a deposed writer has sent %d messages", len(b.bodies))
		}
		b.with(func() { b.fenced = false })
		pass(time.Minute)
		if !slices.Equal(b.sent(), want) {
			t.Errorf("sent %v", b.sent())
		}
	})
}

func TestAnIdleWebhookReadsLittleAndWritesNothing(t *testing.T) {
	onBench(t, webhook.JSON, func(t *testing.T, b *bench) {
		for range 1000 {
			b.with(func() { b.commit(&realm.ClockMoved{}) })
			pass(time.Millisecond)
		}
		pass(24 * time.Hour)
		if b.reads > 12 || len(b.log) != 1002 || len(b.bodies) > 0 {
			t.Errorf("it read %d times, made %d commits and sent %d messages", b.reads, len(b.log)-1002, len(b.bodies))
		}
	})
}

func TestAChatGetsSeveralCommitsAtOnceAndAtItsOwnPace(t *testing.T) {
	onBench(t, webhook.Discord, func(t *testing.T, b *bench) {
		b.register(300)
		pass(time.Minute)
		if told := strings.Count(strings.Join(b.bodies, ""), "PlayerRegistered"); told != 300 || len(b.bodies) > 20 {
			t.Errorf("%d messages tell of %d commits", len(b.bodies), told)
		}
		for i := 1; i < len(b.bodies); i++ {
			if gap, size := b.attempts[i].Sub(b.attempts[i-1]), len(gjson.Get(b.bodies[i], "content").Str); gap < 2*time.Second || size > 2000 {
				t.Errorf("message %d came after %s, with %d bytes", i, gap, size)
			}
		}
	})
}
