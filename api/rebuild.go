package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/access"
	"starledger/projections"
)

const rebuildPath = "/rebuild"

// startRebuild needs no idempotency key: it changes no history, and a repeat
// joins the rebuild that is running.
func (s *Server) startRebuild(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	_, r, _, err := s.admitReader(ctx, c, audience(access.Rebuild))
	if err != nil {
		return err
	}
	if err := bindParams(c, &struct{}{}); err != nil {
		return err
	}
	return writeJSON(c, http.StatusAccepted, s.Views.Rebuild(r.ID()))
}
