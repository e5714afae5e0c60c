package api

import (
	"cmp"
	"mime"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/balances"
)

type starsParams struct {
	Player player.ID `json:"player"`
	DaysParams
	AsOfParams
}

type currencyParams struct {
	Player   player.ID          `json:"player"`
	Currency ruleset.CurrencyID `json:"currency" maxLength:"32" example:"stars" doc:"The id of a currency that the realm has, or has had."`
	DaysParams
	AsOfParams
}

type statementParams struct {
	Player player.ID `json:"player"`
	Format string    `json:"format,omitzero" enum:"json,csv" default:"json" doc:"With csv, the answer is one table for a spreadsheet."`
	PeriodParams
}

var balanceReads = []*read{
	defineRead(read{
		id: "list-movements", path: "/players/:player/movements", audience: owner,
		summary: "A player's movements, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[balances.Movement], error) {
		return balances.Movements(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "get-star-history", path: "/players/:player/stars", audience: owner,
		summary: "A player's stars at the end of each of the last days",
	}, func(p *starsParams, v *viewer) (balances.StarHistory, error) {
		history, err := balances.HistoryOf(v.Reader, p.Player, ruleset.StarsID, cmp.Or(p.Days, defaultDays), v.now, p.cut)
		return history.AsStars(), err
	}),

	defineRead(read{
		id: "get-balance-history", path: "/players/:player/balances/:currency", audience: owner,
		summary: "A player's balance of a currency at the end of each of the last days",
	}, func(p *currencyParams, v *viewer) (balances.History, error) {
		if _, known := v.known().Currency(p.Currency); !known && p.Currency != ruleset.StarsID {
			return balances.History{}, projections.NotFound(ledger.UnknownCurrency, "the realm has never had a currency %q", p.Currency)
		}
		return balances.HistoryOf(v.Reader, p.Player, p.Currency, cmp.Or(p.Days, defaultDays), v.now, p.cut)
	}),

	statementRead,
}

// A statement shows no more than the movements do, so every key may read it.
var statementRead = &read{
	id: "get-statement", path: "/players/:player/statement",
	summary: "A player's movements in a period, with opening and closing balances",
	params:  reflect.TypeFor[statementParams](), result: reflect.TypeFor[balances.Statement](), text: "text/csv",
	run: func(params any, v *viewer) (any, error) {
		p := params.(*statementParams)
		statement, err := balances.StatementOf(v.Reader, p.Player, projections.Period(p.PeriodParams))
		if err != nil || p.Format != "csv" {
			return statement, err
		}
		return csvFile{name: "statement-" + string(p.Player) + ".csv", content: statement.CSV(v.known().TextID)}, nil
	},
}

// csvFile is the answer of a read that was asked for CSV.
type csvFile struct {
	name    string
	content []byte
}

func (f csvFile) send(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": f.name}))
	return writeAnswer(c, http.StatusOK, "text/csv; charset=utf-8", f.content)
}
