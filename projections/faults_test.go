package projections_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/all"
	"starledger/projections/rules"
)

// poisoned is a history whose commits make the fold panic, while its flag is set.
type poisoned struct {
	history
	active atomic.Bool
}

func (p *poisoned) ID() string { return "poisoned" }

func (p *poisoned) Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error) {
	commits, err := p.history.Since(ctx, mark, limit)
	if len(commits) == 0 || !p.active.Load() {
		return commits, err
	}
	broken := *commits[0]
	broken.Events = []commit.Event{(*ledger.Moved)(nil)}
	return []*commit.Commit{&broken}, err
}

func TestAPanicStopsTheViewsOfOneRealmOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		store := must(sqlite.OpenViews(t.TempDir()))
		views := projections.New(store, slog.New(slog.NewTextHandler(&log, nil)), all.Views)
		defer func() { must(0, errors.Join(views.Close(), store.Close())) }()
		healthy, sick := &history{}, &poisoned{}
		sick.active.Store(true)
		sick.grow(3)
		must(0, errors.Join(views.Add(healthy), views.Add(sick)))

		time.Sleep(time.Minute)
		_, err := readStars(t.Context(), views.Realm("poisoned"), 3)
		if !errors.As(err, new(*projections.UnavailableError)) || !strings.Contains(err.Error(), "nil pointer") {
			t.Errorf("a read of the realm gives %v", err)
		}
		if stars, err := readStars(t.Context(), views.Realm("main"), healthy.grow(5)); stars != 4 || err != nil {
			t.Errorf("the other realm has %d stars, %v", stars, err)
		}
		synctest.Wait()
		if text := log.String(); strings.Count(text, "level=ERROR") != 1 || !strings.Contains(text, "realm=poisoned") {
			t.Errorf("the log is:\n%s", text)
		}

		views.Rebuild("poisoned")
		synctest.Wait()
		last := must(views.Realm("poisoned").LastRebuild())
		if last.State != projections.RebuildFailed || !strings.Contains(last.Error, "nil pointer") {
			t.Errorf("the rebuild is %+v", last)
		}

		sick.active.Store(false)
		time.Sleep(time.Minute)
		if stars, err := readStars(t.Context(), views.Realm("poisoned"), 3); stars != 2 || err != nil {
			t.Errorf("once the cause is gone there are %d stars, %v", stars, err)
		}
	})
}

func TestAReadNeverAnswersFromALostHistory(t *testing.T) {
	// The log is left shorter than the views, and as long as they are.
	for _, regrown := range []int64{0, 5} {
		synctest.Test(t, func(t *testing.T) {
			h := &history{}
			p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
			must(readStars(t.Context(), p, h.grow(10)))
			synctest.Wait()

			h.rewind(5)
			for range regrown {
				h.commit(&ledger.Moved{From: ledger.Rewards, To: "ann", Stars: 100})
			}
			if stars, err := readStars(t.Context(), p, h.Position()); stars != 4+100*regrown || err != nil {
				t.Errorf("after %d new commits ann has %d stars, %v", regrown, stars, err)
			}
		})
	}
}

// meteredStore notes the most allocations that were made during one transaction.
// They stand for the work done there, and do not depend on the machine's speed.
type meteredStore struct {
	projections.Store
	projections.Database
	most atomic.Uint64
}

func (m *meteredStore) Open(realm string) (_ projections.Database, err error) {
	m.Database, err = m.Store.Open(realm)
	return m, err
}

func (m *meteredStore) Close() error { return errors.Join(m.Database.Close(), m.Store.Close()) }

func (m *meteredStore) meter(use func() error) error {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := use()
	runtime.ReadMemStats(&after)
	m.most.Store(max(m.most.Load(), after.Mallocs-before.Mallocs))
	return err
}

func (m *meteredStore) Read(ctx context.Context, read func(projections.Querier) error) error {
	return m.meter(func() error { return m.Database.Read(ctx, read) })
}

func (m *meteredStore) Write(ctx context.Context, write func(projections.Tx) error) error {
	return m.meter(func() error { return m.Database.Write(ctx, write) })
}

func manyCards(version, count int, name string) *rulebook.Published {
	set := &ruleset.RuleSet{Timezone: "UTC", Season: ruleset.NoSeasons}
	for i := range count {
		set.Cards = append(set.Cards, ruleset.Card{ID: ruleset.CardID(i + 1), Name: fmt.Sprint(name, i)})
	}
	draft := must(rulebook.NewDraft(set))
	return &rulebook.Published{Version: version, Digest: draft.Digest, Packed: draft.Packed}
}

func TestNoTransactionUnpacksOrComparesRuleSets(t *testing.T) {
	const cards = 20_000
	dir := t.TempDir()
	h := &history{}
	h.grow(1)
	// Each step has a new node, which has no rule set in memory.
	step := func(name string, read func(*projections.Reader) error) {
		synctest.Test(t, func(t *testing.T) {
			store := &meteredStore{Store: must(sqlite.OpenViews(dir))}
			if err := project(t, store, h).Read(t.Context(), h.Position(), read); err != nil {
				t.Errorf("%s: %v", name, err)
			}
			if most := store.most.Load(); most >= cards {
				t.Errorf("%s: a transaction made %d allocations, for %d cards", name, most, cards)
			}
		})
		h.changed = nil // It cannot be used outside its bubble.
	}
	hasChanges := func(r *projections.Reader) error {
		published, err := rules.Find(r, 0)
		if err == nil && (published.ChangeCount != cards || len(published.Rules.Cards) != cards) {
			err = fmt.Errorf("%d changes of %d cards", published.ChangeCount, len(published.Rules.Cards))
		}
		return err
	}
	h.commit(manyCards(2, cards, "old"))
	h.commit(manyCards(3, cards, "new"))
	step("two versions in one batch", hasChanges)
	h.commit(manyCards(4, cards, "old"))
	step("a rollback", hasChanges)
	h.grow(1)
	step("a movement, which needs the time zone", hasChanges)
	step("a diff", func(r *projections.Reader) error {
		diff, err := rules.Diff(r, 2, 3)
		if err == nil && diff.ChangeCount != cards {
			err = fmt.Errorf("%d changes", diff.ChangeCount)
		}
		return err
	})
}
