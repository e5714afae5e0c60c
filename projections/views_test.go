package projections_test

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/export"
	"starledger/aggregates/realm"
	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/all"
)

// golden is what the first release stored of a log that has every event.
const golden = "../cmd/e2e/scenarios/testdata/golden/format-1/"

func goldenCommits(t *testing.T) (commits []*commit.Commit) {
	file := must(os.Open(golden + "log.jsonl"))
	t.Cleanup(func() { must(0, file.Close()) })
	for lines := export.NewReader(file); ; {
		record, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return commits
		}
		commits = append(commits, must(realm.Open(must(record, err))))
	}
}

func texts(t *testing.T, p *projections.Projector, position int64, query string) []string {
	return must(readAt(t, p, position, func(r *projections.Reader) ([]string, error) {
		return projections.ReadAll(r, query, func(row projections.Row, text *string) error { return row.Scan(text) })
	}))
}

// dump lists the definition and the rows of all that SQLite views have, but for their generation.
func dump(t *testing.T, p *projections.Projector, position int64) []string {
	lines := texts(t, p, position, `select replace(sql, ' /*roomy*/', '') from sqlite_schema where sql is not null`)
	for _, table := range texts(t, p, position, `select name from sqlite_schema where type = 'table'`) {
		columns := texts(t, p, position, `select 'quote(' || name || ')' from pragma_table_info('`+table+`') where name <> 'generation'`)
		row := `concat_ws(' ', '` + table + `', ` + strings.Join(columns, ", ") + `)`
		lines = append(lines, texts(t, p, position, `select `+row+` from `+table)...)
	}
	slices.Sort(lines)
	return lines
}

func TestTheFirstReleasesViewsAreKeptAndEqualNewOnes(t *testing.T) {
	commits := goldenCommits(t)
	// An upgraded node starts with such a commit, in whose batch the old names are indexed.
	last := commits[len(commits)-1]
	header := commit.Header{Format: last.Format, At: last.At, Command: "elect-writer", Sender: commit.SenderLedger, Rules: last.Rules}
	elected, _, err := commit.Seal(last.Mark(), header, []commit.Event{&realm.WriterElected{}})
	commits = append(commits, must(elected, err))
	head := int64(len(commits))
	dir := releasedViews(t)
	admin(t, must(sqlite.OpenViews(dir)), func(tx projections.Tx) error {
		return tx.Exec(t.Context(), `update progress set generation = 'released'`)
	})
	released := project(t, must(sqlite.OpenViews(dir)), &history{commits: commits})
	want := dump(t, released, head)
	if got := texts(t, released, head, `select generation from progress`); got[0] != "released" {
		t.Error("the release's views were rebuilt")
	}

	// Each view folds a whole batch in turn, which must give the same rows however the log is cut.
	for _, size := range []int{1, 7, len(commits)} {
		h := &history{}
		p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
		for batch := range slices.Chunk(commits, size) {
			h.mu.Lock()
			h.commits = append(h.commits, batch...)
			h.mu.Unlock()
			must(0, p.Await(t.Context(), h.Position()))
		}
		got := dump(t, p, head)
		for _, line := range slices.Concat(got, want) {
			if slices.Contains(got, line) != slices.Contains(want, line) {
				t.Errorf("batches of %d: the release has it (%t), and this build differs: %.300s", size, slices.Contains(want, line), line)
			}
		}
	}
}

func TestEveryViewIsListed(t *testing.T) {
	var folders []string
	for _, schema := range must(filepath.Glob("*/schema*.sql")) {
		folders = append(folders, filepath.Dir(schema))
	}
	if folders = slices.Compact(folders); len(folders) != len(all.Views) {
		t.Errorf("%d views are listed, and there are %d: %v", len(all.Views), len(folders), folders)
	}
}

func TestAViewMigratesItsTablesAndKeepsTheirRows(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		table := projections.NewTable("seen", "position bigint", "")
		view := projections.View{
			Migrations: projections.Migrations{1: "-- A comment; it is left out.\ncreate table seen (position bigint);\n"},
			Fold: func(b *projections.Batch) {
				for c := range b.Postings() {
					b.Set(table, c.Hash.String(), c.Position)
				}
			},
		}
		h := &history{}
		rowsAfter := func(commits int, query string) []string {
			store := open()
			views := projections.New(store, slog.New(slog.DiscardHandler), []projections.View{view})
			defer func() { must(0, errors.Join(views.Close(), store.Close())) }()
			must(0, views.Add(h))
			return texts(t, views.Realm("main"), h.grow(commits), query)
		}
		rowsAfter(3, `select '' from seen`)

		view.Migrations[2] = "alter table seen add column age text default 'new';\nupdate seen set age = 'old';\n"
		if got := rowsAfter(1, `select age from seen order by position`); !slices.Equal(got, []string{"old", "old", "new"}) {
			t.Errorf("the rows are %v", got)
		}
	})
}
