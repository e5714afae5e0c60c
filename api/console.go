package api

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/api/console"
	"starledger/commands/catalogue"
	"starledger/projections"
)

const (
	sessionPath = console.Path + "session"
	// bridgePath is followed by a path of the API.
	bridgePath = console.Path + "api"
	// consoleHeader carries the session's token. Another site cannot send it at all
	// without a CORS preflight, which no route grants for it.
	consoleHeader = "Starledger-Console"
	// tokenParam stands in for the header in a download, which is a plain link.
	tokenParam = "console_token"

	maxSignInBytes = 4 << 10
)

var (
	errSignedOut = newProblem(http.StatusUnauthorized, "signed_out",
		"this browser is not signed in, or its session has ended; sign in again")
	errCrossSite = newProblem(http.StatusForbidden, "cross_site",
		"only the console's own pages may use this route; a program sends its key to /v1")
)

// consoleRoutes sign a browser in, and let it call the API with its cookie.
type consoleRoutes struct {
	*Server
	sessions *console.Sessions
}

func (s *Server) routeConsole() {
	r := consoleRoutes{Server: s, sessions: console.NewSessions(s.RootKey)}
	get := []string{http.MethodGet, http.MethodHead}
	shell := func(c echo.Context) error { return serveConsoleFile(c, console.Shell) }
	s.router.Match(get, "/", shell)
	s.router.Match(get, "/realms/*", shell)
	s.router.Match(get, console.Path+"assets/*", func(c echo.Context) error { return serveConsoleFile(c, c.Param("*")) })

	s.router.GET(sessionPath, r.whoIsSignedIn, ownPagesOnly)
	s.router.POST(sessionPath, r.signIn, ownPagesOnly)
	s.router.DELETE(sessionPath, r.signOut, ownPagesOnly)
	s.router.Match([]string{http.MethodGet, http.MethodPost}, bridgePath+"/v1/realms*", r.bridge, ownPagesOnly)
}

func serveConsoleFile(c echo.Context, name string) error {
	console.Protect(c.Response().Header())
	if !console.ServeFile(c.Response(), c.Request(), name) {
		return echo.ErrNotFound
	}
	return nil
}

func consoleToken(c echo.Context) string {
	token := c.Request().Header.Get(consoleHeader)
	if token == "" && c.Request().Method == http.MethodGet && c.Path() != sessionPath {
		return c.QueryParam(tokenParam)
	}
	return token
}

// ownPagesOnly compares no Origin with Host, which a proxy may have rewritten.
func ownPagesOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		console.Protect(c.Response().Header())
		c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
		if site := c.Request().Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" || consoleToken(c) == "" {
			return errCrossSite
		}
		return next(c)
	}
}

// signedIn is what the pages know of their session. It is empty if there is none.
type signedIn struct {
	Sender string      `json:"sender,omitzero"`
	Role   access.Role `json:"role,omitzero"`
	// Permissions has every name, with none standing for others.
	Permissions []access.Permission `json:"permissions,omitempty"`
	// Realm is empty for the root key.
	Realm string `json:"realm,omitzero"`
	Token string `json:"token,omitzero"`
}

func signedInAs(who caller, session console.Session) signedIn {
	return signedIn{
		Sender: who.sender, Role: who.key.Role, Permissions: catalogue.PermissionsOf(who.key.Meets), Realm: who.realm, Token: session.Token,
	}
}

// admitKey checks a key as a read would.
func (r consoleRoutes) admitKey(c echo.Context, key string) (who caller, err error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	c.Request().Header.Set(echo.HeaderAuthorization, "Bearer "+key)
	who, err = r.identify(c)
	if err != nil || who.realm == "" {
		return who, err
	}
	c.SetParamNames("realm")
	c.SetParamValues(who.realm)
	who, _, _, err = r.admitReader(ctx, c, keyHolders)
	switch {
	case err != nil || isStaff(who):
	case who.key.Role == access.Server:
		err = forbidden("this is a game server's key; the console needs a key of the staff, or the root key")
	default:
		err = who.require(access.Inspect)
	}
	return who, err
}

type signInBody struct {
	Key string `json:"key" minLength:"1" maxLength:"1000"`
}

func (r consoleRoutes) signIn(c echo.Context) error {
	body, err := readJSON[signInBody](c, maxSignInBytes)
	if err != nil {
		return err
	}
	key := strings.TrimSpace(body.Key)
	who, err := r.admitKey(c, key)
	if errors.Is(err, errNoKey) {
		return errBadKey
	} else if err != nil {
		return err
	}
	session, err := r.sessions.Begin(c.Response(), c.Request(), key, time.Now())
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, signedInAs(who, session))
}

func (r consoleRoutes) whoIsSignedIn(c echo.Context) error {
	session, found := r.sessions.Find(c.Request(), time.Now())
	if !found {
		return writeJSON(c, http.StatusOK, signedIn{})
	}
	who, err := r.admitKey(c, session.Key)
	if errors.Is(err, errBadKey) {
		return r.signOut(c)
	} else if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, signedInAs(who, session))
}

func (r consoleRoutes) signOut(c echo.Context) error {
	r.sessions.End(c.Response(), c.Request())
	return writeJSON(c, http.StatusOK, signedIn{})
}

// bridge turns a request into the API's own, with the session's key, and routes it
// again. So it meets the same checks, and a command reaches the realm's writer.
func (r consoleRoutes) bridge(c echo.Context) error {
	session, found := r.sessions.Find(c.Request(), time.Now())
	if !found || !session.Shows(consoleToken(c)) {
		return errSignedOut
	}
	// A feed must not outlast its session.
	ctx, cancel := context.WithDeadline(c.Request().Context(), session.Expires)
	defer cancel()
	request := c.Request().Clone(ctx)
	request.Header = http.Header{echo.HeaderAuthorization: {"Bearer " + session.Key}}
	copyHeaders(request.Header, c.Request().Header, keyHeader, echo.HeaderAcceptEncoding)
	target := request.URL
	target.Path, target.RawPath = strings.TrimPrefix(target.Path, bridgePath), strings.TrimPrefix(target.RawPath, bridgePath)
	if query := target.Query(); query.Has(tokenParam) {
		query.Del(tokenParam)
		target.RawQuery = query.Encode()
	}
	c.SetRequest(request)
	c.SetHandler(echo.NotFoundHandler)
	r.router.Router().Find(request.Method, echo.GetPath(request), c)
	return c.Handler()(c)
}
