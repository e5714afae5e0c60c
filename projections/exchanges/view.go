// Package exchanges is the view of what is used of exchanges' limits and budgets. It
// also answers what each exchange took and gave.
package exchanges

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"

	"starledger/aggregates/exchange"
	"starledger/aggregates/limits"
	"starledger/aggregates/merge"
	"starledger/aggregates/player"
	"starledger/projections"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{2: schema}, Fold: fold}

var (
	notesTable  = projections.NewTable("exchange_notes", "position bigint, times bigint, ref text", "")
	limitsTable = projections.NewTable("exchange_limits", "player text, exchange text, since timestamptz, used bigint",
		"on conflict (player, exchange) do update set since = excluded.since, used = excluded.used")
	budgetsTable = projections.NewTable("exchange_budgets", "exchange text, asset text, since timestamptz, used bigint",
		"on conflict (exchange, asset) do update set since = excluded.since, used = excluded.used")
)

// tallies are the latest of a batch, by the two columns of their table's key.
type tallies map[[2]string]limits.Tally

func fold(b *projections.Batch) {
	used, spent := tallies{}, tallies{}
	record := func(id player.ID, name string, usage exchange.Usage) {
		if usage.Limit != nil {
			used[[2]string{string(id), name}] = *usage.Limit
		}
		for asset, tally := range usage.Budget {
			spent[[2]string{name, asset}] = tally
		}
	}
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *exchange.Made:
			record(e.Player, e.Exchange, e.Usage)
			if e.Times != 1 || e.Ref != "" {
				b.Add(notesTable, c.Position, e.Times, projections.OrNull(e.Ref))
			}
		case *merge.Carried:
			for id, tally := range e.ExchangeLimits {
				used[[2]string{string(e.Into), id}] = tally
			}
		case *limits.Reset:
			if e.Exchange != "" {
				used[[2]string{string(e.Player), e.Exchange}] = limits.Tally{Since: e.Since}
			}
		case *exchange.Recounted:
			record(e.Player, e.Exchange, e.Usage)
		case *exchange.Voided:
			record(e.Player, e.Exchange, e.Usage)
		}
	}
	used.save(b, limitsTable)
	spent.save(b, budgetsTable)
}

// save writes the rows in order of key, which visits each of the store's pages once.
func (t tallies) save(b *projections.Batch, table *projections.Table) {
	byKey := func(a, b [2]string) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
	for _, key := range slices.SortedFunc(maps.Keys(t), byKey) {
		b.Add(table, key[0], key[1], t[key].Since, t[key].Used)
	}
}
