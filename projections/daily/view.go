// Package daily is the view of each day's play, and of the assets that it created and destroyed.
package daily

import (
	"cmp"
	_ "embed"
	"strings"

	"starledger/aggregates/duel"
	"starledger/aggregates/ledger"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/trade"
	"starledger/projections"
	"starledger/projections/rules"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var daysTable = projections.NewTable("days", "day text, players bigint, duels bigint, trades bigint, matches bigint",
	`on conflict (day) do update set players = days.players + excluded.players, duels = days.duels + excluded.duels,
	trades = days.trades + excluded.trades, matches = days.matches + excluded.matches`)

var flowsTable = projections.NewTable("flows",
	"day text, kind text, stars_created bigint, stars_destroyed bigint, cards_created bigint, cards_destroyed bigint",
	`on conflict (day, kind) do update set
	stars_created = flows.stars_created + excluded.stars_created, stars_destroyed = flows.stars_destroyed + excluded.stars_destroyed,
	cards_created = flows.cards_created + excluded.cards_created, cards_destroyed = flows.cards_destroyed + excluded.cards_destroyed`)

type flowKey struct {
	day  string
	kind ledger.Kind
}

type accountFlowKey struct {
	flowKey
	account ledger.Account
	asset   ledger.Currency // It is empty for cards.
}

func fold(b *projections.Batch) {
	days := &rules.Calendar{Batch: b}
	foldPlay(b, days)
	foldFlows(b, days)
}

// entry returns the value that a map has for a key, which it adds if it is missing.
func entry[K comparable, V any](values map[K]*V, key K) *V {
	if values[key] == nil {
		values[key] = new(V)
	}
	return values[key]
}

func foldPlay(b *projections.Batch, days *rules.Calendar) {
	play := map[string]*Play{}
	for c, event := range b.Events() {
		switch event.(type) {
		case *player.Registered:
			entry(play, days.DayOf(c)).Players++
		case *duel.Started:
			entry(play, days.DayOf(c)).Duels++
		case *trade.Settled, *trade.OffersSettled:
			entry(play, days.DayOf(c)).Trades++
		case *match.Started:
			entry(play, days.DayOf(c)).Matches++
		}
	}
	for day, p := range play {
		b.Exec(daysTable, `update play_totals set players = players + $1, duels = duels + $2, trades = trades + $3, matches = matches + $4`,
			p.Players, p.Duels, p.Trades, p.Matches)
		b.Add(daysTable, day, p.Players, p.Duels, p.Trades, p.Matches)
	}
}

// foldFlows sums the postings that bring assets into play or take them out of it.
func foldFlows(b *projections.Batch, days *rules.Calendar) {
	sums := map[accountFlowKey]*Turnover{}
	for c, p := range b.Postings() {
		if p.From.InPlay() == p.To.InPlay() {
			continue
		}
		key := accountFlowKey{flowKey: flowKey{days.DayOf(c), p.Kind}, account: p.From, asset: p.Asset.Currency}
		moved := Turnover{Created: p.Amount}
		if p.From.InPlay() {
			key.account = p.To
			moved = Turnover{Destroyed: p.Amount}
		}
		sum := entry(sums, key)
		*sum = sum.plus(moved)
	}
	saveFlows(b, sums)
}

func saveFlows(b *projections.Batch, sums map[accountFlowKey]*Turnover) {
	flows := map[flowKey]*Flow{}
	currencies := map[currencyDayKey]Turnover{}
	added := supplies{}
	for key, sum := range sums {
		added.add(cmp.Or(key.asset, allCards), key.day, *sum)
		flow := entry(flows, key.flowKey)
		ownCurrency := false
		switch key.asset {
		case "":
			flow.CardsCreated += sum.Created
			flow.CardsDestroyed += sum.Destroyed
		case ledger.Stars.Currency:
			flow.StarsCreated += sum.Created
			flow.StarsDestroyed += sum.Destroyed
		default:
			ownCurrency = true
			day := currencyDayKey{key.day, key.asset}
			currencies[day] = currencies[day].plus(*sum)
		}
		if ownCurrency || strings.HasPrefix(string(key.account), string(ledger.OfExchange(""))) {
			b.Add(accountFlowsTable, key.day, string(key.kind), string(key.account), cmp.Or(string(key.asset), allCards),
				sum.Created, sum.Destroyed)
		}
	}
	added.save(b)
	for key, f := range flows {
		b.Add(flowsTable, key.day, string(key.kind), f.StarsCreated, f.StarsDestroyed, f.CardsCreated, f.CardsDestroyed)
	}
	for key, sum := range currencies {
		b.Add(currencyDaysTable, key.day, string(key.currency), sum.Created, sum.Destroyed)
	}
}
