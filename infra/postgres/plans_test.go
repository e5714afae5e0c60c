package postgres

import (
	"strings"
	"testing"

	"starledger/infra/storetest/pgtest"
	"starledger/projections"
)

// The planner goes by the average player, who has few rows, and by small tables.
func TestAReadGoesThroughNoMoreRowsThanItsAnswerNeeds(t *testing.T) {
	t.Parallel()
	db, err := openTestViews(t, pgtest.Start(t).NewDatabase(t)).Open("main")
	must(t, err)
	must(t, db.Write(t.Context(), func(tx projections.Tx) error {
		return tx.Exec(t.Context(), `
			create table steps (player bigint, position bigint, at bigint, primary key (player, position));
			insert into steps select n % 3000, n, n from generate_series(1, 36000) n;
			create table players (player bigint primary key, name text);
			insert into players select n, 'x' from generate_series(1, 3000) n;
			analyze steps, players`)
	}))
	for _, query := range []string{
		`select at from steps where player = 7 and position <= 30000 and at + 0 = position order by position desc limit 1`,
		`select name from steps s cross join players p where s.player >= 2000 and p.player = s.player order by s.player limit 100`,
	} {
		var plan string
		must(t, db.Read(t.Context(), func(q projections.Querier) error {
			return q.Query(t.Context(), "explain (format yaml) "+query, nil, func(row projections.Row) error { return row.Scan(&plan) })
		}))
		for _, step := range []string{"Sort", "Merge Join", "Hash Join"} {
			if strings.Contains(plan, `Node Type: "`+step) {
				t.Errorf("%s has a %s:\n%s", query, step, plan)
			}
		}
	}
}
