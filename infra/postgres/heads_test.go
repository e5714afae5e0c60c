package postgres

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/infra/storetest/logtest"
	"starledger/infra/storetest/pgtest"
)

func TestAFollowerStopsPollingOnlyWhereAppendsAreAnnounced(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	ctx := guarded(t)
	type pair struct {
		writer, follower *Log
		head             commit.Mark
		delivered        atomic.Int64
	}
	follow := func(format int) *pair {
		url := server.NewDatabase(t)
		p := &pair{writer: openTestLog(t, url), follower: openTestLog(t, url)}
		records := logtest.RecordsOfFormat(format, commit.Mark{}, 1)
		must(t, p.writer.Append(ctx, "main", commit.Mark{}, records))
		p.head = records[0].Mark()
		start(func() error {
			return p.follower.Follow(ctx, "main", 1, func(records []commit.Record) error {
				p.delivered.Add(int64(len(records)))
				return nil
			})
		})
		return p
	}
	polls := func(p *pair) int64 { return p.follower.heads.listener.connections.Stat().AcquireCount() }
	old, current := follow(commit.FirstFormat), follow(commit.SecondFormat)
	// The follower of the first format is the clock: a slow machine delays both alike.
	pollsBeside := func(count int64) int64 {
		from, before := polls(old), polls(current)
		for polls(old) < from+count {
			must(t, context.Cause(ctx))
			time.Sleep(time.Millisecond)
		}
		return polls(current) - before
	}
	for pollsBeside(20) > 1 {
	}

	// Nothing has grown, so only the announcement can bring the polls back.
	must(t, current.writer.Append(ctx, "other", commit.Mark{}, logtest.Records(commit.Mark{}, 1)))
	for pollsBeside(10) < 5 {
	}
	must(t, current.writer.Append(ctx, "main", current.head, logtest.Records(current.head, 2)))
	for current.delivered.Load() < 2 {
		pollsBeside(1)
	}
}
