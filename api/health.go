package api

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"starledger/commands"
	"starledger/projections"
)

const settleTimeout = 2 * time.Second

type health struct {
	Status string   `json:"status" enum:"ok"`
	Node   string   `json:"node,omitzero" doc:"This run of this node."`
	Halted []string `json:"halted,omitempty" doc:"The realms that need an operator."`
}

func healthy(c echo.Context) error { return writeJSON(c, http.StatusOK, health{Status: "ok"}) }

func (s *Server) ready(c echo.Context) error {
	halted, err := s.readiness()
	if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, health{Status: "ok", Node: s.Node.Self().Node, Halted: halted})
}

// readiness returns why the node should get no traffic. One halted realm does not
// count while others work, or it would take every node out of service.
func (s *Server) readiness() (halted []string, err error) {
	if fault := s.Node.Fault(); fault != nil {
		return nil, fault
	}
	realms := s.Node.Realms()
	for _, r := range realms {
		if r.Halted() && len(halted) < len(realms)-1 {
			halted = append(halted, r.ID())
		} else if err := s.realmFault(r); err != nil {
			return nil, err
		}
	}
	return halted, nil
}

func (s *Server) realmFault(r *commands.Realm) error {
	if fault := r.Fault(); fault != nil {
		return fault
	}
	if fault := s.Views.Realm(r.ID()).Fault(); fault != nil {
		return fault
	}
	return nil
}

// Settle gives the views a moment to catch up, so that a node which says that it
// is serving is normally ready too.
func (s *Server) Settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	for _, r := range s.Node.Realms() {
		if !r.Halted() {
			// Views that need longer show in /readyz.
			_ = s.Views.Realm(r.ID()).Read(ctx, r.Position(), func(*projections.Reader) error { return nil })
		}
	}
}

// Gate answers for a process whose node has not started: it is alive, and
// everything else is unavailable. The zero Gate is closed.
type Gate struct {
	server atomic.Pointer[Server]
	reason atomic.Pointer[string]
}

// Explain says why the gate is still closed.
func (g *Gate) Explain(reason string) { g.reason.Store(&reason) }

// Open passes all further requests to the server.
func (g *Gate) Open(server *Server) { g.server.Store(server) }

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set(echo.HeaderXContentTypeOptions, "nosniff")
	if server := g.server.Load(); server != nil {
		server.ServeHTTP(w, r)
		return
	}
	if r.URL.Path == "/healthz" {
		w.Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
		_, _ = w.Write([]byte(`{"status":"ok"}` + "\n"))
		return
	}
	p := unavailable("the ledger is starting")
	if reason := g.reason.Load(); reason != nil {
		p.Detail += ": " + *reason
	}
	writeProblem(w, p)
}
