package bench

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	// answerWithin is longer than a server takes to answer or give up.
	answerWithin   = 20 * time.Second
	retryPause     = 50 * time.Millisecond
	maxAnswerBytes = 4 << 20
)

var errRefused = errors.New("refused by the rules")

// connection is one client. It writes its requests itself, since it often shares its
// processors with the server. With net/http's client the driver took 44 µs of processor
// time for a transfer instead of 22, beside the server's 113, so it would report a lower
// rate than the ledger has.
type connection struct {
	node     *url.URL
	tls      *tls.Config
	retryFor time.Duration
	// realmPath starts each request's path, and headers end its first line.
	realmPath, headers string

	conn   net.Conn
	reader *bufio.Reader
	// body is for the caller to build a request in.
	body, request []byte
	answer        bytes.Buffer
	retries       int64
}

// connection returns the nth client. They take the nodes in turn.
func (b *Bench) connection(n int) (*connection, error) {
	nodes := strings.Split(b.Ledger.URL, ",")
	node, err := url.Parse(strings.TrimRight(strings.TrimSpace(nodes[n%len(nodes)]), "/"))
	if err != nil {
		return nil, err
	}
	return &connection{
		node:      node,
		tls:       b.TLS,
		retryFor:  b.Ledger.RetryFor,
		realmPath: node.EscapedPath() + "/v1/realms/" + b.Ledger.Realm + "/",
		headers:   " HTTP/1.1\r\nHost: " + node.Host + "\r\nAuthorization: Bearer " + b.key.Key + "\r\n",
	}, nil
}

func (c *connection) dial(ctx context.Context) (err error) {
	dialer := &net.Dialer{Timeout: answerWithin}
	address := net.JoinHostPort(c.node.Hostname(), cmp.Or(c.node.Port(), c.node.Scheme))
	if c.node.Scheme == "https" {
		c.conn, err = (&tls.Dialer{NetDialer: dialer, Config: c.tls}).DialContext(ctx, "tcp", address)
	} else {
		c.conn, err = dialer.DialContext(ctx, "tcp", address)
	}
	c.reader = bufio.NewReaderSize(c.conn, 16<<10)
	return err
}

func (c *connection) close() {
	if c.conn != nil {
		_ = c.conn.Close() // Nothing is left to send.
		c.conn = nil
	}
}

func appendKey(to []byte) []byte {
	return strconv.AppendUint(strconv.AppendUint(to, rand.Uint64(), 16), rand.Uint64(), 16)
}

func (c *connection) begin(method, path string) {
	c.request = append(c.request[:0], method+c.realmPath+path...)
	c.request = append(c.request, c.headers...)
}

// post sends c.body with a random idempotency key. The answer is valid until the next request.
func (c *connection) post(ctx context.Context, path string) ([]byte, error) {
	c.begin("POST ", path)
	c.request = appendKey(append(c.request, "Content-Type: application/json\r\nIdempotency-Key: "...))
	c.request = strconv.AppendInt(append(c.request, "\r\nContent-Length: "...), int64(len(c.body)), 10)
	c.request = append(append(c.request, "\r\n\r\n"...), c.body...)
	return c.send(ctx)
}

func (c *connection) get(ctx context.Context, path string) error {
	c.begin("GET ", path)
	c.request = append(c.request, "\r\n"...)
	_, err := c.send(ctx)
	return err
}

// send repeats the request while the ledger is busy or away. Any status but 200 is an error.
func (c *connection) send(ctx context.Context) ([]byte, error) {
	var failing time.Time
	for {
		status, err := c.attempt(ctx)
		switch {
		case err != nil:
			c.close()
		case status == http.StatusOK:
			return c.answer.Bytes(), nil
		case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable:
			err = c.refusal(status)
		case status == http.StatusConflict:
			return nil, fmt.Errorf("%w: %w", errRefused, c.refusal(status))
		default:
			return nil, c.refusal(status)
		}
		failing = cmp.Or(failing, time.Now())
		if ctx.Err() != nil || time.Since(failing) > c.retryFor {
			return nil, err
		}
		c.retries++
		time.Sleep(retryPause)
	}
}

func (c *connection) refusal(status int) error {
	return fmt.Errorf("the ledger answered %d: %.500q", status, bytes.TrimSpace(c.answer.Bytes()))
}

func (c *connection) attempt(ctx context.Context) (status int, err error) {
	if c.conn == nil {
		if err := c.dial(ctx); err != nil {
			return 0, err
		}
	}
	if err := c.conn.SetDeadline(time.Now().Add(answerWithin)); err != nil {
		return 0, err
	}
	if _, err := c.conn.Write(c.request); err != nil {
		return 0, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return 0, err
	}
	c.answer.Reset()
	_, err = c.answer.ReadFrom(io.LimitReader(response.Body, maxAnswerBytes))
	err = cmp.Or(err, response.Body.Close())
	if response.Close {
		c.close()
	}
	return response.StatusCode, err
}

// stringField returns the first value of a name in the ledger's compact JSON. The
// value must be a string with nothing escaped, such as an id.
func stringField(answer []byte, name string) []byte {
	_, rest, _ := bytes.Cut(answer, []byte(`"`+name+`":"`))
	value, _, _ := bytes.Cut(rest, []byte(`"`))
	return value
}
