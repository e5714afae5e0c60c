package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/api/openapi"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/cluster"
)

const (
	keyHeader      = openapi.KeyHeader
	replayedHeader = openapi.ReplayedHeader

	// maxCommandBytes has room for a grant of 1,000 cards.
	maxCommandBytes = 64 << 10
)

func bodyLimit(command *catalogue.Command) int64 {
	if command.MaxBytes > 0 {
		return command.MaxBytes
	}
	return maxCommandBytes
}

func publishes(command *catalogue.Command) bool { return command.Name == "publish-rules" }

// commander returns the caller and the realm of a request that sends commands.
func (s *Server) commander(c echo.Context) (caller, *commands.Realm, error) {
	who, err := s.identify(c)
	if err != nil {
		return who, nil, err
	}
	r, err := s.enter(c, who)
	switch {
	case err != nil:
	case who.token != nil:
		err = errOnlyOwn
	case !who.key.SendsCommands():
		err = forbidden("this key, with the role %s, sends no commands", who.key.Role)
	}
	return who, r, err
}

// permitted returns the command with a name, if the caller may send it.
func permitted(who caller, name string) (*catalogue.Command, error) {
	command := catalogue.Find(name)
	if command == nil {
		var names []string
		for _, known := range catalogue.Commands {
			names = append(names, known.Name)
		}
		return nil, newProblem(http.StatusNotFound, "unknown_command", "there is no command %.64q; the commands are %s",
			name, strings.Join(names, ", "))
	}
	return command, who.require(access.Permission(name))
}

// parse checks a command, or the preview of one, which has no key.
func parse(command *catalogue.Command, preview bool, key string, body []byte) (*catalogue.Request, error) {
	if preview {
		return command.ParsePreview(body)
	}
	return command.Parse(key, body)
}

func (s *Server) command(preview bool) echo.HandlerFunc {
	return func(c echo.Context) error { return s.serveCommand(c, preview) }
}

func (s *Server) serveCommand(c echo.Context, preview bool) error {
	who, r, err := s.commander(c)
	if err != nil {
		return err
	}
	command, err := permitted(who, c.Param("name"))
	if err != nil {
		return err
	}
	body, err := readBody(c, bodyLimit(command))
	if err != nil {
		return err
	}
	if err := s.enqueue(c, r, 1); err != nil {
		return err
	}
	var request *catalogue.Request
	err = s.parseInTurn(c, body, func() (err error) {
		request, err = parse(command, preview, c.Request().Header.Get(keyHeader), body)
		return err
	})
	if err != nil {
		return err
	}
	return s.submit(c, r, who, body, []*catalogue.Request{request}, func(answers []commands.Answer) error {
		if answers[0].Replayed {
			c.Response().Header().Set(replayedHeader, "true")
		}
		if p := s.problemOf(answers[0]); p != nil {
			return p
		}
		return writeAnswer(c, http.StatusOK, echo.MIMEApplicationJSON, append(appendAccepted(make([]byte, 0, 256), answers[0]), '\n'))
	})
}

// submit has the realm's writer decide the requests. If that is this node, write
// gets the answers; otherwise the writer's own response is passed back.
func (s *Server) submit(
	c echo.Context, r *commands.Realm, who caller, body []byte, requests []*catalogue.Request, write func([]commands.Answer) error,
) error {
	for _, request := range requests {
		if publishes(request.Command) {
			if err := passOf(c).hold(ruleSetBytes); err != nil {
				return err
			}
		}
	}
	here := func(ctx context.Context) error {
		answers, err := s.Cluster.Submit(ctx, r, who.sender, requests)
		if err != nil {
			return err
		}
		for i, answer := range answers {
			if requests[i].Command.Erases() && answer.Result != nil {
				if err := s.Views.Realm(r.ID()).Await(ctx, answer.Position); err != nil {
					return err
				}
			}
			if !requests[i].Preview {
				s.Metrics.Command(r.ID(), requests[i].Command.Name, outcomeOf(answer))
			}
		}
		passOf(c).dequeue()
		return write(answers)
	}
	there := func(ctx context.Context, address string) error { return s.relay(ctx, c, who, address, body) }
	return s.atWriter(c, r, cluster.Work{Here: here, There: there})
}

func outcomeOf(answer commands.Answer) string {
	switch {
	case answer.Err != nil:
		return "failed"
	case answer.Replayed:
		return "replayed"
	case answer.Refusal != nil:
		return "refused"
	default:
		return "accepted"
	}
}

// problemOf returns nil for a command that was accepted.
func (s *Server) problemOf(answer commands.Answer) *problem {
	switch {
	case answer.Err != nil:
		return s.problemFor(answer.Err)
	case answer.Refusal == nil:
		return nil
	}
	p := newProblem(http.StatusConflict, string(answer.Refusal.Code), "%s", answer.Refusal.Detail)
	p.MergedInto = answer.Refusal.MergedInto
	p.Position, p.At = answer.Position, answer.At
	return p
}

// appendAccepted copies the stored result, so that a replay has the same bytes.
func appendAccepted(body []byte, answer commands.Answer) []byte {
	body = strconv.AppendInt(append(body, `{"position":`...), answer.Position, 10)
	body = answer.At.Append(append(body, `,"at":"`...))
	return append(append(append(body, `","result":`...), answer.Result...), '}')
}
