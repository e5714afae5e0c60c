package balances

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

const cardPrefix = "card:"

// AssetName names an asset as the tables and the answers do: stars, gold or card:35.
func AssetName(asset ledger.Asset) string {
	if asset.IsCard() {
		return cardPrefix + strconv.Itoa(int(asset.Card))
	}
	return string(asset.Currency)
}

// ParseAsset returns the asset that AssetName gave a name.
func ParseAsset(name string) ledger.Asset {
	digits, isCard := strings.CutPrefix(name, cardPrefix)
	if !isCard {
		return ledger.Asset{Currency: ledger.Currency(name)}
	}
	id, _ := strconv.ParseInt(digits, 10, 32) // The name is from the tables.
	return ledger.Card(ruleset.CardID(id))
}

// Balance is how much of an asset a player has.
type Balance struct {
	Asset  string `json:"asset" example:"card:35" doc:"A currency's id, or card: and a card's number."`
	Amount int64  `json:"amount" doc:"Copies of a card, or the smallest unit of a currency."`
}

// NamedCard implements ruleset.CardNamer.
func (b Balance) NamedCard() ruleset.CardID { return ParseAsset(b.Asset).Card }

// amounts are one account's balances.
type amounts map[ledger.Asset]int64

// list returns some currencies, and then the other assets of which there are any:
// currencies in order of id, and cards in order of number.
func (a amounts) list(always ...ledger.Asset) (list []Balance) {
	for _, asset := range always {
		list = append(list, Balance{Asset: AssetName(asset), Amount: a[asset]})
	}
	inOrder := func(a, b ledger.Asset) int {
		return cmp.Or(cmp.Compare(a.Card, b.Card), cmp.Compare(a.Currency, b.Currency))
	}
	for _, asset := range slices.SortedFunc(maps.Keys(a), inOrder) {
		if a[asset] != 0 && !slices.Contains(always, asset) {
			list = append(list, Balance{Asset: AssetName(asset), Amount: a[asset]})
		}
	}
	return list
}

// Currencies returns a player's balance as of a cut in each currency of a rule set,
// and in any other of which they had some.
func Currencies(r *projections.Reader, id player.ID, account players.Account, set *ruleset.RuleSet, cut projections.Cut) (
	ruleset.Amounts, error,
) {
	held := account.Balances
	if cut != projections.Present {
		then, err := bookAt(r, id, cut)
		if err != nil {
			return nil, err
		}
		held = then.Currencies
	}
	all := ruleset.Amounts{}
	for _, currency := range set.AllCurrencies() {
		all[currency.ID] = 0
	}
	maps.Copy(all, held)
	return all, nil
}
