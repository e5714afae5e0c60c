package pack

import (
	"maps"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// WelcomeOpened reports whether a player has had the welcome pack.
func (p *Packs) WelcomeOpened(id player.ID) bool { return p.held(id).WelcomeOpened }

// OfferAfterMerge decides the commitments of an account that may now be older, or have
// got the welcome pack with another id.
func (p *Packs) OfferAfterMerge(m feature.Moment, id player.ID, since calendar.Instant, gotWelcome bool) (events []commit.Event) {
	held := p.held(id)
	if gotWelcome && held.Welcome != nil {
		events = append(events, p.world.Withdraw(m, held.Welcome))
	}
	held.WelcomeOpened = held.WelcomeOpened || gotWelcome
	_, offered := p.Offer(m, id, since, held)
	return append(events, offered...)
}

// JoinLimits returns the purchases that a merge counts for the new id, by pack.
func (p *Packs) JoinLimits(from, into player.ID, now calendar.Instant) map[string]limits.Tally {
	rules := p.world.Rules()
	return p.world.Quotas.Join(rules, from, into, quotaName(""), func(id string) *ruleset.Quota {
		if sold, err := Find(rules, id); err == nil {
			return sold.Limit
		}
		return nil
	}, now)
}

// SetLimits folds what JoinLimits returned.
func (p *Packs) SetLimits(id player.ID, tallies map[string]limits.Tally) {
	for _, sold := range slices.Sorted(maps.Keys(tallies)) {
		p.world.Quotas.Set(id, quotaName(sold), new(tallies[sold]))
	}
}
