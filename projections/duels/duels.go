package duels

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/voids"
)

// Duel is a story or free duel.
type Duel struct {
	Duel      string             `json:"duel" doc:"The id of the duel and of its draw."`
	Player    player.ID          `json:"player"`
	Opponent  ruleset.OpponentID `json:"opponent" doc:"The opponent's number in the rule set."`
	Kind      duel.Kind          `json:"kind" enum:"story,free" doc:"Only a win in the story counts for the level."`
	Tier      ruleset.Tier       `json:"tier" enum:"base,repeated,dominated" doc:"Follows from the season's wins against the opponent."`
	Rules     int                `json:"rules" doc:"The rule-set version that it finishes under."`
	StartedAt calendar.Instant   `json:"started_at" doc:"When it was started."`
	EndedAt   *calendar.Instant  `json:"ended_at" doc:"When it ended, or null while it is open."`
	Outcome   string             `json:"outcome" enum:"open,win,loss,abandoned,expired,cancelled" doc:"How it ended for the player."`

	Rank          ruleset.Rank    `json:"rank,omitzero" doc:"For a win: S, A, B, C or D."`
	Axis          ruleset.Axis    `json:"axis,omitzero" doc:"For a win: POW or TEC."`
	Card          *ruleset.CardID `json:"card" doc:"The number of the card that was won, or null if none was."`
	Stars         int64           `json:"stars" doc:"The stars that were paid."`
	StarsWithheld int64           `json:"stars_withheld" doc:"The stars that a limit or the ceiling had no room for."`
	Void          *voids.Voiding  `json:"void" doc:"Its void, or null if no admin has undone it."`

	// Allowance is as it was at the start, which is what counts.
	limits.Allowance

	Repriced *reward.Worth `json:"repriced,omitzero" doc:"What a correction has since made it worth, in place of stars."`
}

const selectDuels = `
	select s.position, s.duel, s.player, s.opponent, s.kind, s.tier, s.rules, s.at, e.at, coalesce(e.outcome, 'open'),
		coalesce(e.rank, ''), coalesce(e.axis, ''), e.card, coalesce(e.stars, 0), coalesce(e.stars_withheld, 0), coalesce(v.details, ''),
		s.allowance,
		coalesce((select worth from repricings r where r.reward = s.duel order by r.position desc limit 1), '')
	from duel_starts s left join duel_ends e on e.duel = s.duel left join voids v on v.subject = s.duel `

func scanDuel(row projections.Row) (position int64, d Duel, err error) {
	var void, allowance, repriced string
	err = row.Scan(&position, &d.Duel, &d.Player, &d.Opponent, &d.Kind, &d.Tier, &d.Rules, &d.StartedAt, &d.EndedAt, &d.Outcome,
		&d.Rank, &d.Axis, &d.Card, &d.Stars, &d.StarsWithheld, &void, &allowance, &repriced)
	err = cmp.Or(err, projections.FromJSON(void, &d.Void), projections.FromJSON(allowance, &d.Allowance), projections.FromJSON(repriced, &d.Repriced))
	return position, d, err
}

// Get returns one duel.
func Get(r *projections.Reader, id string) (Duel, error) {
	return projections.ReadOne(r, selectDuels+`where s.duel = $1`, scanDuel, id,
		projections.NotFound(duel.Unknown, "there is no duel %q", id))
}

// OfPlayer returns a page of a player's duels, newest first.
func OfPlayer(r *projections.Reader, id player.ID, paging projections.Paging) (projections.Page[Duel], error) {
	return players.History(r, id, "duels", paging,
		selectDuels+`where s.player = $3 and s.position <= $1 order by s.position desc limit $2`, scanDuel)
}

// Open returns the duel that a player is in at now, going by the commits up
// to through, or nil.
func Open(r *projections.Reader, id player.ID, through projections.Cut, now calendar.Instant) (*duel.Started, error) {
	started := &duel.Started{Player: id}
	var allowance string
	var ended bool
	found, err := r.One(`
		select s.duel, s.opponent, s.tier, s.rules, s.allowance, s.expires_at,
			exists (select 1 from duel_ends e where e.duel = s.duel and e.at <= $2 and e.position <= $3)
		from duel_starts s where s.player = $1 and s.at <= $2 and s.position <= $3 order by s.position desc limit 1`,
		[]any{string(id), through.At, through.Position},
		&started.Duel, &started.Opponent, &started.Tier, &started.Rules, &allowance, &started.ExpiresAt, &ended)
	if !found || now >= started.ExpiresAt || ended {
		return nil, err
	}
	return started, json.Unmarshal([]byte(allowance), &started.Allowance)
}

// SeasonWins returns a player's wins against an opponent in a season.
func SeasonWins(r *projections.Reader, id player.ID, opponent ruleset.OpponentID, season string) (wins int, err error) {
	_, err = r.One(`select season_wins from wins where player = $1 and opponent = $2 and season = $3`,
		[]any{string(id), int64(opponent), season}, &wins)
	return wins, err
}
