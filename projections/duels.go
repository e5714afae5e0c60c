package projections

import (
	"github.com/go-json-experiment/json"

	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/duel"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

var (
	duelStartsTable = newTable("duel_starts", `duel text, position bigint, at timestamptz, player text, opponent bigint,
		kind text, tier text, rules bigint, allowance text, commitment text, expires_at timestamptz`, "")
	duelEndsTable = newTable("duel_ends", `duel text, position bigint, at timestamptz, player text, outcome text, rank text, axis text,
		secret text, player_seed text, odds text, card bigint, rarity text, stars bigint, stars_withheld bigint`, "")
	winsTable = newTable("wins", "player text, opponent bigint, season text, season_wins bigint, story_won_at timestamptz",
		`on conflict (player, opponent) do update set season = excluded.season, season_wins = excluded.season_wins,
		story_won_at = coalesce(wins.story_won_at, excluded.story_won_at)`)
)

type winsKey struct {
	player   player.ID
	opponent ruleset.OpponentID
}

type winsRow struct {
	last *duel.Ended
	// storyWonAt is the first story win of the batch, or 0.
	storyWonAt calendar.Instant
}

// duelRows are the starts and ends of duels in a batch.
type duelRows struct {
	starts []any
	ends   []any
	wins   map[winsKey]winsRow
}

func (d *duelRows) start(c *commit.Commit, e *duel.Started) {
	d.starts = append(d.starts, e.Duel, c.Position, c.At, string(e.Player), int64(e.Opponent),
		string(e.Kind), string(e.Tier), int64(e.Rules), toJSON(e.Allowance), e.Commitment.String(), e.ExpiresAt)
}

func (d *duelRows) end(c *commit.Commit, e *duel.Ended) {
	var loot duel.Loot
	var odds string
	if e.Loot != nil {
		loot, odds = *e.Loot, toJSON(e.Loot.Odds)
	}
	d.ends = append(d.ends, e.Duel, c.Position, c.At, string(e.Player), string(e.Outcome), orNull(string(e.Rank)), orNull(string(e.Axis)),
		e.Secret.String(), e.PlayerSeed, orNull(odds), orNull(int64(loot.Card)), orNull(string(loot.Rarity)), loot.Stars, loot.Withheld())
	if e.Outcome != duel.Win {
		return
	}
	key := winsKey{e.Player, e.Opponent}
	row := d.wins[key]
	if row.last = e; e.Kind == duel.Story && row.storyWonAt == 0 {
		row.storyWonAt = c.At
	}
	d.wins[key] = row
}

func (d *duelRows) winsValues() (values []any) {
	for key, row := range d.wins {
		values = append(values, string(key.player), int64(key.opponent), row.last.Season, int64(row.last.SeasonWins), orNull(row.storyWonAt))
	}
	return values
}

// openDuel returns the duel that a player is in at now, going by the commits up
// to through, or nil.
func (r *Reader) openDuel(id player.ID, through, now calendar.Instant) (*duel.Started, error) {
	started := &duel.Started{Player: id}
	var allowance string
	var endedAt *calendar.Instant
	found, err := queryOne(r.ctx, r.q, `
		select s.duel, s.opponent, s.tier, s.rules, s.allowance, s.expires_at, (select e.at from duel_ends e where e.duel = s.duel)
		from duel_starts s where s.player = $1 and s.at <= $2 order by s.position desc limit 1`,
		[]any{string(id), through},
		&started.Duel, &started.Opponent, &started.Tier, &started.Rules, &allowance, &started.ExpiresAt, &endedAt)
	if !found || now >= started.ExpiresAt || endedAt != nil && *endedAt <= through {
		return nil, err
	}
	return started, json.Unmarshal([]byte(allowance), &started.Allowance)
}

// seasonWins returns a player's wins against an opponent in a season.
func (r *Reader) seasonWins(id player.ID, opponent ruleset.OpponentID, season string) (int, error) {
	var tally duel.Tally
	_, err := queryOne(r.ctx, r.q, `select season, season_wins from wins where player = $1 and opponent = $2`,
		[]any{string(id), int64(opponent)}, &tally.Season, &tally.Wins)
	return tally.In(season), err
}
