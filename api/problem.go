package api

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/api/openapi"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/cluster"
	"starledger/commands/rulefiles"
	"starledger/projections"
)

const problemType = openapi.ProblemType

// problem is an error as RFC 9457 has it.
type problem struct {
	Type   string `json:"type" doc:"Always about:blank. Branch on code."`
	Title  string `json:"title" doc:"The name of the HTTP status."`
	Status int    `json:"status" doc:"The HTTP status."`
	Code   string `json:"code" doc:"Stable, for programs to branch on."`
	Detail string `json:"detail" doc:"The cause, for people. Its words may change."`

	Position int64             `json:"position,omitzero" doc:"The commit that recorded a refusal by the rules."`
	At       calendar.Instant  `json:"at,omitzero" doc:"When that refusal was recorded. Absent from other problems."`
	Faults   []rulefiles.Fault `json:"faults,omitempty" doc:"Every fault of an invalid rule set."`

	MergedInto string `json:"merged_into,omitzero" doc:"For player_merged, the id that the player has now."`
}

func newProblem(status int, code, format string, args ...any) *problem {
	return &problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (p *problem) Error() string { return p.Detail }

// encode cannot fail: a detail that quotes broken UTF-8 is mended.
func (p *problem) encode() []byte {
	body, _ := json.Marshal(p, jsontext.AllowInvalidUTF8(true))
	return body
}

// knownErrors gives the status and code of each sentinel error.
var knownErrors = []struct {
	err    error
	status int
	code   string
}{
	{commands.ErrKeyReused, http.StatusUnprocessableEntity, "key_reused"},
	{commands.ErrRevoked, http.StatusUnauthorized, "unauthorized"},
	{commands.ErrOverloaded, http.StatusTooManyRequests, "overloaded"},
	{commands.ErrTooLarge, http.StatusRequestEntityTooLarge, "too_large"},
	{commands.ErrStillReading, http.StatusServiceUnavailable, "still_reading"},
	{commands.ErrUnknownRealm, http.StatusNotFound, "unknown_realm"},
	{commands.ErrImporting, http.StatusServiceUnavailable, "realm_importing"},
	{commands.ErrRealmExists, http.StatusConflict, "realm_exists"},
	{commands.ErrTooManyRealms, http.StatusConflict, "too_many_realms"},
	{cluster.ErrNotWriter, http.StatusMisdirectedRequest, "not_writer"},
	{cluster.ErrAdvertise, http.StatusBadGateway, "unreachable_node"},
	{cluster.ErrRootKey, http.StatusServiceUnavailable, "unavailable"},
	{projections.ErrBadCursor, http.StatusBadRequest, "invalid_cursor"},
	{projections.ErrInvalid, http.StatusBadRequest, "invalid_request"},
}

// problemFor turns any error into an answer. One that is not expected is logged,
// and its words are kept from the caller.
func (s *Server) problemFor(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if malformed, ok := errors.AsType[*catalogue.Malformed](err); ok {
		p := newProblem(http.StatusBadRequest, malformed.Code, "%s", malformed.Detail)
		p.Faults = malformed.Faults
		return p
	}
	if denial, ok := errors.AsType[*access.Denial](err); ok {
		return newProblem(http.StatusForbidden, string(denial.Code), "%s", denial.Detail)
	}
	if missing, ok := errors.AsType[*projections.NotFoundError](err); ok {
		return newProblem(http.StatusNotFound, string(missing.Code), "%s", missing.Detail)
	}
	if away, ok := errors.AsType[*commands.UnavailableError](err); ok && away.Halted {
		return newProblem(http.StatusServiceUnavailable, "realm_halted", "%.500s", away.Error())
	} else if _, viewsAway := errors.AsType[*projections.UnavailableError](err); ok || viewsAway {
		return unavailable("%v", err)
	}
	for _, known := range knownErrors {
		if errors.Is(err, known.err) {
			return newProblem(known.status, known.code, "%v", err)
		}
	}
	s.Logger.Error("a request failed", "error", err)
	return newProblem(http.StatusInternalServerError, "internal_error", "the ledger failed on this request; its log has the cause")
}

func unavailable(format string, args ...any) *problem {
	return newProblem(http.StatusServiceUnavailable, "unavailable", format, args...)
}

func (s *Server) answerError(err error, c echo.Context) {
	if !c.Response().Committed {
		writeProblem(c.Response(), s.problemOfRequest(err, c))
	}
}

// problemOfRequest is problemFor, with the router's own errors.
func (s *Server) problemOfRequest(err error, c echo.Context) *problem {
	request := c.Request()
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return newProblem(http.StatusNotFound, "unknown_route", "there is no route %.200s; /openapi.json lists them", request.URL.Path)
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return newProblem(http.StatusMethodNotAllowed, "wrong_method", "%.200s does not take %.20s; it takes %s",
			request.URL.Path, request.Method, c.Response().Header().Get(echo.HeaderAllow))
	}
	return s.problemFor(err)
}

func writeProblem(w http.ResponseWriter, p *problem) {
	header := w.Header()
	header.Set(echo.HeaderContentType, problemType)
	switch p.Status {
	case http.StatusUnauthorized:
		header.Set(echo.HeaderWWWAuthenticate, "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		header.Set(echo.HeaderRetryAfter, "1")
	}
	w.WriteHeader(p.Status)
	_, _ = w.Write(append(p.encode(), '\n')) // A caller who has gone needs no answer.
}
