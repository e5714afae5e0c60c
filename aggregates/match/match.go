// Package match owns duels between two players: their settings, the judging of
// rounds, the series, and how they end.
package match

import (
	"cmp"
	"fmt"

	"starledger/aggregates/arena"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/ladder"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/stash"
	"starledger/aggregates/wager"
)

// Matches is the feature: the matches under way.
type Matches struct {
	world *feature.World
	uses  Uses
	open  table.Table[string, Match]
}

// Uses are the features that a match is built on.
type Uses struct {
	Lobby   *presence.Lobby
	Arenas  *arena.Arenas
	Ladders *ladder.Ladders
	Stashes *stash.Stashes
}

// Declare registers the feature.
func (ms *Matches) Declare(world *feature.World, uses Uses) feature.Declaration {
	ms.world, ms.uses = world, uses
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "matches", ForServers: true, Fold: feature.Checked(ms.foldStarted)},
			{Topic: "matches", ForServers: true, Fold: feature.Ignored[wager.Drawn]()},
			{Topic: "matches", ForServers: true, Fold: feature.Checked(ms.foldAttempt)},
			{Topic: "matches", ForServers: true, Fold: feature.Checked(ms.foldEnded)},
			{Topic: "matches", ForServers: true, Fold: feature.Checked(ms.foldVoided)},
		},
		Follows: []feature.Fold{
			feature.Checked(ms.foldAddressShared),
			feature.On(func(e *player.Merge) { world.Daily.Merge(e, wager.Action) }),
		},
		Tables: []table.Saver{&ms.open},
		Ends:   feature.Ends{player.InMatch: ms.cutShort},
	}
}

// Find returns a match that is under way, or refuses.
func (ms *Matches) Find(id string) (Match, error) {
	found, open := ms.open.Get(id)
	if !open {
		return found, commit.Refuse(NotOpen, "match %q is not under way: it has ended, expired or been cancelled, or was never started", id)
	}
	return found, nil
}

func (ms *Matches) foldStarted(e *Started) error {
	ms.open.Set(e.Match, Match{Started: *e, TimedFrom: ms.world.At})
	ms.uses.Arenas.Host(e.Arena, +1)
	return ms.world.Claim(e.Activity(), e.Rules, e.Players[:]...)
}

func (ms *Matches) foldAddressShared(e *ladder.AddressShared) error {
	playing, err := ms.Find(e.Match)
	playing.Address = ms.uses.Ladders.AddressOf(e)
	ms.open.Set(e.Match, playing)
	return err
}

func (ms *Matches) foldAttempt(e *Attempt) error {
	playing, open := ms.open.Get(e.Match)
	if !open || e.Attempt != len(playing.Attempts)+1 {
		return fmt.Errorf("attempt %d of %s is out of turn", e.Attempt, e.Match)
	}
	playing = playing.With(e, ms.world.At)
	ms.open.Set(e.Match, playing)
	// Claiming the players again moves the match's deadline.
	return cmp.Or(
		ms.world.Release(player.InMatch, e.Match, e.Players[:]...),
		ms.world.Claim(playing.Activity(), playing.Rules, e.Players[:]...),
	)
}

func (ms *Matches) foldEnded(e *Ended) error {
	playing, open := ms.open.Get(e.Match)
	if !open || (playing.Stakes == nil) != (e.Payout == nil) {
		return fmt.Errorf("%s ends without being under way, or without emptying its escrow", e.Match)
	}
	ms.open.Delete(e.Match)
	ms.uses.Arenas.Host(playing.Arena, -1)
	if e.ArenaUntil != 0 {
		ms.uses.Arenas.Hold(playing.Arena, ms.world.At, e.ArenaUntil)
	}
	if e.Ending != Cancelled {
		ms.uses.Ladders.Played(e.Players, playing.Address)
	}
	if e.Counted != nil {
		ms.uses.Ladders.Record(e.Counted, e.Players, ms.world.At)
	}
	ms.eachAction(e.Players, ms.world.At, e.Wagered(), e.Counted, ms.world.Daily.Record)
	if err := ms.world.Release(player.InMatch, e.Match, e.Players[:]...); err != nil || !e.LevelWin() {
		return err
	}
	return ms.world.Roster.Change(e.Winner, func(p *player.Player) { p.OnlineWins++ })
}

func (ms *Matches) foldVoided(e *Voided) error {
	if e.Counted != nil {
		ms.uses.Ladders.Undo(e.Counted, e.Players)
	}
	ms.eachAction(e.Players, e.EndedAt, e.Wagered, e.Counted, ms.world.Daily.Undo)
	if !e.LevelWin {
		return nil
	}
	return ms.world.Roster.Change(ms.world.Roster.Heir(e.Winner), func(p *player.Player) { p.OnlineWins-- })
}

// eachAction calls do for each part of a result that a daily cap counts.
func (ms *Matches) eachAction(
	players player.Pair, at calendar.Instant, wagered bool, counted *ladder.Entry, do func(player.ID, limits.Action),
) {
	if wagered {
		for _, id := range players {
			do(ms.world.Roster.Heir(id), limits.Action{At: at, What: wager.Action})
		}
	}
	if counted != nil {
		id, what := ladder.PairAction(counted.Ladder, players)
		do(id, limits.Action{At: at, What: what})
	}
}

// Evict folds the closing of a server or an arena: its matches are due at once.
func (ms *Matches) Evict(cause player.Cause, closed func(server presence.Server, arena string) bool) {
	for id, playing := range ms.open.All {
		if closed(playing.Server, playing.Arena) {
			ms.world.Evict(player.InMatch, id, cause)
		}
	}
}
