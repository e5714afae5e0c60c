package api

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"starledger/aggregates/realm"
	"starledger/commands"
)

const (
	// forwardedHeader marks a request from another node. It is never passed on
	// again, and it grants nothing: the request carries its caller's own key.
	forwardedHeader = "Starledger-Forwarded"
	// nodeHeader shows that a started node, not a gate or a proxy, answered one.
	nodeHeader = "Starledger-Node"

	peerPath     = "/v1/peer/realms"
	peerClock    = "clock"
	peerHandOver = "hand-over"

	// maxHops is how many changes of writer one request follows.
	maxHops = 8
	// maxPeerConnections bounds the requests under way to one other node.
	maxPeerConnections = 1024
	// maxRelayBytes is more than the answer to the largest batch.
	maxRelayBytes = 32 << 20
)

var (
	// errUnreachable says that a node did not answer. It may have done the work.
	errUnreachable = errors.New("the writer did not answer")
	// errMisdirected says that a node is not the writer that it was taken for.
	errMisdirected = newProblem(http.StatusMisdirectedRequest, "not_writer", "this node is not the realm's writer")
)

func forwarded(c echo.Context) bool { return c.Request().Header.Get(forwardedHeader) != "" }

func newPeerClient(s *Server) *http.Client {
	return &http.Client{
		// It has no proxy and follows no redirect, since requests carry keys.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:         (&net.Dialer{Timeout: probeTimeout}).DialContext,
			TLSClientConfig:     s.PeerTLS,
			MaxConnsPerHost:     maxPeerConnections,
			MaxIdleConnsPerHost: maxPeerConnections,
			IdleConnTimeout:     time.Minute,
			DisableCompression:  true,
		},
	}
}

// atWriter does a piece of work here if this node writes the realm, and otherwise
// there. The work is idempotent, so it can follow the writer from node to node.
func (p *peers) atWriter(c echo.Context, r *commands.Realm, here func(context.Context) error, there func(ctx context.Context, address string) error) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), commands.AnswerTimeout)
	defer cancel()
	for hop := 0; hop < maxHops && ctx.Err() == nil; hop++ {
		err := here(ctx)
		elsewhere, ok := errors.AsType[*commands.NotWriterError](err)
		if !ok {
			return err
		}
		switch {
		case !forwarded(c):
			err = p.try(ctx, r, elsewhere.Writer, there)
		case hop == 0:
			// The other node may know of a hand-over that this one has not seen.
			err = errMisdirected
		default:
			return errMisdirected
		}
		if !errors.Is(err, errMisdirected) && !errors.Is(err, errUnreachable) {
			return err
		}
		if _, err := r.Sync(ctx); err != nil {
			return err
		}
	}
	return unavailable("the writer of realm %s cannot be reached from this node", r.ID())
}

// try does the work at a writer, and takes over if that one turns out to be gone.
func (p *peers) try(ctx context.Context, r *commands.Realm, writer realm.WriterElected, there func(context.Context, string) error) error {
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()
	gone := p.lifeline(writer.Address)
	defer context.AfterFunc(gone, cancel)()
	err := there(attempt, writer.Address)
	if errors.Is(err, errUnreachable) && ctx.Err() == nil && gone.Err() == nil && p.probe(ctx, writer) != nil {
		p.takeOver(ctx, r, writer)
	}
	return err
}

// post sends a request to another node, and returns its whole response.
func (p *peers) post(ctx context.Context, url string, header http.Header, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	request.Header = header
	header.Set(forwardedHeader, "1")
	response, err := p.client.Do(request)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxRelayBytes))
	switch {
	case err != nil || response.Header.Get(nodeHeader) == "":
		return nil, nil, errUnreachable
	case response.StatusCode == http.StatusMisdirectedRequest:
		return nil, nil, errMisdirected
	}
	return response, answer, nil
}

// relay passes the caller's request to another node, and its response back.
func (p *peers) relay(ctx context.Context, c echo.Context, address string, body []byte) error {
	header := http.Header{}
	copyHeaders(header, c.Request().Header, echo.HeaderAuthorization, keyHeader)
	response, answer, err := p.post(ctx, address+c.Request().URL.EscapedPath(), header, body)
	if err != nil {
		return err
	}
	copyHeaders(c.Response().Header(), response.Header, replayedHeader, echo.HeaderRetryAfter, echo.HeaderWWWAuthenticate)
	passOf(c).dequeue()
	return writeAnswer(c, response.StatusCode, response.Header.Get(echo.HeaderContentType), answer)
}

func copyHeaders(to, from http.Header, names ...string) {
	for _, name := range names {
		if value := from.Get(name); value != "" {
			to.Set(name, value)
		}
	}
}

// ask has another node do something to a realm, on this node's own authority.
func ask[T any](ctx context.Context, p *peers, address, realmID, action string, body T) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	header := http.Header{echo.HeaderAuthorization: {"Bearer " + p.server.RootKey}}
	response, answer, err := p.post(ctx, address+peerPath+"/"+realmID+"/"+action, header, encoded)
	if err != nil || response.StatusCode == http.StatusNoContent {
		return err
	}
	if response.StatusCode == http.StatusUnauthorized {
		return unavailable("the node at %s has another root key; give every node the same root.key", address)
	}
	return unavailable("the node at %s answered %d: %.500s", address, response.StatusCode, answer)
}
