package matches

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/profiles"
)

// HistoryRow is a match as one of its players had it.
type HistoryRow struct {
	Match    string           `json:"match" doc:"The id of the match."`
	Opponent player.ID        `json:"opponent" doc:"The other player."`
	Outcome  profiles.Outcome `json:"outcome" enum:"win,loss,draw" doc:"The result for this player."`
	match.Settings
	Ending match.Ending `json:"ending" enum:"played,forfeit,inactivity" doc:"Played out, given up, or lost by not playing."`
	match.SideResult
	RoundsLost int              `json:"rounds_lost" doc:"The rounds that the opponent won."`
	Seconds    int              `json:"seconds" doc:"How long the match took."`
	EndedAt    calendar.Instant `json:"ended_at" doc:"When it ended."`
	Counted    bool             `json:"counted" doc:"Whether it counts for a ladder. A voided match does not."`
	Voided     bool             `json:"voided" doc:"True if an admin has undone the result."`
}

// OfPlayer returns a page of a player's results, newest first: against one opponent, unless that is empty.
func OfPlayer(r *projections.Reader, id, opponent player.ID, paging projections.Paging) (projections.Page[HistoryRow], error) {
	against := ""
	if opponent != "" {
		// SQLite uses the index by opponent only for a query that needs nothing else.
		against = `and s.position in (
			select position from results where player = $3 and opponent = $4 and position <= $1 order by position desc limit $2)`
	}
	return players.History(r, id, "history", paging, `select s.position, `+matchColumns+`from results s cross join matches m
		where s.player = $3 and s.position <= $1 `+against+` and m.id = s.match_id order by s.position desc limit $2`,
		func(row projections.Row) (int64, HistoryRow, error) {
			key, m, err := scanMatch(row)
			if err != nil {
				return key, HistoryRow{}, err
			}
			side := m.Players.Side(id)
			return key, HistoryRow{
				Match: m.Match, Opponent: m.Players[1-side], Settings: m.Settings,
				Outcome: profiles.OutcomeFor(id, *cmp.Or(m.Winner, new(player.ID))),
				Ending:  m.Summary.Ending, SideResult: m.Summary.Sides[side], RoundsLost: m.Summary.Sides[1-side].Rounds,
				Seconds: m.Summary.Seconds, EndedAt: *m.EndedAt, Counted: m.Counted, Voided: m.Void != nil,
			}, nil
		}, string(opponent))
}
