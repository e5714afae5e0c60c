package logtest

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"starledger/aggregates/kernel/commit"
	"starledger/commands"
)

func unknownRealmIsEmpty(f *fixture) {
	f.holds(f.log, f.realm, nil)
	f.same(f.readAll(f.log, f.realm, 7), nil)
	realms, err := f.log.Realms(f.ctx)
	f.must(err)
	if slices.Contains(realms, f.realm) {
		f.Error("reading a realm created it")
	}
	if f.log.String() == "" {
		f.Error("the log has no name")
	}
}

func realmsAreKeptApart(f *fixture) {
	longest := f.realm + strings.Repeat("z", 40-len(f.realm))
	histories := map[string][]commit.Record{}
	for i, realm := range []string{f.realm, f.realm + "-", f.realm + "-1", "0" + f.realm, longest} {
		histories[realm] = Records(commit.Mark{}, i+1)
		f.must(f.log.Append(f.ctx, realm, commit.Mark{}, histories[realm]))
	}
	other := f.open()
	realms, err := other.Realms(f.ctx)
	f.must(err)
	for realm, history := range histories {
		f.holds(other, realm, history)
		if !slices.Contains(realms, realm) {
			f.Errorf("realm %s is not listed", realm)
		}
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(realms))); len(distinct) != len(realms) {
		f.Error("a realm is listed twice")
	}
}

func bytesAreKept(f *fixture) {
	odd := record(commit.Mark{},
		event("Noted.v1", `{"reason":"<b> & \\ \" ' ñ 🌟 %s $1"}`, "\u2028"),
		event("Escaped.v1", `{"a":"\u003c\u00F1\ud83c\udf1f\/\u0000\n"}`),
		event("Spaced.v2", "{ \"z\" :\t1.50,  \"a\":[ 1e3 , -0, 9223372036854775807 ] , \"m\":{ } }"),
		event("Empty.v1", `{}`),
	)
	odd.Header = bytes.Replace(odd.Header, []byte(`{"balance":10}`), []byte(`{"z": "<&\\ñ🌟\u00e9" ,"a":1.0}`), 1)
	odd.Hash = odd.Sum()
	history := []commit.Record{odd}
	// A log may store commits of one format in more than one way, by their place.
	for _, start := range []string{`{  "format" : `, `{"format":`, `{"format":`} {
		next := record(end(history), odd.Events...)
		next.Header = bytes.Replace(next.Header, []byte(`{"format":`), []byte(start), 1)
		next.Header = bytes.Replace(next.Header, []byte(`{"balance":10}`), []byte(`{"z": "\u00e9ñ" ,"a":1.0}`), 1)
		next.Hash = next.Sum()
		history = append(history, next)
	}
	f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))

	other := f.open()
	f.holds(other, f.realm, history)
	f.same(f.follow(other, 0).take(len(history)), history)
}

func commitsOfManyEvents(f *fixture) {
	var history []commit.Record
	for _, count := range []int{1, 1500, 2, 1, 300, 3} {
		events := make([]commit.StoredEvent, count)
		for i := range events {
			events[i] = event("CardDrawn.v1", `{"card":%d}`, i)
		}
		history = append(history, record(end(history), events...))
	}
	f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))
	f.holds(f.log, f.realm, history)
	for after := range history {
		records, err := f.log.Read(f.ctx, f.realm, int64(after), 1)
		f.must(err)
		f.same(records, history[after:after+1])
	}
	f.same(f.follow(f.log, 1).take(len(history)-1), history[1:])
}

func largestBatch(f *fixture) {
	var history []commit.Record
	room := commit.MaxBytes
	for room > 4096 {
		history = append(history, Records(end(history), 1)...)
		room -= history[len(history)-1].Size()
	}
	history = append(history, recordOfSize(end(history), room))
	f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))

	single := []commit.Record{recordOfSize(end(history), commit.MaxBytes)}
	f.must(f.log.Append(f.ctx, f.realm, end(history), single))
	f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))
	f.holds(f.log, f.realm, append(history, single...))
}

func readsFromAnyPosition(f *fixture) {
	// The format rises in the middle of an append.
	history := RecordsOfFormat(commit.FirstFormat, commit.Mark{}, 3)
	history = append(history, Records(end(history), 3)...)
	for range 2 {
		f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))
	}
	for _, count := range []int{1, 35, 2} {
		history = f.grow(history, count)
	}
	for after := range len(history) + 3 {
		rest := history[min(after, len(history)):]
		for _, limit := range []int{1, 4, math.MaxInt} {
			records, err := f.log.Read(f.ctx, f.realm, int64(after), limit)
			f.must(err)
			if len(records) > min(limit, len(rest)) || len(records) == 0 && len(rest) > 0 {
				f.Fatalf("a read of up to %d after %d gave %d of %d records", limit, after, len(records), len(rest))
			}
			f.same(records, rest[:len(records)])
		}
	}
}

func readsAreCapped(f *fixture) {
	var history []commit.Record
	for range commands.MaxReadBytes/commit.MaxBytes + 2 {
		next := recordOfSize(end(history), commit.MaxBytes)
		f.must(f.log.Append(f.ctx, f.realm, end(history), []commit.Record{next}))
		history = append(history, next)
	}
	check := func(records []commit.Record) {
		if len(records) == 0 || (len(records)-1)*commit.MaxBytes >= commands.MaxReadBytes {
			f.Errorf("got %d records of %d bytes at once", len(records), commit.MaxBytes)
		}
	}
	records, err := f.log.Read(f.ctx, f.realm, 0, len(history))
	f.must(err)
	check(records)
	f.same(append(records, f.readAll(f.log, f.realm, int64(len(records)))...), history)

	enough := errors.New("enough")
	err = f.log.Follow(f.ctx, f.realm, 0, func(records []commit.Record) error {
		check(records)
		return enough
	})
	if !errors.Is(err, enough) {
		f.Fatal(err)
	}
}

// readsAtTheHead has readers chase appends that are longer than a page of EventStoreDB.
func readsAtTheHead(f *fixture) {
	const (
		readers = 4
		appends = 30
	)
	events := slices.Repeat([]commit.StoredEvent{event("CardDrawn.v1", `{"card":1}`)}, 48)
	history := f.grow(nil, 1)
	var results []<-chan error
	for range readers {
		log := f.open()
		results = append(results, start(func() error {
			// Each read starts before the head, so that there is always something to read.
			for after := int64(0); after < appends; {
				records, err := log.Read(f.ctx, f.realm, after, 100)
				if err != nil {
					return err
				}
				after = max(after, end(records).Position-1)
			}
			return nil
		}))
	}
	for range appends {
		next := []commit.Record{record(end(history), events...)}
		f.must(f.log.Append(f.ctx, f.realm, end(history), next))
		history = append(history, next...)
	}
	for _, result := range results {
		f.must(f.await(result))
	}
}

func appendsAreSeenAtOnce(f *fixture) {
	other := f.open()
	var history []commit.Record
	for range 20 {
		history = f.grow(history, 1)
		f.holds(other, f.realm, history)
		f.log, other = other, f.log
	}
}

func historyOutlivesItsHandle(f *fixture) {
	history := f.grow(nil, 3)
	f.must(f.log.Close())
	f.log = f.open()
	f.must(f.log.Append(f.ctx, f.realm, commit.Mark{}, history))
	f.holds(f.log, f.realm, f.grow(history, 2))
}
