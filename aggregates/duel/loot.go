package duel

import (
	"cmp"
	"iter"
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/ledger"
	"starledger/aggregates/limits"
	"starledger/aggregates/ruleset"
)

// Odds names a pool and its adjustments. With the rule set and the opponent, it
// gives the table of a draw, so events need not repeat the table.
type Odds struct {
	Tier ruleset.Tier     `json:"tier" doc:"The duel's tier: base, repeated or dominated."`
	Pool ruleset.PoolName `json:"pool" doc:"The opponent's pool: SA-POW, SA-TEC or BCD."`
	// Plenty lists, in order, the pool's cards of which the player owns the
	// threshold or more.
	Plenty []ruleset.CardID `json:"plenty,omitempty" doc:"The pool's cards that were less likely, since the player had enough copies."`
	// CardLimits lists the limits whose cards are out of the draw.
	CardLimits []string `json:"card_limits,omitempty" doc:"The ids of the reached limits whose cards were out of the draw."`
}

// OddsFor returns the odds of a player who owns the given copies of each card.
func OddsFor(rules *ruleset.RuleSet, opponent *ruleset.Opponent, tier ruleset.Tier, pool ruleset.PoolName,
	allowance limits.Allowance, copies iter.Seq2[ruleset.CardID, int],
) Odds {
	odds := Odds{Tier: tier, Pool: pool, CardLimits: allowance.CardLimits}
	rule := rules.Duels.Copies
	if rule == nil {
		return odds
	}
	drops := opponent.Drops(tier, pool)
	for card, count := range copies {
		if count >= rule.Threshold && hasCard(drops, card) {
			odds.Plenty = append(odds.Plenty, card)
		}
	}
	slices.Sort(odds.Plenty)
	return odds
}

func hasCard(drops []ruleset.WeightedCard, card ruleset.CardID) bool {
	_, found := slices.BinarySearchFunc(drops, card, func(entry ruleset.WeightedCard, card ruleset.CardID) int {
		return cmp.Compare(entry.Card, card)
	})
	return found
}

// Table returns the weights. The odds that are shown, the draw and its receipt
// all come from here.
func (o Odds) Table(rules *ruleset.RuleSet, opponent *ruleset.Opponent) []draw.Entry {
	var reached []ruleset.Limit
	for _, limit := range rules.Limits {
		if slices.Contains(o.CardLimits, limit.ID) {
			reached = append(reached, limit)
		}
	}
	drops := opponent.Drops(o.Tier, o.Pool)
	table := make([]draw.Entry, 0, len(drops))
	for _, entry := range drops {
		if slices.ContainsFunc(reached, func(l ruleset.Limit) bool { return l.Covers(entry.Card, rules.Card(entry.Card).Rarity) }) {
			continue
		}
		weight := entry.Weight
		if _, plenty := slices.BinarySearch(o.Plenty, entry.Card); !plenty && rules.Duels.Copies != nil {
			weight *= rules.Duels.Copies.Divisor
		}
		table = append(table, draw.Entry{ID: int64(entry.Card), Weight: weight})
	}
	return table
}

// Loot is what a win gave.
type Loot struct {
	Odds Odds `json:"odds" doc:"The pool and adjustments that made the table."`
	// Card is 0 if limits emptied the pool.
	Card   ruleset.CardID `json:"card,omitzero" doc:"The number of the card. Absent if limits emptied the pool."`
	Rarity ruleset.Rarity `json:"rarity,omitzero" doc:"The rarity that the card had then."`
	Stars  int64          `json:"stars" doc:"The stars that were paid."`
	// OverLimit and OverCeiling are the stars that were withheld, because of a
	// limit on stars and because of max_balance.
	OverLimit   int64 `json:"over_limit,omitzero" doc:"The stars that a limit had no room for."`
	OverCeiling int64 `json:"over_ceiling,omitzero" doc:"The stars that max_balance had no room for."`
}

// Withheld returns the stars of the reward that were not paid.
func (l *Loot) Withheld() int64 { return l.OverLimit + l.OverCeiling }

// DrawLoot decides what a win gives, under the rule set that the duel began
// with and for the player's book as it is at the end.
func (s *Started) DrawLoot(rules *ruleset.RuleSet, win *Ended, book ledger.Book) *Loot {
	if !s.Allowance.Rewarded() {
		return nil
	}
	opponent := rules.Duels.Opponent(s.Opponent)
	loot := &Loot{Odds: OddsFor(rules, opponent, s.Tier, ruleset.PoolFor(win.Rank, win.Axis), s.Allowance, book.AllCopies)}
	if table := loot.Odds.Table(rules, opponent); len(table) > 0 {
		loot.Card = ruleset.CardID(draw.New(win.Secret, s.Duel, win.PlayerSeed).Pick(table).Chosen)
		loot.Rarity = rules.Card(loot.Card).Rarity
	}
	due := rules.Duels.Stars.For(win.Rank, win.Axis)
	if s.Allowance.MaxStars > 0 {
		loot.OverLimit = max(0, due-s.Allowance.MaxStars)
	}
	loot.Stars = min(due-loot.OverLimit, book.Room(rules, ledger.Stars))
	loot.OverCeiling = due - loot.OverLimit - loot.Stars
	return loot
}

// Reward returns what limits count of a duel that ended at an instant with loot.
func (l *Loot) Reward(at calendar.Instant) limits.Reward {
	return limits.Reward{At: at, Times: 1, Card: l.Card, Rarity: l.Rarity, Stars: l.Stars}
}

// goods returns what the loot pays. A nil loot pays nothing.
func (l *Loot) goods() []ledger.Quantity {
	switch {
	case l == nil:
		return nil
	case l.Card == 0:
		return ledger.Bundle(l.Stars)
	}
	return ledger.Bundle(l.Stars, l.Card)
}
