package traces

import (
	"cmp"
	"slices"

	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/balances"
)

// Holding is traced goods at the end of their trail.
type Holding struct {
	Player  player.ID `json:"player" doc:"The last player whom they reached."`
	Asset   string    `json:"asset" example:"card:35" doc:"A currency's id, or card: and a card's number."`
	Traced  int64     `json:"traced" doc:"How much reached the player, and was neither handed on nor taken back."`
	Balance int64     `json:"balance" doc:"How much of the asset the player has now. If it is less than traced, the rest was spent or is staked."`
}

// NamedCard implements ruleset.CardNamer.
func (h Holding) NamedCard() ruleset.CardID { return balances.ParseAsset(h.Asset).Card }

// holdings sums up the lots that are left.
func (t *tracer) holdings() (held []Holding, err error) {
	for key, lots := range t.lots {
		h := Holding{Player: key.holder, Asset: key.asset}
		for _, l := range lots {
			h.Traced += l.amount
		}
		// All that a trace's own player gives is traced, so their lots are never used up.
		if h.Traced == 0 || h.Player == t.query.Player {
			continue
		}
		_, err := t.One(`select amount from balances where account = $1 and asset = $2`, []any{string(h.Player), h.Asset}, &h.Balance)
		if err != nil {
			return nil, err
		}
		held = append(held, h)
	}
	slices.SortFunc(held, func(a, b Holding) int { return cmp.Or(cmp.Compare(a.Player, b.Player), cmp.Compare(a.Asset, b.Asset)) })
	return held, nil
}
