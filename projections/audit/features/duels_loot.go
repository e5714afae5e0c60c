package features

import (
	"cmp"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/ruleset"
)

// payLoot works out and posts the reward of a win.
func (f *duels) payLoot(d *openDuel, won *duel.Ended) *duel.Loot {
	p, v, allowance := d.Players[0], d.Version, d.started.Allowance
	loot := &duel.Loot{Odds: duel.Odds{Tier: d.started.Tier, Pool: ruleset.PoolFor(won.Rank, won.Axis), CardLimits: allowance.CardLimits}}
	terms := ledger.Terms{Kind: ledger.DuelReward, Cause: d.ID}
	if table := f.lootTable(d, &loot.Odds); len(table) > 0 {
		loot.Card = ruleset.CardID(dice(won.Secret, d.ID, won.PlayerSeed).Pick(table).Chosen)
		loot.Rarity = v.NeedsCard(loot.Card).Rarity
		f.Books.Post(ledger.Rewards, p.Account(), ledger.Card(loot.Card), 1, terms)
	}
	pay := *cmp.Or(d.started.Repriced, new(payOf(v)))
	stars := pay.Stars.For(won.Rank, won.Axis)
	if most := allowance.MaxStars; most > 0 && stars > most {
		stars, loot.OverLimit = most, stars-most
	}
	loot.Stars = min(stars, max(0, pay.MaxBalance-p.Holding(ledger.Stars).Owned()))
	loot.OverCeiling = stars - loot.Stars
	f.Books.Post(ledger.Rewards, p.Account(), ledger.Stars, loot.Stars, terms)
	f.limits.add(p, gain{origin{at: f.At, card: loot.Card, rarity: loot.Rarity}, amounts{times: 1, stars: loot.Stars}})
	return loot
}

// lootTable returns the weights for the player's book as it is, and notes the
// cards that they have plenty of. It is good until the next call.
func (f *duels) lootTable(d *openDuel, odds *duel.Odds) []draw.Entry {
	v, owned := d.Version, d.Players[0].Cards()
	var reached []*ruleset.Limit
	for i := range v.Limits {
		if slices.Contains(odds.CardLimits, v.Limits[i].ID) {
			reached = append(reached, &v.Limits[i])
		}
	}
	f.table = f.table[:0]
	for _, entry := range opponentOf(v, d.started.Opponent).Drops(odds.Tier, odds.Pool) {
		for len(owned) > 0 && owned[0].Asset.Card < entry.Card {
			owned = owned[1:]
		}
		switch rule := v.Duels.Copies; {
		case rule == nil:
		case len(owned) > 0 && owned[0].Asset.Card == entry.Card && owned[0].Amount >= int64(rule.Threshold):
			odds.Plenty = append(odds.Plenty, entry.Card)
		default:
			entry.Weight *= rule.Divisor
		}
		if !slices.ContainsFunc(reached, func(l *ruleset.Limit) bool { return l.Covers(entry.Card, v.NeedsCard(entry.Card).Rarity) }) {
			f.table = append(f.table, draw.Entry{ID: int64(entry.Card), Weight: entry.Weight})
		}
	}
	return f.table
}

func sameLoot(a, b *duel.Loot) bool {
	return a != nil && b != nil &&
		a.Card == b.Card && a.Rarity == b.Rarity &&
		a.Stars == b.Stars && a.OverLimit == b.OverLimit && a.OverCeiling == b.OverCeiling &&
		a.Odds.Tier == b.Odds.Tier && a.Odds.Pool == b.Odds.Pool &&
		slices.Equal(a.Odds.Plenty, b.Odds.Plenty) && slices.Equal(a.Odds.CardLimits, b.Odds.CardLimits)
}
