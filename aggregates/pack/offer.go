package pack

import (
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/player"
)

func (p *Packs) lacksWelcome(held Held, since, now calendar.Instant) bool {
	return held.Welcome == nil && !held.WelcomeOpened && Awaits(p.world.Rules().WelcomePack, since, now)
}

func (p *Packs) lacksShop(held Held) bool {
	return held.Shop == nil && len(p.world.Rules().ShopPacks()) > 0
}

// Offer decides the commitments that an account of some date lacks, and returns
// all that it then holds.
func (p *Packs) Offer(m feature.Moment, id player.ID, since calendar.Instant, held Held) (_ Held, events []commit.Event) {
	if p.lacksWelcome(held, since, m.Now) {
		held.Welcome = p.world.CommitTo(m, draw.Welcome, id)
		events = append(events, held.Welcome)
	}
	if p.lacksShop(held) {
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

// Closing returns the end of the welcome draws that are open, if any may be.
func (p *Packs) Closing() (feature.Deadline, bool) {
	if !p.welcome.Value.Open {
		return feature.Deadline{}, false
	}
	closes := p.world.At
	if offered := p.world.Rules().WelcomePack; offered != nil {
		closes = offered.Closes()
	}
	return feature.Deadline{At: closes, Kind: welcomeCloses}, true
}

func closeWelcome(feature.Moment, feature.Deadline) []commit.Event {
	return []commit.Event{&WelcomeClosed{}}
}
