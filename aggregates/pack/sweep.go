package pack

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

// sweepPlayers is how many players one commit of a sweep covers. Each may need four events.
const sweepPlayers = 250

// sweep is how far a walk over all players has come.
type sweep struct {
	Running bool
	Next    player.ID
	// Restores counts the sweeps that called for all commitments to be replaced.
	Restores int
}

func (p *Packs) foldSweepStarted(e *SweepStarted) {
	p.sweep.Value.Running, p.sweep.Value.Next = true, ""
	if e.Replace {
		p.sweep.Value.Restores++
	}
}

func (p *Packs) foldSwept(e *Swept) {
	p.sweep.Value.Running, p.sweep.Value.Next = e.Next != "", player.ID(e.Next)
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

// NextSweepStep returns the next step of a sweep that is under way, which is due at once.
func (p *Packs) NextSweepStep() (feature.Deadline, bool) {
	return feature.Deadline{At: p.world.At, Kind: sweepGoesOn}, p.sweep.Value.Running
}

// SweepStepOf returns a step for one player alone, if a sweep has yet to bring them something.
func (p *Packs) SweepStepOf(id player.ID, now calendar.Instant) (feature.Deadline, bool) {
	if !p.sweep.Value.Running {
		return feature.Deadline{}, false
	}
	account, exists := p.world.Roster.Players.Get(id)
	if !exists || p.world.Roster.Closure(id) != nil {
		return feature.Deadline{}, false
	}
	held := p.held(id)
	behind := p.outdated(held) || p.lacksWelcome(held, account.Since, now) || p.lacksShop(held)
	return feature.Deadline{At: now, Kind: sweepGoesOn, ID: string(id)}, behind
}

// outdated reports whether a player holds commitments from before the last restore.
func (p *Packs) outdated(held Held) bool {
	return held.Restores != p.sweep.Value.Restores && (held.Welcome != nil || held.Shop != nil)
}

// sweepOn decides the next step of the walk over all players, or that of one player ahead of it.
func (p *Packs) sweepOn(m feature.Moment, due feature.Deadline) (events []commit.Event) {
	if id := player.ID(due.ID); id != "" {
		account, _ := p.world.Roster.Players.Get(id)
		return p.renew(m, id, account.Since)
	}
	visited := 0
	for id, account := range p.world.Roster.Players.From(p.sweep.Value.Next) {
		if visited == sweepPlayers {
			return append(events, &Swept{Next: string(id)})
		}
		visited++
		if p.world.Roster.Closure(id) == nil {
			events = append(events, p.renew(m, id, account.Since)...)
		}
	}
	return append(events, &Swept{})
}

// renew decides to withdraw a player's outdated commitments, and to make those that they then lack.
func (p *Packs) renew(m feature.Moment, id player.ID, since calendar.Instant) (events []commit.Event) {
	held := p.held(id)
	if p.outdated(held) {
		events = p.WithdrawAll(m, id)
		held.Welcome, held.Shop = nil, nil
	}
	_, offered := p.Offer(m, id, since, held)
	return append(events, offered...)
}
