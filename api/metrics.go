package api

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/projections"
)

const (
	realmMetricsPath = realmPath + "/metrics"
	metricsType      = "text/plain; version=0.0.4; charset=utf-8"
)

// serveRealmMetrics has what /metrics must not tell strangers: a realm's economy and its webhooks.
func (s *Server) serveRealmMetrics(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	who, r, _, err := s.admitReader(ctx, c, staff)
	if err == nil {
		err = bindParams(c, &struct{}{})
	}
	if err != nil {
		return err
	}
	var text []byte
	err = s.readInTurn(ctx, c, who, nil, func() (err error) {
		text, err = s.Metrics.OfRealm(ctx, r.ID())
		return err
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return writeAnswer(c, http.StatusOK, metricsType, text)
}
