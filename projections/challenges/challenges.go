// Package challenges is the view of players' invitations to a match.
package challenges

import (
	"cmp"
	_ "embed"

	"starledger/aggregates/challenge"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
)

//go:embed schema.sql
var schema string

//go:embed schema_2.sql
var schema2 string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: schema2}, Fold: fold}

var challengesTable = projections.NewTable("challenges", `id text, position bigint, at timestamptz, expires_at timestamptz,
	challenger text, target text, proposal text, card bigint, draw text, rematch_of text`, "")

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *challenge.Sent:
			send(b, c, e)
		case *challenge.Ended:
			b.Exec(challengesTable, `update challenges set outcome = $1, ended_at = $2 where id = $3`, string(e.Outcome), c.At, e.Challenge)
		}
	}
}

func send(b *projections.Batch, c *commit.Commit, e *challenge.Sent) {
	var drawID string
	for _, event := range c.Events {
		if committed, ok := event.(*draw.Committed); ok {
			drawID = committed.Draw
		}
	}
	b.Add(challengesTable, e.Challenge, c.Position, c.At, e.ExpiresAt, string(e.Challenger), string(e.Target),
		projections.ToJSON(e.Proposal), projections.OrNull(int64(e.Card)), projections.OrNull(drawID), projections.OrNull(e.RematchOf))
}

// Challenge is one player's invitation of another.
type Challenge struct {
	Challenge  string    `json:"challenge" doc:"The id of the challenge."`
	Challenger player.ID `json:"challenger" doc:"The player who asked for the match."`
	Target     player.ID `json:"target" doc:"The player who was asked."`
	match.Proposal
	Card      ruleset.CardID   `json:"card,omitzero" doc:"The challenger's stake, in a wager of chosen cards."`
	Draw      string           `json:"draw,omitzero" doc:"The draw of a random wager."`
	RematchOf string           `json:"rematch_of,omitzero" doc:"The id of the match before, for a rematch."`
	SentAt    calendar.Instant `json:"sent_at" doc:"When it was sent."`
	ExpiresAt calendar.Instant `json:"expires_at" doc:"When it ends if nobody answers it."`
	Status    string           `json:"status" enum:"open,accepted,declined,replaced,expired,cancelled" doc:"If not open, how it ended."`
}

const selectChallenges = `
	select id, challenger, target, proposal, coalesce(card, 0), coalesce(draw, ''), coalesce(rematch_of, ''), at,
	expires_at, coalesce(outcome, 'open')
	from challenges `

func scanChallenge(row projections.Row, c *Challenge) error {
	var proposal string
	err := row.Scan(&c.Challenge, &c.Challenger, &c.Target, &proposal, &c.Card, &c.Draw, &c.RematchOf, &c.SentAt, &c.ExpiresAt, &c.Status)
	return cmp.Or(err, projections.FromJSON(proposal, &c.Proposal))
}

// Get returns one challenge.
func Get(r *projections.Reader, id string) (Challenge, error) {
	found, err := projections.ReadAll(r, selectChallenges+`where id = $1`, scanChallenge, id)
	if len(found) == 0 {
		return Challenge{}, cmp.Or(err, projections.NotFound("unknown_challenge", "there is no challenge %q", id))
	}
	return found[0], err
}

// ChallengeMenu is what a game's challenge menu shows a player.
type ChallengeMenu struct {
	Received      *Challenge        `json:"received" doc:"The challenge that the player holds, or null."`
	Sent          []Challenge       `json:"sent" doc:"Those that still stand, newest first."`
	Ticks         int               `json:"ticks" doc:"The speed of the player's last challenge, or else the default."`
	BestOf        int               `json:"best_of" doc:"The format of the player's last challenge, or else the default."`
	CooldownUntil *calendar.Instant `json:"cooldown_until" doc:"Null if the player may challenge now."`
}

// Menu returns a player's standing challenges, and their last choices.
func Menu(r *projections.Reader, id player.ID, now calendar.Instant) (menu ChallengeMenu, err error) {
	current, err := players.Rules(r, id, projections.Present)
	if err != nil {
		return menu, err
	}
	received, receivedErr := projections.ReadAll(r, selectChallenges+`where target = $1 and outcome is null and expires_at > $2`,
		scanChallenge, string(id), now)
	sent, sentErr := projections.ReadAll(r,
		selectChallenges+`where challenger = $1 and outcome is null and expires_at > $2 order by position desc`,
		scanChallenge, string(id), now)
	last, err := projections.ReadAll(r, selectChallenges+`where challenger = $1 order by position desc limit 1`, scanChallenge, string(id))
	settings := cmp.Or(current.Rules.Matches, &ruleset.Matches{})
	menu = ChallengeMenu{Sent: sent, Ticks: settings.DefaultTicks, BestOf: settings.DefaultFormat}
	if len(received) > 0 {
		menu.Received = &received[0]
	}
	if len(last) > 0 {
		menu.Ticks, menu.BestOf = last[0].Ticks, last[0].BestOf
		if rested := last[0].SentAt.Add(settings.ChallengeCooldown); now < rested {
			menu.CooldownUntil = &rested
		}
	}
	return menu, cmp.Or(receivedErr, sentErr, err)
}
