package daily

import (
	"cmp"
	"fmt"

	"starledger/aggregates/ruleset"
	"starledger/projections"
)

var suppliesTable = projections.NewTable("supplies", "asset text, amount bigint, first_day text",
	fmt.Sprintf(`on conflict (asset) do update set amount = (supplies.amount + excluded.amount) %% %d,
	first_day = case when excluded.first_day < supplies.first_day then excluded.first_day else supplies.first_day end`, int64(sumsWrapAt)))

// supply is how much of an asset is in play, or what a batch adds to that.
type supply struct {
	amount   int64
	firstDay string
}

// supplies go by a currency's id, or by allCards.
type supplies map[ruleset.CurrencyID]supply

func (s supplies) add(asset ruleset.CurrencyID, day string, moved Turnover) {
	old := s[asset]
	s[asset] = supply{amount: wrapped(old.amount + moved.Created - moved.Destroyed), firstDay: min(day, cmp.Or(old.firstDay, day))}
}

func (s supplies) save(b *projections.Batch) {
	for asset, added := range s {
		b.Add(suppliesTable, string(asset), added.amount, added.firstDay)
	}
}

func suppliesNow(r *projections.Reader) (supplies, error) {
	all := supplies{}
	return all, r.Query(`select asset, amount, first_day from supplies`, nil, func(row projections.Row) error {
		var asset ruleset.CurrencyID
		var found supply
		err := row.Scan(&asset, &found.amount, &found.firstDay)
		all[asset] = found
		return err
	})
}

// own returns the supply of the game's own currencies: those of a rule set, and any other that had moved by a day.
func (s supplies) own(set *ruleset.RuleSet, day string) ruleset.Amounts {
	amounts := ruleset.Amounts{}
	for _, currency := range set.Currencies {
		amounts[currency.ID] = s[currency.ID].amount
	}
	for asset, found := range s {
		if asset != ruleset.StarsID && asset != allCards && found.firstDay <= day {
			amounts[asset] = found.amount
		}
	}
	return amounts
}
