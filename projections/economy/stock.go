// Package economy has the figures by which a realm's economy is watched. What exists
// now is read from the views. What happens is counted in memory, and costs them nothing.
package economy

import (
	"cmp"

	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/daily"
	"starledger/projections/exchanges"
	"starledger/projections/rules"
)

// Stock is what a realm has now.
type Stock struct {
	Rules int
	// Supply is what players hold or have staked, by currency, and of all cards under exchange.BudgetCards.
	Supply  map[string]int64
	Budgets []Budget
	Online  int64
}

// Budget is what one exchange may give of one currency in the current period, and what it has given.
type Budget struct {
	Exchange, Currency string
	Most, Used         int64
}

// StockOf reads the realm's totals, and counts the players who are online.
func StockOf(r *projections.Reader, now calendar.Instant) (Stock, error) {
	current, rulesErr := rules.Current(r)
	flows, flowsErr := daily.ListFlows(r, "", "", projections.Paging{Limit: 1})
	usage, usageErr := exchanges.UsageOf(r, "")
	if err := cmp.Or(rulesErr, flowsErr, usageErr); err != nil {
		return Stock{}, err
	}
	stock := Stock{Rules: current.Number, Supply: map[string]int64{currencyOf(ledger.Stars): flows.Stars, exchange.BudgetCards: flows.Cards}}
	for currency, amount := range flows.Supply {
		stock.Supply[string(currency)] = amount
	}
	stock.Budgets = openBudgets(current.Rules, usage, now)
	_, err := r.One(`select count(*) from presence where online`, nil, &stock.Online)
	return stock, err
}

func openBudgets(set *ruleset.RuleSet, usage exchanges.Usage, now calendar.Instant) (budgets []Budget) {
	for _, rule := range set.Exchanges {
		if !rule.OpenAt(now) {
			continue
		}
		for currency, most := range exchange.Caps(rule.Budget) {
			used := usage.Budgets[rule.ID][currency].In(set.Period(rule.Budget.Per, now))
			budgets = append(budgets, Budget{Exchange: rule.ID, Currency: currency, Most: most, Used: used})
		}
	}
	return budgets
}

// currencyOf names an asset as a budget does: all cards count as one currency.
func currencyOf(asset ledger.Asset) string {
	return cmp.Or(string(asset.Currency), exchange.BudgetCards)
}
