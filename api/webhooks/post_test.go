package webhooks

import (
	"context"
	"encoding/base64"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"starledger/aggregates/webhook"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}

// The values are those with which the libraries of Standard Webhooks are tested.
func TestTheSignatureIsThatOfStandardWebhooks(t *testing.T) {
	key, err := base64.StdEncoding.DecodeString("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	got := signatures([]webhook.Secret{key}, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`))
	if want := "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="; got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func attempt(t *testing.T, options Options, url string) rejection {
	client := newClient(options)
	defer client.CloseIdleConnections()
	if rejected := post(t.Context(), client, url, nil, message{id: "id", body: []byte("body")}); rejected != nil {
		return *rejected
	}
	return rejection{}
}

func TestRedirectsAreFollowedOnlyIfAllowedAndHarmless(t *testing.T) {
	arrived := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Query().Get("status")); err == nil {
			http.Redirect(w, r, r.URL.Query().Get("to")+"?"+r.URL.Query().Get("then"), status)
			return
		}
		body, _ := io.ReadAll(r.Body)
		arrived <- string(body) + r.Referer()
	}))
	defer server.Close()
	follows := Options{Allowed: loopback, Redirects: true}
	if got := attempt(t, Options{Allowed: loopback}, server.URL+"/?to=/in&status=307"); got.cause != webhook.Redirected {
		t.Errorf("by default a redirect gives %v", got)
	}
	if got := attempt(t, follows, server.URL+"/?to=/in&status=302"); got.cause != webhook.Redirected || len(arrived) > 0 {
		t.Errorf("a redirect that drops the body gives %v", got)
	}
	if got := attempt(t, follows, server.URL+"/?to=/in&status=308"); got.cause != "" || <-arrived != "body" {
		t.Errorf("an allowed redirect gives %v, or tells of the first URL", got)
	}

	secure, plain := httptest.NewRequest(http.MethodPost, "https://a.invalid", nil), httptest.NewRequest(http.MethodPost, "http://a.invalid", nil)
	if mayFollow(plain, []*http.Request{secure}) || mayFollow(plain, []*http.Request{plain, plain, plain, plain}) {
		t.Error("a redirect out of HTTPS, or a fourth one, is followed")
	}
}

func TestTheGuardJudgesTheAddressThatIsDialled(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the receiver was reached") }))
	defer server.Close()
	for _, host := range []string{"127.0.0.1", "[::ffff:127.0.0.1]", "user@127.0.0.1"} {
		if got := attempt(t, Options{}, strings.Replace(server.URL, "127.0.0.1", host, 1)); got.cause != webhook.Blocked {
			t.Errorf("%s gives %v", host, got)
		}
	}
	if newClient(Options{}).Transport.(*http.Transport).Proxy != nil {
		t.Error("a proxy would dial in the guard's place")
	}
}

func TestEachFailureHasItsCause(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	if got := attempt(t, Options{Allowed: loopback}, untrusted.URL); got.cause != webhook.BadTLS {
		t.Errorf("an unknown certificate gives %v", got)
	}
	for err, want := range map[error]webhook.Cause{
		&net.DNSError{}: webhook.NoSuchHost, context.DeadlineExceeded: webhook.TimedOut, io.EOF: webhook.NoConnection,
	} {
		if got := causeOf(&url.Error{Err: err}); got != want {
			t.Errorf("%v gives %s, want %s", err, got, want)
		}
	}
}

func TestRetryAfterIsReadInEachForm(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "59.5": time.Minute, "": 0, "soon": 0,
		time.Now().Add(time.Hour).UTC().Format(http.TimeFormat): time.Hour,
	} {
		if got := retryAfter(http.Header{"Retry-After": {text}}); got.Round(time.Minute) != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
