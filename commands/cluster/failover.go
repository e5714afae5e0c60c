package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"starledger/aggregates/realm"
	"starledger/commands"
)

// A paused writer is replaced after at most probeEvery plus ProbeTimeout.
const (
	probeEvery      = 250 * time.Millisecond
	ProbeTimeout    = 1500 * time.Millisecond
	takeOverTimeout = 3 * time.Second
)

// Run probes the writers, takes over and evens out the realms, until ctx ends.
func (c *Cluster) Run(ctx context.Context) {
	if !c.config.Node.Shared() {
		return
	}
	var balance balancer
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		writers := c.writers()
		var probes sync.WaitGroup
		for _, w := range writers {
			probes.Go(func() { c.check(ctx, w) })
		}
		probes.Wait()
		c.balance(ctx, &balance, writers)
		c.forgetRootKeys(writers)
	}
}

// writer is another node, with the realms that the log gives it.
type writer struct {
	realm.WriterElected
	realms []*member
	// sound are those of the realms that both it and this node can serve.
	sound []*member
}

// writers returns the other nodes that write a realm, in a fixed order.
func (c *Cluster) writers() []*writer {
	var writers []*writer
	byName := map[realm.WriterElected]*writer{}
	for _, r := range c.config.Node.Realms() {
		m := c.member(r)
		m.watch.observe(r)
		elsewhere := r.Elsewhere()
		if elsewhere == nil || r.Halted() {
			continue
		}
		w := byName[elsewhere.Writer]
		if w == nil {
			w = &writer{WriterElected: elsewhere.Writer}
			byName[elsewhere.Writer] = w
			writers = append(writers, w)
		}
		w.realms = append(w.realms, m)
	}
	return writers
}

// check probes a writer, and takes over the realms that it cannot serve.
func (c *Cluster) check(ctx context.Context, w *writer) {
	health, err := c.probe(ctx, w.WriterElected)
	if ctx.Err() != nil {
		return
	}
	var takeOvers sync.WaitGroup
	defer takeOvers.Wait()
	if err != nil {
		for _, m := range w.realms {
			// A writer that is frozen takes a command, and neither answers nor refuses it.
			waiting := m.forwarded.Load() > 0
			takeOvers.Go(func() { c.writerIsUnreachable(ctx, m, w.WriterElected, err, waiting) })
		}
		return
	}
	c.checkRootKey(ctx, w.WriterElected)
	for _, m := range w.realms {
		// A node that cannot serve a realm must not take it from one that can.
		able := c.ownFault(m) == nil
		failing := health.failing(m.ID())
		switch overdue := m.watch.reached(able && failing); {
		case overdue:
			takeOvers.Go(func() { c.takeOver(ctx, m, w.WriterElected, errors.New("it reports the realm as unavailable")) })
		case m.NeedsRestore():
			takeOvers.Go(func() { c.claim(ctx, m, w.WriterElected) })
		case able && !failing:
			w.sound = append(w.sound, m)
		}
	}
}

// probe returns the health of that very run of a node.
func (c *Cluster) probe(ctx context.Context, node realm.WriterElected) (Health, error) {
	if node.Address == c.self.Address {
		return Health{}, fmt.Errorf("another node has this one's address, %s; give each its own --advertise", node.Address)
	}
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	health, err := c.config.Peers.Probe(ctx, node.Address)
	if err == nil && health.Node != node.Node {
		err = fmt.Errorf("another process answers at %s", node.Address)
	}
	return health, err
}

// writerIsUnreachable takes over, unless that writer has shown that it runs.
// waiting is true if a command waits for the outcome.
func (c *Cluster) writerIsUnreachable(ctx context.Context, m *member, writer realm.WriterElected, cause error, waiting bool) {
	mayTakeOver, conflict := m.watch.missed(m.Realm, writer, cause, waiting)
	if conflict != nil {
		c.config.Logger.Error("this node backs off, and answers 503 to the realm's commands", "realm", m.ID(), "error", conflict)
	}
	// Replacing the commitments cannot wait, and happens once for each rewind.
	if mayTakeOver && c.ownFault(m) == nil || m.NeedsRestore() && m.Fault() == nil {
		c.takeOver(ctx, m, writer, cause)
	}
}

// takeOver tries once. A failure shows in the realm's status, and the next probe
// or command tries again.
func (c *Cluster) takeOver(ctx context.Context, m *member, from realm.WriterElected, cause error) {
	if m.watch.begin() {
		c.config.Logger.Warn("taking over from a writer", "realm", m.ID(), "writer", from.Address, "cause", cause)
	}
	before := m.Position()
	ctx, cancel := context.WithTimeout(ctx, takeOverTimeout)
	defer cancel()
	err := m.TakeOver(ctx, from)
	if err != nil && m.Position() > before && m.Fault() == nil {
		// The writer kept winning the race for the fence, so it runs.
		m.watch.lostRace()
	}
}

// claim gets a realm from a writer that runs, so as to replace its open commitments.
func (c *Cluster) claim(ctx context.Context, m *member, from realm.WriterElected) {
	if m.Fault() != nil {
		return
	}
	if err := c.askFor(ctx, m.Realm, from); err != nil {
		c.takeOver(ctx, m, from, fmt.Errorf("the log has gone back, and the realm was not handed over: %w", err))
	}
}

// Conflict returns what is wrong between this node and a realm's writer, or nil.
func (c *Cluster) Conflict(r *commands.Realm) error {
	elsewhere := r.Elsewhere()
	if elsewhere == nil {
		return nil
	}
	if err := c.member(r).watch.conflict(); err != nil {
		return err
	}
	if err := c.unreachable.Load(); err != nil {
		return *err
	}
	return c.rootKeyConflict(elsewhere.Writer)
}
