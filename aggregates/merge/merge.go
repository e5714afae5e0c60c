// Package merge owns what passes from a player's old id to their new one. Each feature
// moves its own rows by following player.Merge; here are the goods, and the outcomes
// that depend on the rules.
package merge

import (
	"cmp"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/limits"
	"starledger/aggregates/pack"
	"starledger/aggregates/player"
	"starledger/aggregates/signup"
	"starledger/aggregates/stash"
)

// Carried says what a merge makes of the new id's account.
type Carried struct {
	From           player.ID        `json:"from" doc:"The old id."`
	Into           player.ID        `json:"into" doc:"The id that the player goes on with."`
	Since          calendar.Instant `json:"since" doc:"The account's date from now on: the earlier of the two."`
	StoryOpponents int              `json:"story_opponents,omitzero" doc:"The opponents whom only the old id had beaten in the story."`
	OnlineWins     int              `json:"online_wins,omitzero" doc:"The old id's match wins, which count for the level."`
	StarterDeck    bool             `json:"starter_deck,omitzero" doc:"True if only the old id had been dealt a starter deck."`
	WelcomePack    bool             `json:"welcome_pack,omitzero" doc:"True if only the old id had opened the welcome pack."`

	ExchangeLimits map[string]limits.Tally `json:"exchange_limits,omitempty" doc:"By exchange, the uses of both ids, where that is more."`
	PackLimits     map[string]limits.Tally `json:"pack_limits,omitempty" doc:"The same for the purchases of each shop pack."`
}

// EventType implements commit.Event.
func (*Carried) EventType() string { return "ProgressCarried.v1" }

// Format implements commit.Later.
func (*Carried) Format() int { return commit.SecondFormat }

// Merges is the feature: the gifts that each player has had, of which nobody may keep a second.
type Merges struct {
	world *feature.World
	uses  Uses
	gifts table.Packed[player.ID, gifts]
}

// Uses are the features that a merge asks what the two ids have.
type Uses struct {
	Signups   *signup.Signups
	Duels     *duel.Duels
	Packs     *pack.Packs
	Exchanges *exchange.Exchanges
	Stashes   *stash.Stashes
}

// Declare registers the feature.
func (ms *Merges) Declare(world *feature.World, uses Uses) feature.Declaration {
	ms.world, ms.uses = world, uses
	return feature.Declaration{
		Events:  []feature.Event{{Topic: "players", ForServers: true, Fold: feature.Checked(ms.foldCarried)}},
		Follows: []feature.Fold{feature.On(ms.foldMoved)},
		Tables:  []table.Saver{&ms.gifts},
	}
}

func (ms *Merges) foldCarried(e *Carried) error {
	old, kept := ms.giftsOf(e.From), ms.giftsOf(e.Into)
	if e.StarterDeck {
		kept.Starter = old.Starter
		ms.uses.Signups.StopWaiting(e.Into)
	}
	if e.WelcomePack {
		kept.Welcome = old.Welcome
		ms.uses.Packs.MarkWelcomeOpened(e.Into)
	}
	ms.gifts.Set(e.Into, kept)
	ms.uses.Exchanges.SetLimits(e.Into, e.ExchangeLimits)
	ms.uses.Packs.SetLimits(e.Into, e.PackLimits)
	return ms.world.Roster.Change(e.Into, func(p *player.Player) {
		p.Since = e.Since
		p.OnlineWins += e.OnlineWins
	})
}

// Result is a decided merge.
type Result struct {
	Merge string `json:"merge" doc:"The id of the merge, which is the cause of its movements."`
	Goods
	CreatedAt   calendar.Instant `json:"created_at" doc:"The date of the new id's account afterwards: the earlier of the two."`
	Level       int              `json:"level" doc:"The new id's level afterwards."`
	Inventories int              `json:"snapshots_moved" doc:"How many snapshots are now to be restored to the new id."`
}

// Merge decides what the new id gets. earlier are the commit's events so far, which close
// the old id, may give stakes back, and leave the new id under freeze, unless that is empty.
func (ms *Merges) Merge(m feature.Moment, from, into player.ID, freeze string, earlier []commit.Event) (Result, []commit.Event, error) {
	merged := &player.Merge{Merge: ms.world.NextID("merge"), From: from, Into: into, Freeze: freeze}
	carried := ms.carried(m, from, into)
	plan := ms.world.Books.Plan(merged.Merge, "", m.Now)
	plan.After(earlier)
	goods, err := ms.moveGoods(plan, carried, m.Now)
	if err := cmp.Or(err, ms.uses.Stashes.CanMerge(from, into)); err != nil {
		return Result{}, nil, err
	}
	heir, _ := ms.world.Roster.Players.Get(into)
	level := player.LevelOf(ms.world.Rules(), heir.StoryOpponents+carried.StoryOpponents, heir.OnlineWins+carried.OnlineWins)
	result := Result{
		Merge: merged.Merge, Goods: goods, CreatedAt: carried.Since, Level: level.Level, Inventories: len(ms.uses.Stashes.Pending(from)),
	}
	return result, slices.Concat(
		plan.Events(merged, carried),
		ms.deck(plan, from, into),
		ms.uses.Packs.OfferAfterMerge(m, into, carried.Since, carried.WelcomePack),
	), nil
}

func (ms *Merges) carried(m feature.Moment, from, into player.ID) *Carried {
	old, _ := ms.world.Roster.Players.Get(from)
	heir, _ := ms.world.Roster.Players.Get(into)
	return &Carried{
		From:           from,
		Into:           into,
		Since:          min(old.Since, heir.Since),
		StoryOpponents: ms.uses.Duels.BeatenOnlyBy(from, into),
		OnlineWins:     old.OnlineWins,
		StarterDeck:    len(ms.giftsOf(from).Starter) > 0 && len(ms.giftsOf(into).Starter) == 0,
		WelcomePack:    ms.uses.Packs.WelcomeOpened(from) && !ms.uses.Packs.WelcomeOpened(into),
		ExchangeLimits: ms.uses.Exchanges.JoinLimits(from, into, m.Now),
		PackLimits:     ms.uses.Packs.JoinLimits(from, into, m.Now),
	}
}
