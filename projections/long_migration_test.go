package projections_test

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/ledger"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/trade"
	"starledger/infra/sqlite"
	"starledger/projections"
	"starledger/projections/all"
)

// longHistory has only events of the first release, and enough of them for checkpoints and epochs.
func longHistory() *history {
	random := rand.New(rand.NewPCG(1, 0))
	h := &history{}
	h.grow(1)
	ids := []player.ID{"ann", "bob", "cy"}
	for _, id := range ids[1:] {
		h.commit(&player.Registered{Player: id}, &ledger.Moved{From: ledger.Rewards, To: ledger.Of(id), Cards: []ruleset.CardID{1}, Bound: true})
	}
	for i := range 200 {
		play := func(events ...commit.Event) { h.commitAt(calendar.Instant(i/2)*3_600_000, events...) }
		name, card := fmt.Sprint(i), ruleset.CardID(1+random.IntN(5))
		pair := player.Pair{ids[i%3], ids[(i+1)%3]}
		a, b := pair[0], pair[1]

		play(&duel.Started{Duel: "duel" + name, Player: a})
		play(
			&duel.Ended{Duel: "duel" + name, Player: a, Outcome: duel.Win, Season: "all", Loot: &duel.Loot{Card: card, Rarity: "rare", Stars: 3}},
			&ledger.Moved{From: ledger.Rewards, To: ledger.Of(a), Stars: 3, Cards: []ruleset.CardID{card, 6, 7, 8, 9, 10, 11}, Bound: i%9 == 0},
		)
		swap := trade.Swap{Trade: "trade" + name, Players: pair, Cards: [2]ruleset.CardID{6, 7}, Rarities: [2]ruleset.Rarity{"common", "rare"}}
		play(&trade.Opened{Trade: swap.Trade, Players: pair})
		for side, id := range pair {
			play(&trade.Offered{Trade: swap.Trade, Players: pair, Player: id, Card: swap.Cards[side]})
		}
		play(&trade.Settled{Swap: swap},
			&ledger.Moved{From: ledger.Of(a), To: ledger.Of(b), Cards: []ruleset.CardID{6}, HeldUntil: calendar.Instant(1 + random.IntN(1e9))})
		entry := &ladder.Entry{Ladder: "rated", Season: "all"}
		for range pair {
			entry.Ratings = append(entry.Ratings, ladder.Change{
				Before: ladder.Initial, After: ladder.Initial.After(ladder.Game{Opponent: ladder.Initial, Won: random.IntN(2) == 0}),
			})
		}
		winner := pair[random.IntN(2)]
		ended := &match.Ended{Match: "match" + name, Players: pair, Counted: entry}
		ended.Winner, ended.Ending = winner, match.Played
		play(&match.Started{Match: ended.Match, Players: pair, Settings: match.Settings{Mode: fmt.Sprint("mode", i%2)}})
		play(ended)
		if i%30 == 0 {
			play(&duel.Voided{Duel: "duel" + name, Player: a})
			play(&trade.Voided{Swap: swap})
			play(&match.Voided{Match: ended.Match, Players: pair, Winner: winner, Counted: entry})
		}
	}
	return h
}

// firstVersionOf leaves empty tables of the first release in a store, which it does not close.
func firstVersionOf(t *testing.T, store projections.Store) projections.Store {
	var list []projections.View
	for _, view := range all.Views {
		list = append(list, projections.View{Migrations: projections.Migrations{1: view.Migrations[1]}})
	}
	views := projections.New(store, slog.New(slog.DiscardHandler), list)
	empty := &history{}
	must(0, views.Add(empty))
	must(0, errors.Join(views.Realm("main").Await(t.Context(), empty.grow(1)), views.Close()))
	return store
}

// firstVersionRows returns statements that give such tables the rows that the first release would make of a history.
func firstVersionRows(t *testing.T, h *history) []string {
	p := project(t, must(sqlite.OpenViews(t.TempDir())), h)
	statements := []string{`delete from progress`}
	admin(t, firstVersionOf(t, must(sqlite.OpenViews(t.TempDir()))), func(tx projections.Tx) error {
		for _, table := range queryTexts(t, tx, `select name from sqlite_schema where type = 'table'`) {
			columns := queryTexts(t, tx, `select 'quote(cast(' || name || ' as text))' from pragma_table_info('`+table+`')`)
			rows := texts(t, p, h.Position(), `select '(' || concat_ws(', ', `+strings.Join(columns, ", ")+`) || ')' from `+table)
			if len(rows) > 0 {
				statements = append(statements, "insert into "+table+" values "+strings.Join(rows, ", "))
			}
		}
		return nil
	})
	return append(statements, `update progress set schema_version = 1`)
}

func TestALongHistoryIsMigratedAsItIsRebuilt(t *testing.T) {
	h := longHistory()
	rows := firstVersionRows(t, h)
	eachStore(t, func(t *testing.T, open func() projections.Store) {
		execute(t, firstVersionOf(t, open()), rows...)
		n := startNode(t, open(), h)
		queries := []string{
			`select account || movement || coalesce(cast(held_until as text), '') || book from book_checkpoints`,
			`select player || position || sums from reward_checkpoints`,
			`select player || cause || position || card || rarity || stars from withdrawn_rewards`,
			`select player || position || trade || card || rarity from traded_copies`,
			`select player || opponent || position || profiles from profile_checkpoints`,
			`select player || position || ' ' || online_wins_total from level_steps`,
			`select epoch || place || since || ' ' || coalesce(until, 0) || ' ' || deviation_milli from past_standings`,
			`select position || ' ' || epoch || ' ' || changes_left || ' ' || players from ladder_changes`,
			`select place || listed_in from standings`,
			`select asset || amount || first_day from supplies`,
			`select players || ' ' || duels || ' ' || trades || ' ' || matches from play_totals`,
		}
		var migrated [][]string
		for _, query := range queries {
			migrated = append(migrated, texts(t, n.Projector, h.Position(), query+" order by 1"))
		}
		n.rebuild()
		for i, query := range queries {
			if rebuilt := texts(t, n.Projector, h.Position(), query+" order by 1"); len(rebuilt) == 0 || !slices.Equal(migrated[i], rebuilt) {
				t.Errorf("%s gives\n%.500q after the migration, and\n%.500q after a rebuild", query, migrated[i], rebuilt)
			}
		}
	})
}
