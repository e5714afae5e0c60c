package daily

import (
	"fmt"
	"slices"

	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// sumsWrapAt keeps the sum of two sums within 64 bits. Some hundreds of the largest
// amounts would otherwise overflow a column, and stop the views. A supply, being a
// difference, stays exact.
const sumsWrapAt = 1 << 62

func wrapped(sum int64) int64 { return sum & (sumsWrapAt - 1) }

func addSums(table, key string) string {
	return fmt.Sprintf(`on conflict (%[2]s) do update set created = (%[1]s.created + excluded.created) %% %[3]d,
		destroyed = (%[1]s.destroyed + excluded.destroyed) %% %[3]d`, table, key, int64(sumsWrapAt))
}

var (
	accountFlowsTable = projections.NewTable("account_flows",
		"day text, kind text, account text, asset text, created bigint, destroyed bigint",
		addSums("account_flows", "day, kind, account, asset"))
	currencyDaysTable = projections.NewTable("currency_days", "day text, currency text, created bigint, destroyed bigint",
		addSums("currency_days", "day, currency"))
)

// Turnover is how much of an asset came into play, and how much left it.
type Turnover struct {
	Created   int64 `json:"created" doc:"What system accounts gave to players, in the smallest unit."`
	Destroyed int64 `json:"destroyed" doc:"What they took from players, in the smallest unit."`
}

func (t Turnover) plus(more Turnover) Turnover {
	return Turnover{Created: wrapped(t.Created + more.Created), Destroyed: wrapped(t.Destroyed + more.Destroyed)}
}

// CurrencyDay is one day of one of the game's own currencies.
type CurrencyDay struct {
	Turnover
	Supply int64 `json:"supply" doc:"What players held at the day's end."`
}

type currencyDayKey struct {
	day      string
	currency ledger.Currency
}

// currencyRow is a row of the table currency_days.
type currencyRow struct {
	day      string
	currency ruleset.CurrencyID
	Turnover
}

// addCurrencies fills in the game's own currencies for some days, which end with today. It goes back from the supplies now.
func addCurrencies(r *projections.Reader, set *ruleset.RuleSet, left supplies, days []Day) error {
	rows, err := projections.ReadAll(r, `select day, currency, created, destroyed from currency_days where day >= $1 order by day desc`,
		func(row projections.Row, c *currencyRow) error {
			return row.Scan(&c.day, &c.currency, &c.Created, &c.Destroyed)
		}, days[0].Day)
	through := afterAllDays
	for i, day := range slices.Backward(days) {
		atEnd := left.own(set, through)
		moved := map[ruleset.CurrencyID]Turnover{}
		// After a change of zone a row may be of tomorrow. It then counts for today.
		for ; len(rows) > 0 && rows[0].day >= day.Day; rows = rows[1:] {
			row := rows[0]
			moved[row.currency] = moved[row.currency].plus(row.Turnover)
			left.add(row.currency, row.day, Turnover{Created: row.Destroyed, Destroyed: row.Created})
		}
		days[i].Currencies = map[ruleset.CurrencyID]CurrencyDay{}
		for currency, amount := range atEnd {
			days[i].Currencies[currency] = CurrencyDay{Turnover: moved[currency], Supply: amount}
		}
		through = days[max(0, i-1)].Day
	}
	return err
}
