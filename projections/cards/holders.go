package cards

import (
	"cmp"

	"starledger/aggregates/ledger"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// Holder is a player who owns a card.
type Holder struct {
	Player player.ID `json:"player"`
	Name   *string   `json:"name" doc:"The display name, or null if there is none."`
	Copies int       `json:"copies" doc:"All copies that the player owns, apart from staked ones."`
	Bound  int       `json:"bound" doc:"The copies that can never be traded or staked."`
}

// Holders returns a page of those who own a card, in order of id.
func Holders(r *projections.Reader, card ruleset.CardID, paging projections.Paging) (page projections.Page[Holder], err error) {
	const list = "holders"
	first, err := paging.First(list)
	if err != nil {
		return page, err
	}
	current, err := rules.Current(r)
	if err != nil {
		return page, err
	}
	ever, err := r.One(`select 1 from holdings where card = $1 limit 1`, []any{int64(card)}, new(int))
	if !ever && current.Rules.Card(card) == nil {
		return page, cmp.Or(err, projections.NotFound(ledger.UnknownCard, "the rule set has no card %d, and nobody has ever had one", card))
	}
	return projections.ReadPage(r, list, paging, `
		select h.account, p.name, h.copies, h.bound from holdings h cross join players p
		where h.card = $1 and h.account >= $2 and h.copies > 0 and p.player = h.account and `+players.NotClosed+`
		order by h.account limit $3`,
		[]any{int64(card), first, paging.Rows()}, func(row projections.Row) (key string, h Holder, err error) {
			err = row.Scan(&h.Player, &h.Name, &h.Copies, &h.Bound)
			return string(h.Player), h, err
		})
}
