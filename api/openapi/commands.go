package openapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/commands/catalogue"
	"starledger/docs"
)

// The headers that make a command safe to send again.
const (
	KeyHeader      = "Idempotency-Key"
	ReplayedHeader = "Idempotent-Replayed"
)

func (d document) addCommand(command *catalogue.Command) {
	route := Route{
		ID: command.Name, Method: http.MethodPost, Path: RealmPath + "/commands/" + command.Name, Tag: "commands",
		Summary: command.Summary, Description: Needs(access.Permission(command.Name)),
	}
	op := d.addDecision(route, command, "Refused by the rules, and recorded")
	op.Parameters = append(op.Parameters, &huma.Param{
		Name: KeyHeader, In: "header", Required: true, Description: "Unique for each command, and the same on each retry.",
		Schema: &huma.Schema{Type: huma.TypeString, MinLength: new(1), MaxLength: new(catalogue.MaxKeyLength)},
	})
	for _, status := range []string{"200", "409"} {
		op.Responses[status].Headers = map[string]*huma.Param{
			ReplayedHeader: {Description: "true if this is the answer to an earlier request.", Schema: &huma.Schema{Type: huma.TypeString}},
		}
	}
	if command.Previews {
		d.addDecision(Route{
			ID: "preview-" + command.Name, Method: http.MethodPost, Path: RealmPath + "/previews/" + command.Name, Tag: "previews",
			Summary: "What " + command.Name + " would answer now, with nothing recorded",
		}, command, "The rules would refuse it")
	}
}

// addDecision adds a route that takes a command's body, and gives its result or one of its refusals.
func (d document) addDecision(route Route, command *catalogue.Command, refused string) *huma.Operation {
	route.Body = command.Body
	op := d.add(route)
	if command.Example != "" {
		op.RequestBody.Content[jsonType].Example = json.RawMessage(command.Example)
	}
	op.Responses["200"].Content[jsonType] = &huma.MediaType{Schema: &huma.Schema{
		Type: huma.TypeObject, Required: []string{"position", "at", "result"},
		Properties: map[string]*huma.Schema{
			"position": d.field(reflect.TypeFor[int64](), "The position of the command's commit in the log, or 0 for a preview."),
			"at":       d.field(reflect.TypeFor[calendar.Instant](), "When the command was decided, by the realm's clock."),
			"result":   d.field(command.Result, "What the command did."),
		},
	}}
	d.addLegend(command.Result)
	op.Responses["409"] = d.refusals(command, refused)
	return op
}

// refusals lists a command's refusals for people in the description, whose first
// line has only the codes, and for programs in x-refusals.
func (d document) refusals(command *catalogue.Command, lead string) *huma.Response {
	var codes, lines []string
	refusals := []docs.Refusal{}
	for _, code := range command.Refusals {
		refusal := knownRefusals()[string(code)]
		refusal.Code = string(code)
		refusals = append(refusals, refusal)
		codes = append(codes, refusal.Code)
		lines = append(lines, fmt.Sprintf("\n- `%s`: %s", code, refusal.Meaning))
	}
	response := d.problem(fmt.Sprintf("%s: %s.\n%s", lead, strings.Join(codes, ", "), strings.Join(lines, "")))
	if len(codes) == 0 {
		response.Description = "The rules have no refusal for this command."
	}
	response.Extensions = map[string]any{"x-refusals": refusals}
	return response
}

var knownRefusals = sync.OnceValue(docs.Refusals)
