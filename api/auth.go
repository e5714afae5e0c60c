package api

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/realm"
	"starledger/commands"
	"starledger/projections"
	"starledger/projections/keys"
)

// caller is who sent a request. The zero caller showed no key.
type caller struct {
	sender string
	// One of key and token is set. The sender of a token is the key that made it.
	key   *access.Key
	token *access.PlayerToken
	// realm is empty for the root key, which is admin of every realm.
	realm string
}

func (c caller) isRoot() bool { return c.key == access.Root }

var (
	errNoKey  = newProblem(http.StatusUnauthorized, "unauthorized", "send an API key as the header Authorization: Bearer KEY")
	errBadKey = newProblem(http.StatusUnauthorized, "unauthorized", "the API key is not known, has been revoked or has expired")
)

func forbidden(format string, args ...any) *problem {
	return newProblem(http.StatusForbidden, "forbidden", format, args...)
}

// identify checks the request's key and admits it, or returns errNoKey.
func (s *Server) identify(c echo.Context) (caller, error) {
	who, err := s.checkKey(c)
	if err != nil {
		return who, err
	}
	return who, s.admitCaller(c, who)
}

func bearerOf(c echo.Context) string {
	scheme, text, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(text)
}

func (s *Server) checkKey(c echo.Context) (caller, error) {
	ctx, text := c.Request().Context(), bearerOf(c)
	if text == "" {
		return caller{}, errNoKey
	}
	if hash := sha256.Sum256([]byte(text)); subtle.ConstantTimeCompare(hash[:], s.rootHash[:]) == 1 {
		return caller{sender: commit.SenderRoot, key: access.Root}, nil
	}
	if strings.HasPrefix(text, access.PlayerTokenPrefix) {
		return s.checkToken(ctx, text)
	}
	token, ok := access.ParseToken(text)
	if !ok {
		return caller{}, errBadKey
	}
	r, key, err := s.findKey(ctx, token.Realm, func(facts *realm.Facts) *access.Key { return facts.Keys.Check(token) })
	if err != nil {
		return caller{}, err
	}
	now := r.Now()
	if key.ExpiredAt(now) {
		// The commit that says so may be late, as while the realm has no writer.
		return caller{}, errBadKey
	}
	keys.NoteUse(s.Views.Realm(r.ID()), key.ID, now)
	return caller{sender: key.ID, key: key, realm: token.Realm}, nil
}

// findKey looks in what this node has seen, and returns errBadKey if find finds nothing. A revocation
// that it has not seen yet is caught by the writer, or by the Sync that precedes a read.
func (s *Server) findKey(ctx context.Context, realmID string, find func(*realm.Facts) *access.Key) (*commands.Realm, *access.Key, error) {
	r, err := s.findRealm(ctx, realmID)
	if errors.Is(err, commands.ErrUnknownRealm) {
		return nil, nil, errBadKey
	} else if err != nil {
		return nil, nil, err
	}
	if facts := r.Facts(); facts != nil {
		if key := find(facts); key != nil {
			return r, key, nil
		}
	}
	// The key may have been created a moment ago, through another node.
	ctx, cancel := context.WithTimeout(ctx, projections.MaxWait)
	defer cancel()
	facts, err := r.Sync(ctx)
	if err != nil {
		return nil, nil, err
	}
	if key := find(facts); key != nil {
		return r, key, nil
	}
	return nil, nil, errBadKey
}

// enter returns the realm that the path names, if the caller's key is for it.
func (s *Server) enter(c echo.Context, who caller) (*commands.Realm, error) {
	id := c.Param("realm")
	if who.realm != "" && who.realm != id {
		return nil, forbidden("the API key belongs to realm %s, not to %.64q", who.realm, id)
	}
	return s.findRealm(c.Request().Context(), id)
}

// findRealm calls no realm unknown while the node may still be opening or creating it.
func (s *Server) findRealm(ctx context.Context, id string) (*commands.Realm, error) {
	started := s.started.Load()
	r, err := s.Node.Realm(ctx, id)
	if errors.Is(err, commands.ErrUnknownRealm) && !started {
		return nil, errStarting
	}
	return r, err
}

func (s *Server) rootOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		who, err := s.identify(c)
		if err != nil {
			return err
		}
		if !who.isRoot() {
			return forbidden("only the root key may use this route")
		}
		return next(c)
	}
}
