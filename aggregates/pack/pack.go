// Package pack owns the welcome pack and the shop's packs: how one is filled,
// and the commitments that players hold for those that they have yet to open.
package pack

import (
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
)

// Packs is the feature: the commitments that players hold, and their pity counters.
type Packs struct {
	world   *feature.World
	players table.Packed[player.ID, Held]
	// counters has a row for each player and pack with a pity that they have bought.
	counters table.Packed[string, count]
	welcome  table.Cell[welcome]
	sweep    table.Cell[sweep]
}

// welcome is how the welcome pack stands for all players.
type welcome struct {
	// Closings counts the WelcomeClosed events.
	Closings int
	// Open is true if a welcome draw was committed to since the last of them.
	Open bool
}

// The kinds of deadline. Those of one instant go in the order of these names, so a closing is first.
const (
	welcomeCloses feature.Kind = "closing"
	sweepGoesOn   feature.Kind = "sweep"
)

// Declare registers the feature.
func (p *Packs) Declare(world *feature.World) feature.Declaration {
	p.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "draws", ForServers: true, Fold: feature.Checked(p.foldCommitted)},
			{Topic: "draws", ForServers: true, Fold: feature.Checked(p.foldWithdrawn)},
			{Topic: "draws", ForServers: true, Fold: feature.On(p.foldWelcomeClosed)},
			{Topic: "draws", ForServers: true, Fold: feature.On(p.foldSweepStarted)},
			{Topic: "draws", ForServers: true, Fold: feature.On(p.foldSwept)},
			{Topic: "purchases", ForServers: true, Fold: feature.Checked(p.foldOpened)},
		},
		Follows: []feature.Fold{feature.On(p.foldImported)},
		Tables:  []table.Saver{&p.players, &p.counters, &p.welcome, &p.sweep},
		Ends:    feature.Ends{welcomeCloses: closeWelcome, sweepGoesOn: p.sweepOn},
	}
}

// held returns a player's commitments that are still open.
func (p *Packs) held(id player.ID) Held {
	held, _ := p.players.Get(id)
	if closings := p.welcome.Value.Closings; held.Closings != closings {
		held.Welcome, held.Closings = nil, closings
	}
	return held
}

// foldCommitted leaves a wager's commitment to its challenge.
func (p *Packs) foldCommitted(e *draw.Committed) error {
	if e.Kind == draw.Wager {
		return nil
	}
	held := p.held(e.Player)
	slot := held.slot(e.Kind)
	if *slot != nil {
		return fmt.Errorf("%s gets %s while holding %s", e.Player, e.Draw, (*slot).Draw)
	}
	*slot = e
	held.Restores = p.sweep.Value.Restores
	p.players.Set(e.Player, held)
	p.welcome.Value.Open = p.welcome.Value.Open || e.Kind == draw.Welcome
	return nil
}

func (p *Packs) foldWithdrawn(e *draw.Withdrawn) error {
	if e.Kind == draw.Wager {
		return nil
	}
	return p.reveal(e.Player, e.Kind, e.Draw, e.Secret)
}

// reveal ends a player's commitment, whose secret is now known.
func (p *Packs) reveal(id player.ID, kind draw.Kind, drawID string, secret draw.Secret) error {
	held := p.held(id)
	slot := held.slot(kind)
	if !(*slot).Reveals(drawID, secret) {
		return fmt.Errorf("%s holds no commitment to the secret of %s", id, drawID)
	}
	*slot = nil
	p.players.Set(id, held)
	return nil
}

func (p *Packs) foldOpened(e *Opened) error {
	if e.Kind == draw.Welcome {
		p.MarkWelcomeOpened(e.Player)
	}
	if err := p.foldCounter(e); err != nil {
		return err
	}
	p.world.Quotas.Set(e.Player, quotaName(e.Pack), e.Limit)
	return p.reveal(e.Player, e.Kind, e.Draw, e.Secret)
}

func (p *Packs) foldImported(e *player.Imported) {
	if e.WelcomeOpened {
		p.MarkWelcomeOpened(e.Player)
	}
}

// MarkWelcomeOpened folds that a player has had the welcome pack.
func (p *Packs) MarkWelcomeOpened(id player.ID) {
	held := p.held(id)
	held.WelcomeOpened = true
	p.players.Set(id, held)
}

func (p *Packs) foldWelcomeClosed(*WelcomeClosed) {
	p.welcome.Value = welcome{Closings: p.welcome.Value.Closings + 1}
}
