package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/reprice"
	"starledger/commands"
	"starledger/commands/catalogue"
	"starledger/commands/cluster"
	"starledger/projections"
)

const (
	impactPath            = "/rules/impact"
	correctionPreviewPath = "/correction-previews"

	stillReading = "With much history to read, it answers 503 still_reading every few seconds; the same request then goes on from there."
)

// admitTrial admits a request that asks what a command would lead to, and returns its body.
func (s *Server) admitTrial(c echo.Context, command string) (caller, *commands.Realm, []byte, error) {
	ctx, cancel := context.WithTimeout(c.Request().Context(), projections.MaxWait)
	defer cancel()
	who, r, _, err := s.admitReader(ctx, c, audience(command))
	if err != nil {
		return who, nil, nil, err
	}
	body, err := readBody(c, bodyLimit(catalogue.Find(command)))
	return who, r, body, err
}

// answerTrial runs such a request's scan of history, and sends its result or its refusal.
func answerTrial[R any](ctx context.Context, s *Server, c echo.Context, scan func() (R, error)) error {
	var result R
	err := passOf(c).inTurn(ctx, &s.limiters.scans, func() (err error) {
		result, err = scan()
		return err
	})
	if refusal, refused := errors.AsType[*commit.Refusal](err); refused {
		return s.problemOf(commands.Answer{Refusal: refusal})
	} else if err != nil {
		return err
	}
	return writeJSON(c, http.StatusOK, result)
}

// forecastImpact reads only the log, so any node answers it.
func (s *Server) forecastImpact(c echo.Context) error {
	_, r, body, err := s.admitTrial(c, publishRules)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.Request().Context(), commands.AnswerTimeout)
	defer cancel()
	return answerTrial(ctx, s, c, func() (reprice.Impact, error) {
		draft, days, err := catalogue.CheckImpact(ctx, r, r.Facts().Rulebook.Current().Version, body)
		if err != nil {
			return reprice.Impact{}, err
		}
		return r.Impact(ctx, draft.Draft, days)
	})
}

// previewCorrection goes to the writer, which keeps what it has read for the correction itself.
func (s *Server) previewCorrection(c echo.Context) error {
	who, r, body, err := s.admitTrial(c, "correct")
	if err != nil {
		return err
	}
	var terms reprice.Terms
	if err := catalogue.Decode(body, &terms); err != nil {
		return err
	}
	return s.atWriter(c, r, cluster.Work{
		Here: func(ctx context.Context) error {
			return answerTrial(ctx, s, c, func() (reprice.Preview, error) { return r.PreviewCorrection(ctx, terms) })
		},
		There: func(ctx context.Context, address string) error { return s.relay(ctx, c, who, address, body) },
	})
}
