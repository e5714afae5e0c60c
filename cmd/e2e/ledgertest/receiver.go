package ledgertest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"starledger/api/webhooks"
)

// ToReceivers lets a ledger send webhooks to the receivers that tests start.
var ToReceivers = webhooks.Options{Allowed: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}

// Receiver is a server that webhooks are sent to.
type Receiver struct {
	URL string
	// Status is what it answers. While that is 0, it answers nothing until the sender gives up.
	Status atomic.Int64

	t        testing.TB
	messages chan Message
}

// Message is a request that a receiver got.
type Message struct {
	Header http.Header
	Path   string
	Body   string
}

// NewReceiver starts a receiver that accepts everything.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{t: t, messages: make(chan Message, 1000)}
	r.Status.Store(http.StatusNoContent)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		status := int(r.Status.Load())
		body, _ := io.ReadAll(request.Body)
		r.messages <- Message{Header: request.Header, Path: request.RequestURI, Body: string(body)}
		if status == 0 {
			<-request.Context().Done()
			return
		}
		w.WriteHeader(status)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL
	return r
}

// Next waits for the next message.
func (r *Receiver) Next() Message {
	r.t.Helper()
	select {
	case m := <-r.messages:
		return m
	case <-time.After(HangGuard):
		r.t.Fatal("gave up waiting for a webhook's message")
		return Message{}
	}
}

// Waiting returns how many messages Next has not returned yet.
func (r *Receiver) Waiting() int { return len(r.messages) }

// Expect ends the test unless the next message is the commit of an answer.
func (r *Receiver) Expect(answer Response) Message {
	r.t.Helper()
	m := r.Next()
	if m.Get("data.position").Int() != answer.Get("position").Int() {
		r.t.Fatalf("want the commit of %s, got %s", answer, m.Body)
	}
	return m
}

// Get returns a part of the body, by a gjson path.
func (m Message) Get(path string) gjson.Result { return gjson.Get(m.Body, path) }

// SignedWith checks the message as a receiver of Standard Webhooks does.
func (m Message) SignedWith(secret string) bool {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(m.Header.Get("webhook-id") + "." + m.Header.Get("webhook-timestamp") + "." + m.Body))
	signature := "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
	age := time.Since(time.Unix(gjson.Parse(m.Header.Get("webhook-timestamp")).Int(), 0))
	return err == nil && age.Abs() < 5*time.Minute && slices.Contains(strings.Fields(m.Header.Get("webhook-signature")), signature)
}

// Webhook creates a webhook, and returns its id and its secret. more has the body's other fields.
func (c Caller) Webhook(url, more string) (id, secret string) {
	c.T.Helper()
	created := c.Send("create-webhook", `{"name":"test","url":%q,%s}`, url, more).OK()
	return created.Get("result.webhook").Str, created.Get("result.secret").Str
}

// AwaitWebhook waits until a field of a webhook's entry in the list is some JSON.
func (c Caller) AwaitWebhook(id, field, want string) {
	c.T.Helper()
	Eventually(c.T, id+" has "+field+" "+want, func() bool {
		return c.Get("webhooks").Get(`items.#(webhook=="`+id+`").`+field).Raw == want
	})
}
