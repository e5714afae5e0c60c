package sqlite

import (
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"starledger/projections"
)

func TestReadsInTurnShareOneConnection(t *testing.T) {
	db := openTestViews(t, t.TempDir())
	used := map[*conn]bool{}
	for range 2 * maxReaders {
		must(t, db.file.read(t.Context(), func(c *conn) error {
			used[c] = true
			return nil
		}))
	}
	if len(used) != 1 {
		t.Errorf("they used %d", len(used))
	}
}

func TestIdleCachesCloseTheirFilesAndGoOn(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		db, ix := openTestViews(t, filepath.Join(dir, "views")), openTestIndex(t, filepath.Join(dir, "index"))
		// SQLite removes a WAL as its last connection closes.
		hasOpenAfter := func(pause time.Duration, want int) {
			t.Helper()
			time.Sleep(pause)
			synctest.Wait()
			if open, _ := filepath.Glob(filepath.Join(dir, "*", "*-wal")); len(open) != want {
				t.Fatalf("after %v these are open: %q", pause, open)
			}
		}
		must(t, execute(t.Context(), db, "create table kept (id bigint)"))
		for round := range 3 {
			must(t, execute(t.Context(), db, "insert into kept values (1)"))
			extend(t, ix, 10)
			hasOpenAfter(idleAfter/2, 2)
			hasOpenAfter(idleAfter, 0)
			covers(t, ix, int64(10*(round+1)))
			// A read that outlasts the pause keeps its connection.
			must(t, db.Read(t.Context(), func(q projections.Querier) error {
				must(t, execute(t.Context(), db, "delete from kept where id = 0"))
				time.Sleep(2 * idleAfter)
				return q.Query(t.Context(), "select count(*) from kept", nil, func(row projections.Row) error {
					var count int
					err := row.Scan(&count)
					if count != round+1 {
						t.Errorf("round %d has %d rows", round, count)
					}
					return err
				})
			}))
			hasOpenAfter(2*idleAfter, 0)
		}
	})
}
