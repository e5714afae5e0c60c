package projections

import (
	"maps"
	"slices"

	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/player"
)

var playersTable = newTable("players", "player text, name text, registered_at timestamptz",
	"on conflict (player) do update set name = excluded.name")

type playerRow struct {
	name string
	// seenAt is the time of registration, unless the store already has the player.
	seenAt calendar.Instant
}

// playerRows are the players whom a batch registers or names.
type playerRows map[player.ID]playerRow

func (p playerRows) name(c *commit.Commit, id player.ID, name string) {
	row, seen := p[id]
	if !seen {
		row.seenAt = c.At
	}
	row.name = name
	p[id] = row
}

func (p playerRows) values() (values []any) {
	for _, id := range slices.Sorted(maps.Keys(p)) {
		values = append(values, string(id), orNull(p[id].name), p[id].seenAt)
	}
	return values
}

// Player is a player's account.
type Player struct {
	Player       player.ID        `json:"player"`
	Name         *string          `json:"name" doc:"The latest display name, whatever as_of says."`
	RegisteredAt calendar.Instant `json:"registered_at"`
	Stars        int64            `json:"stars" doc:"The stars that can be spent."`
	Staked       int64            `json:"staked" doc:"The stars that are in escrow."`
	Level        int              `json:"level"`
	Freeze       *Freeze          `json:"freeze"`
	Activity     *player.Activity `json:"activity" doc:"What keeps the player busy."`
}

// Freeze is a freeze that is in force. No command freezes a player yet.
type Freeze struct{}

func (r *Reader) findPlayer(id player.ID) (Player, error) {
	p := Player{Player: id}
	found, err := queryOne(r.ctx, r.q, `
		select p.name, p.registered_at, coalesce(a.stars, 0)
		from players p left join accounts a on a.account = p.player where p.player = $1`,
		[]any{string(id)}, &p.Name, &p.RegisteredAt, &p.Stars)
	if err == nil && !found {
		err = notFound(player.Unknown, "there is no player %s", id)
	}
	return p, err
}

// playerRules returns the current rule set, for a read about a player who must exist.
func (r *Reader) playerRules(id player.ID) (ruleVersion, error) {
	if _, err := r.findPlayer(id); err != nil {
		return ruleVersion{}, err
	}
	return r.ruleVersion(0)
}

// Player returns a player as they are now, or as they were at the end of asOf
// if that is not nil.
func (r *Reader) Player(id player.ID, now calendar.Instant, asOf *calendar.Instant) (Player, error) {
	p, err := r.findPlayer(id)
	if err != nil {
		return p, err
	}
	// Without asOf, even a commit that was stamped after now must count.
	through := calendar.Last
	if asOf != nil {
		if through, now = min(*asOf, through), min(now, *asOf); through < p.RegisteredAt {
			return p, notFound(player.Unknown, "player %s was not registered until %s", id, p.RegisteredAt)
		}
		if p.Stars, err = r.starsAt(id, through); err != nil {
			return p, err
		}
	}
	_, err = queryOne(r.ctx, r.q, `select count(*) from wins where player = $1 and story_won_at <= $2`, []any{string(id), through}, &p.Level)
	if err != nil {
		return p, err
	}
	open, err := r.openDuel(id, through, now)
	if open != nil {
		p.Activity = new(open.Activity())
	}
	return p, err
}
