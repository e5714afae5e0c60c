package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/realm"
	"starledger/aggregates/rulebook"
	"starledger/commands/catalogue"
	"starledger/commands/playtest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type plainSecrets struct{}

func (plainSecrets) Current() string { return "e6470bc8" }
func (plainSecrets) Has(string) bool { return true }
func (plainSecrets) Derive(_ string, purpose realm.Purpose, uuid string, subject []byte) commit.Hash {
	return sha256.Sum256(append([]byte(string(purpose)+uuid), subject...))
}

// game writes a log with the real catalogue and decisions, as a writer does, but
// with no store and the same bytes each time.
type game struct {
	testing.TB
	state   *realm.State
	sealer  *personal.Sealer
	secrets map[commit.KeyName][]byte
	now     calendar.Instant
	sender  string
	// format is the least that the next commit has.
	format int
	ids    int
	log    bytes.Buffer
	// past is nil in a game that is too long to keep, and voids nothing.
	past *playtest.History
	// saw, if set, is shown each commit.
	saw func(*commit.Commit)
	// lag, if set, is a writer that has much to do, and leaves most of what is due for later.
	lag *lag
}

func newGame(t testing.TB, draft rulebook.Draft) *game {
	g := &game{
		TB:      t,
		state:   &realm.State{},
		secrets: map[commit.KeyName][]byte{},
		sealer:  personal.NewSealer(rand.NewChaCha8([32]byte{})),
		now:     calendar.At(time.Date(2027, 2, 25, 12, 0, 0, 0, time.UTC)),
		sender:  commit.SenderRoot,
		past:    &playtest.History{},
	}
	created, err := realm.Create(plainSecrets{}, "main", "uuid", true)
	must(t, err)
	g.commit(commit.Header{Command: "create-realm", Sender: commit.SenderRoot, Rules: 1, MasterKey: plainSecrets{}.Current()},
		created, g.state.Rulebook.Publish(draft, g.now), &realm.WriterElected{Node: "node"})
	return g
}

func (g *game) moment() realm.Moment {
	return realm.Moment{Now: g.now, Secrets: plainSecrets{}, NewID: func() string {
		g.ids++
		return fmt.Sprintf("01a2ad35-fd8a-7392-963f-%012d", g.ids)
	}}
}

func (g *game) commit(header commit.Header, events ...commit.Event) {
	header.At = g.now
	header.Format = max(g.format, g.state.Format)
	if header.Rules == 0 {
		header.Rules = g.state.Rulebook.Current().Version
	}
	c, record, err := g.sealer.Seal(&g.state.Erasures, g.state.Mark, header, events, personal.Request{})
	must(g, err)
	must(g, g.state.Apply(c))
	for _, key := range record.Keys {
		g.secrets[key.KeyName] = key.Secret
	}
	g.log.Write(append(record.AppendLine(g.log.AvailableBuffer()), '\n'))
	if g.past != nil {
		g.past.Add(c)
	}
	if g.saw != nil {
		g.saw(c)
	}
}

// own makes one of the ledger's own commits, and then all that are due.
func (g *game) own(command, sender string, events ...commit.Event) {
	g.commit(commit.Header{Command: command, Sender: sender}, events...)
	g.expire()
}

func (g *game) expire() {
	if g.lag != nil && g.lag.leavesTheRest(g) {
		return
	}
	for due, found := playtest.NextDue(g.state, g.now); found; due, found = playtest.NextDue(g.state, g.now) {
		g.end(due)
	}
}

func (g *game) end(due realm.Deadline) {
	g.commit(commit.Header{Command: "expire", Sender: commit.SenderLedger}, g.state.Expire(g.moment(), due)...)
}

func (g *game) wait(d time.Duration) {
	g.now = g.now.Add(calendar.Duration(d))
	g.own("move-clock", commit.SenderRoot, &realm.ClockMoved{})
}

func (g *game) header(command string) commit.Header {
	key := g.moment().NewID()
	return commit.Header{Command: command, Sender: g.sender, Key: key, Fingerprint: key[4:], MasterKey: plainSecrets{}.Current()}
}

func (g *game) publish(draft rulebook.Draft) {
	published, events := g.state.Publish(g.moment(), draft)
	header := g.header("publish-rules")
	header.Sender, header.Rules, header.Result = commit.SenderRoot, published.Version, []byte("{}")
	g.commit(header, events...)
	g.expire()
}

// try sends a command, and returns its result or its refusal.
func (g *game) try(name, body string, args ...any) (result gjson.Result, refused string) {
	g.Helper()
	header, m := g.header(name), g.moment()
	request, err := catalogue.Find(name).Parse(header.Key, fmt.Appendf(nil, body, args...))
	if err != nil {
		g.Fatalf("%s %s: %v", name, fmt.Sprintf(body, args...), err)
	}
	if key := g.state.Keys[g.sender]; key == nil || !key.Meets(request.Command.Need()) {
		header.Sender = commit.SenderRoot
	}
	m.Sender = header.Sender
	if g.past != nil {
		must(g, request.Prepare(g.Context(), g.past.With(&g.state.Facts)))
		m.Past = g.past.Past(request.Subject())
	}
	if g.lag != nil {
		m = g.lag.catchUpWith(g, request, m)
	}
	outcome, err := request.Decide(g.state, m)
	if _, denied := errors.AsType[*access.Denial](err); denied {
		return result, err.Error()
	}
	if refusal, ok := errors.AsType[*commit.Refusal](err); ok {
		g.commit(header, refusal)
		g.expire()
		return result, refusal.Error()
	}
	must(g, err)
	header.Rules = outcome.Rules
	header.Result, err = outcome.StoredResult(g.state)
	must(g, err)
	g.commit(header, outcome.Events...)
	g.expire()
	return gjson.ParseBytes(header.Result), ""
}

// send is try for a command that must be accepted.
func (g *game) send(name, body string, args ...any) gjson.Result {
	g.Helper()
	result, refusal := g.try(name, body, args...)
	if refusal != "" {
		g.Fatalf("%s: %v", name, refusal)
	}
	return result
}

// verify audits a log, with so few claims in memory that most go through the file.
func verify(t testing.TB, log []byte, options Options) (Summary, error) {
	a := New(options)
	a.engine.Claims.PerRun = 100
	a.engine.Journal.InMemory = 4 << 10
	defer func() { must(t, a.Close()) }()
	return a.Verify(context.Background(), bytes.NewReader(log))
}
