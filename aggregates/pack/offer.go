package pack

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// sweepPlayers is how many players one commit of a sweep covers. Each may need four events.
const sweepPlayers = 250

// Offer decides the commitments that an account of some date lacks, and returns
// all that it then holds.
func (p *Packs) Offer(m feature.Moment, id player.ID, since calendar.Instant, held Held) (_ Held, events []commit.Event) {
	rules := p.world.Rules()
	if held.Welcome == nil && !held.WelcomeOpened && Awaits(rules.WelcomePack, since, m.Now) {
		held.Welcome = p.world.CommitTo(m, draw.Welcome, id)
		events = append(events, held.Welcome)
	}
	if held.Shop == nil && len(rules.ShopPacks()) > 0 {
		held.Shop = p.world.CommitTo(m, draw.Pack, id)
		events = append(events, held.Shop)
	}
	return held, events
}

// WithdrawAll decides to reveal the commitments of a player who will open no more packs.
func (p *Packs) WithdrawAll(m feature.Moment, id player.ID) (events []commit.Event) {
	held := p.held(id)
	for _, committed := range []*draw.Committed{held.Welcome, held.Shop} {
		if committed != nil {
			events = append(events, p.world.Withdraw(m, committed))
		}
	}
	return events
}

// NeedsSweep reports whether the next rule set offers a pack to players who may hold
// no commitment for it.
func (p *Packs) NeedsSweep(next *ruleset.RuleSet, now calendar.Instant) bool {
	current := p.world.Rules()
	newShop := len(current.ShopPacks()) == 0 && len(next.ShopPacks()) > 0
	newWelcome := Awaits(next.WelcomePack, 0, now) &&
		(!Awaits(current.WelcomePack, 0, now) || current.WelcomePack.Until < next.WelcomePack.Until)
	return p.world.Roster.Players.Len() > 0 && (newShop || newWelcome)
}

// due returns the next step of a sweep, which is due at once, or the closing of the
// welcome pack. A closing that is due goes first.
func (p *Packs) due() (feature.Deadline, bool) {
	sweeping, now := p.sweep.Value.Running, p.world.At
	if p.welcome.Value.Open {
		closes := now
		if offered := p.world.Rules().WelcomePack; offered != nil {
			closes = offered.Closes()
		}
		if !sweeping || closes <= now {
			return feature.Deadline{At: closes, Kind: welcomeCloses}, true
		}
	}
	return feature.Deadline{At: now, Kind: sweepGoesOn}, sweeping
}

func closeWelcome(feature.Moment, feature.Deadline) []commit.Event {
	return []commit.Event{&WelcomeClosed{}}
}

// sweepOn decides the next step of the walk over all players.
func (p *Packs) sweepOn(m feature.Moment, _ feature.Deadline) (events []commit.Event) {
	visited := 0
	for id, account := range p.world.Roster.Players.From(p.sweep.Value.Next) {
		if visited == sweepPlayers {
			return append(events, &Swept{Next: string(id)})
		}
		visited++
		if p.world.Roster.Closure(id) != nil {
			continue
		}
		held := p.held(id)
		for _, committed := range []**draw.Committed{&held.Welcome, &held.Shop} {
			if p.sweep.Value.Replace && *committed != nil {
				events = append(events, p.world.Withdraw(m, *committed))
				*committed = nil
			}
		}
		_, offered := p.Offer(m, id, account.Since, held)
		events = append(events, offered...)
	}
	return append(events, &Swept{})
}
