package aggregates_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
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

func (plainSecrets) Current() string { return "master" }
func (plainSecrets) Has(string) bool { return true }
func (plainSecrets) Derive(key string, purpose realm.Purpose, uuid string, subject []byte) commit.Hash {
	return sha256.Sum256(fmt.Append(nil, key, purpose, uuid, subject))
}

// observer is shown each decision of a sandbox. It must call decide once, which
// returns the code of the refusal, if there is one.
type observer func(box *sandbox, command string, m realm.Moment, decide func() commit.Code)

// sandbox is a realm in memory. It decides with the real catalogue, as a writer does.
type sandbox struct {
	testing.TB
	state realm.State
	now   calendar.Instant
	ids   int
	// sender is the key that sends the next commands. Empty, it is the root key.
	sender  string
	log     []*commit.Commit
	history playtest.History
	observe observer
	saw     func(*commit.Commit)
}

// newSandbox starts at noon on a Wednesday.
func newSandbox(t testing.TB, draft rulebook.Draft, observe observer) *sandbox {
	box := &sandbox{
		TB:      t,
		now:     calendar.At(time.Date(2027, 2, 24, 12, 0, 0, 0, time.UTC)),
		observe: observe,
		saw:     func(*commit.Commit) {},
	}
	box.commit("create-realm", &realm.Created{Realm: "main", UUID: "uuid"}, box.state.Rulebook.Publish(draft, box.now))
	return box
}

func (box *sandbox) moment() realm.Moment {
	return realm.Moment{Now: box.now, Secrets: plainSecrets{}, NewID: func() string {
		box.ids++
		return fmt.Sprintf("%012d", box.ids)
	}}
}

// commit folds some events as a follower would: from their stored bytes.
func (box *sandbox) commit(command string, events ...commit.Event) {
	header := commit.Header{Format: box.state.Format, At: box.now, Command: command, Sender: box.sender}
	if command == "expire" {
		header.Sender = commit.SenderLedger
	}
	_, record, err := commit.Seal(box.state.Mark, header, events)
	must(box, err)
	c, err := realm.Open(record)
	must(box, err)
	must(box, box.state.Apply(c))
	box.log = append(box.log, c)
	box.history.Add(c)
	box.saw(c)
}

// expire commits all that is due.
func (box *sandbox) expire() {
	for due, found := playtest.NextDue(&box.state, box.now); found; due, found = playtest.NextDue(&box.state, box.now) {
		var events []commit.Event
		m := box.moment()
		box.observe(box, "expire", m, func() commit.Code {
			events = box.state.Expire(m, due)
			return ""
		})
		box.commit("expire", events...)
	}
}

// send returns a command's result as JSON, or its refusal. A denial looks like one, and has no commit.
func (box *sandbox) send(name string, body []byte) (result []byte, refusal *commit.Refusal) {
	command := catalogue.Find(name)
	if command == nil {
		box.Fatalf("there is no command %q", name)
	}
	request, err := command.Parse("key", body)
	if err != nil {
		box.Fatalf("%s %s: %v", name, body, err)
	}
	must(box, request.Prepare(box.Context(), box.history.With(&box.state.Facts)))
	m := box.moment()
	m.Sender = box.sender
	m.Past = box.history.Past(request.Subject())
	var outcome catalogue.Outcome
	box.observe(box, name, m, func() commit.Code {
		outcome, err = request.Decide(&box.state, m)
		if errors.As(err, &refusal) {
			return refusal.Code
		}
		return ""
	})
	if denial, denied := errors.AsType[*access.Denial](err); denied {
		return nil, &commit.Refusal{Code: denial.Code, Detail: denial.Detail}
	}
	if refusal != nil {
		if !slices.Contains(command.Refusals, refusal.Code) {
			box.Errorf("%s gives the refusal %s, which it does not declare", name, refusal.Code)
		}
		box.commit(name, refusal)
		return nil, refusal
	}
	must(box, err)
	box.commit(name, outcome.Events...)
	box.expire()
	result, err = box.state.Rulebook.Known.MarshalAnswer(outcome.Result)
	must(box, err)
	return result, nil
}

// Try, Wait, Publish and Operate let a crowd play in the sandbox.
func (box *sandbox) Try(name, body string, args ...any) {
	_, _ = box.send(name, fmt.Appendf(nil, body, args...))
}

func (box *sandbox) Wait(d time.Duration) {
	box.now = box.now.Add(calendar.Duration(d))
	box.expire()
}

func (box *sandbox) Publish(game playtest.Game) {
	_, events := box.state.Publish(box.moment(), game.Draft)
	box.commit("publish-rules", events...)
	box.expire()
}

func (box *sandbox) Operate(*rand.Rand) { box.restore() }

func (box *sandbox) restore() {
	box.commit("restore", box.state.Restore(box.moment())...)
	box.expire()
}
