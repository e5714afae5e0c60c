package api

import (
	"context"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/bans"
	"starledger/projections/logsearch"
	"starledger/projections/matches"
	"starledger/projections/players"
)

type voidPlanParams struct {
	Player         player.ID         `json:"player"`
	From           *calendar.Instant `json:"from,omitzero" doc:"Only the matches that ended at this time or later."`
	To             *calendar.Instant `json:"to,omitzero" doc:"Only those that ended before this time."`
	TakeWhatIsLeft bool              `json:"take_what_is_left,omitzero" doc:"Void a match even if its winnings are gone."`

	period projections.Period
}

func (p *voidPlanParams) locate(ctx context.Context, log logsearch.StoredLog, head int64) (err error) {
	p.period = projections.Period{From: p.From, To: p.To, FromPosition: 1}
	if p.From != nil {
		p.period.FromPosition, err = logsearch.FirstFrom(ctx, log, 1, head, *p.From)
	}
	if p.To != nil && err == nil {
		// The times leave this commit out again.
		p.period.ToPosition, err = logsearch.FirstFrom(ctx, log, p.period.FromPosition, head, *p.To)
	}
	return err
}

var standingReads = []*read{
	defineRead(read{
		id: "list-bans", path: "/bans",
		summary: "Who is banned now, why and until when",
	}, func(p *PageParams, v *viewer) (projections.Page[bans.BanRecord], error) {
		return bans.List(v.Reader, p.paging())
	}),

	defineRead(read{
		id: "list-player-bans", path: "/players/:player/bans",
		summary: "The bans that a player has been under, newest first",
	}, func(p *pastListParams, v *viewer) (projections.Page[bans.BanRecord], error) {
		return bans.OfPlayer(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "list-merges", path: "/players/:player/merges",
		summary: "The ids that were merged into a player's, and its own merge into another, newest first",
	}, func(p *historyParams, v *viewer) (projections.Page[players.MergeRecord], error) {
		return players.Merges(v.Reader, p.Player, p.paging())
	}),

	defineRead(read{
		id: "plan-match-voids", path: "/players/:player/void-plan", audience: staff,
		summary: "The steps of a job that voids all of a player's matches in a period",
	}, func(p *voidPlanParams, v *viewer) (matches.VoidPlan, error) {
		return matches.PlanVoids(v.Reader, p.Player, p.period, p.TakeWhatIsLeft)
	}),
}
