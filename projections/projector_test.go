package projections_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/rulebook"
	"starledger/aggregates/ruleset"
	"starledger/infra/postgres"
	"starledger/infra/sqlite"
	"starledger/infra/storetest/pgtest"
	"starledger/projections"
	"starledger/projections/all"
	"starledger/projections/overview"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// history is a log in memory, in which ann gets a star and a card in each commit
// after the first.
type history struct {
	mu      sync.Mutex
	commits []*commit.Commit
	// stalled keeps the commits from being read.
	stalled sync.RWMutex
	changed chan struct{}
}

func (h *history) ID() string    { return "main" }
func (h *history) Writing() bool { return true }

func (h *history) Changed() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.changed == nil {
		h.changed = make(chan struct{})
	}
	return h.changed
}

// noteChange is called with the lock held.
func (h *history) noteChange() {
	if h.changed != nil {
		close(h.changed)
		h.changed = nil
	}
}

func (h *history) Position() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return int64(len(h.commits))
}

func (h *history) Holds(_ context.Context, mark commit.Mark) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if mark.Position > int64(len(h.commits)) || mark.Position > 0 && h.commits[mark.Position-1].Mark() != mark {
		return commit.ErrDiverged
	}
	return nil
}

// rewind loses the commits after a position.
func (h *history) rewind(position int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.commits = h.commits[:position:position]
	h.noteChange()
}

func (h *history) Since(ctx context.Context, mark commit.Mark, limit int) ([]*commit.Commit, error) {
	h.stalled.RLock()
	defer h.stalled.RUnlock()
	if err := h.Holds(ctx, mark); err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	rest := h.commits[mark.Position:]
	return rest[:min(limit, len(rest))], nil
}

var noRules = rulebook.Rulebook{}.Publish(must(rulebook.NewDraft(&ruleset.RuleSet{Timezone: "UTC", Season: ruleset.NoSeasons})), 0)

func (h *history) grow(count int) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	for range count {
		var after commit.Mark
		events := []commit.Event{noRules, &player.Registered{Player: "ann"}}
		if n := len(h.commits); n > 0 {
			card := ruleset.CardID(n%70 + 1)
			after = h.commits[n-1].Mark()
			events = []commit.Event{&ledger.Moved{From: ledger.Rewards, To: "ann", Stars: 1, Cards: []ruleset.CardID{card}}}
		}
		c, _, _ := commit.Seal(after, commit.Header{}, events)
		h.commits = append(h.commits, c)
	}
	h.noteChange()
	return int64(len(h.commits))
}

// eachStore gives a test a way to open one store again and again, as nodes do.
func eachStore(t *testing.T, test func(t *testing.T, open func() projections.Store)) {
	t.Run("sqlite", func(t *testing.T) {
		dir := t.TempDir()
		test(t, func() projections.Store { return must(sqlite.OpenViews(dir)) })
	})
	t.Run("postgres", func(t *testing.T) {
		url := pgtest.Start(t).NewDatabase(t)
		test(t, func() projections.Store { return must(postgres.OpenViews(url)) })
	})
}

func project(t *testing.T, store projections.Store, h *history) *projections.Projector {
	views := projections.New(store, slog.New(slog.DiscardHandler), all.Views)
	t.Cleanup(func() { must(0, errors.Join(views.Close(), store.Close())) })
	must(0, views.Add(h))
	return views.Realm("main")
}

func readStars(ctx context.Context, p *projections.Projector, position int64) (stars int64, err error) {
	err = p.Read(ctx, position, func(r *projections.Reader) error {
		ann, err := overview.PlayerAt(r, "ann", 0, projections.Present)
		stars = ann.Stars
		return err
	})
	return stars, err
}

// admin uses the views with plain SQL.
func admin(t *testing.T, store projections.Store, use func(projections.Tx) error) {
	db := must(store.Open("main"))
	must(0, errors.Join(db.Write(t.Context(), use), db.Close(), store.Close()))
}

func TestNodesThatShareViewsApplyEachCommitOnce(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		h.grow(1)
		var nodes sync.WaitGroup
		for range 2 {
			p := project(t, open(), h)
			must(readStars(t.Context(), p, 1))
			nodes.Go(func() {
				for range 30 {
					position := h.grow(50)
					if stars, err := readStars(t.Context(), p, position); err != nil || stars < position-1 || stars >= h.Position() {
						t.Errorf("at position %d ann has %d stars, %v", position, stars, err)
					}
				}
			})
		}
		nodes.Wait()
		admin(t, open(), func(tx projections.Tx) error {
			return tx.Query(t.Context(), `select
				(select count(*) from movements),
				(select count(*) from (select 1 from balances group by asset having sum(amount) <> 0) unbalanced),
				(select cast(sum(amount) as bigint) from balances where account = 'ann')`, nil, func(row projections.Row) error {
				var movements, unbalanced, owned int
				err := row.Scan(&movements, &unbalanced, &owned)
				if err != nil || movements != 6000 || unbalanced != 0 || owned != 6000 {
					t.Errorf("%d movements, %d assets that do not sum to zero, %d owned, %v", movements, unbalanced, owned, err)
				}
				return nil
			})
		})
	})
}

func TestAReadNeverSeesViewsThatWentBack(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		p := project(t, open(), h)
		position := h.grow(100)
		must(readStars(t.Context(), p, position))
		admin(t, open(), func(tx projections.Tx) (err error) {
			for _, table := range []string{"players", "accounts", "holdings", "movements", "book_checkpoints", "rule_sets", "flows"} {
				err = errors.Join(err, tx.Exec(t.Context(), "delete from "+table))
			}
			const reset = "update progress set position = 0, movements = 0, hash = $1"
			return errors.Join(err, tx.Exec(t.Context(), reset, commit.Hash{}.String()))
		})
		if stars, err := readStars(t.Context(), p, position); err != nil || stars != 99 {
			t.Errorf("ann has %d stars, %v", stars, err)
		}
	})
}

func TestViewsOfANewerBuildAreLeftAlone(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		h := &history{}
		must(readStars(t.Context(), project(t, open(), h), h.grow(2)))
		admin(t, open(), func(tx projections.Tx) error { return tx.Exec(t.Context(), "update progress set schema_version = 99") })
		_, err := readStars(t.Context(), project(t, open(), h), 2)
		if err == nil || !strings.Contains(err.Error(), "upgrade starledger") {
			t.Errorf("a read gives %v", err)
		}
	})
}

func TestCommandsWaitWhileTheViewsAreFarBehind(t *testing.T) {
	h := &history{}
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	must(readStars(t.Context(), p, h.grow(1)))
	impatient, cancel := context.WithCancel(t.Context())
	cancel()

	h.stalled.Lock()
	h.grow(projections.MaxLag)
	near := p.Admit(impatient)
	h.grow(1)
	far := p.Admit(impatient)
	_, read := readStars(impatient, p, h.Position())
	h.stalled.Unlock()
	if near != nil || !errors.As(far, new(*projections.UnavailableError)) || !errors.As(read, new(*projections.UnavailableError)) {
		t.Errorf("near: %v; far: %v; a read: %v", near, far, read)
	}
	for p.Admit(t.Context()) != nil {
		if fault := p.Fault(); fault != nil {
			t.Fatal(fault)
		}
	}
}
