package projections_test

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"starledger/infra/postgres"
	"starledger/infra/sqlite"
	"starledger/infra/storetest/pgtest"
	"starledger/projections"
)

func queryTexts(t *testing.T, q projections.Querier, query string) (found []string) {
	must(0, q.Query(t.Context(), query, nil, func(row projections.Row) error {
		found = append(found, "")
		return row.Scan(&found[len(found)-1])
	}))
	return found
}

// releasedViews returns a folder with the SQLite views that the first release wrote.
func releasedViews(t *testing.T) string {
	data := must(zip.OpenReader(golden + "data.zip"))
	dir := t.TempDir()
	must(0, errors.Join(os.CopyFS(dir, must(fs.Sub(data, "views"))), data.Close()))
	return dir
}

// releasedRows returns statements that put the rows of the first release's views into any store.
func releasedRows(t *testing.T) (inserts []string) {
	admin(t, must(sqlite.OpenViews(releasedViews(t))), func(tx projections.Tx) error {
		for _, table := range queryTexts(t, tx, `select name from sqlite_schema where type = 'table'`) {
			columns := queryTexts(t, tx, `select 'quote(cast(' || name || ' as text))' from pragma_table_info('`+table+`')`)
			for _, row := range queryTexts(t, tx, `select concat_ws(', ', `+strings.Join(columns, ", ")+`) from `+table) {
				inserts = append(inserts, fmt.Sprintf("insert into %s values (%s)", table, row))
			}
		}
		return nil
	})
	return inserts
}

func TestTheFirstReleasesViewsAreMigratedOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	url := server.NewDatabase(t)
	admin(t, firstVersionOf(t, must(postgres.OpenViews(url))), func(tx projections.Tx) error {
		for _, statement := range slices.Concat(
			[]string{`delete from progress`}, releasedRows(t), []string{`update progress set generation = 'released'`},
		) {
			must(0, tx.Exec(t.Context(), statement))
		}
		return nil
	})

	log := &history{commits: goldenCommits(t)}
	migrated := project(t, must(postgres.OpenViews(url)), log)
	rebuilt := project(t, must(postgres.OpenViews(server.NewDatabase(t))), log)
	got := texts(t, migrated, log.Position(), `select generation || ' ' || schema_version from progress`)
	if got[0] != "released 2" {
		t.Errorf("the generation and version are %s", got[0])
	}
	for _, table := range []string{"accounts", "balances", "rewards", "trades", "purchases", "flows", "standings"} {
		query := `select cast(t as text) from ` + table + ` t order by 1`
		got, want := texts(t, migrated, log.Position(), query), texts(t, rebuilt, log.Position(), query)
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", table, got, want)
		}
	}
}

func TestMigratedNamesAreIndexedWithTheNextBatch(t *testing.T) {
	log := &history{commits: goldenCommits(t)}
	head := log.grow(1)
	const query = `select word || ' ' || player from name_words union all select 'backlog' from name_backlog order by 1`
	got := texts(t, project(t, must(sqlite.OpenViews(releasedViews(t))), log), head, query)
	want := texts(t, project(t, must(sqlite.OpenViews(t.TempDir())), log), head, query)
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the index has %v, want %v", got, want)
	}
}
