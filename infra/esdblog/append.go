package esdblog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

const (
	// unreachableRevision is beyond the end of any stream.
	unreachableRevision = 1 << 62
	// sendGrace lets an append that is no longer wanted finish sending. The client
	// has a data race with gRPC when a send fails and is cancelled at the same time.
	sendGrace = 250 * time.Millisecond
	// quickestRestore is less than it takes to restore a store and write to it again.
	quickestRestore = 2 * time.Second
)

// tip is where an append ended. It is trusted without asking the store only
// within its epoch, and until an append to the realm fails.
type tip struct {
	place
	seen sighting
}

// Append implements commands.Log. After this log's own last append it takes one
// round trip; otherwise it first reads the commit at after. New keys go before it.
func (l *Log) Append(ctx context.Context, realm string, after commit.Mark, records []commit.Record) error {
	stream := l.streamOf(realm)
	if err := checkBatch(after, records); err != nil {
		return l.describe(err, "append to", stream)
	}
	if err := l.addKeys(ctx, realm, commit.KeysOf(records)); err != nil {
		return err
	}
	events := encode(records)
	return l.do(ctx, "append to", stream, func(ctx context.Context, c *connection) error {
		now := l.now()
		from, known := l.tips.get(realm)
		l.tips.forget(realm)
		if !known || from.seen.epoch != now.epoch || from.Mark != after {
			var err error
			if from.place, err = l.prepare(ctx, c, realm, after); err != nil {
				return err
			}
			from.seen = now
		}
		var expected esdb.ExpectedRevision = esdb.NoStream{}
		if from.next > 0 {
			expected = esdb.Revision(from.next - 1)
		}
		if err := c.append(ctx, stream, expected, from.seen.at, events); err != nil {
			return err
		}
		if from.next == 0 {
			if err := l.markStarted(ctx, c, realm); err != nil {
				return err
			}
		}
		end := place{Mark: records[len(records)-1].Mark(), next: from.next + uint64(len(events))}
		l.remember(realm, end)
		l.tips.put(realm, tip{place: end, seen: now})
		return nil
	})
}

// checkBatch refuses what could not be read back, since nothing can be taken
// out of a stream again.
func checkBatch(after commit.Mark, records []commit.Record) error {
	if len(records) == 0 {
		return errors.New("the batch is empty")
	}
	size := 0
	for i, record := range records {
		switch want := after.Position + 1 + int64(i); {
		case record.Position != want:
			return fmt.Errorf("the batch has commit %d where %d belongs", record.Position, want)
		case len(record.Events) == 0:
			return fmt.Errorf("commit %d has no event", want)
		case !bytes.HasPrefix(record.Header, []byte("{")) || !bytes.HasSuffix(record.Header, []byte("}")):
			return fmt.Errorf("the header of commit %d is not a JSON object", want)
		}
		size += record.Size()
	}
	if size > commit.MaxBytes {
		return fmt.Errorf("the batch is too large: it has %d bytes, and an append takes %d", size, commit.MaxBytes)
	}
	return nil
}

// prepare finds the commit that an append follows, and brings the registry up
// to date. The expected revision alone would not do as a fence: after a restore,
// another history may have reached the same revision.
func (l *Log) prepare(ctx context.Context, c *connection, realm string, after commit.Mark) (place, error) {
	from, err := l.locate(ctx, c, realm, after.Position)
	switch {
	case err != nil:
		return place{}, err
	case from.Mark != after:
		return place{}, commands.ErrConflict
	case after.Position == 0:
		return from, l.list(ctx, c, realm)
	}
	return from, l.markStarted(ctx, c, realm)
}

// append writes events at a revision, whose commit was last seen at a given time.
func (c *connection) append(
	ctx context.Context, stream string, expected esdb.ExpectedRevision, seen time.Time, events []esdb.EventData,
) error {
	err := c.send(ctx, stream, expected, seen, events)
	if errors.Is(err, io.EOF) && ctx.Err() == nil {
		err = c.explainEOF(ctx, stream)
	}
	switch {
	case hasCode(err, esdb.ErrorCodeWrongExpectedVersion):
		return commands.ErrConflict
	case hasCode(err, esdb.ErrorCodeStreamDeleted):
		return tombstoned(stream)
	}
	return err
}

// send gives no grace once the revision could mean another history, since gRPC
// might use the time to reconnect to a restored store.
func (c *connection) send(
	ctx context.Context, stream string, expected esdb.ExpectedRevision, seen time.Time, events []esdb.EventData,
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	call, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(min(sendGrace, quickestRestore-time.Since(seen)), cancel)
	})()
	_, err := c.client.AppendToStream(call, stream, esdb.AppendToStreamOptions{ExpectedRevision: expected}, events...)
	return err
}

// explainEOF finds out why the server ended an append while it was being sent,
// which the client reports only as io.EOF. An append without events has nothing
// left to send, so the client hears its answer, and it can store nothing.
func (c *connection) explainEOF(ctx context.Context, stream string) error {
	err := c.send(ctx, stream, esdb.Revision(unreachableRevision), time.Now(), nil)
	switch {
	case err == nil || hasCode(err, esdb.ErrorCodeWrongExpectedVersion):
		return errRefusedMidway
	case errors.Is(err, io.EOF):
		return errHungUp // Connecting again shows what is wrong with the credentials or the node.
	}
	return err
}
