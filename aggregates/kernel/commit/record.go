package commit

import (
	"crypto/sha256"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxBytes caps the Size of one commit, and of the commits in one append, so
// that they fit EventStoreDB's smallest default append size of 1 MiB.
const MaxBytes = 960 << 10

// eventOverhead is what Size allows, per event, for a store's own framing and
// metadata.
const eventOverhead = 400

// keyOverhead is what Size allows for a new key. A store may need a call for each, and
// this keeps them to a few hundred in one append.
const keyOverhead = 1500

// Record is a commit as it is stored. A log must give back every byte of the
// header and the events as it got them, since the hash covers those bytes.
type Record struct {
	Position int64
	Hash     Hash
	// Header is a JSON object.
	Header []byte
	Events []StoredEvent
	// Keys are the new keys of the header's boxes, on their way into a log. They are no
	// part of the hash or the line, and a log does not give them back with the record.
	Keys []PersonalKey
}

// StoredEvent is an event as it is stored.
type StoredEvent struct {
	Type string `json:"type" doc:"The event's name and version, such as AssetsMoved.v1."`
	// Data is a JSON object.
	Data jsontext.Value `json:"data" doc:"The event's fields, as the feed has them for staff."`
}

// Mark returns the place that the record reaches.
func (r Record) Mark() Mark { return Mark{Position: r.Position, Hash: r.Hash} }

// Sum computes the hash: SHA-256 of the header's bytes followed by each event's
// own hash, which is SHA-256 of its type, a line feed and its data. The header
// holds the hash of the commit before, and that makes the chain.
func (r Record) Sum() Hash {
	whole := append(make([]byte, 0, 1024), r.Header...)
	part := make([]byte, 0, 512)
	for _, event := range r.Events {
		part = append(append(append(part[:0], event.Type...), '\n'), event.Data...)
		sum := sha256.Sum256(part)
		whole = append(whole, sum[:]...)
	}
	return sha256.Sum256(whole)
}

// Size is an upper bound of the bytes that any log needs for the record.
func (r Record) Size() int {
	size := len(r.Header) + len(r.Keys)*keyOverhead
	for _, event := range r.Events {
		size += len(event.Data) + 2*len(event.Type) + eventOverhead
	}
	return size
}

// AppendLine appends the record as one line of JSON, without a line end. It
// copies the hashed bytes and encodes nothing again.
func (r Record) AppendLine(line []byte) []byte {
	line = append(append(line, `{"header":`...), r.Header...)
	line = append(line, `,"events":[`...)
	for i, event := range r.Events {
		if i > 0 {
			line = append(line, ',')
		}
		line, _ = jsontext.AppendQuote(append(line, `{"type":`...), event.Type) // types are ASCII
		line = append(append(append(line, `,"data":`...), event.Data...), '}')
	}
	return append(append(append(line, `],"hash":"`...), r.Hash.String()...), `"}`...)
}

// ParseLine reads what AppendLine wrote for the given position. The record does
// not share memory with line.
func ParseLine(position int64, line []byte) (Record, error) {
	var parsed struct {
		Header jsontext.Value `json:"header"`
		Events []StoredEvent  `json:"events"`
		Hash   Hash           `json:"hash"`
	}
	if err := json.Unmarshal(line, &parsed); err != nil {
		return Record{}, Damaged(position, "it is not a commit in JSON: %v", err)
	}
	return Record{Position: position, Hash: parsed.Hash, Header: parsed.Header, Events: parsed.Events}, nil
}
