package webhooks

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"starledger/aggregates/webhook"
)

const (
	// attemptTimeout is for the whole of an attempt, from the look-up to the answer.
	attemptTimeout = 15 * time.Second
	// maxAnswerBytes is read of an answer's headers, and again of its body.
	maxAnswerBytes = 64 << 10
	maxRedirects   = 3
)

func newClient(options Options) *http.Client {
	dialer := &net.Dialer{Control: guard(options.Allowed).control}
	return &http.Client{
		Timeout: attemptTimeout,
		// It has no Proxy, whatever the environment says: the guard would see only the proxy's address.
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			ForceAttemptHTTP2:      true,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: maxAnswerBytes,
		},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if !options.Redirects || !mayFollow(next, earlier) {
				return http.ErrUseLastResponse
			}
			// It would have the first URL, which is a secret.
			next.Header.Del("Referer")
			return nil
		},
	}
}

// mayFollow is false for a redirect that would drop the message, or its encryption.
func mayFollow(next *http.Request, earlier []*http.Request) bool {
	inClear := next.URL.Scheme != "https" && earlier[len(earlier)-1].URL.Scheme == "https"
	return next.Method == http.MethodPost && !inClear && len(earlier) <= maxRedirects
}

// signatures returns the header webhook-signature of Standard Webhooks.
func signatures(signers []webhook.Secret, id, timestamp string, body []byte) string {
	var all []string
	for _, secret := range signers {
		mac := hmac.New(sha256.New, secret)
		_, _ = fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
		all = append(all, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	return strings.Join(all, " ")
}

// rejection is an attempt that failed.
type rejection struct {
	cause  webhook.Cause
	status int
	// retryAfter is how long the receiver asked to be left alone.
	retryAfter time.Duration
}

// post makes one attempt, and returns nil if the receiver accepted the message. It passes
// no error on, since those of net/http quote the URL.
func post(ctx context.Context, client *http.Client, url string, signers []webhook.Secret, m message) *rejection {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(m.body))
	if err != nil {
		return &rejection{cause: webhook.NoConnection}
	}
	// The receiver compares it with its own clock, so it is the host's time even in a test realm.
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "starledger")
	request.Header.Set("Webhook-Id", m.id)
	request.Header.Set("Webhook-Timestamp", timestamp)
	request.Header.Set("Webhook-Signature", signatures(signers, m.id, timestamp, m.body))
	response, err := client.Do(request)
	if err != nil {
		return &rejection{cause: causeOf(err)}
	}
	// Only a body that has been read lets the connection be used again.
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes)
	_ = response.Body.Close()
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return &rejection{cause: webhook.Redirected, status: response.StatusCode}
	default:
		return &rejection{cause: webhook.BadStatus, status: response.StatusCode, retryAfter: retryAfter(response.Header)}
	}
}

func causeOf(err error) webhook.Cause {
	var network net.Error
	switch {
	case errors.Is(err, errBlocked):
		return webhook.Blocked
	case errors.As(err, new(*net.DNSError)):
		return webhook.NoSuchHost
	case errors.As(err, new(*tls.CertificateVerificationError)), errors.Is(err, http.ErrSchemeMismatch):
		return webhook.BadTLS
	case errors.As(err, &network) && network.Timeout():
		return webhook.TimedOut
	default:
		return webhook.NoConnection
	}
}

// retryAfter reads seconds or a date, and gives 0 for anything else.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if at, err := http.ParseTime(text); err == nil {
		return time.Until(at)
	}
	wait, _ := time.ParseDuration(text + "s")
	return wait
}
