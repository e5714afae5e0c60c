package packs

import (
	"cmp"
	"errors"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/limits"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections"
	"starledger/projections/draws"
	"starledger/projections/players"
	"starledger/projections/rules"
)

// PlayerPacks are the commitments that a player holds, and how they stand with each shop pack.
type PlayerPacks struct {
	Welcome     string           `json:"welcome" enum:"offered,opened,not_offered,expired" doc:"Whether the welcome pack can be opened now."`
	WelcomePack *draw.Promise    `json:"welcome_pack" doc:"Null unless the welcome pack is offered."`
	OpenUntil   calendar.Instant `json:"open_until,omitzero" doc:"When that offer ends."`
	NextPack    *draw.Promise    `json:"next_pack" doc:"The commitment for the next shop pack, or null if the shop has none."`
	Items       []PackStanding   `json:"items" doc:"The shop's packs."`
}

// PackStanding is how a player stands with one shop pack.
type PackStanding struct {
	ID     string            `json:"id" doc:"The id to buy the pack by."`
	OnSale bool              `json:"on_sale" doc:"It is within the pack's sale window."`
	Pity   *pack.Progress    `json:"pity,omitzero" doc:"The player's pity counter, if the pack has a pity."`
	Limit  *limits.QuotaLeft `json:"limit,omitzero" doc:"What is left of the purchase limit, if the pack has one."`
}

// OfPlayer returns what a player can open now.
func OfPlayer(r *projections.Reader, id player.ID, now calendar.Instant) (packs PlayerPacks, err error) {
	p, err := players.Find(r, id)
	current, rulesErr := rules.Current(r)
	if err = cmp.Or(err, rulesErr); err != nil {
		return packs, err
	}
	if p.Standing.Closed() {
		return PlayerPacks{Welcome: "not_offered"}, nil
	}
	welcome, opened, err := draws.LastCommitment(r, id, draw.Welcome)
	if err == nil && !opened {
		opened, err = players.HadWelcomePack(r, id)
	}
	if err != nil {
		return packs, err
	}
	refusal, _ := errors.AsType[*commit.Refusal](pack.CanOpen(current.Rules.WelcomePack, id, p.CreatedAt, now))
	switch {
	case opened:
		packs.Welcome = "opened"
	case refusal == nil:
		packs = PlayerPacks{Welcome: "offered", WelcomePack: welcome, OpenUntil: current.Rules.WelcomePack.Closes()}
	case refusal.Code == pack.Expired:
		packs.Welcome = "expired"
	default:
		packs.Welcome = "not_offered"
	}
	if len(current.Rules.ShopPacks()) == 0 {
		return packs, nil
	}
	if packs.NextPack, _, err = draws.LastCommitment(r, id, draw.Pack); err != nil {
		return packs, err
	}
	packs.Items, err = standings(r, current.Rules, id, now)
	return packs, err
}

func standings(r *projections.Reader, rules *ruleset.RuleSet, id player.ID, now calendar.Instant) (items []PackStanding, _ error) {
	for _, sold := range rules.ShopPacks() {
		item := PackStanding{ID: sold.ID, OnSale: sold.OpenAt(now)}
		if sold.Pity != nil {
			count, err := draws.PityCounter(r, id, sold.ID)
			if err != nil {
				return nil, err
			}
			item.Pity = pack.ProgressOf(sold.Pity, count)
		}
		if sold.Limit != nil {
			bought, err := draws.Bought(r, id, sold.ID)
			if err != nil {
				return nil, err
			}
			item.Limit = new(bought.Standing(rules, *sold.Limit, now))
		}
		items = append(items, item)
	}
	return items, nil
}
