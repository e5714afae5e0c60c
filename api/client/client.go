// Package client talks to a starledger server. It and the typed calls in the
// package below it are all of this module that is offered to other programs.
//
// A command is sent with an idempotency key, and is sent again with the same
// key, to the next node if there are several, while the server is overloaded or
// away. So it happens exactly once.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// The defaults and limits of a client.
const (
	DefaultURL      = "http://127.0.0.1:8080"
	DefaultRealm    = "main"
	DefaultRetryFor = 30 * time.Second

	// attemptTimeout is longer than a server takes to answer or give up.
	attemptTimeout = 20 * time.Second
	maxAnswerBytes = 64 << 20
	firstBackoff   = 50 * time.Millisecond
	maxBackoff     = time.Second
)

// Options say which ledger to talk to, and how.
type Options struct {
	// URL is a node's address, or several with commas between them. The client stays
	// with one node until that fails, and then tries the next.
	URL   string
	Key   string
	Realm string
	// RetryFor is how long a request is sent again after a 429, a 503 or a broken
	// connection. A negative value turns that off.
	RetryFor time.Duration
	// HTTPClient defaults to http.DefaultClient.
	HTTPClient *http.Client
}

// Client is safe for concurrent use.
type Client struct {
	options Options
	nodes   []string
	// moves counts the changes of node.
	moves atomic.Uint64
}

// New checks the options and fills in their defaults. It does not connect.
func New(options Options) (*Client, error) {
	var nodes []string
	for node := range strings.SplitSeq(cmp.Or(options.URL, DefaultURL), ",") {
		node = strings.TrimRight(strings.TrimSpace(node), "/")
		if parsed, err := url.Parse(node); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return nil, fmt.Errorf("%q is not a server's address, such as %s", node, DefaultURL)
		}
		nodes = append(nodes, node)
	}
	options.Realm = cmp.Or(options.Realm, DefaultRealm)
	options.RetryFor = cmp.Or(options.RetryFor, DefaultRetryFor)
	options.HTTPClient = cmp.Or(options.HTTPClient, http.DefaultClient)
	return &Client{options: options, nodes: nodes}, nil
}

// withFailover makes one attempt, and turns to the next node if another might succeed.
// Of the attempts that fail on a node together, only the first turns.
func (c *Client) withFailover(attempt func() error) error {
	moves := c.moves.Load()
	err := attempt()
	// Only this node has what it has read so far.
	if retryable(err) && Code(err) != stillReading {
		c.moves.CompareAndSwap(moves, moves+1)
	}
	return err
}

// Problem is an error that the server answered with.
type Problem struct {
	Status int `json:"status"`
	// Code is stable, for programs to branch on.
	Code   string `json:"code"`
	Detail string `json:"detail"`
	// MergedInto is set for player_merged, and is the id that the player has now.
	MergedInto string `json:"merged_into,omitempty"`
	// Position is the commit that recorded a refusal by the rules.
	Position int64 `json:"position"`
	// Faults lists what is wrong with an invalid rule set.
	Faults []Fault `json:"faults"`
}

// Fault is one thing that is wrong in a rule set.
type Fault struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func (p *Problem) Error() string { return fmt.Sprintf("%s (%d %s)", p.Detail, p.Status, p.Code) }

// Code returns the code of the Problem in err, or "" if it holds none.
func Code(err error) string {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem.Code
	}
	return ""
}

func problemOf(status int, body []byte) *Problem {
	problem := &Problem{}
	if json.Unmarshal(body, problem) != nil || problem.Code == "" {
		problem = &Problem{Code: "unexpected_answer", Detail: fmt.Sprintf("the server answered %.200q", body)}
	}
	problem.Status = status
	return problem
}

func (c *Client) realmPath(path string) string {
	return "/v1/realms/" + url.PathEscape(c.options.Realm) + "/" + strings.TrimPrefix(path, "/")
}

// call is one request. Its body and answer are encoded with encoding/json.
type call struct {
	method string
	path   string
	key    string
	body   any
	answer any
}

// do sends a call until it gets a final answer, and returns that answer's headers.
func (c *Client) do(ctx context.Context, call call) (http.Header, error) {
	var body []byte
	if call.body != nil {
		var err error
		body, err = json.Marshal(call.body)
		if err != nil {
			return nil, fmt.Errorf("encode the body: %w", err)
		}
	}
	var header http.Header
	var answer []byte
	err := c.retry(ctx, func() (_ bool, err error) {
		header, answer, err = c.attempt(ctx, call, body)
		return Code(err) == stillReading, err
	})
	if err == nil && call.answer != nil {
		err = json.Unmarshal(answer, call.answer)
	}
	return header, err
}

// retry repeats an attempt until it has failed for RetryFor with no progress.
func (c *Client) retry(ctx context.Context, attempt func() (progress bool, err error)) error {
	giveUp := time.Now().Add(c.options.RetryFor)
	for pause := firstBackoff; ; pause = min(2*pause, maxBackoff) {
		var progress bool
		err := c.withFailover(func() (err error) {
			progress, err = attempt()
			return err
		})
		if progress {
			giveUp = time.Now().Add(c.options.RetryFor)
			pause = firstBackoff
		}
		if !retryable(err) || time.Now().Add(pause).After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-time.After(pause):
		}
	}
}

var retryableStatuses = []int{
	http.StatusRequestTimeout,
	http.StatusTooManyRequests,
	http.StatusBadGateway,
	http.StatusServiceUnavailable,
	http.StatusGatewayTimeout,
}

// retryable reports whether sending the same request again could get past an error.
func retryable(err error) bool {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return slices.Contains(retryableStatuses, problem.Status)
	}
	_, broken := errors.AsType[*net.OpError](err)
	return broken || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, context.DeadlineExceeded)
}

// open sends a call to the current node, and returns that node's host. The caller closes the response's body.
func (c *Client) open(ctx context.Context, call call, body []byte) (response *http.Response, host string, err error) {
	node := c.nodes[c.moves.Load()%uint64(len(c.nodes))]
	request, err := http.NewRequestWithContext(ctx, call.method, node+call.path, bytes.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	if c.options.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.options.Key)
	}
	if call.key != "" {
		request.Header.Set("Idempotency-Key", call.key)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err = c.options.HTTPClient.Do(request)
	return response, request.URL.Host, err
}

func (c *Client) attempt(ctx context.Context, call call, body []byte) (http.Header, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	response, host, err := c.open(ctx, call, body)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		err = fmt.Errorf("the answer from %s broke off: %w", host, err)
	} else if response.StatusCode >= http.StatusMultipleChoices {
		err = problemOf(response.StatusCode, answer)
	}
	return response.Header, answer, err
}
