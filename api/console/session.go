package console

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// SessionLength is how long a sign-in lasts.
	SessionLength = 12 * time.Hour
	// Path is below every route that gets the cookie. The API under /v1 never does.
	Path = "/console/"
)

// Session is a browser that has signed in.
type Session struct {
	// Key is the API key that the browser acts with.
	Key string `json:"key"`
	// Token is known to the console's own pages only. A request must show it, which
	// another site cannot, even one that can make the browser send the cookie.
	Token   string    `json:"token"`
	Expires time.Time `json:"expires"`
}

// Sessions keeps each session in its own cookie, sealed under a secret from the
// root key. No node stores any, so every node knows them all, also after a restart.
type Sessions struct {
	// name differs between ledgers, since a host's ports share their cookies.
	name   string
	sealer cipher.AEAD
}

// NewSessions returns the sessions of the ledger with a root key.
func NewSessions(rootKey string) *Sessions {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(rootKey))
		mac.Write([]byte("starledger console " + purpose))
		return mac.Sum(nil)
	}
	// Neither can fail with AES and a key of 32 bytes.
	block, _ := aes.NewCipher(derive("cookie"))
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return &Sessions{name: "starledger-" + hex.EncodeToString(derive("name")[:4]), sealer: sealer}
}

// Begin signs a browser in with a key that has been checked.
func (s *Sessions) Begin(w http.ResponseWriter, r *http.Request, key string, now time.Time) (Session, error) {
	session := Session{Key: key, Token: rand.Text(), Expires: now.Add(SessionLength)}
	plain, err := json.Marshal(session)
	if err == nil {
		s.set(w, r, base64.RawURLEncoding.EncodeToString(s.sealer.Seal(nil, nil, plain, nil)), int(SessionLength.Seconds()))
	}
	return session, err
}

// End has the browser forget its session.
func (s *Sessions) End(w http.ResponseWriter, r *http.Request) { s.set(w, r, "", -1) }

func (s *Sessions) set(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	// Behind a proxy that ends TLS, the browser's Origin still says https.
	secure := r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://")
	http.SetCookie(w, &http.Cookie{
		Name: s.name, Value: value, Path: Path, MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: secure,
	})
}

// Find returns a request's session, or false if it has none that is sound and unexpired.
func (s *Sessions) Find(r *http.Request, now time.Time) (session Session, found bool) {
	cookie, err := r.Cookie(s.name)
	if err != nil {
		return session, false
	}
	sealed, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	if err != nil {
		return session, false
	}
	plain, err := s.sealer.Open(nil, nil, sealed, nil)
	return session, err == nil && json.Unmarshal(plain, &session) == nil && now.Before(session.Expires)
}

// Shows reports whether a token is the session's.
func (s Session) Shows(token string) bool { return hmac.Equal([]byte(token), []byte(s.Token)) }
