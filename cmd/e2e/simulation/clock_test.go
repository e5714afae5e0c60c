package simulation

import (
	"math/rand/v2"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

// clockSlack covers the small steps that a node believes at once, one each way.
const clockSlack = 5 * time.Second

// epoch is shortly before the end of a month, and of winter time in New York.
var epoch = time.Date(2027, 2, 25, 12, 0, 0, 0, time.UTC)

// uptime is the true time since the epoch, and every machine's monotonic clock.
func (w *world) uptime() time.Duration {
	return time.Since(w.began) + time.Duration(w.skipped.Load())
}

// wallClock is a machine's time of day. An offset is a distance from the true time.
type wallClock struct {
	mu sync.Mutex
	// skew is the lasting offset. jump is added to it until the uptime jumpEnds.
	skew, jump, jumpEnds time.Duration
}

func anyOffset(d *rand.Rand) time.Duration {
	most := oneOf(d, time.Second, time.Minute, 3*time.Hour, 365*24*time.Hour)
	return upTo(d, 2*most) - most
}

// step sets the clock wrong for good, or right again.
func (c *wallClock) step(d *rand.Rand) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skew = oneOf(d, 0, anyOffset(d), anyOffset(d))
}

// jumpBriefly sets the clock wrong for too short a time to be believed.
func (c *wallClock) jumpBriefly(d *rand.Rand, uptime time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if uptime >= c.jumpEnds {
		c.jump = anyOffset(d)
		c.jumpEnds = uptime + upTo(d, oneOf(d, 2*time.Second, commands.ClockSettle-time.Second))
	}
}

// belief is the range of offsets that a process has a right to believe. The
// mutex of its machine's clock guards it.
type belief struct {
	started   bool
	low, high time.Duration
	// seen is the offset that the process saw last, and has since the uptime seenSince.
	seen, seenSince time.Duration
	// settledAt is the last uptime at which the range was not steady.
	settledAt time.Duration
}

func (b *belief) steady() bool { return b.high-b.low <= clockSlack/2 }

// now is the wall clock as the process reads it.
func (p *process) now() time.Time {
	c, b := &p.clock, &p.belief
	c.mu.Lock()
	defer c.mu.Unlock()
	uptime, offset := p.w.uptime(), c.skew
	if uptime < c.jumpEnds {
		offset += c.jump
	}
	if offset != b.seen {
		b.seen, b.seenSince = offset, uptime
	}
	if !b.steady() {
		b.settledAt = uptime
	}
	switch {
	case !b.started || uptime-b.seenSince > commands.ClockSettle:
		b.started = true
		b.low, b.high = offset, offset
	default:
		b.low, b.high = min(b.low, c.skew), max(b.high, c.skew)
	}
	return epoch.Add(uptime + offset)
}

// tenure is a run of appends to one realm by one process, with no other commit
// between them, and no step of its clock waiting to be believed.
type tenure struct {
	end commit.Mark
	// began is an uptime, or 0 if the next append starts a new run.
	began time.Duration
	// offset is the highest that any of its commits had.
	offset time.Duration
	// The append that ends at end was first sent at the uptime sentAt, under the belief
	// believed. The last attempt of any append returned at returned.
	sentAt   time.Duration
	believed belief
	returned time.Time
}

// checkTime looks at the time of the last commit of an append, as the process sends
// it. The caller holds mu.
func (h *history) checkTime(p *process, after commit.Mark, last commit.Record) {
	t := &p.tenures[h.index]
	if last.Mark() == t.end {
		return
	}
	p.clock.mu.Lock()
	b := p.belief
	p.clock.mu.Unlock()
	offset := gjson.GetBytes(last.Header, "at").Time().Sub(epoch) - h.uptime()

	// An append that follows another at once may have been decided at any moment of that one.
	var waited time.Duration
	now := b
	if after == t.end && time.Since(t.returned) < time.Microsecond && h.uptime()-t.sentAt > clockSlack/4 {
		waited = h.uptime() - t.sentAt
		b.low, b.high = min(b.low, t.believed.low), max(b.high, t.believed.high)
	}
	t.sentAt, t.believed = h.uptime(), now

	// A realm is on the node's clock, or else ahead of it and running at the true speed.
	low, high := b.low, max(b.high, h.furthestAhead)
	if after == t.end && b.steady() && b.settledAt < t.began {
		low, high = max(b.low, t.offset), max(b.high, t.offset)
		t.offset = max(t.offset, offset)
	} else {
		t.began, t.offset = h.uptime(), offset
	}
	t.end = last.Mark()
	h.furthestAhead = max(h.furthestAhead, offset, min(offset+waited, high))
	if waited > 0 {
		t.began = 0
	}
	if time.Since(p.readEnded) < time.Microsecond {
		// The read may have come between the commit and its append, and hours may have passed in it.
		t.began = 0
	} else if offset+waited < low-clockSlack || offset > high+clockSlack {
		h.failf("commit %d of realm %s is %s from the true time, and node %d has a right to %s to %s",
			last.Position, h.id, offset, p.index, low, high)
	}
}
