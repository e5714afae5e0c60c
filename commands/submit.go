package commands

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/personal"
	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
)

// errRetry sends a submission round again: the index, the state or the writer
// changed between its lookup and its turn.
var errRetry = errors.New("the submission is out of date")

// Answer is the outcome of one command.
type Answer struct {
	// Err is set if the command has no commit of its own, and then nothing else is.
	Err      error
	Position int64
	At       calendar.Instant
	// Refusal or Result is set.
	Refusal *commit.Refusal
	Result  jsontext.Value
	// Replayed is true if an earlier request with the same key made the commit.
	Replayed bool
}

// submission is one caller's turn in the writer's loop. The runner owns it from
// when it is queued until done is closed.
type submission struct {
	ctx    context.Context
	sender string
	items  []*item
	// task is run instead of items.
	task func(*writer) error
	// The lookup of the items' keys covered the log up to indexed, during load.
	indexed int64
	load    int

	err  error
	done chan struct{}
}

// item is one command on its way.
type item struct {
	request     *catalogue.Request
	digest      Digest
	fingerprint string
	personal    personal.Request
	subject     subject

	// One of these is set in the end.
	commit *commit.Commit
	usedAt int64
	err    error
}

// Submit decides commands in order, each on its own, and returns when their
// commits are durable. The caller has checked that the sender may send them.
//
// An error applies to them all. After a *NotWriterError, ErrOverloaded or an
// *UnavailableError, the same commands can be sent again.
func (r *Realm) Submit(ctx context.Context, sender string, requests []*catalogue.Request) ([]Answer, error) {
	if deadline, set := ctx.Deadline(); !set || time.Until(deadline) > AnswerTimeout {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, AnswerTimeout)
		defer cancel()
	}
	if slices.ContainsFunc(requests, func(request *catalogue.Request) bool { return request.Preview }) {
		// No conflict will tell a preview that it was decided by a deposed writer.
		if _, err := r.Sync(ctx); err != nil {
			return nil, err
		}
	}
	items, err := r.submit(ctx, sender, requests)
	if errors.Is(err, errRetry) {
		// With a small key cache, keys could leave memory during every lookup.
		r.pins.Add(1)
		for errors.Is(err, errRetry) {
			items, err = r.submit(ctx, sender, requests)
		}
		r.pins.Add(-1)
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(items, func(i item) bool { return i.usedAt > 0 || i.request.Preview }) {
		// A replay or a preview passes no fence, and another writer may have revoked the sender.
		if facts, err := r.Sync(ctx); err != nil {
			return nil, err
		} else if !facts.Accepts(sender) {
			return nil, ErrRevoked
		}
	}
	if slices.ContainsFunc(items, func(i item) bool { return errors.Is(i.err, ErrRevoked) }) {
		// Nor does a rejection, and another writer may have created the sender.
		if facts, err := r.Sync(ctx); err != nil {
			return nil, err
		} else if facts.Accepts(sender) {
			return r.Submit(ctx, sender, requests)
		}
	}
	answers := make([]Answer, len(items))
	for i := range items {
		answers[i] = r.answer(ctx, sender, &items[i])
	}
	return answers, nil
}

// submit looks the keys and the tags up in the index, and takes the new commands through the loop.
func (r *Realm) submit(ctx context.Context, sender string, requests []*catalogue.Request) ([]item, error) {
	current, err := r.awaitWriter(ctx)
	if err != nil {
		return nil, err
	}
	items, masterKey := make([]item, len(requests)), r.node.config.Secrets.Current()
	// One lookup finds each item's key, followed by the tags of its subject.
	digests := make([]Digest, 0, len(requests))
	for i, request := range requests {
		items[i] = item{
			request:     request,
			digest:      digestOf(request.Key),
			fingerprint: r.fingerprint(masterKey, request.Canonical),
			subject:     subjectOf(request.Subject()),
		}
		if request.Masked != nil {
			items[i].personal = personal.Request{Masked: r.fingerprint(masterKey, request.Masked), About: request.About}
		}
		digests = append(append(digests, items[i].digest), items[i].subject.digests...)
	}
	positions, indexed, err := r.index.Find(ctx, digests)
	if err != nil {
		return nil, unavailable("the key index cannot be read: %w", err)
	}
	s := &submission{ctx: ctx, sender: sender, indexed: indexed, load: current.load, items: make([]*item, 0, len(items))}
	for i := range items {
		item := &items[i]
		found := positions
		positions = positions[1+len(item.subject.digests):]
		item.usedAt = found[0]
		if item.usedAt > 0 {
			continue
		}
		item.err = item.request.Prepare(ctx, r)
		if _, elsewhere := errors.AsType[*NotWriterError](item.err); elsewhere {
			return nil, item.err
		}
		if item.err == nil {
			item.subject.past, item.err = r.indexedPast(ctx, item.subject, found[1:], current.facts.Mark.Position)
		}
		if item.err == nil {
			s.items = append(s.items, item)
		}
	}
	if len(s.items) == 0 {
		return items, nil
	}
	return items, r.enqueue(s)
}

// awaitWriter waits while the realm loads or this node is becoming its writer.
func (r *Realm) awaitWriter(ctx context.Context) (*status, error) {
	s, err := r.await(ctx, func(s *status) bool { return s.fault != nil || s.writing || s.elsewhere != nil })
	switch {
	case err != nil:
		return nil, err
	case s.fault != nil:
		return nil, s.fault
	case !s.writing:
		return nil, s.elsewhere
	}
	return s, nil
}

// enqueue waits for a submission's turn, and for its commits to be durable.
func (r *Realm) enqueue(s *submission) error {
	if r.queued.Add(s.weight()) > MaxQueued {
		r.queued.Add(-s.weight())
		return ErrOverloaded
	}
	s.done = make(chan struct{})
	select {
	case r.queue <- s:
	default:
		r.awaitSlot(s)
	}
	select {
	case <-s.done:
		if s.err == nil || s.ctx.Err() == nil {
			return s.err
		}
	case <-s.ctx.Done():
	}
	return unavailable("the command was not answered within %s", AnswerTimeout)
}

// awaitSlot sends a submission to a channel that is full, unless its caller gives up first.
func (r *Realm) awaitSlot(s *submission) {
	select {
	case r.queue <- s:
	case <-s.ctx.Done():
		r.finish(s, s.ctx.Err())
	}
}

func (s *submission) weight() int64 { return max(1, int64(len(s.items))) }

func (r *Realm) finish(s *submission, err error) {
	r.queued.Add(-s.weight())
	s.err = err
	close(s.done)
}

func (r *Realm) fingerprint(masterKey string, canonical []byte) string {
	sum := r.node.config.Secrets.Derive(masterKey, realm.ForFingerprint, r.Facts().UUID, canonical)
	return hex.EncodeToString(sum[:16])
}

// madeBy reports whether a commit is that of a request. Once the request's personal data
// is erased, only the rest of it can be compared.
func (r *Realm) madeBy(c *commit.Commit, request *catalogue.Request) bool {
	if request.Masked != nil && c.WholeFingerprint == "" && c.Fingerprint == r.fingerprint(c.MasterKey, request.Masked) {
		return true
	}
	return cmp.Or(c.WholeFingerprint, c.Fingerprint) == r.fingerprint(c.MasterKey, request.Canonical)
}

// answer builds the answer from the log alone, so a first answer and a replay
// cannot differ, except that a secret goes only to the key that first asked.
func (r *Realm) answer(ctx context.Context, sender string, item *item) Answer {
	c, err := item.commit, item.err
	if item.usedAt > 0 {
		c, err = r.earlier(ctx, item)
	}
	if err == nil {
		err = r.awaitErasure(ctx, c)
	}
	if err != nil {
		return Answer{Err: err}
	}
	answer := Answer{Position: c.Position, At: c.At, Refusal: c.Refusal(), Replayed: item.usedAt > 0}
	if answer.Refusal == nil {
		answer.Result, err = item.request.Command.ResultOf(ctx, c, sender, r, r.node.config.Secrets)
	}
	if err != nil {
		return Answer{Err: err}
	}
	return answer
}

// earlier returns the commit that used the item's key, if it was for the same request.
func (r *Realm) earlier(ctx context.Context, item *item) (*commit.Commit, error) {
	c, err := r.Commit(ctx, item.usedAt)
	switch {
	case err != nil:
		return nil, err
	case c.Key != item.request.Key || !r.node.config.Secrets.Has(c.MasterKey):
		return nil, unavailable("the key index does not match the log at position %d", c.Position)
	case !r.madeBy(c, item.request):
		return nil, fmt.Errorf("%w (%s, at position %d); a new request needs a new key", ErrKeyReused, c.Command, c.Position)
	}
	return c, nil
}
