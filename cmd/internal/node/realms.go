package node

import (
	"context"
	"time"

	"starledger/commands"
	"starledger/infra/metrics"
	"starledger/projections"
	"starledger/projections/economy"
)

// settleTimeout is the longest that a start waits for the views.
const settleTimeout = 2 * time.Second

// project starts the views, gauges and webhooks of a realm.
func (l *Ledger) project(r *commands.Realm, gauges *metrics.Metrics) error {
	if err := l.views.Add(r); err != nil {
		return err
	}
	meter := economy.NewMeter(r)
	l.readers.run(meter.Run)
	l.readers.run(func(ctx context.Context) { l.hooks.Serve(ctx, r) })
	gauges.Watch(metrics.Realm{
		ID:         r.ID(),
		Position:   r.Position,
		Queued:     r.Queued,
		Writing:    r.Writing,
		ClockAhead: r.ClockAhead,
		Silences:   r.Silences,
		ViewLag:    l.views.Realm(r.ID()).Lag,
		Available:  func() bool { return l.cluster.Fault(r) == nil },
		Conflict:   func() bool { return l.cluster.Conflict(r) != nil },
		Retention:  func() bool { return r.Retention() != "" },
		Private:    func(ctx context.Context) (metrics.Private, error) { return l.privateMetrics(ctx, r, meter) },
	})
	return nil
}

func (l *Ledger) privateMetrics(ctx context.Context, r *commands.Realm, meter *economy.Meter) (metrics.Private, error) {
	facts, now := r.Facts(), r.Now()
	counts, err := meter.Counts(ctx, now)
	if err != nil {
		return metrics.Private{}, &commands.UnavailableError{Cause: err}
	}
	private := metrics.Private{
		Realm: r.ID(), Counts: counts, Hooks: facts.Hooks,
		Delay: func(id string) time.Duration { return l.hooks.Delay(r, id) },
	}
	err = l.views.Realm(r.ID()).Read(ctx, facts.Mark.Position, func(reader *projections.Reader) (err error) {
		private.Stock, err = economy.StockOf(reader, now)
		return err
	})
	return private, err
}

// settle gives the views a moment to catch up, so that a node which says that it
// is serving is normally ready too. Views that need longer show in /readyz.
func (l *Ledger) settle(ctx context.Context, node *commands.Node) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	for _, r := range node.Realms() {
		if r.Fault() == nil {
			_ = l.views.Realm(r.ID()).Await(ctx, r.Position())
		}
	}
}
