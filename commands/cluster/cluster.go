// Package cluster owns what a node does about the other nodes of its ledger. It
// judges each realm's health, gets commands to their writer, takes over from a
// writer that cannot serve, and evens out the realms.
//
// None of this is needed for safety. A wrong guess costs a change of writer, and
// the log's fence keeps history whole.
package cluster

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"starledger/aggregates/realm"
	"starledger/commands"
)

// The errors of a call to another node.
var (
	// ErrUnreachable says that a node did not answer. It may have done the work.
	ErrUnreachable = errors.New("the writer did not answer")
	// ErrNotWriter says that a node is not the writer that it was taken for.
	ErrNotWriter = errors.New("this node is not the realm's writer")
	// ErrAdvertise says that a writer cannot reach the node that asks it for a realm.
	ErrAdvertise = errors.New("the asking node cannot be reached; check its --advertise")
	// ErrRootKey says that a node does not accept this one's root key.
	ErrRootKey = errors.New("it has another root key; give every node the same root.key")
)

// Peers reaches other nodes by their addresses. Each call returns soon after its context ends.
type Peers interface {
	// Probe returns the Health of the node at an address.
	Probe(ctx context.Context, address string) (Health, error)
	// CheckRootKey returns ErrRootKey if the node's root key is not this one's.
	CheckRootKey(ctx context.Context, address string) error
	// AskForRealm has the node call HandOver.
	AskForRealm(ctx context.Context, address, realmID string, to realm.WriterElected) error
}

// Views are the views of one realm on this node.
type Views interface {
	// Failure returns why the views cannot be kept, or nil.
	Failure() error
	// CatchingUp reports whether they are too far behind to answer.
	CatchingUp() bool
	// Admit holds a command back while they are far behind.
	Admit(ctx context.Context) error
}

// Config is what a Cluster is made from.
type Config struct {
	Node *commands.Node
	// Views is called only for a realm that the node has opened.
	Views func(realmID string) Views
	Peers Peers
	// Random returns a number from 0 to n-1.
	Random func(n int) int
	Logger *slog.Logger
}

// Cluster is one node's view of its ledger. With an embedded log it has no peers,
// and only judges health.
type Cluster struct {
	config Config
	self   realm.WriterElected
	// realms maps each realm's id to its *member.
	realms sync.Map
	// rootKeys maps the names of the writers that were asked to the result of CheckRootKey.
	rootKeys sync.Map
	// unreachable is set while the last writer that was asked for a realm could not reach this node.
	unreachable atomic.Pointer[error]
}

// member is what the cluster remembers of one realm.
type member struct {
	*commands.Realm
	commands, reads failures
	watch           writerWatch
	// forwarded counts the commands that wait for the writer's answer.
	forwarded atomic.Int64
}

// New returns the cluster of a node.
func New(config Config) *Cluster { return &Cluster{config: config, self: config.Node.Self()} }

func (c *Cluster) member(r *commands.Realm) *member {
	m, exists := c.realms.Load(r.ID())
	if !exists {
		m, _ = c.realms.LoadOrStore(r.ID(), &member{Realm: r})
	}
	return m.(*member)
}
