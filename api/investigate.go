package api

import (
	"mime"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/player"
	"starledger/projections"
)

type statementParams struct {
	Player player.ID `json:"player"`
	Format string    `json:"format,omitzero" enum:"json,csv" default:"json"`
	PeriodParams
}

// A statement shows no more than the movements do, so every key may read it.
var statementRead = &read{
	id: "get-statement", path: "/players/:player/statement", summary: "A player's movements in a period, with opening and closing balances",
	params: reflect.TypeFor[statementParams](), result: reflect.TypeFor[projections.Statement](),
	run: func(params any, v *viewer) (any, error) {
		p := params.(*statementParams)
		statement, err := v.Statement(p.Player, projections.Period(p.PeriodParams))
		if err != nil || p.Format != "csv" {
			return statement, err
		}
		return csvFile{name: "statement-" + string(p.Player) + ".csv", content: statement.CSV()}, nil
	},
}

// investigations are the reads that go through a player's history.
var investigations = []*read{statementRead}

func (d document) addInvestigations() {
	for _, entry := range investigations {
		d.addRead(entry)
	}
	statement := d.Paths[echoParam.ReplaceAllString(realmPath+statementRead.path, "{$1}")].Get.Responses["200"]
	statement.Content["text/csv"] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
}

// csvFile is the answer of a read that was asked for CSV.
type csvFile struct {
	name    string
	content []byte
}

func (f csvFile) send(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": f.name}))
	return c.Blob(http.StatusOK, "text/csv; charset=utf-8", f.content)
}
