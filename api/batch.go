package api

import (
	"bytes"
	"cmp"
	"net/http"
	"strconv"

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
	maxBatchRuleSets = 8
)

type batchRequest struct {
	Commands []batchCommand `json:"commands" maxItems:"1000" nullable:"false" doc:"They are decided in order, each on its own."`
}

type batchCommand struct {
	Name string         `json:"name" doc:"The name of a command, such as grant."`
	Key  string         `json:"key" required:"false" doc:"The command's idempotency key. A preview needs none."`
	Body jsontext.Value `json:"body" doc:"The body that the command's own route takes."`

	// unreadable is set for an entry that is not even of this shape.
	unreadable error
}

type batchResponse struct {
	Results []batchResult `json:"results" doc:"One for each command, in order."`
}

type batchResult struct {
	Status   int            `json:"status" doc:"The HTTP status that the command's own route would answer."`
	Body     jsontext.Value `json:"body" doc:"What the command's own route would answer."`
	Replayed bool           `json:"replayed,omitzero" doc:"True if this is the answer to an earlier request with the same key."`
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
	count := countEntries(body)
	if count > maxBatchCommands {
		return newProblem(http.StatusRequestEntityTooLarge, "too_large", "the batch has %d commands; the most is %d",
			count, maxBatchCommands)
	}
	if err := s.enqueue(c, r, count); err != nil {
		return err
	}
	results, requests, places := make([]batchResult, count), make([]*catalogue.Request, 0, count), make([]int, 0, count)
	err = s.parseInTurn(c, body, func() error {
		sent, err := parseBatch(body)
		for i, one := range sent {
			if request, err := one.parse(who, preview); err != nil {
				p := s.problemFor(err)
				results[i] = batchResult{Status: p.Status, Body: p.encode()}
			} else {
				requests, places = append(requests, request), append(places, i)
			}
		}
		results = results[:len(sent)]
		return cmp.Or(err, checkRuleSets(requests))
	})
	if err != nil {
		return err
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
		return writeAnswer(c, http.StatusOK, echo.MIMEApplicationJSON, batchResponse{Results: results}.encode())
	})
}

// encode copies the bodies, which json.Marshal would parse and write again.
func (r batchResponse) encode() []byte {
	size := 0
	for _, result := range r.Results {
		size += len(`{"status":200,"body":,"replayed":true},`) + len(result.Body)
	}
	text := append(make([]byte, 0, len("{\"results\":[]}\n")+size), `{"results":[`...)
	for i, result := range r.Results {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(append(text, `{"status":`...), int64(result.Status), 10)
		text = append(append(text, `,"body":`...), result.Body...)
		if result.Replayed {
			text = append(text, `,"replayed":true`...)
		}
		text = append(text, '}')
	}
	return append(text, "]}\n"...)
}

// countEntries counts a batch's commands without keeping any. Where the JSON is
// broken it stops, as the parsing will.
func countEntries(body []byte) (count int) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		var err error
		if inside, _ := decoder.StackIndex(decoder.StackDepth()); decoder.StackDepth() == 2 && inside == '[' && decoder.PeekKind() != ']' {
			count, err = count+1, decoder.SkipValue()
		} else {
			_, err = decoder.ReadToken()
		}
		if err != nil {
			return count
		}
	}
}

// checkRuleSets keeps a batch's rule sets, which are all in memory at once, within a key's share.
func checkRuleSets(requests []*catalogue.Request) error {
	count := 0
	for _, request := range requests {
		if publishes(request.Command) {
			count++
		}
	}
	if count > maxBatchRuleSets {
		return newProblem(http.StatusRequestEntityTooLarge, "too_large", "the batch publishes %d rule sets; the most is %d",
			count, maxBatchRuleSets)
	}
	return nil
}

func parseBatch(body []byte) ([]batchCommand, error) {
	var request batchRequest
	if err := json.Unmarshal(body, &request, json.RejectUnknownMembers(true)); err != nil {
		request.Commands = parseEach(body)
		if request.Commands == nil {
			return nil, catalogue.Explain(body, err)
		}
	}
	if request.Commands == nil {
		return nil, newProblem(http.StatusBadRequest, "invalid_request", `a batch is {"commands": [{"name", "key", "body"}, …]}`)
	}
	return request.Commands, nil
}

// parseEach reads the entries of a batch one by one, so that one with broken
// text does not spoil the others. It returns nil unless some entry is at fault.
func parseEach(body []byte) []batchCommand {
	var loose struct {
		Commands []jsontext.Value `json:"commands"`
	}
	if json.Unmarshal(body, &loose, json.RejectUnknownMembers(true), jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true)) != nil {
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
