package commands

import (
	"context"
	"errors"

	"starledger/aggregates/kernel/commit"
)

// watchFailuresToWarn is how often watching a realm's retention may fail in a row
// before that is logged. An outage is reported by then, and explains it.
const watchFailuresToWarn = 10

// monitor looks at a shared log for what no request would bring to light: realms that
// other nodes create, a log that is away or restored, a lost fence and hidden history.
type monitor struct {
	node *Node
	// watcher is nil for a log that has to be asked each time.
	watcher Watcher
	realms  trigger
	heads   map[*Realm]*trigger
}

// watch runs the node's monitor until the node stops.
func (n *Node) watch() {
	m := &monitor{node: n, heads: map[*Realm]*trigger{}}
	m.watcher, _ = n.config.Log.(Watcher)
	m.addRealms()
	for sleep(n.ctx, housekeepingEvery) {
		m.run(&m.realms, m.subscribeToRealms, m.discover)
		listed := m.listHeads()
		for _, r := range m.addRealms() {
			if facts := r.Facts(); facts != nil && facts.Mark == listed[r.id] {
				continue
			}
			if n.Fault() == nil && r.Fault() == nil {
				subscribe := func(ctx context.Context, notify func()) { m.watcher.NotifyHead(ctx, r.id, notify) }
				m.run(m.heads[r], subscribe, r.checkHead)
			}
		}
	}
}

// listHeads returns the heads that the log gives in one call. Any other realm is asked about by itself.
func (m *monitor) listHeads() map[string]commit.Mark {
	lister, lists := m.node.config.Log.(HeadLister)
	if !lists || m.node.Fault() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(m.node.ctx, storeTimeout)
	defer cancel()
	heads, _ := lister.Heads(ctx) // The realms' own checks meet the failure.
	return heads
}

// addRealms starts to watch the realms that are new, and returns all of them.
func (m *monitor) addRealms() []*Realm {
	realms := m.node.Realms()
	for _, r := range realms {
		if m.heads[r] != nil {
			continue
		}
		m.heads[r] = &trigger{}
		if m.watcher != nil {
			m.node.tasks.Go(func() { r.watchRetention(m.watcher) })
		}
	}
	return realms
}

// trigger remembers whether one check has to be made again.
type trigger struct {
	// passed says that the last check succeeded.
	passed bool
	// unchanged ends when the log tells of a change. It is nil without a subscription.
	unchanged context.Context
}

// run makes a check, unless it has passed and nothing has changed since. It subscribes
// only after a check has passed, so that an outage is reported without that delay.
func (m *monitor) run(t *trigger, subscribe func(ctx context.Context, notify func()), check func() error) {
	switch {
	case t.unchanged == nil && t.passed && m.watcher != nil:
		unchanged, notify := context.WithCancel(m.node.ctx)
		subscribe(unchanged, notify)
		t.unchanged = unchanged
	case t.unchanged != nil && t.unchanged.Err() != nil:
		t.unchanged = nil
	case t.unchanged != nil && t.passed:
		return
	}
	t.passed = check() == nil
}

// subscribeToRealms includes the journal, since a realm is served once its import has ended.
func (m *monitor) subscribeToRealms(ctx context.Context, notify func()) {
	m.watcher.NotifyRealms(ctx, notify)
	m.watcher.NotifyHead(ctx, journalID, notify)
}

// discover opens new realms, and notes whether the log is away.
func (m *monitor) discover() error {
	n := m.node
	_, err := n.discovery.do(n.ctx)
	fault, _ := errors.AsType[*UnavailableError](err)
	before := n.away.Swap(fault)
	switch {
	case n.ctx.Err() != nil:
	case fault != nil && before == nil:
		n.config.Logger.Error("the log is away; commands and reads answer 503 until it is back", "store", n.LogName(), "error", fault)
	case fault == nil && before != nil:
		n.config.Logger.Info("the log is back", "store", n.LogName())
	}
	return err
}

// checkHead compares the log's head with the node's, which tells the runner of anything odd.
func (r *Realm) checkHead() error {
	_, err := r.head.do(r.node.ctx)
	r.haltOnDamage(err)
	return err
}

func (r *Realm) haltOnDamage(err error) {
	if damage, ok := errors.AsType[*commit.DamageError](err); ok {
		r.requestHalt(damage)
	}
}

// watchRetention halts the realm once the store hides any of its history.
func (r *Realm) watchRetention(watcher Watcher) {
	failures := 0
	for {
		err := watcher.WatchRetention(r.node.ctx, r.id, func(setting string) {
			failures = 0
			r.setRetention(setting)
		})
		r.haltOnDamage(err)
		if isDamage(err) || !sleep(r.node.ctx, housekeepingEvery) {
			return
		}
		failures++
		if failures == watchFailuresToWarn && r.node.Fault() == nil {
			r.logger.Warn("the realm's retention cannot be watched, so hidden history may be noticed late", "error", err)
		}
	}
}

func (r *Realm) setRetention(setting string) {
	before := r.Retention()
	r.retention.Store(&setting)
	switch setting {
	case before:
	case "":
		r.logger.Info("the store no longer has a retention setting for the realm")
	default:
		r.logger.Warn("the store has a retention setting that will hide history and halt the realm; remove it", "setting", setting)
	}
}

// Retention names a setting of the store that will hide the realm's history, or is empty.
func (r *Realm) Retention() string {
	if setting := r.retention.Load(); setting != nil {
		return *setting
	}
	return ""
}
