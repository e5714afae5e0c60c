package bulk

import (
	"maps"
	"slices"
	"strings"

	"starledger/aggregates/ruleset"
	"starledger/commands/tabular"
)

// RefusedRow is a step of a plan that the rules refused.
type RefusedRow struct {
	// Step counts from 1.
	Step         int
	Code, Detail string
}

// RefusedCSV returns the rows of some steps, as a file from which they can be tried again.
// asText keeps a spreadsheet from running or converting a cell.
func (p JobPlan) RefusedCSV(refused []RefusedRow, asText func(string) string) []byte {
	currencies := slices.Sorted(maps.Keys(p.Total.Amounts))
	columns := []tabular.Column{playerColumn}
	if p.Kind == Void {
		columns = []tabular.Column{idColumn}
	}
	for _, currency := range currencies {
		if currency == ruleset.StarsID {
			columns = append(columns, tabular.Column{Name: string(currency)})
		} else {
			columns = append(columns, tabular.Column{Name: unitsPrefix + string(currency)})
		}
	}
	if p.Total.Cards > 0 {
		columns = append(columns, tabular.Column{Name: cardsColumn})
	}
	table := tabular.NewWriter(append(columns, tabular.Column{Name: refusalColumn}, tabular.Column{Name: detailColumn}, refusedInColumn))
	for _, row := range refused {
		body := p.Steps[row.Step-1].Body
		cells := []any{asText(body.Subject())}
		for _, currency := range currencies {
			cells = append(cells, body.Amounts[currency])
		}
		if p.Total.Cards > 0 {
			cells = append(cells, cardList(body.Cards))
		}
		table.Add(append(cells, row.Code, asText(row.Detail), asText(p.Job))...)
	}
	return table.CSV()
}

func cardList(cards []ruleset.CardRef) string {
	ids := make([]string, len(cards))
	for i, card := range cards {
		ids[i] = card.String()
	}
	return strings.Join(ids, " ")
}
