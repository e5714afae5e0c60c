package bulk

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
	"starledger/commands/textfile/spelling"
)

const (
	// maxCopies is the most cards in one row, so that a batch of steps stays small.
	maxCopies = 100

	cardsColumn = "cards"
	// unitsPrefix starts the columns that hold a currency in its smallest unit, as the API does.
	unitsPrefix = "amounts."
)

// money is a column that holds a currency.
type money struct {
	column   string
	currency ruleset.CurrencyID
	// decimals is how many places the point moves to give the smallest unit.
	decimals int
}

// goodsReader reads the amounts and cards of a row.
type goodsReader struct {
	rules   *ruleset.RuleSet
	money   []money
	columns []tabular.Column
}

func newGoodsReader(rules *ruleset.RuleSet) goodsReader {
	g := goodsReader{rules: rules}
	for _, currency := range rules.AllCurrencies() {
		id := string(currency.ID)
		if !slices.Contains([]string{playerColumn.Name, cardsColumn, refusalColumn, detailColumn}, id) {
			g.money = append(g.money, money{column: id, currency: currency.ID, decimals: currency.Decimals})
		}
		if currency.ID != ruleset.StarsID {
			g.money = append(g.money, money{column: unitsPrefix + id, currency: currency.ID})
		}
	}
	for _, m := range g.money {
		g.columns = append(g.columns, tabular.Column{Name: m.column, Numeric: true, Strict: true})
	}
	g.columns = append(g.columns, tabular.Column{Name: cardsColumn, Aliases: []string{"card", "card_id", "card_ids"}})
	return g
}

func (g goodsReader) advice() string {
	var names []string
	for _, column := range g.columns {
		if !strings.HasPrefix(column.Name, unitsPrefix) {
			names = append(names, column.Name)
		}
	}
	return "amounts and cards go under " + spelling.List(names, "or")
}

func (b StepBody) empty() bool { return len(b.Amounts)+len(b.Cards) == 0 }

// readCells reads cells that are given by their columns' names.
func (g goodsReader) readCells(cells map[string]string) (StepBody, error) {
	names := slices.Sorted(maps.Keys(cells))
	places := slices.Repeat([]int{-1}, len(g.columns))
	var texts []string
	for place, name := range names {
		i := slices.IndexFunc(g.columns, func(c tabular.Column) bool { return c.Name == name })
		if i < 0 {
			return StepBody{}, fmt.Errorf("the game has no %s; %s", spelling.Quote(name), g.advice())
		}
		places[i], texts = place, append(texts, strings.TrimSpace(cells[name]))
	}
	table := tabular.NewTable(g.columns)
	table.Add(0, texts, places)
	return g.read(table.Rows[0])
}

func (g goodsReader) read(row tabular.Row) (goods StepBody, err error) {
	for _, m := range g.money {
		if row.Empty(m.column) {
			continue
		}
		amount, err := m.read(row)
		switch {
		case err != nil:
			return goods, fmt.Errorf("%s: %w", m.column, err)
		case amount == 0:
		case goods.Amounts[m.currency] != 0:
			return goods, fmt.Errorf("%s is given twice", m.currency)
		case goods.Amounts == nil:
			goods.Amounts = ruleset.Amounts{m.currency: amount}
		default:
			goods.Amounts[m.currency] = amount
		}
	}
	goods.Cards, err = g.readCards(row.Text(cardsColumn))
	if err != nil {
		return goods, fmt.Errorf("%s: %w", cardsColumn, err)
	}
	return goods, nil
}

// read returns a cell in the currency's smallest unit.
func (m money) read(row tabular.Row) (int64, error) {
	amount, err := row.Decimal(m.column)
	if err != nil {
		return 0, err
	}
	for range m.decimals {
		amount.Mul(amount, big.NewRat(10, 1))
	}
	switch cell := spelling.Quote(row.Text(m.column)); {
	case amount.Sign() < 0:
		return 0, fmt.Errorf("%s is negative; a job either grants or removes, so write what it moves without a sign", cell)
	case !amount.IsInt():
		return 0, fmt.Errorf("%s has more than %s", cell, spelling.Plural(m.decimals, "decimal"))
	case amount.Cmp(big.NewRat(ruleset.MaxBalance, 1)) > 0:
		return 0, fmt.Errorf("%s is too large", cell)
	}
	return amount.Num().Int64(), nil
}

var (
	cardSeparators = regexp.MustCompile(`[\s,;|]+`)
	// counted is a card's id, and how many copies of it.
	counted = regexp.MustCompile(`^(.+)[xX×*](\d{1,9})$`)
	// asDecimal is how some programs write a whole number.
	asDecimal = regexp.MustCompile(`^(\d+)\.0+$`)
)

// readCards reads a list such as "35x2 12", in any order.
func (g goodsReader) readCards(cell string) (cards []ruleset.CardRef, _ error) {
	for _, entry := range cardSeparators.Split(cell, -1) {
		id, copies := entry, 1
		if g.rules.CardByText(entry) == nil {
			if parts := counted.FindStringSubmatch(entry); parts != nil {
				id = parts[1]
				copies, _ = strconv.Atoi(parts[2]) // It has nine digits at most.
			}
			id = asDecimal.ReplaceAllString(id, "$1")
		}
		if id == "" || id == "0" {
			continue
		}
		card, err := ruleset.ParseCardRef(id)
		switch {
		case err != nil:
			return nil, err
		case card.Text != "" && g.rules.CardByText(card.Text) == nil:
			return nil, fmt.Errorf(`the game has no card %s; write ids, each with a count if it is not 1, like "35x2 12"`, spelling.Quote(id))
		case len(cards)+copies > maxCopies:
			return nil, fmt.Errorf("a row has at most %d copies; use several rows", maxCopies)
		}
		cards = append(cards, slices.Repeat([]ruleset.CardRef{card}, copies)...)
	}
	slices.SortFunc(cards, func(a, b ruleset.CardRef) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Text, b.Text))
	})
	return cards, nil
}
