package catalogue

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"unicode/utf8"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
)

// MaxKeyLength is the most characters that an idempotency key may have.
const MaxKeyLength = 128

// Request is a well-formed command.
type Request struct {
	Command *Command
	Key     string
	// Preview is true for a request that has no key and is never recorded.
	Preview bool
	// Canonical is the same for two requests that mean the same, however their
	// bodies were spaced or ordered. Its hash is stored for ever, so a field that
	// is added to a body must be optional and tagged omitzero.
	Canonical []byte
	// Masked is Canonical without the values of its personal fields, and About has their
	// players. Both are nil for a request without personal data.
	Masked []byte
	About  []player.ID

	body any
}

// Parse checks an idempotency key and a JSON body. An error is a *Malformed.
func (c *Command) Parse(key string, raw []byte) (*Request, error) {
	key, err := parseKey(key)
	if err != nil {
		return nil, err
	}
	return c.parse(key, raw)
}

// ParsePreview checks the JSON body of a preview. An error is a *Malformed.
func (c *Command) ParsePreview(raw []byte) (*Request, error) {
	if !c.Previews {
		var names []string
		for _, other := range Commands {
			if other.Previews {
				names = append(names, other.Name)
			}
		}
		return nil, malformed("%s has no preview; %s have", c.Name, strings.Join(names, ", "))
	}
	return c.parse("", raw)
}

func (c *Command) parse(key string, raw []byte) (*Request, error) {
	body := reflect.New(c.Body).Interface()
	if err := Decode(raw, body); err != nil {
		return nil, err
	}
	if err := stepOf(body).checkStep(); err != nil {
		return nil, err
	}
	if checked, ok := body.(checker); ok {
		if err := checked.check(); err != nil {
			return nil, err
		}
	}
	fields, err := sortedFields(body)
	if err != nil {
		return nil, malformed("the body cannot be encoded: %v", err)
	}
	request := &Request{Command: c, Key: key, Preview: key == "", Canonical: c.canonical(fields), Masked: c.masked(fields), body: body}
	if request.Masked != nil {
		request.About = request.players()
	}
	return request, nil
}

func parseKey(key string) (string, error) {
	if len(key) >= 2 && key[0] == '"' && key[len(key)-1] == '"' {
		key = key[1 : len(key)-1]
	}
	if key == "" {
		return "", &Malformed{Code: "missing_idempotency_key", Detail: "a command needs an idempotency key: " +
			"send a unique text, such as a UUID, as the Idempotency-Key header (in a batch, as key), and the same one on each retry"}
	}
	if err := checkText("the idempotency key", key, false); err != nil {
		return "", &Malformed{Code: "invalid_idempotency_key", Detail: err.Error()}
	}
	if length := utf8.RuneCountInString(key); length > MaxKeyLength {
		invalid := malformed("the idempotency key has %d characters; the most is %d", length, MaxKeyLength)
		invalid.Code = "invalid_idempotency_key"
		return "", invalid
	}
	return strings.Clone(key), nil
}

// Prepare does the request's slow work. It runs before the writer's loop.
func (r *Request) Prepare(ctx context.Context, history History) error {
	if slow, ok := r.body.(preparer); ok {
		return slow.prepare(ctx, history)
	}
	return nil
}

// Subject returns the id of the finished thing whose past the decision needs, if any.
func (r *Request) Subject() string {
	if referring, ok := r.body.(referrer); ok {
		return referring.subject()
	}
	return ""
}

// Decide returns what the request does to a state, or a *commit.Refusal, an *access.Denial or a *Malformed.
func (r *Request) Decide(s *realm.State, m realm.Moment) (Outcome, error) {
	outcome, err := r.decideWithinScope(s, m)
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		addTextIDs(s.Rulebook.Known, refusal)
		for _, id := range r.players() {
			refusal.Players = append(refusal.Players, string(id))
		}
		if servers := realm.MentionedServers(nil, r.body); len(servers) > 0 {
			refusal.Server = string(servers[0])
		}
	}
	return outcome, err
}

func (r *Request) players() []player.ID { return realm.Mentioned(nil, r.body) }
