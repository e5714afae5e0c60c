package api

import (
	"context"
	"fmt"

	"github.com/labstack/echo/v4"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/logsearch"
)

// AsOfParams name a point in the past. With neither, a read is of the present.
type AsOfParams struct {
	AsOf         *calendar.Instant `json:"as_of,omitzero" doc:"Answer as of the end of this instant."`
	AsOfPosition int64             `json:"as_of_position,omitzero" minimum:"1" doc:"Answer as of the end of this commit."`

	cut projections.Cut
}

// dated is the parameters of a read that may name a point in the past. locate finds
// that point in a log that ends at head, before the read begins its transaction.
type dated interface {
	locate(ctx context.Context, log logsearch.StoredLog, head int64) error
}

func (p *AsOfParams) locate(ctx context.Context, log logsearch.StoredLog, head int64) error {
	switch {
	case p.AsOf != nil && p.AsOfPosition != 0:
		return fmt.Errorf("%w: give as_of or as_of_position, not both", projections.ErrInvalid)
	case p.AsOfPosition != 0:
		entry, err := logsearch.EntryAt(ctx, log, head, p.AsOfPosition)
		p.cut = projections.Cut{At: entry.At, Position: p.AsOfPosition}
		return err
	case p.AsOf != nil:
		beyond, err := logsearch.FirstFrom(ctx, log, 1, head, *p.AsOf+1)
		p.cut = projections.Cut{At: min(*p.AsOf, calendar.Last), Position: beyond - 1}
		return err
	default:
		p.cut = projections.Present
	}
	return nil
}

// UntilParams are the parameters of a player's history.
type UntilParams struct {
	Until *calendar.Instant `json:"until,omitzero" doc:"Leave out what came after this instant. The other rows are as they are now."`
	PageParams

	before int64
}

func (p *UntilParams) locate(ctx context.Context, log logsearch.StoredLog, head int64) (err error) {
	if p.Until != nil {
		p.before, err = logsearch.FirstFrom(ctx, log, 1, head, *p.Until+1)
	}
	return err
}

func (p *UntilParams) paging() projections.Paging {
	paging := p.PageParams.paging()
	paging.Before = p.before
	return paging
}

type pastListParams struct {
	Player player.ID `json:"player"`
	UntilParams
}

// PeriodParams bound a stretch of history.
type PeriodParams struct {
	From         *calendar.Instant `json:"from,omitzero" doc:"The first instant that is included."`
	To           *calendar.Instant `json:"to,omitzero" doc:"The first instant that is left out."`
	FromPosition int64             `json:"from_position,omitzero" minimum:"1" doc:"The first position that is included."`
	ToPosition   int64             `json:"to_position,omitzero" minimum:"1" doc:"The last position that is included."`
}

// scanning is the parameters of a read that may go through much history.
type scanning interface{ scans() bool }

func (PeriodParams) scans() bool { return true }

// readInTurn runs a read in its turn, and refuses one that scans to strangers.
func (s *Server) readInTurn(ctx context.Context, c echo.Context, who caller, params any, read func() error) error {
	turns := &s.limiters.reads
	if p, ok := params.(scanning); ok && p.scans() {
		if who.sender == "" {
			return errNoKey
		}
		turns = &s.limiters.scans
	}
	return passOf(c).inTurn(ctx, turns, read)
}
