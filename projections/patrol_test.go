package projections_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/keys"
)

// watchedStore counts the transactions of all realms, and can be away.
type watchedStore struct {
	projections.Store
	transactions atomic.Int64
	away         atomic.Bool
}

type watchedDatabase struct {
	projections.Database
	store *watchedStore
}

func (s *watchedStore) Open(realm string) (projections.Database, error) {
	db, err := s.Store.Open(realm)
	return watchedDatabase{db, s}, err
}

func (s *watchedStore) use(call func() error) error {
	s.transactions.Add(1)
	if s.away.Load() {
		return errors.New("the store is away")
	}
	return call()
}

func (d watchedDatabase) Read(ctx context.Context, read func(projections.Querier) error) error {
	return d.store.use(func() error { return d.Database.Read(ctx, read) })
}

func (d watchedDatabase) Write(ctx context.Context, write func(projections.Tx) error) error {
	return d.store.use(func() error { return d.Database.Write(ctx, write) })
}

type namedHistory struct {
	*history
	id string
}

func (h namedHistory) ID() string { return h.id }

func TestIdleViewsShareOneLookASecondAndAllNoticeAnOutage(t *testing.T) {
	const realms = 6
	store := &watchedStore{Store: must(sqlite.OpenViews(t.TempDir()))}
	synctest.Test(t, func(t *testing.T) {
		views := projections.New(store, slog.New(slog.DiscardHandler), []projections.View{keys.View})
		defer func() { must(0, views.Close()) }()
		h := &history{}
		h.grow(1)
		for i := range realms {
			must(0, views.Add(namedHistory{h, fmt.Sprint("realm-", i)}))
		}
		countAfter := func(pause time.Duration, holds func(*projections.Projector) bool) (count int) {
			time.Sleep(pause)
			synctest.Wait()
			views.Each(func(p *projections.Projector) {
				if holds(p) {
					count++
				}
			})
			return count
		}
		behind := func(p *projections.Projector) bool { return p.Lag() > 0 }
		failing := func(p *projections.Projector) bool { return p.Failure() != nil }

		time.Sleep(2500 * time.Millisecond)
		store.transactions.Store(0)
		if countAfter(20*time.Second, failing) != 0 || store.transactions.Load() != 20 {
			t.Errorf("20 idle seconds took %d transactions", store.transactions.Load())
		}
		h.grow(1)
		if count := countAfter(100*time.Millisecond, behind); count != 0 {
			t.Errorf("with no reader, %d realms lack a commit after 100 ms", count)
		}
		store.away.Store(true)
		if count := countAfter(2*time.Second, failing); count != realms {
			t.Errorf("%d realms have noticed the outage", count)
		}
		store.away.Store(false)
		if count := countAfter(time.Second, failing); count != 0 {
			t.Errorf("%d realms have not noticed its end", count)
		}
	})
}
