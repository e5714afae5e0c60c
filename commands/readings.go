package commands

import (
	"context"
	"fmt"
	"sync"
	"time"

	"starledger/aggregates/kernel/commit"
)

const (
	// maxReadings is how many unfinished readings a realm keeps.
	maxReadings = 4
	// keepReadingTicks is for how many housekeeping ticks one is kept without a request.
	keepReadingTicks = int64(2 * time.Minute / housekeepingEvery)
	// answerMargin is the part of a request's time that is not spent on reading.
	answerMargin = AnswerTimeout / 2
)

// logFold is something that is worked out from a long stretch of the log.
type logFold interface {
	Fold(*commit.Commit) error
	// Reached returns the position of the last commit that it has folded, or passed over.
	Reached() int64
}

// reading is a logFold that may take longer than a request. Each request that needs it
// reads on for a few seconds, so nothing runs that nobody is waiting for.
type reading struct {
	// turn holds a token while a request has the fields below.
	turn chan struct{}
	fold logFold
	// from is where the fold began, until where it ends if that is fixed, and last its last commit.
	from, until int64
	last        commit.Mark
	// over is true once the reading must not be used again.
	over bool

	// idle counts the ticks since its last request, under the lock of readings.
	idle int64
}

// readings are a realm's, by a key that names all that each depends on.
type readings struct {
	mu  sync.Mutex
	all map[string]*reading
}

// find returns the reading with a key. If there is none it adds one, in place of the idlest if need be.
func (rs *readings) find(key string) *reading {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if found := rs.all[key]; found != nil {
		found.idle = 0
		return found
	}
	if rs.all == nil {
		rs.all = map[string]*reading{}
	}
	if len(rs.all) == maxReadings {
		idlest := ""
		for other, reading := range rs.all {
			if idlest == "" || reading.idle > rs.all[idlest].idle {
				idlest = other
			}
		}
		delete(rs.all, idlest)
	}
	rs.all[key] = &reading{turn: make(chan struct{}, 1)}
	return rs.all[key]
}

func (rs *readings) any() bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return len(rs.all) > 0
}

// end drops a reading whose turn the caller has.
func (rs *readings) end(key string, ended *reading) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	ended.over = true
	if rs.all[key] == ended {
		delete(rs.all, key)
	}
}

// ageReadings is called once for each housekeeping tick, and drops what nobody asks for any more.
func (r *Realm) ageReadings() {
	if followed := r.followed.Load(); followed != nil && followed.idle.Add(1) > keepReadingTicks {
		r.followed.Store(nil)
	}
	r.readings.mu.Lock()
	defer r.readings.mu.Unlock()
	for key, reading := range r.readings.all {
		reading.idle++
		if reading.idle > keepReadingTicks {
			delete(r.readings.all, key)
		}
	}
}

// withReading runs use in its turn on the reading with a key, whose fold is nil if it is new.
func (r *Realm) withReading(ctx context.Context, key string, use func(*reading) error) error {
	ctx, cancel := readingTime(ctx)
	defer cancel()
	for ctx.Err() == nil {
		found := r.readings.find(key)
		select {
		case found.turn <- struct{}{}:
		case <-ctx.Done():
			return ErrStillReading
		}
		if !found.over {
			defer func() { <-found.turn }()
			return use(found)
		}
		<-found.turn
	}
	return ErrStillReading
}

// readingTime returns a context that ends early enough for its request to be answered.
func readingTime(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, set := ctx.Deadline()
	if !set {
		deadline = time.Now().Add(AnswerTimeout)
	}
	return context.WithDeadline(ctx, deadline.Add(-answerMargin))
}

func (g *reading) begin(fold logFold) { g.fold, g.from = fold, fold.Reached() }

// take folds the next commit.
func (g *reading) take(c *commit.Commit) error {
	if g.last.Position > 0 && c.Follows(g.last) != nil {
		return unavailable("the log went back while it was being read")
	}
	g.last = c.Mark()
	return g.fold.Fold(c)
}

// page is some commits in a row, once ready is closed.
type page struct {
	// until is where it should end. It ends earlier if its commits are large.
	until   int64
	commits []*commit.Commit
	err     error
	ready   chan struct{}
}

func (r *Realm) fetchPage(ctx context.Context, after, until int64) *page {
	p := &page{until: until, ready: make(chan struct{})}
	go func() {
		defer close(p.ready)
		var records []commit.Record
		records, p.err = r.Records(ctx, after, until)
		if p.err == nil {
			p.commits, p.err = r.Open(ctx, records)
		}
	}()
	return p
}

// readOn folds commits up to a durable position, or returns ErrStillReading when the request's
// time is up. Decoding is most of the work, so up to ahead pages are fetched beside the fold.
// After any other error the reading is of no more use.
func (r *Realm) readOn(ctx context.Context, g *reading, until int64, ahead int) error {
	timed, cancel := readingTime(ctx)
	defer cancel()
	var pages []*page
	for asked := g.fold.Reached(); g.fold.Reached() < until; {
		for asked < until && len(pages) <= ahead && timed.Err() == nil {
			pages = append(pages, r.fetchPage(ctx, asked, min(asked+exportPage, until)))
			asked = pages[len(pages)-1].until
		}
		if len(pages) == 0 {
			return fmt.Errorf("%w (%d%% is read)", ErrStillReading, 100*(asked-g.from)/(until-g.from))
		}
		if err := g.takePage(pages[0]); err != nil {
			return err
		}
		if g.fold.Reached() < pages[0].until {
			// The later pages leave a gap.
			pages, asked = nil, g.fold.Reached()
		} else {
			pages = pages[1:]
		}
	}
	return nil
}

func (g *reading) takePage(p *page) error {
	<-p.ready
	if p.err != nil {
		return &UnavailableError{Cause: p.err}
	}
	for _, c := range p.commits {
		if err := g.take(c); err != nil {
			return err
		}
	}
	return nil
}
