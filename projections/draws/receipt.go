package draws

import (
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ruleset"
)

// Header is what both forms of a receipt have. It names no player, since anyone may
// be allowed to read it.
type Header struct {
	Draw        string             `json:"draw" doc:"The id of the draw."`
	Kind        string             `json:"kind" enum:"duel,starter,welcome,pack,wager" doc:"What the draw is for."`
	Rules       int                `json:"rules,omitzero" doc:"The rule-set version. A pack has none until it is opened."`
	Commitment  commit.Hash        `json:"commitment" doc:"SHA-256 of the draw's secret."`
	CommittedAt *calendar.Instant  `json:"committed_at" doc:"Null for a starter deck, and for the random wager of a start-match: they have no earlier commitment."`
	Opponent    ruleset.OpponentID `json:"opponent,omitzero" doc:"For a duel, the opponent's number."`
	Style       string             `json:"style,omitzero" doc:"For a starter deck, the id of its style."`
	Pack        string             `json:"pack,omitzero" doc:"The id of a shop pack."`
	Guaranteed  []ruleset.CardID   `json:"guaranteed,omitempty" doc:"The cards of a starter deck that were not drawn."`

	Rarities  []ruleset.Rarity `json:"rarities,omitempty" doc:"The name of each id of a rarity. It is left out of a pack with the usual three, and no guarantee or pity."`
	Guarantee ruleset.Rarity   `json:"guarantee,omitzero" doc:"The pack had to hold a card of this rarity or a better one."`
	Pity      *Pity            `json:"pity,omitzero" doc:"For an opened pack that has a pity, the counter that applied."`

	RevealedAt *calendar.Instant `json:"revealed_at,omitzero" doc:"When the secret became known. Absent until the draw is over."`
	Outcome    duel.Outcome      `json:"outcome,omitzero" enum:"win,loss,abandoned,expired,cancelled,drawn,withdrawn" doc:"How it ended. A starter deck has none."`
	Odds       *duel.Odds        `json:"odds,omitzero" doc:"The pool and adjustments that made the table, or that left it empty."`
	Secret     *draw.Secret      `json:"secret,omitzero" doc:"The secret, in hex. Absent until the draw is over."`
	PlayerSeed *string           `json:"player_seed,omitzero" doc:"What the player added, or empty. Absent until the draw is over."`

	Rank      ruleset.Rank      `json:"rank,omitzero" enum:"S,A,B,C,D" doc:"For a duel that was won, the rank that the game reported."`
	Axis      ruleset.Axis      `json:"axis,omitzero" enum:"POW,TEC" doc:"For a duel that was won, the axis that the game reported."`
	BlockedBy []string          `json:"blocked_by,omitempty" doc:"For a win that paid nothing, the ids of the limits that were reached."`
	VoidedAt  *calendar.Instant `json:"voided_at,omitzero" doc:"When the duel was voided, if it was. That does not change its draw."`
	// Legend has only the cards that the player got.
	ruleset.Legend
}

// Pity is a pack's pity, with what is needed to check the counter that applied.
type Pity struct {
	ruleset.Pity
	Count    int    `json:"count" doc:"How many of the pack the player had opened in a row without that rarity, before this one."`
	Previous string `json:"previous,omitzero" doc:"The draw of the player's pack that was counted before this one. The first has none."`
}

// CompactReceipt is all that is needed to check a draw.
type CompactReceipt struct {
	Header
	CompactPicks
}

// NameCards fills the legend.
func (r *CompactReceipt) NameCards(known ruleset.Known) {
	cards := slices.Clone(r.Guaranteed)
	isPack := draw.Kind(r.Kind) == draw.Pack || draw.Kind(r.Kind) == draw.Welcome
	for i, pick := range r.Picks {
		// In a pack, every other pick is of a rarity.
		if !isPack || i%2 == 1 {
			cards = append(cards, ruleset.CardID(pick.Chosen))
		}
	}
	r.TextIDs = map[ruleset.CardID]string{}
	for _, card := range cards {
		if text := known.TextID(card); text != "" {
			r.TextIDs[card] = text
		}
	}
}

// Receipt is the full form, in which each pick has its own table.
type Receipt struct {
	Header
	Picks []draw.Pick `json:"picks,omitzero" doc:"The choices, in order. Absent until the draw is over, and empty if nothing was drawn."`
}

// Full returns the full form. It can be a thousand times larger, so ask Sizes first.
func (r CompactReceipt) Full() Receipt { return Receipt{Header: r.Header, Picks: r.expand()} }
