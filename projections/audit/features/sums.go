package features

import (
	"maps"

	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
)

// signedSum adds up gains and losses, and stops at the largest amount either way.
type signedSum map[ruleset.CurrencyID]int64

func sumOf(amounts map[ruleset.CurrencyID]int64) signedSum {
	sum := signedSum{}
	maps.Copy(sum, amounts)
	return sum
}

func (s signedSum) add(currency ruleset.CurrencyID, amount int64) {
	s[currency] = min(max(s[currency]+amount, -ruleset.MaxBalance), ruleset.MaxBalance)
	if s[currency] == 0 {
		delete(s, currency)
	}
}

func (s signedSum) addAll(amounts signedSum) {
	for currency, amount := range amounts {
		s.add(currency, amount)
	}
}

// addChange adds what a change of worth is to its player, or with the sign -1 takes that off.
func (s signedSum) addChange(c reward.Change, sign int64) {
	net := map[ruleset.CurrencyID]int64{ruleset.StarsID: c.Now.Stars - c.Was.Stars}
	count := func(amounts ruleset.Amounts, direction int64) {
		for currency, amount := range amounts {
			net[currency] += direction * amount
		}
	}
	count(c.Now.Amounts, +1)
	count(c.Now.Price, -1)
	count(c.Was.Amounts, -1)
	count(c.Was.Price, +1)
	for currency, amount := range net {
		s.add(currency, sign*amount)
	}
}
