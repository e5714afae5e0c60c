// Package draws is the view of commitments and reveals, and of what packs count for each
// player. It answers the receipt of any draw.
package draws

import (
	_ "embed"

	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/merge"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/starter"
	"starledger/aggregates/wager"
	"starledger/projections"
	"starledger/projections/cards"
)

//go:embed schema.sql
var schema string

// View declares the tables and their fold.
var View = projections.View{Migrations: projections.Migrations{1: schema, 2: packsSchema}, Fold: fold}

var (
	starterDealsTable = projections.NewTable("starter_deals",
		"draw text, position bigint, at timestamptz, player text, style text, rules bigint, secret text, cards text", "")
	commitmentsTable = projections.NewTable("commitments",
		"draw text, position bigint, at timestamptz, kind text, player text, commitment text, master_key text", "")
	revealsTable = projections.NewTable("reveals", `draw text, position bigint, at timestamptz, kind text, outcome text, rules bigint,
		secret text, player_seed text, pack text, drawn text`, "")
	welcomeClosingsTable = projections.NewTable("welcome_closings", "position bigint, at timestamptz", "")
)

// The outcomes of the draws that are not duels.
const (
	drawMade      = "drawn"
	drawWithdrawn = "withdrawn"
)

func fold(b *projections.Batch) {
	for c, event := range b.Events() {
		switch e := event.(type) {
		case *starter.Dealt:
			b.Add(starterDealsTable, e.Draw, c.Position, c.At, string(e.Player), e.Style, int64(c.Rules),
				e.Secret.String(), projections.ToJSON(cards.StarterDeck(c, e)))
		case *draw.Committed:
			b.Add(commitmentsTable, e.Draw, c.Position, c.At, string(e.Kind), string(e.Player), e.Commitment.String(), e.MasterKey)
		case *draw.Withdrawn:
			addReveal(b, c, e.Draw, reveal{kind: e.Kind, outcome: drawWithdrawn, secret: e.Secret})
		case *limits.Reset:
			if e.Pack != "" {
				b.Set(limitsTable, string(e.Player)+" "+e.Pack, string(e.Player), e.Pack, e.Since, int64(0))
			}
		case *pack.Opened:
			addReveal(b, c, e.Draw, reveal{
				kind: e.Kind, outcome: drawMade, secret: e.Secret, seed: e.PlayerSeed, pack: e.Pack, drawn: projections.ToJSON(e.Cards),
			})
			addCounts(b, c, e)
		case *wager.Drawn:
			addReveal(b, c, e.Draw, reveal{
				kind: draw.Wager, outcome: drawMade, secret: e.Secret, seed: e.PlayerSeed, drawn: projections.ToJSON(e.Picks),
			})
		case *merge.Carried:
			for sold, tally := range e.PackLimits {
				setBought(b, e.Into, sold, tally)
			}
		case *pack.WelcomeClosed:
			b.Add(welcomeClosingsTable, c.Position, c.At)
		}
	}
}

// reveal is the end of a pack's or a wager's draw.
type reveal struct {
	kind       draw.Kind
	outcome    string
	secret     draw.Secret
	seed, pack string
	// drawn is JSON: a pack's cards, or a wager's picks.
	drawn string
}

func addReveal(b *projections.Batch, c *commit.Commit, id string, r reveal) {
	b.Add(revealsTable, id, c.Position, c.At, string(r.kind), r.outcome, int64(c.Rules), r.secret.String(), r.seed, r.pack, r.drawn)
}

// LastCommitment returns a player's latest commitment of a kind, or nil, and whether it was drawn.
func LastCommitment(r *projections.Reader, id player.ID, kind draw.Kind) (_ *draw.Promise, drawn bool, err error) {
	var promise draw.Promise
	var commitment, outcome string
	found, err := r.One(`
		select c.draw, c.commitment, coalesce(v.outcome, '') from commitments c left join reveals v on v.draw = c.draw
		where c.player = $1 and c.kind = $2 order by c.position desc limit 1`,
		[]any{string(id), string(kind)}, &promise.Draw, &commitment, &outcome)
	if !found {
		return nil, false, err
	}
	return &promise, outcome == drawMade, promise.Commitment.UnmarshalText([]byte(commitment))
}
