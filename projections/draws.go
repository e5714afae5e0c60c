package projections

import (
	"errors"

	"github.com/go-json-experiment/json"

	"starledger/aggregates/books"
	"starledger/aggregates/calendar"
	"starledger/aggregates/commit"
	"starledger/aggregates/draw"
	"starledger/aggregates/duel"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/starter"
)

// UnknownDraw is the code for a draw that does not exist.
const UnknownDraw commit.Code = "unknown_draw"

var starterDealsTable = newTable("starter_deals",
	"draw text, position bigint, at timestamptz, player text, style text, rules bigint, secret text, cards text", "")

func appendDeal(values []any, c *commit.Commit, e *starter.Dealt) []any {
	var cards []ruleset.CardID
	for _, event := range c.Events {
		if moved, ok := event.(*books.Moved); ok && moved.Cause == e.Draw {
			cards = moved.Cards
		}
	}
	return append(values, e.Draw, c.Position, c.At, string(e.Player), e.Style, int64(c.Rules), e.Secret.String(), toJSON(cards))
}

// Receipt is all that is needed to check a draw. It names no player, since
// anyone may be allowed to read it.
type Receipt struct {
	Draw        string             `json:"draw"`
	Kind        string             `json:"kind" enum:"duel,starter"`
	Rules       int                `json:"rules" doc:"The rule-set version."`
	Commitment  commit.Hash        `json:"commitment"`
	CommittedAt *calendar.Instant  `json:"committed_at" doc:"Null for a starter deck, which has no earlier commitment."`
	Opponent    ruleset.OpponentID `json:"opponent,omitzero"`
	Style       string             `json:"style,omitzero"`
	Guaranteed  []ruleset.CardID   `json:"guaranteed,omitempty" doc:"The cards of a starter deck that were not drawn."`

	RevealedAt *calendar.Instant `json:"revealed_at,omitzero" doc:"This and the fields below appear once the draw is over."`
	Outcome    duel.Outcome      `json:"outcome,omitzero" enum:"win,loss,abandoned,expired"`
	Odds       *duel.Odds        `json:"odds,omitzero" doc:"The pool and adjustments that made the table."`
	Secret     *draw.Secret      `json:"secret,omitzero"`
	PlayerSeed *string           `json:"player_seed,omitzero"`
	Picks      []draw.Pick       `json:"picks,omitzero" doc:"Empty if nothing was drawn."`
}

// Draw returns a draw's receipt. Its tables come from the rule set, and its
// choices are the cards that the player really got.
func (r *Reader) Draw(id string) (Receipt, error) {
	receipt := Receipt{Draw: id}
	for _, fill := range []func(*Receipt) (bool, error){r.duelReceipt, r.starterReceipt} {
		if found, err := fill(&receipt); found || err != nil {
			return receipt, err
		}
	}
	return receipt, notFound(UnknownDraw, "there is no draw %q", id)
}

func (r *Reader) duelReceipt(receipt *Receipt) (bool, error) {
	var commitment, outcome, secret, odds string
	var card int64
	found, err := queryOne(r.ctx, r.q, `
		select s.rules, s.opponent, s.commitment, s.at, e.at, coalesce(e.outcome, ''), coalesce(e.secret, ''),
			e.player_seed, coalesce(e.odds, ''), coalesce(e.card, 0)
		from duel_starts s left join duel_ends e on e.duel = s.duel where s.duel = $1`, []any{receipt.Draw},
		&receipt.Rules, &receipt.Opponent, &commitment, &receipt.CommittedAt, &receipt.RevealedAt, &outcome, &secret,
		&receipt.PlayerSeed, &odds, &card)
	if !found {
		return false, err
	}
	receipt.Kind = "duel"
	if err := receipt.Commitment.UnmarshalText([]byte(commitment)); err != nil || receipt.RevealedAt == nil {
		return true, err
	}
	receipt.Outcome, receipt.Secret, receipt.Picks = duel.Outcome(outcome), &draw.Secret{}, []draw.Pick{}
	if err := receipt.Secret.UnmarshalText([]byte(secret)); err != nil || card == 0 {
		return true, err
	}
	version, err := r.ruleVersion(receipt.Rules)
	if err := errors.Join(err, json.Unmarshal([]byte(odds), &receipt.Odds)); err != nil {
		return true, err
	}
	table := receipt.Odds.Table(version.rules, version.rules.Duels.Opponent(receipt.Opponent))
	receipt.Picks = []draw.Pick{{Table: table, Chosen: card}}
	return true, nil
}

func (r *Reader) starterReceipt(receipt *Receipt) (bool, error) {
	var secret, cards string
	found, err := queryOne(r.ctx, r.q, `select rules, style, at, secret, cards from starter_deals where draw = $1`,
		[]any{receipt.Draw}, &receipt.Rules, &receipt.Style, &receipt.RevealedAt, &secret, &cards)
	if !found {
		return false, err
	}
	var deck []ruleset.CardID
	receipt.Kind, receipt.Secret, receipt.PlayerSeed = "starter", &draw.Secret{}, new("")
	version, err := r.ruleVersion(receipt.Rules)
	if err := errors.Join(err, receipt.Secret.UnmarshalText([]byte(secret)), json.Unmarshal([]byte(cards), &deck)); err != nil {
		return true, err
	}
	style := version.rules.Starter.Style(receipt.Style)
	receipt.Commitment, receipt.Guaranteed = draw.Commitment(*receipt.Secret), style.Guaranteed
	deck = deck[len(style.Guaranteed):]
	_, receipt.Picks = starter.Deal(version.rules.Starter, style, func(table []draw.Entry) draw.Pick {
		chosen := deck[0]
		deck = deck[1:]
		return draw.Pick{Table: table, Chosen: int64(chosen)}
	})
	return true, nil
}
