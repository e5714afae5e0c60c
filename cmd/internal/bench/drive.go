package bench

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// load is a stream of operations.
type load struct {
	clients int
	// each is how many transfers, duels or reads an operation counts as.
	each int64
	// It ends after duration, or after most of those if that is not 0.
	duration time.Duration
	most     int64
	// rate is in operations a second. With 0, a client sends as soon as it has its answer.
	rate float64
	// operate is called with the client's number, and how many operations that has done.
	operate func(ctx context.Context, c *connection, client, done int) error
}

func (b *Bench) load(clients int, operate func(ctx context.Context, c *connection, client, done int) error) load {
	return load{clients: clients, each: 1, duration: b.Duration, most: b.Count, operate: operate}
}

// drive runs a load, and then waits for the views.
func (b *Bench) drive(ctx context.Context, l load) (Result, error) {
	var next atomic.Int64
	clients, clientCtx := errgroup.WithContext(ctx)
	m := newMeter()
	for client := range l.clients {
		clients.Go(func() error {
			c, err := b.connection(client)
			if err != nil {
				return err
			}
			defer func() {
				c.close()
				m.retries.Add(c.retries)
			}()
			for done := 0; err == nil && clientCtx.Err() == nil; done++ {
				n := next.Add(1) - 1
				due := time.Now()
				if l.rate > 0 {
					// Timing from when it was due shows a stall in every request that it delays.
					due = m.began.Add(time.Duration(float64(n) / l.rate * float64(time.Second)))
				}
				if due.Sub(m.began) >= l.duration || l.most > 0 && n*l.each >= l.most {
					return nil
				}
				time.Sleep(time.Until(due))
				err = l.operate(clientCtx, c, client, done)
				m.took.add(time.Since(due))
			}
			return err
		})
	}
	if err := clients.Wait(); err != nil {
		return Result{}, err
	}
	return m.result(ctx, b, l.clients, m.took.count()*l.each)
}

// meter gathers the figures of one work from its clients.
type meter struct {
	began   time.Time
	took    latencies
	retries atomic.Int64
}

func newMeter() *meter { return &meter{began: time.Now()} }

// result waits for the views, which is part of the work's time.
func (m *meter) result(ctx context.Context, b *Bench, clients int, count int64) (Result, error) {
	answered := time.Now()
	err := b.catchUp(ctx)
	result := Result{
		Clients:        clients,
		Count:          count,
		Seconds:        time.Since(m.began).Seconds(),
		CatchUpSeconds: time.Since(answered).Seconds(),
		P50:            m.took.percentile(50),
		P99:            m.took.percentile(99),
		Max:            m.took.percentile(100),
		Retries:        m.retries.Load(),
	}
	result.PerSecond = float64(result.Count) / result.Seconds
	return result, err
}

// bucketRatio makes each bucket 1% wider than the one before, from a microsecond to days.
const bucketRatio = 1.01

// latencies is a histogram, so a run of any length takes the same memory.
type latencies [2700]atomic.Int64

func (l *latencies) add(took time.Duration) {
	microseconds := max(1, float64(took)/float64(time.Microsecond))
	l[min(len(l)-1, int(math.Ceil(math.Log(microseconds)/math.Log(bucketRatio))))].Add(1)
}

func (l *latencies) count() (count int64) {
	for i := range l {
		count += l[i].Load()
	}
	return count
}

// percentile is in milliseconds, rounded up to its bucket's end.
func (l *latencies) percentile(percent int64) float64 {
	bucket := 0
	for left := (l.count()*percent+99)/100 - l[0].Load(); left > 0; left -= l[bucket].Load() {
		bucket++
	}
	return math.Ceil(math.Pow(bucketRatio, float64(bucket))) / 1000
}
