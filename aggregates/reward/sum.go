package reward

import "starledger/aggregates/ruleset"

// Sum adds up gains and losses by currency. It has no entry that is zero, and stops
// at the largest amount that there can be, either way.
type Sum ruleset.Amounts

// Plus adds two amounts as a Sum does.
func Plus(a, b int64) int64 { return max(-ruleset.MaxBalance, min(a+b, ruleset.MaxBalance)) }

// Add adds an amount, which may be negative.
func (s Sum) Add(currency ruleset.CurrencyID, amount int64) {
	if total := Plus(s[currency], amount); total != 0 {
		s[currency] = total
	} else {
		delete(s, currency)
	}
}

// AddAll adds each of some amounts.
func (s Sum) AddAll(amounts map[ruleset.CurrencyID]int64) {
	for currency, amount := range amounts {
		s.Add(currency, amount)
	}
}

// SubtractAll subtracts each of some amounts.
func (s Sum) SubtractAll(amounts map[ruleset.CurrencyID]int64) {
	for currency, amount := range amounts {
		s.Add(currency, -amount)
	}
}

// Total returns the sum of some lists of amounts, as a new one.
func Total(lists ...map[ruleset.CurrencyID]int64) ruleset.Amounts {
	total := Sum{}
	for _, amounts := range lists {
		total.AddAll(amounts)
	}
	return ruleset.Amounts(total)
}
