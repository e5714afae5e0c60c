package api

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/realm"
	"starledger/aggregates/ruleset"
	"starledger/api/redact"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/projections"
)

// read is a GET route of a realm. Its parameters are the fields of a struct:
// those that the path names come from the path, and the others from the query.
type read struct {
	id       string
	path     string
	summary  string
	audience audience

	params reflect.Type
	result reflect.Type
	// text is the media type of the answer's other form, if it has one.
	text string
	run  func(params any, v *viewer) (any, error)
}

// viewer is what a read is given.
type viewer struct {
	*projections.Reader
	realm *commands.Realm
	now   calendar.Instant
	// staff may see shop passwords.
	staff bool
	// hidden are the settings that the caller may not see.
	hidden []ruleset.Setting
}

// known returns the cards and currencies of every version that the realm has published.
func (v *viewer) known() ruleset.Known { return knownOf(v.realm) }

func knownOf(r *commands.Realm) ruleset.Known {
	if facts := r.Facts(); facts != nil {
		return facts.Rulebook.Known
	}
	return ruleset.Known{}
}

// selfSending is a read's result that is not simply written as JSON.
type selfSending interface{ send(c echo.Context) error }

func defineRead[P, R any](entry read, run func(*P, *viewer) (R, error)) *read {
	entry.params = reflect.TypeFor[P]()
	entry.result = reflect.TypeFor[R]()
	entry.run = func(params any, v *viewer) (any, error) { return run(params.(*P), v) }
	return &entry
}

func (s *Server) serveRead(entry *read) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
		defer cancel()
		who, r, facts, err := s.admitReader(ctx, c, entry.audience)
		if err != nil {
			return err
		}
		params := reflect.New(entry.params).Interface()
		if err := bindParams(c, params); err != nil {
			return err
		}
		// Readers wait for the views together, so that takes no turn.
		views := s.Views.Realm(r.ID())
		if err := views.Await(ctx, facts.Mark.Position); err != nil {
			if c.Request().Context().Err() == nil {
				s.Cluster.NoteRead(r, err)
			}
			return err
		}
		var hidden []ruleset.Setting
		if !who.may(keyHolders.permission()) {
			hidden = facts.Rulebook.Current().Rules.Hidden
		}
		var result any
		err = s.readInTurn(ctx, c, who, params, func() error {
			if p, ok := params.(dated); ok {
				if err := p.locate(ctx, r, facts.Mark.Position); err != nil {
					return err
				}
			}
			return views.Read(ctx, facts.Mark.Position, func(reader *projections.Reader) (err error) {
				result, err = entry.run(params, &viewer{Reader: reader, realm: r, now: r.Now(), staff: isStaff(who), hidden: hidden})
				return err
			})
		})
		// A read that ran out of time may only have asked for too much.
		if _, away := errors.AsType[*projections.UnavailableError](err); err == nil || away && ctx.Err() == nil {
			s.Cluster.NoteRead(r, err)
		}
		if err != nil {
			return err
		}
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		if answer, ok := result.(selfSending); ok && who.token == nil {
			return answer.send(c)
		}
		body, err := knownOf(r).MarshalAnswer(result)
		if err == nil && who.token != nil {
			body, err = redact.ForPlayer(body)
		}
		if err != nil {
			return err
		}
		body = append(body, '\n')
		if entry.audience == everyone {
			return newPublicAnswer(body).send(c, isStaff(who))
		}
		return writeAnswer(c, http.StatusOK, echo.MIMEApplicationJSON, body)
	}
}

// admitReader checks a caller against facts that have every answered commit.
func (s *Server) admitReader(ctx context.Context, c echo.Context, to audience) (caller, *commands.Realm, *realm.Facts, error) {
	who, err := s.identify(c)
	anonymous := errors.Is(err, errNoKey) && to == everyone
	if anonymous {
		err = s.admitStranger(c, s.limiters.keylessRates)
	}
	if err != nil {
		return who, nil, nil, err
	}
	r, err := s.enter(c, who)
	if anonymous && errors.Is(err, commands.ErrUnknownRealm) {
		// A stranger cannot tell a private realm from none.
		err = errNoKey
	}
	if err != nil {
		return who, nil, nil, err
	}
	facts, err := r.Sync(ctx)
	switch {
	case err != nil:
	case anonymous && !facts.Rulebook.Current().Rules.Public:
		err = errNoKey
	case anonymous:
		c.Response().Header().Set(echo.HeaderAccessControlAllowOrigin, "*")
	case !facts.Accepts(who.sender):
		err = errBadKey
	default:
		err = to.admits(c, who, facts.Rulebook.Current().Rules.Public)
	}
	return who, r, facts, err
}

// bindParams checks the path and query as if they were a JSON body, so that
// they are held to their OpenAPI schemas too.
func bindParams(c echo.Context, params any) error {
	query, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return newProblem(http.StatusBadRequest, "invalid_request", "the query cannot be read: %v", err)
	}
	for i, name := range c.ParamNames()[1:] {
		query.Add(name, pathValue(c, c.ParamValues()[i+1]))
	}
	object := make(map[string]any, len(query))
	for name, values := range query {
		if len(values) > 1 {
			return newProblem(http.StatusBadRequest, "invalid_request", "%.64s is given %d times", name, len(values))
		}
		if values[0] != "" {
			object[name] = paramValue(reflect.TypeOf(params).Elem(), name, values[0])
		}
	}
	body, err := json.Marshal(object)
	if err != nil {
		return newProblem(http.StatusBadRequest, "invalid_request", "the path or query is not valid UTF-8")
	}
	return catalogue.Decode(body, params)
}

// pathValue decodes a segment of the path, unless the router has.
func pathValue(c echo.Context, segment string) string {
	if unescaped, err := url.PathUnescape(segment); err == nil && c.Request().URL.RawPath != "" {
		return unescaped
	}
	return segment
}

// paramValue gives a parameter's text the JSON type of its field.
func paramValue(params reflect.Type, name, text string) any {
	for _, field := range reflect.VisibleFields(params) {
		if tagged, _, _ := strings.Cut(field.Tag.Get("json"), ","); tagged != name {
			continue
		}
		if field.Type == reflect.TypeFor[*calendar.Instant]() {
			// An offset's plus sign that was not escaped arrives as a space.
			return strings.ReplaceAll(text, " ", "+")
		}
		if number, err := strconv.ParseInt(text, 10, 64); err == nil && reflect.Zero(field.Type).CanInt() {
			return number
		}
	}
	return text
}
