package api

import (
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/labstack/echo/v4"

	"starledger/commands"
	"starledger/commands/catalogue"
)

// The limits of one batch.
const (
	maxBatchBytes    = 4 << 20
	maxBatchCommands = 1000
)

type batchRequest struct {
	Commands []batchCommand `json:"commands" maxItems:"1000" nullable:"false"`
}

type batchCommand struct {
	Name string         `json:"name"`
	Key  string         `json:"key" required:"false" doc:"The command's idempotency key. A preview needs none."`
	Body jsontext.Value `json:"body"`

	// unreadable is set for an entry that is not even of this shape.
	unreadable error
}

type batchResponse struct {
	Results []batchResult `json:"results" doc:"One for each command, in order."`
}

type batchResult struct {
	Status   int            `json:"status"`
	Body     jsontext.Value `json:"body" doc:"What the command's own route would answer."`
	Replayed bool           `json:"replayed,omitzero"`
}

func (s *Server) batch(preview bool) echo.HandlerFunc {
	return func(c echo.Context) error { return s.serveBatch(c, preview) }
}

func (s *Server) serveBatch(c echo.Context, preview bool) error {
	who, r, err := s.commander(c)
	if err != nil {
		return err
	}
	body, err := readBody(c, maxBatchBytes)
	if err != nil {
		return err
	}
	sent, err := parseBatch(body)
	if err != nil {
		return err
	}
	results := make([]batchResult, len(sent))
	requests, places := make([]*catalogue.Request, 0, len(sent)), make([]int, 0, len(sent))
	for i, one := range sent {
		if request, err := one.parse(who, preview); err != nil {
			p := s.problemFor(err)
			results[i] = batchResult{Status: p.Status, Body: p.encode()}
		} else {
			requests, places = append(requests, request), append(places, i)
		}
	}
	return s.submit(c, r, who, body, requests, func(answers []commands.Answer) error {
		for i, answer := range answers {
			result := batchResult{Status: http.StatusOK, Replayed: answer.Replayed}
			if p := s.problemOf(answer); p != nil {
				result.Status, result.Body = p.Status, p.encode()
			} else {
				result.Body = appendAccepted(make([]byte, 0, 80+len(answer.Result)), answer)
			}
			results[places[i]] = result
		}
		return writeJSON(c, http.StatusOK, batchResponse{Results: results})
	})
}

func parseBatch(body []byte) ([]batchCommand, error) {
	var request batchRequest
	if err := json.Unmarshal(body, &request, json.RejectUnknownMembers(true)); err != nil {
		if request.Commands = parseEach(body); request.Commands == nil {
			return nil, catalogue.Explain(body, err)
		}
	}
	switch count := len(request.Commands); {
	case request.Commands == nil:
		return nil, newProblem(http.StatusBadRequest, "invalid_request", `a batch is {"commands": [{"name", "key", "body"}, …]}`)
	case count > maxBatchCommands:
		return nil, newProblem(http.StatusRequestEntityTooLarge, "too_large", "the batch has %d commands; the most is %d", count, maxBatchCommands)
	}
	return request.Commands, nil
}

// parseEach reads the entries of a batch one by one, so that one with broken
// text does not spoil the others. It returns nil unless some entry is at fault.
func parseEach(body []byte) []batchCommand {
	var loose struct {
		Commands []jsontext.Value `json:"commands"`
	}
	if json.Unmarshal(body, &loose, json.RejectUnknownMembers(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	entries, found := make([]batchCommand, len(loose.Commands)), false
	for i, raw := range loose.Commands {
		if err := json.Unmarshal(raw, &entries[i], json.RejectUnknownMembers(true)); err != nil {
			entries[i].unreadable, found = catalogue.Explain(raw, err), true
		}
	}
	if !found {
		return nil
	}
	return entries
}

func (b batchCommand) parse(who caller, preview bool) (*catalogue.Request, error) {
	if b.unreadable != nil {
		return nil, b.unreadable
	}
	command, err := permitted(who, b.Name)
	if err != nil {
		return nil, err
	}
	if limit := bodyLimit(command); int64(len(b.Body)) > limit {
		return nil, tooLarge(limit)
	}
	return parse(command, preview, b.Key, b.Body)
}
