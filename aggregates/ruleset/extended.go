package ruleset

import "slices"

// Extended reports whether the rule set uses anything that builds of the log's first
// format do not know, and would silently play without.
func (r *RuleSet) Extended() bool {
	return len(r.Currencies) > 0 || len(r.OwnRarities) > 0 || len(r.Exchanges) > 0 || r.Deck != nil ||
		(r.Stars != nil && r.Stars.Transferable) ||
		(r.WelcomePack != nil && r.WelcomePack.Guarantee != "") ||
		(r.Trades != nil && r.Trades.extended()) ||
		r.Snapshots != nil ||
		len(r.Hidden) > 0 ||
		(r.Starter != nil && r.Starter.WaitForStyle) ||
		(r.Matches != nil && r.Matches.extended()) ||
		(r.Freeze != nil && hasSubcommand(r.Freeze.AllowedCommands)) ||
		slices.ContainsFunc(r.Ladders, Ladder.extended) ||
		slices.ContainsFunc(r.ShopPacks(), ShopPack.extended) ||
		slices.ContainsFunc(r.Cards, func(c Card) bool { return c.TextID != "" })
}

func (m *Matches) extended() bool {
	return m.MinTicks != 0 || m.MaxTicks != 0 || m.HoldArena || hasSubcommand(m.AllowedCommands)
}

func (l Ladder) extended() bool {
	return l.MinMatches != 0 || l.IdlePeriod != 0 || l.RateDraws || len(l.Prizes) > 0
}

// The amounts in other currencies and the weights of own rarities need no mention
// below, since they come only with Currencies and OwnRarities.

func (t *Trades) extended() bool { return t.MaxCards != 0 || len(t.Currencies) > 0 }

func (p ShopPack) extended() bool {
	return p.Guarantee != "" || p.Pity != nil || p.Limit != nil || p.Availability != Availability{}
}
