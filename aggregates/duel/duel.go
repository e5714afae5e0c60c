// Package duel owns story and free duels against the game's opponents: what is
// promised at the start, the tier, and the loot at the end.
package duel

import (
	"cmp"
	"fmt"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

// Duels is the feature: the open duels, and the wins that decide tiers.
type Duels struct {
	world   *feature.World
	open    table.Table[string, *Started]
	tallies table.Packed[string, Tally]
}

// Declare registers the feature.
func (d *Duels) Declare(world *feature.World) feature.Declaration {
	d.world = world
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "duels", ForServers: true, Fold: feature.Checked(d.foldStarted)},
			{Topic: "duels", ForServers: true, Fold: feature.Checked(d.foldRecommitted)},
			{Topic: "duels", ForServers: true, Fold: feature.Checked(d.foldEnded)},
			{Topic: "duels", ForServers: true, Fold: feature.Checked(d.foldVoided)},
			{Topic: "duels", ForServers: true, Fold: feature.Checked(d.foldRepriced)},
		},
		Follows:      []feature.Fold{feature.Checked(d.foldImported), feature.Checked(d.foldMerge), feature.On(d.foldRewardsRepriced)},
		Tables:       []table.Saver{&d.open, &d.tallies},
		Ends:         feature.Ends{player.InDuel: d.end},
		AfterRestore: d.afterRestore,
	}
}

func (d *Duels) foldStarted(e *Started) error {
	if _, open := d.open.Get(e.Duel); open {
		return fmt.Errorf("%s is started twice", e.Duel)
	}
	d.open.Set(e.Duel, e)
	return d.world.Claim(e.Activity(), e.Rules, e.Player)
}

func (d *Duels) foldRecommitted(e *Recommitted) error {
	old, open := d.open.Get(e.Duel)
	if !open || draw.Commitment(e.OldSecret) != old.Commitment {
		return fmt.Errorf("%s is not open, or had another secret", e.Duel)
	}
	started := *old
	started.Nonce, started.Commitment, started.MasterKey = e.Nonce, e.Commitment, e.MasterKey
	d.open.Set(e.Duel, &started)
	d.world.Deadlines.Set(player.InDuel, e.Duel, started.ExpiresAt, started.Rules)
	return nil
}

func (d *Duels) foldEnded(e *Ended) error {
	started, open := d.open.Get(e.Duel)
	if !open {
		return fmt.Errorf("%s ends without being open", e.Duel)
	}
	if draw.Commitment(e.Secret) != started.Commitment {
		return fmt.Errorf("the secret of %s does not match its commitment", e.Duel)
	}
	d.open.Delete(e.Duel)
	if e.Loot != nil {
		d.world.RecordReward(e.Player, e.Loot.Reward(d.world.At))
	}
	return cmp.Or(d.countWin(e), d.world.Release(player.InDuel, e.Duel, e.Player))
}

// Evict folds the end of a server, whose duels are then due.
func (d *Duels) Evict(server presence.Server) {
	for id, started := range d.open.All {
		if started.Server == server {
			d.world.Evict(player.InDuel, id, player.ByShutdown)
		}
	}
}

// afterRestore makes every open duel due for a new commitment.
func (d *Duels) afterRestore() {
	for id := range d.open.All {
		d.world.Deadlines.Hasten(player.InDuel, id, d.world.At, player.ByRestore)
	}
}
