package api

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/realm"
	"starledger/commands"
)

// A paused writer is replaced after at most probeEvery plus probeTimeout. A wrong
// guess costs only a change of writer: the log's fence keeps history safe.
const (
	probeEvery      = 250 * time.Millisecond
	probeTimeout    = 1500 * time.Millisecond
	takeOverTimeout = 3 * time.Second
	// balanceEvery is the number of probes between two moves of a realm.
	balanceEvery = 4
)

// peers are the other nodes, as far as the log names them as writers.
type peers struct {
	server *Server
	// Probes have connections of their own. If they queued behind commands, a busy
	// writer would be taken for gone.
	client, prober *http.Client

	mu        sync.Mutex
	lifelines map[string]lifeline
}

// lifeline ends the requests that wait on a node, once it has been replaced.
type lifeline struct {
	ctx context.Context
	cut context.CancelFunc
}

func newPeers(s *Server) *peers {
	return &peers{server: s, client: newPeerClient(s), prober: newPeerClient(s), lifelines: map[string]lifeline{}}
}

func (p *peers) lifeline(address string) context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	line, exists := p.lifelines[address]
	if !exists {
		line.ctx, line.cut = context.WithCancel(context.Background())
		p.lifelines[address] = line
	}
	return line.ctx
}

// cutOthers cuts the lifelines of the nodes that no longer write any realm.
func (p *peers) cutOthers(writers map[realm.WriterElected][]*commands.Realm) {
	live := map[string]bool{}
	for writer := range writers {
		live[writer.Address] = true
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for address, line := range p.lifelines {
		if !live[address] {
			line.cut()
			delete(p.lifelines, address)
		}
	}
}

// writers groups the realms that are not halted by the node that writes them.
func (p *peers) writers() map[realm.WriterElected][]*commands.Realm {
	writers := map[realm.WriterElected][]*commands.Realm{}
	for _, r := range p.server.Node.Realms() {
		if facts := r.Facts(); facts != nil && !r.Halted() {
			writers[facts.Writer] = append(writers[facts.Writer], r)
		}
	}
	return writers
}

func (p *peers) watch(ctx context.Context) {
	defer p.client.CloseIdleConnections()
	defer p.prober.CloseIdleConnections()
	self := p.server.Node.Self()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		// A node that cannot serve must not take work from one that can.
		if _, err := p.server.readiness(); err != nil {
			continue
		}
		var probes sync.WaitGroup
		for writer, realms := range p.writers() {
			if writer.Address != self.Address {
				probes.Go(func() { p.replaceIfGone(ctx, writer, realms) })
			}
		}
		probes.Wait()
		writers := p.writers()
		p.cutOthers(writers)
		// Chance keeps idle nodes from all pulling at the same moment.
		if rand.N(balanceEvery) == 0 {
			p.balance(ctx, writers)
		}
	}
}

func (p *peers) replaceIfGone(ctx context.Context, writer realm.WriterElected, realms []*commands.Realm) {
	err := p.probe(ctx, writer)
	if err == nil || ctx.Err() != nil {
		return
	}
	p.server.Logger.Warn("a writer is not ready; taking over its realms", "writer", writer.Address, "realms", len(realms), "cause", err)
	var takeOvers sync.WaitGroup
	for _, r := range realms {
		takeOvers.Go(func() { p.takeOver(ctx, r, writer) })
	}
	takeOvers.Wait()
}

// probe returns nil if that very run of a node is ready to serve.
func (p *peers) probe(ctx context.Context, node realm.WriterElected) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, node.Address+"/readyz", nil)
	if err != nil {
		return err
	}
	response, err := p.prober.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxCommandBytes))
	var answer health
	if err != nil || response.StatusCode != http.StatusOK || json.Unmarshal(body, &answer) != nil {
		return fmt.Errorf("/readyz answered %d", response.StatusCode)
	}
	if answer.Node != node.Node {
		return fmt.Errorf("another process now answers at %s", node.Address)
	}
	return nil
}

// takeOver tries once. A failure shows in the realm's status, and the next probe
// or command tries again.
func (p *peers) takeOver(ctx context.Context, r *commands.Realm, from realm.WriterElected) {
	ctx, cancel := context.WithTimeout(ctx, takeOverTimeout)
	defer cancel()
	_ = r.TakeOver(ctx, from)
}

// balance asks the busiest node for one realm, if it writes at least two more
// than this one. Nodes pull, so a new one needs to be known to nobody.
func (p *peers) balance(ctx context.Context, writers map[realm.WriterElected][]*commands.Realm) {
	self := p.server.Node.Self()
	busiest := self
	for writer, realms := range writers {
		if len(realms) > len(writers[busiest]) {
			busiest = writer
		}
	}
	theirs := writers[busiest]
	if len(theirs) < len(writers[self])+2 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	r := theirs[len(theirs)-1]
	err := ask(ctx, p, busiest.Address, r.ID(), peerHandOver, self)
	if err == nil {
		_, err = r.Sync(ctx)
	}
	if err != nil {
		p.server.Logger.Warn("a realm was not handed over to this node", "realm", r.ID(), "writer", busiest.Address, "cause", err)
	}
}

// peerHandOver gives a realm to the node that asks, if others can reach that node.
func (s *Server) peerHandOver(c echo.Context) error {
	to, err := readJSON[realm.WriterElected](c, maxCommandBytes)
	if err != nil {
		return err
	}
	r, err := s.enter(c, caller{})
	if err != nil {
		return err
	}
	if err := s.peers.probe(c.Request().Context(), to); err != nil {
		return unavailable("the asking node is not ready at %s; check its --advertise: %v", to.Address, err)
	}
	err = s.peers.atWriter(c, r,
		func(ctx context.Context) error { return r.HandOver(ctx, to) },
		func(context.Context, string) error { return errMisdirected })
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
