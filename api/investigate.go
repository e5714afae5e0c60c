package api

import (
	"cmp"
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

// OneWayParams say which pairs count as one-way.
type OneWayParams struct {
	Ratio int64 `json:"ratio,omitzero" minimum:"1" maximum:"1000000" default:"4" doc:"A pair is one-way if at least this many times as much went one way as the other."`
	Limit int   `json:"limit,omitzero" minimum:"1" maximum:"1000" default:"100" doc:"The most hops of a trace, or pairs of a realm."`
	PeriodParams
}

func (p OneWayParams) query() projections.TraceQuery {
	return projections.TraceQuery{
		Period: projections.Period(p.PeriodParams), Ratio: cmp.Or(p.Ratio, projections.DefaultRatio), Limit: cmp.Or(p.Limit, projections.DefaultPageSize),
	}
}

type traceParams struct {
	Player player.ID `json:"player,omitzero"`
	Duel   string    `json:"duel,omitzero" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"Give this or player."`
	Depth  int       `json:"depth,omitzero" minimum:"1" maximum:"10" default:"3" doc:"How many hands to follow the goods through."`
	OneWayParams
}

// investigations are the reads that go through the history of the books.
var investigations = []*read{
	statementRead,

	defineRead(read{id: "get-trace", path: "/trace", summary: "Where a player's or a duel's cards and stars went", audience: staff},
		func(p *traceParams, v *viewer) (projections.Trace, error) {
			q := p.query()
			q.Player, q.Duel, q.Depth = p.Player, p.Duel, cmp.Or(p.Depth, projections.DefaultTraceDepth)
			return v.Trace(q)
		}),

	defineRead(read{id: "list-one-way-pairs", path: "/one-way-pairs", summary: "The pairs of players whose exchanges run one way", audience: staff},
		func(p *OneWayParams, v *viewer) (projections.OneWayPairs, error) {
			q := p.query()
			return v.OneWayPairs(q.Period, q.Ratio, q.Limit)
		}),
}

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
	return writeAnswer(c, http.StatusOK, "text/csv; charset=utf-8", f.content)
}
