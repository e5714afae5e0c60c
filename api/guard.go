package api

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"starledger/api/admission"
	"starledger/commands/catalogue"
)

// strangers is the realm that callers without a key are counted in. It is no realm's id.
const strangers = "-"

// findsItsCaller reports whether a route's handler looks for a key itself, in the
// header, the body or a cookie. Such a route cannot be refused beforehand, since a
// valid key is never held to the rates of its address.
func findsItsCaller(route string) bool {
	return strings.HasPrefix(route, "/v1/") || route == "/console/session" || strings.HasPrefix(route, "/console/api/")
}

// guard gives each request a pass, and counts against its address every request
// that no valid key vouches for, whatever handler it went to.
func (s *Server) guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		p := &pass{}
		c.Set(passKey, p)
		defer p.end()
		err := s.admitRoute(c, p)
		if err == nil {
			err = next(c)
		}
		if err == nil || c.Response().Committed {
			return err
		}
		p.end()
		return s.turnAway(c, p, err)
	}
}

func (s *Server) admitRoute(c echo.Context, p *pass) error {
	route := c.Path()
	switch {
	case findsItsCaller(route):
		return nil
	case route == "/healthz" || route == "/readyz":
		// Refusing a probe would cost as much as answering it, and would have a sound node replaced.
		p.keepConnection(c)
		return nil
	}
	_, unknown := s.identify(c)
	switch {
	case unknown == nil:
		return nil
	case route != "/metrics":
		return s.admitStranger(c, s.limiters.keylessRates)
	}
	if err := s.admitStranger(c, s.limiters.scrapeRates); err != nil {
		return err
	}
	return p.hold(scrapeBytes)
}

func (s *Server) admitCaller(c echo.Context, who caller) error {
	if who.token != nil {
		return s.admitPlayer(c, who.token)
	}
	tenant := admission.Tenant{Realm: who.realm, Key: who.sender}
	if who.realm == "" {
		tenant.Realm = c.Param("realm")
	}
	return passOf(c).admit(c, s.limiters.keyed, tenant)
}

func (s *Server) admitStranger(c echo.Context, rates *admission.Rates) error {
	p, client := passOf(c), s.clientOf(c)
	p.counted = true
	if !rates.Allow(client, time.Now()) {
		return rateLimited("%s has sent more than %d such requests a second without an API key; slow down, or send a key",
			client, rates.PerSecond)
	}
	return p.admit(c, s.limiters.keyless, admission.Tenant{Realm: strangers, Key: client})
}

func (s *Server) clientOf(c echo.Context) string {
	return admission.Client(s.limiters.clientIP(c.Request()))
}

func rateLimited(format string, args ...any) *problem {
	return newProblem(http.StatusTooManyRequests, "rate_limited", format, args...)
}

// turnAway returns what to answer a request that failed.
func (s *Server) turnAway(c echo.Context, p *pass, err error) error {
	answer := s.problemOfRequest(err, c)
	switch {
	case answer.Status == http.StatusUnauthorized && !errors.Is(err, errNoKey):
		if client := s.clientOf(c); !s.limiters.failureRates.Allow(client, time.Now()) {
			return rateLimited("too many requests from %s have failed to authenticate, as this one did: %s", client, answer.Detail)
		}
	case answer.Status == http.StatusTooManyRequests && !p.counted:
		skipBody(c.Request())
	case answer.Status < http.StatusInternalServerError && p.memory == nil && !p.counted:
		if client := s.clientOf(c); !s.limiters.keylessRates.Allow(client, time.Now()) {
			return rateLimited("too many requests from %s have had no API key, and this one failed: %s", client, answer.Detail)
		}
	}
	return answer
}

// skipBody lets a caller finish sending. Otherwise it would see its connection
// break, and not the answer that says when to come back.
func skipBody(request *http.Request) {
	if request.Header.Get("Expect") == "" {
		_, _ = io.CopyN(io.Discard, request.Body, catalogue.MaxRulesBytes) // It ends with the body.
	}
}

// Routes lists every route, as a method and a pattern.
func (s *Server) Routes() (routes []string) {
	for _, route := range s.router.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}
