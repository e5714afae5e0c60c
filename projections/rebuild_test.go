package projections_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/infra/postgres"
	"starledger/infra/sqlite"
	"starledger/infra/storetest/pgtest"
	"starledger/projections"
	"starledger/projections/all"
)

// node is one process's views of a history.
type node struct {
	*testing.T
	views *projections.Views
	*projections.Projector
}

func startNode(t *testing.T, store projections.Store, h *history) node {
	views := projections.New(store, slog.New(slog.DiscardHandler), all.Views)
	t.Cleanup(func() { must(0, errors.Join(views.Close(), store.Close())) })
	must(0, views.Add(h))
	return node{t, views, views.Realm("main")}
}

func (n node) awaitRebuild() projections.Rebuild {
	for ; ; time.Sleep(5 * time.Millisecond) {
		if last := must(n.LastRebuild()); last.State != projections.RebuildRunning {
			return last
		}
	}
}

func (n node) rebuild() {
	n.Helper()
	n.views.Rebuild("main")
	if last := n.awaitRebuild(); last.State != projections.RebuildDone {
		n.Fatalf("the rebuild is %+v", last)
	}
}

func (n node) hasStars(position, want int64) {
	n.Helper()
	if stars, err := readStars(n.Context(), n.Projector, position); err != nil || stars != want {
		n.Fatalf("ann has %d stars, want %d; %v", stars, want, err)
	}
}

func execute(t *testing.T, store projections.Store, statements ...string) {
	admin(t, store, func(tx projections.Tx) (err error) {
		for _, statement := range statements {
			err = errors.Join(err, tx.Exec(t.Context(), statement))
		}
		return err
	})
}

func TestARebuildMendsWrongViewsAndWhatANodeRemembersOfThem(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		first := startNode(t, open(), h)
		first.hasStars(h.grow(10), 9)
		must(0, first.views.Close())
		execute(t, open(), "update accounts set stars = 1000 where account = 'ann'", "drop view rewards")

		n := startNode(t, open(), h)
		n.hasStars(h.grow(1), 1001)
		n.rebuild()
		n.hasStars(h.Position(), 10)
		n.hasStars(h.grow(1), 11)
		execute(t, open(), "select * from rewards")
	})
}

func TestAnInterruptedRebuildChangesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		n := startNode(t, open(), h)
		n.hasStars(h.grow(10), 9)
		must(0, n.views.Close())
		// This is what a rebuild leaves when its process is killed.
		store := open()
		db := must(store.Open("main"))
		shadow := must(db.Shadow())
		must(0, shadow.Write(t.Context(), func(tx projections.Tx) error {
			return tx.Exec(t.Context(), "create table accounts (half text)")
		}))
		defer func() { must(0, errors.Join(shadow.Close(), db.Close(), store.Close())) }()

		n = startNode(t, open(), h)
		n.hasStars(h.grow(1), 10)
		n.rebuild()
		n.hasStars(h.grow(1), 11)
	})
}

func TestOfTwoNodesThatRebuildTheSameViewsOneFinishes(t *testing.T) {
	url := pgtest.Start(t).NewDatabase(t)
	h := &history{}
	h.grow(500)
	a, b := startNode(t, must(postgres.OpenViews(url)), h), startNode(t, must(postgres.OpenViews(url)), h)
	for range 3 {
		a.views.Rebuild("main")
		b.views.Rebuild("main")
		done := 0
		for _, n := range []node{a, b} {
			if last := n.awaitRebuild(); last.State == projections.RebuildDone {
				done++
			} else if !strings.Contains(last.Error, "another node") {
				t.Fatalf("the rebuild is %+v", last)
			}
		}
		if done == 0 {
			t.Fatal("neither rebuild finished")
		}
		position := h.grow(1)
		a.hasStars(position, position-1)
		b.hasStars(position, position-1)
	}
}

func TestARebuildKeepsGrantsAndDropsNothingOfAnAdmin(t *testing.T) {
	url := pgtest.Start(t).NewDatabase(t)
	h := &history{}
	open := func() projections.Store { return must(postgres.OpenViews(url)) }
	n := startNode(t, open(), h)
	n.hasStars(h.grow(10), 9)
	execute(t, open(), "grant select on balances, movements to public",
		"create table notes (note text)", "create view richest as select * from accounts")
	n.views.Rebuild("main")
	if last := n.awaitRebuild(); last.State != projections.RebuildFailed || !strings.Contains(last.Error, "richest") {
		t.Fatalf("the rebuild is %+v", last)
	}
	n.hasStars(h.grow(1), 10)

	execute(t, open(), "drop view richest")
	n.rebuild()
	admin(t, open(), func(tx projections.Tx) error {
		return tx.Query(t.Context(), `select has_table_privilege('public', 'balances', 'select')
				and has_table_privilege('public', 'movements', 'select'),
			has_table_privilege('public', 'players', 'select'), to_regclass('notes') is not null,
			to_regnamespace('rebuild_main') is not null`, nil,
			func(row projections.Row) error {
				var got [4]bool
				err := row.Scan(&got[0], &got[1], &got[2], &got[3])
				if got != [4]bool{true, false, true, false} {
					t.Errorf("granted before, never granted, the admin's table, the shadow: %v", got)
				}
				return err
			})
	})
}

func indexesOf(t *testing.T, store projections.Store) []projections.Index {
	db := must(store.Open("main"))
	defer func() { must(0, errors.Join(db.Close(), store.Close())) }()
	return must(db.Indexes(t.Context()))
}

func TestAnAdminsIndexesOutliveARebuildAndALogThatWentBack(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		n := startNode(t, open(), h)
		n.hasStars(h.grow(10), 9)
		own := len(indexesOf(t, open()))
		execute(t, open(), "create index by_receiver on movements (to_account, at desc)",
			`create unique index "Loud Names" on players (upper(name)) where name <> 'realm_main.$1'`)
		want := indexesOf(t, open())
		if len(want) != own+2 {
			t.Fatalf("the indexes are %v", want)
		}
		n.rebuild()
		if got := indexesOf(t, open()); !slices.Equal(got, want) {
			t.Errorf("after a rebuild the indexes are %v, want %v", got, want)
		}

		h.rewind(5)
		n.hasStars(h.commit(&ledger.Moved{From: ledger.Rewards, To: "ann", Stars: 100}), 104)
		if got := indexesOf(t, open()); !slices.Equal(got, want) {
			t.Errorf("after a rewind the indexes are %v, want %v", got, want)
		}
	})
}

func TestARebuildNamesAnIndexThatItCannotKeep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		h := &history{}
		n := startNode(t, must(sqlite.OpenViews(dir)), h)
		n.hasStars(h.grow(10), 9)
		execute(t, must(sqlite.OpenViews(dir)), "alter table players add column mood text", "create index by_mood on players (mood)")
		n.views.Rebuild("main")
		if last := n.awaitRebuild(); last.State != projections.RebuildFailed || !strings.Contains(last.Error, "by_mood") {
			t.Errorf("the rebuild is %+v", last)
		}
	})
}

// meddled is a store whose rebuilds write through a function.
type meddled struct {
	projections.Store
	write shadowWrite
}

type shadowWrite func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error

type meddledDatabase struct {
	projections.Database
	write shadowWrite
}

type meddledShadow struct {
	projections.Shadow
	write shadowWrite
}

func (m meddled) Open(realm string) (projections.Database, error) {
	db, err := m.Store.Open(realm)
	return meddledDatabase{db, m.write}, err
}

func (m meddledDatabase) Shadow() (projections.Shadow, error) {
	shadow, err := m.Database.Shadow()
	return meddledShadow{shadow, m.write}, err
}

func (m meddledShadow) Write(ctx context.Context, write func(projections.Tx) error) error {
	return m.write(ctx, m.Shadow, write)
}

// In the clock of synctest, a batch of the rebuild takes a second, in which the load would make four.
func TestARebuildEndsUnderALoadThatIsFasterThanItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const batch = projections.MaxLag / 3
		slow := func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error {
			return to.Write(ctx, func(tx projections.Tx) error { return write(slowTx{tx}) })
		}
		table := projections.NewTable("batches", "position bigint", "")
		view := projections.View{
			Migrations: projections.Migrations{1: "create table batches (position bigint);"},
			Fold:       func(b *projections.Batch) { b.Add(table, b.Next.Mark.Position) },
		}
		h := &history{}
		h.grow(1)
		views := projections.New(meddled{must(sqlite.OpenViews(t.TempDir())), slow}, slog.New(slog.DiscardHandler), []projections.View{view})
		defer func() { must(0, views.Close()) }()
		must(0, views.Add(h))
		p := views.Realm("main")
		for views.Rebuild("main"); must(p.LastRebuild()).State == projections.RebuildRunning; time.Sleep(time.Second / 16) {
			if h.Position() > 30*batch {
				t.Fatalf("the rebuild is still %+v", must(p.LastRebuild()))
			}
			must(0, p.Admit(t.Context()))
			h.pad(batch / 4)
		}
		if last := must(p.LastRebuild()); last.State != projections.RebuildDone || last.Position < 4*batch {
			t.Errorf("the rebuild is %+v", last)
		}
	})
}

type slowTx struct{ projections.Tx }

func (tx slowTx) Put(ctx context.Context, table *projections.Table, values []any) error {
	time.Sleep(time.Second)
	return tx.Tx.Put(ctx, table, values)
}

// pad adds commits that change nothing, and have no hash.
func (h *history) pad(count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	events := []commit.Event{&commit.Refusal{}}
	for range count {
		last := h.commits[len(h.commits)-1]
		h.commits = append(h.commits, &commit.Commit{Header: commit.Header{Position: last.Position + 1, Previous: last.Hash}, Events: events})
	}
	h.noteChange()
}

// A rebuild writes the accounts with its last batch. Here bob moves only in the first of three.
func TestARebuildLosesNoAccountWhenItsWritesFail(t *testing.T) {
	failure := errors.New("the store is away")
	for name, fail := range map[string]shadowWrite{
		"rolled back": func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error {
			return to.Write(ctx, func(tx projections.Tx) error { return errors.Join(write(tx), failure) })
		},
		"not acknowledged": func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error {
			return errors.Join(to.Write(ctx, write), failure)
		},
		"acknowledged and lost": func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error {
			_ = to.Write(ctx, func(tx projections.Tx) error { return errors.Join(write(tx), failure) }) // It has failed.
			return nil
		},
	} {
		// The rule set takes two writes, since it is unpacked between them.
		for failing := int64(4); failing <= 5; failing++ {
			t.Run(name, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					h := &history{}
					h.grow(1)
					h.commit(&player.Registered{Player: "bob"}, &ledger.Moved{From: ledger.Rewards, To: "bob", Stars: 7})
					for range 3 {
						h.commit(&ledger.CurrencyMoved{From: ledger.Rewards, To: "ann", Currency: "gold", Amount: 1})
						h.pad(projections.MaxLag/3 - 10)
					}
					var writes atomic.Int64
					once := func(ctx context.Context, to projections.Shadow, write func(projections.Tx) error) error {
						if writes.Add(1) == failing {
							return fail(ctx, to, write)
						}
						return to.Write(ctx, write)
					}
					n := startNode(t, meddled{must(sqlite.OpenViews(t.TempDir())), once}, h)
					const query = `select account || ' ' || asset || ' ' || amount from balances order by 1`
					want := texts(t, n.Projector, h.Position(), query)
					n.rebuild()
					if got := texts(t, n.Projector, h.Position(), query); !slices.Equal(got, want) || !slices.Contains(got, "bob stars 7") {
						t.Errorf("the balances are %q, want %q", got, want)
					}
				})
			})
		}
	}
}
