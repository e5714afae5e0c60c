package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/presence"
	"starledger/commands/cluster"
)

const heartbeatPath = realmPath + "/servers/:server/heartbeat"

type serverParams struct {
	Server presence.Server `json:"server"`
}

// heartbeat needs no idempotency key, since it records nothing. Nor does it take a place
// in its key's share of the queue, so a server that is busy is not taken for dead.
func (s *Server) heartbeat(c echo.Context) error {
	who, r, err := s.commander(c)
	if err != nil {
		return err
	}
	var params serverParams
	if err := cmp.Or(who.require("server-started"), bindParams(c, &params)); err != nil {
		return err
	}
	if err := who.key.MayName(params.Server); err != nil {
		return err
	}
	here := func(ctx context.Context) error {
		beat, err := r.Heartbeat(ctx, who.sender, params.Server)
		if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
			return newProblem(http.StatusConflict, string(refusal.Code), "%s", refusal.Detail)
		}
		if err != nil {
			return err
		}
		return writeJSON(c, http.StatusOK, beat)
	}
	there := func(ctx context.Context, address string) error { return s.relay(ctx, c, who, address, nil) }
	return s.atWriter(c, r, cluster.Work{Here: here, There: there})
}
