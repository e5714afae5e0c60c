package api

import (
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/api/openapi"
)

func (s *Server) serveOpenAPI(c echo.Context) error {
	document, err := s.openAPI()
	if err != nil {
		return err
	}
	return c.Blob(http.StatusOK, echo.MIMEApplicationJSON, document)
}

// OpenAPI returns the API's description as JSON. It needs no server.
func OpenAPI() ([]byte, error) {
	routes := slices.Clone(otherRoutes)
	for _, entry := range reads {
		routes = append(routes, entry.route())
	}
	for _, entry := range directReads {
		routes = append(routes, entry.route())
	}
	return openapi.Build(routes, reflect.TypeFor[problem]())
}

func (r *read) route() openapi.Route {
	route := openapi.Route{
		ID: r.id, Method: http.MethodGet, Path: realmPath + r.path, Tag: "reads", Summary: r.summary,
		Params: r.params, Answer: r.result, Text: r.text, Legend: true,
	}
	switch r.audience {
	case everyone:
		route.Access, route.Description = openapi.KeyOptional, "Needs no key if the rule set is public."
		route.ETag = !strings.HasPrefix(r.path, "/draws/")
	case owner:
		route.Access, route.Description = openapi.KeyOrToken, "Also takes the player's own token."
	case keyHolders:
	default:
		route.Description = openapi.Needs(r.audience.permission())
	}
	return route
}

var forStaff = openapi.Needs(access.Inspect)
