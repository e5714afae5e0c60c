// Package openapi builds the API's OpenAPI document. Commands come from the
// catalogue and feed events from the realm's features; the other routes are given to it.
package openapi

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"starledger/aggregates/realm"
	"starledger/commands/catalogue"
)

const (
	// RealmPath starts the path of every route of a realm.
	RealmPath = "/v1/realms/:realm"
	// ProblemType is the media type of an error.
	ProblemType = "application/problem+json"

	jsonType = "application/json"
)

var tags = []*huma.Tag{
	{Name: "commands", Description: "Change a realm. Each has an idempotency key, and is answered once it is durable."},
	{Name: "reads", Description: "Read a realm. A read sees every command that was answered before it."},
	{Name: "previews", Description: "Try a command, and record nothing."},
	{Name: "operations", Description: "Keep a realm running, with no change to its history."},
	{Name: "root", Description: "Manage the whole ledger, with the root key."},
	{Name: "health", Description: "Probes for a load balancer or a supervisor."},
}

// Route is one operation.
type Route struct {
	ID, Method string
	// Path has its parameters as the router does, as in /players/:player.
	Path                      string
	Tag, Summary, Description string
	Access                    Access
	// Params, if set, is a struct. The fields that Path names are in the path, and the others in the query.
	Params reflect.Type
	// Body and Answer, if set, are the types of the JSON that is sent and answered.
	Body, Answer reflect.Type
	// Status is that of a success, if it is not 200.
	Status int
	// Text, if set, is the media type of an answer that is not JSON.
	Text string
	// AnswerDescription says what the answer's type cannot.
	AnswerDescription string
	// Conflict, if set, says what an answer of 409 means.
	Conflict string
	// Counts describes the answer's headers that hold a number, by name.
	Counts map[string]string
	// Legend is true if the answer gets the text ids of the cards that it names.
	Legend bool
	// ETag is true if a caller can ask whether the answer has changed.
	ETag bool
}

// Build returns the document as JSON. problem is the type of every error's body.
func Build(routes []Route, problem reflect.Type) ([]byte, error) {
	d := document{problemBody: problem, OpenAPI: &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "starledger", Version: "1", License: &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"},
			Description: "An event-sourced ledger for online games. Answers may gain fields, and the feed may gain types of event; " +
				"clients should ignore those that they do not know.",
		},
		Servers: []*huma.Server{{URL: "/", Description: "The node that serves this document."}},
		Tags:    tags,
		Components: &huma.Components{
			Schemas:         catalogue.NewRegistry(schemaName),
			SecuritySchemes: securitySchemes,
		},
	}}
	for _, command := range catalogue.Commands {
		d.addCommand(command)
	}
	for _, route := range routes {
		d.add(route)
	}
	d.addFeed()
	d.openAnswers()
	d.dropHints()
	return json.MarshalIndent(d.OpenAPI, "", "  ")
}

type document struct {
	*huma.OpenAPI
	problemBody reflect.Type
}

var routerParam = regexp.MustCompile(`:(\w+)`)

// add adds a route, and returns its operation.
func (d document) add(route Route) *huma.Operation {
	op := &huma.Operation{
		OperationID: route.ID,
		Method:      route.Method,
		Path:        routerParam.ReplaceAllString(route.Path, "{$1}"),
		Summary:     route.Summary,
		Description: route.Description,
		Tags:        []string{route.Tag},
		Security:    security[route.Access],
		Parameters:  d.params(route),
		Responses:   d.responses(route),
	}
	if route.Body != nil {
		op.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{jsonType: {Schema: d.schema(route.Body)}}}
	}
	d.AddOperation(op)
	return op
}

func (d document) params(route Route) (params []*huma.Param) {
	if strings.HasPrefix(route.Path, RealmPath) {
		params = append(params, &huma.Param{
			Name: "realm", In: "path", Required: true, Example: "main", Description: "The id of the realm, which is one game world.",
			Schema: &huma.Schema{Type: huma.TypeString, Pattern: realm.IDPattern},
		})
	}
	if route.Params == nil {
		return params
	}
	fields := huma.SchemaFromType(d.Components.Schemas, route.Params)
	for _, name := range slices.Sorted(maps.Keys(fields.Properties)) {
		schema := fields.Properties[name]
		param := &huma.Param{
			Name: name, In: "query", Required: slices.Contains(fields.Required, name), Description: schema.Description, Schema: schema,
		}
		if strings.Contains(route.Path+"/", ":"+name+"/") {
			param.In = "path"
		}
		params = append(params, param)
	}
	return params
}

func (d document) responses(route Route) map[string]*huma.Response {
	responses := map[string]*huma.Response{
		strconv.Itoa(route.status()): d.success(route),

		"4XX":     d.problem("The request was not accepted, and code says why. After 429, send the same request again."),
		"default": d.problem("A problem. After 503, send the same request again."),
	}
	if route.Access == NoKey {
		responses["4XX"] = &huma.Response{Description: "The request is not valid HTTP, or its headers are too large."}
	}
	if route.Conflict != "" {
		responses["409"] = d.problem(route.Conflict)
	}
	if route.ETag {
		responses["304"] = &huma.Response{Description: "The answer still has the ETag that If-None-Match names."}
	}
	return responses
}

func (r Route) status() int { return max(r.Status, http.StatusOK) }

func (d document) success(route Route) *huma.Response {
	answer := &huma.Response{
		Description: route.AnswerDescription,
		Content:     map[string]*huma.MediaType{},
		Headers:     map[string]*huma.Param{},
	}
	if answer.Description == "" {
		answer.Description = http.StatusText(route.status())
	}
	if route.Answer != nil {
		answer.Content[jsonType] = &huma.MediaType{Schema: d.schema(route.Answer)}
	}
	if route.Legend {
		d.addLegend(route.Answer)
	}
	if route.Text != "" {
		answer.Content[route.Text] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	for name, description := range route.Counts {
		answer.Headers[name] = &huma.Param{Description: description, Schema: &huma.Schema{Type: huma.TypeInteger}}
	}
	return answer
}

func (d document) problem(description string) *huma.Response {
	return &huma.Response{
		Description: description,
		Content:     map[string]*huma.MediaType{ProblemType: {Schema: d.schema(d.problemBody)}},
	}
}
