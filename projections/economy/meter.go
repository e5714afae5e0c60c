package economy

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"time"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/realm"
)

const (
	// MaxFlows is how many sources and sinks are told apart by their exchange. Those
	// that come later share one, since exchanges come and go with the rule sets.
	MaxFlows = 1000
	// OtherExchanges is that one. No exchange has this id.
	OtherExchanges = "(other)"

	// countEvery is short enough to find the commits still in memory.
	countEvery  = 500 * time.Millisecond
	pageCommits = 4096
)

// Flow is a source or a sink of one currency.
type Flow struct {
	Currency string
	Kind     ledger.Kind
	// Exchange is empty unless an exchange gave or took.
	Exchange string
}

// Volume is what has passed through a flow. Sums can pass 2^63, so they are not integers.
type Volume struct {
	Created, Destroyed float64
	// Payouts counts the postings that created some.
	Payouts float64
}

// Counts are what has happened in a realm since a meter started.
type Counts struct {
	Flows    map[Flow]Volume
	Refusals map[commit.Code]int64
	// Active has the players who played within each of Windows.
	Active map[string]int
}

// Source is a realm on this node. *commands.Realm is one.
type Source interface {
	Watch() (*realm.Facts, <-chan struct{})
	Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error)
}

// Meter counts a realm's commits, whichever node writes them. So every node has the
// same rates, and a failover leaves no gap in them.
type Meter struct {
	source Source

	mu sync.Mutex
	// mark is the last commit that was counted. It is zero until the realm has loaded.
	mark     commit.Mark
	flows    map[Flow]Volume
	refusals map[commit.Code]int64
	active   activity
}

// NewMeter returns a meter that has counted nothing.
func NewMeter(source Source) *Meter {
	return &Meter{source: source, flows: map[Flow]Volume{}, refusals: map[commit.Code]int64{}, active: newActivity()}
}

// Run keeps the meter up with its realm until ctx ends.
func (m *Meter) Run(ctx context.Context) {
	for ctx.Err() == nil {
		facts, changed := m.source.Watch()
		m.mu.Lock()
		// A log that is away is reported by its realm, and is read again at the next change.
		_ = m.catchUp(ctx)
		m.mu.Unlock()
		if facts != nil {
			select {
			case <-time.After(countEvery):
			case <-ctx.Done():
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Counts includes every commit that the node has seen.
func (m *Meter) Counts(ctx context.Context, now calendar.Instant) (Counts, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	err := m.catchUp(ctx)
	return Counts{Flows: maps.Clone(m.flows), Refusals: maps.Clone(m.refusals), Active: m.active.count(now)}, err
}

func (m *Meter) catchUp(ctx context.Context) error {
	facts, _ := m.source.Watch()
	if facts == nil {
		return nil
	}
	if m.mark.Position == 0 || m.mark.Position > facts.Mark.Position {
		m.mark = facts.Mark
	}
	for m.mark.Position < facts.Mark.Position {
		commits, err := m.source.Since(ctx, m.mark, pageCommits)
		if errors.Is(err, commit.ErrDiverged) {
			m.mark = facts.Mark
			return nil
		}
		if err != nil || len(commits) == 0 {
			return err
		}
		for _, c := range commits {
			m.count(c)
		}
	}
	return nil
}

func (m *Meter) count(c *commit.Commit) {
	m.mark = c.Mark()
	if refusal := c.Refusal(); refusal != nil {
		m.refusals[refusal.Code]++
		return
	}
	for _, event := range c.Events {
		m.active.note(event, c.At)
		for p := range ledger.PostingsOf(event) {
			m.countPosting(p)
		}
	}
}

func (m *Meter) countPosting(p ledger.Posting) {
	if p.From.InPlay() == p.To.InPlay() {
		return
	}
	system, creates := p.From, p.To.InPlay()
	if !creates {
		system = p.To
	}
	flow := Flow{Currency: currencyOf(p.Asset), Kind: p.Kind}
	if id, isExchange := strings.CutPrefix(string(system), string(ledger.OfExchange(""))); isExchange {
		flow.Exchange = id
		if _, known := m.flows[flow]; !known && len(m.flows) >= MaxFlows {
			flow.Exchange = OtherExchanges
		}
	}
	volume := m.flows[flow]
	if creates {
		volume.Created += float64(p.Amount)
		volume.Payouts++
	} else {
		volume.Destroyed += float64(p.Amount)
	}
	m.flows[flow] = volume
}
