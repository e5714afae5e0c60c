package balances

import (
	"cmp"
	"slices"
	"strconv"

	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
)

// accountRow is a row of the table accounts.
type accountRow struct {
	stars        int64
	lastMovement int64
	lastExchange int64
	// currencies are the game's own that the account has ever had, in order of id.
	currencies []currencyBalance
}

type currencyBalance struct {
	id     string
	amount int64
}

// add changes the balance of a currency, and returns the new one.
func (a *accountRow) add(asset ledger.Asset, change int64) int64 {
	if asset == ledger.Stars {
		a.stars += change
		return a.stars
	}
	id := string(asset.Currency)
	i, found := slices.BinarySearchFunc(a.currencies, id, func(c currencyBalance, id string) int { return cmp.Compare(c.id, id) })
	if !found {
		a.currencies = slices.Insert(a.currencies, i, currencyBalance{id: id})
	}
	a.currencies[i].amount += change
	return a.currencies[i].amount
}

// currenciesJSON returns the column currencies, which is null without any. A currency's id needs no escaping.
func (a *accountRow) currenciesJSON() any {
	if len(a.currencies) == 0 {
		return nil
	}
	text := append(make([]byte, 0, 64), '{')
	for i, c := range a.currencies {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, '"')
		text = append(text, c.id...)
		text = append(text, `":`...)
		text = strconv.AppendInt(text, c.amount, 10)
	}
	return string(append(text, '}'))
}

// accountColumns are those of the row a of accounts, as scanAccount reads them.
const accountColumns = `a.account, a.stars, a.last_movement, coalesce(a.last_exchange, 0), coalesce(a.currencies, '')`

func scanAccount(row projections.Row) (id ledger.Account, a accountRow, err error) {
	var text string
	var currencies ruleset.Amounts
	err = row.Scan(&id, &a.stars, &a.lastMovement, &a.lastExchange, &text)
	if err != nil || text == "" {
		return id, a, err
	}
	err = projections.FromJSON(text, &currencies)
	for currency, amount := range currencies.All() {
		a.currencies = append(a.currencies, currencyBalance{id: string(currency), amount: amount})
	}
	return id, a, err
}

// storedAccount returns a player's row, which is empty if nothing of theirs has moved.
func storedAccount(r *projections.Reader, id player.ID) (a accountRow, err error) {
	err = r.Query(`select `+accountColumns+` from accounts a where a.account = $1`, []any{string(id)}, func(row projections.Row) (err error) {
		_, a, err = scanAccount(row)
		return err
	})
	return a, err
}

func (a accountRow) Pack(to table.Writer) table.Writer {
	to = to.Int(a.stars).Int(a.lastMovement).Int(a.lastExchange)
	for _, c := range a.currencies {
		to = to.Text(c.id).Int(c.amount)
	}
	return to
}

func (accountRow) Unpack(from table.Reader) accountRow {
	a := accountRow{stars: from.Int(), lastMovement: from.Int(), lastExchange: from.Int()}
	for len(from) > 0 {
		a.currencies = append(a.currencies, currencyBalance{id: from.Text(), amount: from.Int()})
	}
	return a
}
