package api

import (
	"cmp"
	"slices"

	"starledger/aggregates/player"
	"starledger/projections"
)

// reads lists every read of a realm's views.
var reads = slices.Concat(
	playerReads,
	balanceReads,
	cardReads,
	dailyReads,
	jobReads,
	duelReads,
	limitReads,
	drawReads,
	packReads,
	shopReads,
	exchangeReads,
	correctionReads,
	tradeReads,
	challengeReads,
	matchReads,
	rankingReads,
	presenceReads,
	arenaReads,
	freezeReads,
	standingReads,
	stashReads,
	ruleReads,
	keyReads,
	webhookReads,
	traceReads,
)

type playerParams struct {
	Player player.ID `json:"player"`
}

type playerAtParams struct {
	Player player.ID `json:"player"`
	AsOfParams
}

// idParams name a duel, trade, challenge, match or receipt.
type idParams struct {
	ID string `json:"id" maxLength:"128" pattern:"^[ -~]*$" patternDescription:"printable ASCII" doc:"The id that its command answered."`
}

// PageParams are the parameters of every list.
type PageParams struct {
	Limit  int    `json:"limit,omitzero" minimum:"1" maximum:"1000" default:"100" doc:"The most items in the page."`
	Cursor string `json:"cursor,omitzero" maxLength:"200" doc:"The next_cursor of the page before."`
}

func (p PageParams) paging() projections.Paging {
	return projections.Paging{Limit: cmp.Or(p.Limit, projections.DefaultPageSize), Cursor: p.Cursor}
}

type historyParams struct {
	Player player.ID `json:"player"`
	PageParams
}
