// Package commit owns the unit of history: the events of one command under one
// header, the bytes that they are stored as, and the hash chain over them.
package commit

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"starledger/aggregates/kernel/calendar"
)

// Event is something that happened. Its type ends in a version, as in
// "DuelStarted.v1"; once released, a type never changes its meaning.
type Event interface {
	EventType() string
}

// Header says when, why and for whom a commit was made.
type Header struct {
	Format   int              `json:"format"`
	Position int64            `json:"position"`
	Previous Hash             `json:"previous"`
	At       calendar.Instant `json:"at"`
	Command  string           `json:"command"`
	// Sender is the id of the caller's key, or SenderRoot or SenderLedger.
	Sender string `json:"sender"`
	// Rules is the rule-set version that the command was decided under.
	Rules int `json:"rules"`
	// Key is the idempotency key. The ledger's own commits have none.
	Key string `json:"key,omitzero"`
	// Fingerprint is a keyed hash of the request, made with MasterKey. From the second
	// format on, it leaves the request's personal data out.
	Fingerprint string `json:"fingerprint,omitzero"`
	MasterKey   string `json:"master_key,omitzero"`
	// Result is the answer as first given, less any secret that is derived again. From the
	// second format on, it names the commits of its inventories and does not repeat them.
	Result jsontext.Value `json:"result,omitzero"`
	// Sealed has the personal data of the events and the result, from the second format on.
	Sealed []Box `json:"sealed,omitempty"`
}

// The senders that are not API keys.
const (
	SenderRoot   = "root"
	SenderLedger = "ledger"
)

// Commit is a decoded commit. It is shared between goroutines and never changed.
type Commit struct {
	Header
	Events []Event
	Hash   Hash
	// WholeFingerprint is that of the request with its personal data, if a box has revealed it.
	WholeFingerprint string
	// Blanks grows as personal data is erased, and so tells two readings of a commit apart.
	Blanks int
}

// Mark returns the place that the commit reaches.
func (c *Commit) Mark() Mark { return Mark{Position: c.Position, Hash: c.Hash} }

// Refusal returns why the rules refused the command, or nil if they did not.
func (c *Commit) Refusal() *Refusal {
	refusal, _ := c.Events[len(c.Events)-1].(*Refusal)
	return refusal
}

// Seal makes the commit that follows after, and the record that stores it. The
// header has the format that the log has reached, which an event may raise.
func Seal(after Mark, header Header, events []Event) (*Commit, Record, error) {
	if len(events) == 0 {
		return nil, Record{}, fmt.Errorf("command %s made no event", header.Command)
	}
	header.Format = max(header.Format, FormatOf(events...))
	header.Position, header.Previous = after.Position+1, after.Hash
	record := Record{Position: header.Position, Events: make([]StoredEvent, len(events))}
	var err error
	if record.Header, err = header.encode(); err != nil {
		return nil, Record{}, fmt.Errorf("encode the header of %s: %w", header.Command, err)
	}
	for i, event := range events {
		data, err := json.Marshal(event, json.Deterministic(true))
		if err != nil {
			return nil, Record{}, fmt.Errorf("encode %s: %w", event.EventType(), err)
		}
		record.Events[i] = StoredEvent{Type: event.EventType(), Data: data}
	}
	record.Hash = record.Sum()
	return &Commit{Header: header, Events: events, Hash: record.Hash}, record, nil
}

// Open checks a record against its hash and decodes it. newEvent returns an
// empty event of the given type, or nil for a type that it does not know.
func Open(record Record, newEvent func(eventType string) Event) (*Commit, error) {
	if record.Sum() != record.Hash {
		return nil, Damaged(record.Position, "its content does not match its hash")
	}
	c := &Commit{Hash: record.Hash, Events: make([]Event, len(record.Events))}
	if err := c.decode(record.Header); err != nil {
		return nil, Damaged(record.Position, "%v", err)
	}
	switch {
	case c.Position != record.Position:
		return nil, Damaged(record.Position, "its header says position %d", c.Position)
	case len(record.Events) == 0:
		return nil, Damaged(record.Position, "it has no event")
	}
	for i, stored := range record.Events {
		event := newEvent(stored.Type)
		if event == nil {
			return nil, Damaged(record.Position, "this build does not know the event %q; upgrade starledger", stored.Type)
		}
		if err := decodeStrictly(stored.Data, event); err != nil {
			return nil, Damaged(record.Position, "its event %s is unreadable: %v", stored.Type, err)
		}
		c.Events[i] = event
	}
	if needed := FormatOf(c.Events...); needed > c.Format {
		return nil, Damaged(record.Position, "it has format %d, but its events need format %d", c.Format, needed)
	}
	return c, nil
}

// Follows checks that the commit is the next link of the chain after mark.
func (c *Commit) Follows(mark Mark) error {
	switch {
	case c.Position != mark.Position+1:
		return Damaged(mark.Position+1, "it is missing: the next commit is %d", c.Position)
	case c.Previous != mark.Hash:
		return Damaged(c.Position, "it does not continue the commit before it")
	}
	return nil
}

// DamageError says that history cannot be used from a position on. Trying
// again does not help.
type DamageError struct {
	Position int64
	Cause    string
}

// Damaged returns a *DamageError.
func Damaged(position int64, format string, args ...any) error {
	return &DamageError{Position: position, Cause: fmt.Sprintf(format, args...)}
}

func (e *DamageError) Error() string {
	return fmt.Sprintf("commit %d cannot be used: %s", e.Position, e.Cause)
}
