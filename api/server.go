// Package api owns the HTTP face of a node: routes, keys and roles, problem
// answers, and the calls between nodes.
// It is the only package that knows echo.
package api

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"

	"starledger/api/feed"
	"starledger/api/openapi"
	"starledger/commands"
	"starledger/commands/cluster"
	"starledger/projections"
)

// Config is what a Server is made from.
type Config struct {
	Node    *commands.Node
	Views   *projections.Views
	Cluster *cluster.Cluster
	Peers   *Peers
	RootKey string
	// MasterKeys is shown to the root key, for a rotation.
	MasterKeys MasterKeys
	Limits     Limits
	Metrics    Metrics
	Logger     *slog.Logger
}

// Metrics is told of each request and command, and serves /metrics.
type Metrics interface {
	http.Handler
	feed.Metrics
	// OfRealm returns the metrics that are for a realm's staff, as text.
	OfRealm(ctx context.Context, realm string) ([]byte, error)
	// Request gets the route's pattern, never a path that a caller chose.
	Request(route string, status int, took time.Duration)
	// Command gets "accepted", "refused", "replayed" or "failed".
	Command(realm, name, outcome string)
}

// Server answers the HTTP API of one node.
type Server struct {
	Config
	rootHash [sha256.Size]byte
	router   *echo.Echo
	feeds    *feed.Hub
	limiters *limiters
	openAPI  func() ([]byte, error)
	started  atomic.Bool
}

const realmPath = openapi.RealmPath

// New returns the API of a node, which may still be starting.
func New(config Config) *Server {
	s := &Server{Config: config, rootHash: sha256.Sum256([]byte(config.RootKey)), router: echo.New(), openAPI: sync.OnceValues(OpenAPI)}
	s.feeds = feed.NewHub(feed.DefaultLimits, config.Metrics, config.Logger)
	s.limiters = newLimiters(config.Limits)
	e := s.router
	e.Logger.SetOutput(io.Discard)
	e.HTTPErrorHandler = s.answerError
	e.Use(s.observe, allowTokenOrigins, s.guard)

	s.routeConsole()
	e.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", healthy)
	e.Match([]string{http.MethodGet, http.MethodHead}, "/readyz", s.ready)
	e.GET("/metrics", echo.WrapHandler(config.Metrics))
	e.GET("/openapi.json", s.serveOpenAPI)
	e.GET("/reference", serveReference)

	e.GET("/v1/realms", s.listRealms, s.rootOnly)
	e.POST("/v1/realms", s.createRealm, s.rootOnly)
	e.POST("/v1/test-clock", s.moveClock, s.rootOnly)
	e.POST(realmPath+"/commands", s.batch(false))
	e.POST(realmPath+"/commands/:name", s.command(false))
	e.POST(realmPath+"/previews", s.batch(true))
	e.POST(realmPath+"/previews/:name", s.command(true))
	e.POST(heartbeatPath, s.heartbeat)
	for _, read := range reads {
		e.GET(realmPath+read.path, s.serveRead(read))
	}
	s.routeExports()
	e.GET(feedPath, s.serveFeed)
	e.GET(realmMetricsPath, s.serveRealmMetrics)
	s.routeStaff()
	s.routeTokens()
	if config.Node.Shared() {
		e.POST(peerPath+"/:realm/"+peerClock, s.peerMoveClock, s.rootOnly)
		e.POST(peerPath+"/:realm/"+peerHandOver, s.peerHandOver, s.rootOnly)
	}
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// observe answers errors and panics, and reports each request.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		began, request := time.Now(), c.Request()
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			if err != nil {
				s.answerError(err, c)
			}
			err = nil
			took, status := time.Since(began), c.Response().Status
			s.Metrics.Request(c.Path(), status, took)
			if s.Logger.Enabled(request.Context(), slog.LevelDebug) {
				s.Logger.Debug("request", "method", request.Method, "path", request.URL.Path, "status", status, "took", took)
			}
		}()
		if forwarded(c) {
			c.Response().Header().Set(nodeHeader, s.Node.Self().Node)
		}
		return next(c)
	}
}

func writeJSON[T any](c echo.Context, status int, value T) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeAnswer(c, status, echo.MIMEApplicationJSON, append(body, '\n'))
}
