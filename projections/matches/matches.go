package matches

import (
	"cmp"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/wager"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/voids"
)

// Match is a duel between two players.
type Match struct {
	Match   string      `json:"match" doc:"The id of the match."`
	Players player.Pair `json:"players" doc:"Sides A and B."`
	Status  string      `json:"status" enum:"playing,finished,cancelled,voided" doc:"Whether it is under way, or how it ended."`
	match.Settings
	Rules     int               `json:"rules" doc:"The rule-set version that it finishes under."`
	Server    presence.Server   `json:"server,omitzero" doc:"The server that hosts it. Absent if none is known."`
	Arena     string            `json:"arena,omitzero" doc:"The arena that it was given. Absent if its mode needs none."`
	Seed      int64             `json:"seed" doc:"The random seed for both engines. It is below 2^53."`
	Challenge string            `json:"challenge,omitzero" doc:"The id of its challenge. Absent if it came from the game's queue."`
	Stakes    *wager.Stakes     `json:"stakes,omitzero" doc:"What went into escrow. Absent without a wager."`
	StartedAt calendar.Instant  `json:"started_at" doc:"When it started."`
	EndedAt   *calendar.Instant `json:"ended_at" doc:"When it ended, or null while it is under way."`

	Winner     *player.ID     `json:"winner" doc:"Who won, or null if nobody has."`
	Counted    bool           `json:"counted" doc:"Whether it counts for a ladder. A voided match does not."`
	NotCounted ladder.Why     `json:"not_counted_because,omitzero" doc:"As in finish-match. Absent unless it ended without counting."`
	Reason     string         `json:"reason,omitzero" doc:"An admin's or a game server's words for a cancellation."`
	Replay     string         `json:"replay,omitzero" doc:"Where the game keeps the replay, once it has ended with one."`
	Summary    *match.Result  `json:"summary" doc:"How it went, or null while it is under way."`
	Void       *voids.Voiding `json:"void" doc:"Its void, or null if no admin has undone it."`
}

const matchColumns = `
	m.id, m.player_a, m.player_b, m.status, m.mode, m.ticks, m.best_of, m.rules, coalesce(m.server, ''), coalesce(m.arena, ''), m.seed,
	coalesce(m.challenge, ''), coalesce(m.stakes, ''), m.started_at, m.ended_at, m.winner, coalesce(m.not_counted, ''),
	coalesce(m.reason, ''),
	coalesce(m.replay, ''), coalesce(m.summary, ''), coalesce((select v.details from voids v where v.subject = m.id), '') `

// scanMatch reads a key, and then matchColumns.
func scanMatch(row projections.Row) (key int64, m Match, err error) {
	var stakes, summary, void string
	err = row.Scan(&key, &m.Match, &m.Players[0], &m.Players[1], &m.Status, &m.Mode, &m.Ticks, &m.BestOf, &m.Rules,
		&m.Server, &m.Arena, &m.Seed,
		&m.Challenge, &stakes, &m.StartedAt, &m.EndedAt, &m.Winner, &m.NotCounted, &m.Reason, &m.Replay, &summary, &void)
	m.Counted = m.Status == "finished" && m.NotCounted == ""
	err = cmp.Or(err, projections.FromJSON(stakes, &m.Stakes), projections.FromJSON(summary, &m.Summary),
		projections.FromJSON(void, &m.Void))
	return key, m, err
}

// List returns a page of all matches, the last to start first.
func List(r *projections.Reader, paging projections.Paging) (projections.Page[Match], error) {
	return projections.ReadLatest(r, "matches", paging,
		`select m.position, `+matchColumns+`from matches m where m.position <= $1 order by m.position desc limit $2`, scanMatch)
}

// StartedBy returns a page of all that a player has started, cancelled ones too, the last to start first.
func StartedBy(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[Match], error) {
	return players.History(r, id, "matches", paging, `select a.position, `+matchColumns+`from activities a cross join matches m
		where a.player = $3 and a.position <= $1 and a.kind = 'match' and m.id = a.id order by a.position desc limit $2`, scanMatch)
}

// MatchDetail is a match with its attempts.
type MatchDetail struct {
	Match
	Attempts []RoundSummary `json:"attempts" doc:"Every reported attempt, drawn ones included, in order."`
}

// RoundSummary is one attempt at a round.
type RoundSummary struct {
	Attempt int              `json:"attempt" doc:"Its number in the match, from 1."`
	Round   int              `json:"round" doc:"The round that it was for, from 1."`
	At      calendar.Instant `json:"at" doc:"When it was reported."`
	Winner  *player.ID       `json:"winner" doc:"Who won the attempt. Null for a draw."`
	Sides   []match.Figures  `json:"sides" doc:"Both sides' figures. Empty if the game sent none."`
}

// Get returns one match.
func Get(r *projections.Reader, id string) (detail MatchDetail, err error) {
	detail.Match, err = projections.ReadOne(r, `select m.position, `+matchColumns+`from matches m where m.id = $1`, scanMatch, id,
		projections.NotFound(match.Unknown, "there is no match %q", id))
	if err != nil {
		return detail, err
	}
	detail.Attempts, err = projections.ReadAll(r,
		`select attempt, round, at, winner, sides from attempts where match_id = $1 order by attempt`,
		func(row projections.Row, a *RoundSummary) error {
			var sides string
			err := row.Scan(&a.Attempt, &a.Round, &a.At, &a.Winner, &sides)
			return cmp.Or(err, projections.FromJSON(sides, &a.Sides))
		}, id)
	return detail, err
}
