package logtest

import (
	"crypto/rand"
	"fmt"
	"strings"

	"starledger/aggregates/kernel/commit"
)

// NewRealm returns a realm id that no store has seen.
func NewRealm() string { return "test-" + strings.ToLower(rand.Text()) }

// Records returns count chained records that follow after. Each has about the
// size of a transfer, and differs from those of every other call.
func Records(after commit.Mark, count int) []commit.Record {
	return RecordsOfFormat(commit.Format, after, count)
}

// RecordsOfFormat is Records for any format.
func RecordsOfFormat(format int, after commit.Mark, count int) []commit.Record {
	records := make([]commit.Record, count)
	for i := range records {
		records[i] = recordOfFormat(format, after, event("StarsTransferred.v1",
			`{"from":"player-004211","to":"player-009317","amount":%d,"fee":0,"reason":"a gift between two friends"}`, i+1))
		after = records[i].Mark()
	}
	return records
}

func event(eventType, format string, args ...any) commit.StoredEvent {
	return commit.StoredEvent{Type: eventType, Data: fmt.Appendf(nil, format, args...)}
}

func record(after commit.Mark, events ...commit.StoredEvent) commit.Record {
	return recordOfFormat(commit.Format, after, events...)
}

func recordOfFormat(format int, after commit.Mark, events ...commit.StoredEvent) commit.Record {
	const header = `{"format":%d,"position":%d,"previous":"%s","at":"2027-01-01T05:00:00Z","command":"transfer",` +
		`"sender":"root","rules":1,"key":"%s","fingerprint":"%s","master_key":"first","result":{"balance":10}}`
	r := commit.Record{Position: after.Position + 1, Events: events}
	r.Header = fmt.Appendf(nil, header, format, r.Position, after.Hash, rand.Text(), rand.Text())
	r.Hash = r.Sum()
	return r
}

// recordOfSize returns a record whose Size is exactly size.
func recordOfSize(after commit.Mark, size int) commit.Record {
	padded := func(length int) commit.Record {
		return record(after, event("Padded.v1", `{"padding":"%s"}`, strings.Repeat("x", length)))
	}
	return padded(size - padded(0).Size())
}

// end returns the mark that a history reaches.
func end(history []commit.Record) commit.Mark {
	if len(history) == 0 {
		return commit.Mark{}
	}
	return history[len(history)-1].Mark()
}
