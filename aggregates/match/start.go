package match

import (
	"cmp"
	"encoding/binary"

	"starledger/aggregates/arena"
	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/wager"
)

// Fixture is a match that is asked for.
type Fixture struct {
	wager.Choice
	Proposal Proposal
	// Server and IPs default to what the players' joins said.
	Server presence.Server
	IPs    [2]string
	// Challenge is the id of the challenge behind the match, and Rules the version that
	// it began with. A match from the game's own queue has neither.
	Challenge string
	Rules     int
}

// Start is a decided start of a match.
type Start struct {
	*Started
	// Arena is empty for a mode that needs none.
	Arena arena.Arena
	// Drawn is set for a random wager.
	Drawn    *wager.Drawn
	Settings *ruleset.Matches
	Events   []commit.Event
}

// Propose makes the checks that a challenge and a start have in common, and fills
// in the proposal's defaults.
func (ms *Matches) Propose(m feature.Moment, rules *ruleset.RuleSet, players player.Pair, proposal Proposal) (Proposal, error) {
	w, ids := ms.world, players[:]
	proposal, err := proposal.Complete(rules)
	err = cmp.Or(w.Roster.AllFree(ids...), w.MayPlay(ids...), ms.uses.Lobby.Reachable(ids...), err)
	if err != nil || proposal.Wager == nil {
		return proposal, err
	}
	return proposal, cmp.Or(wager.Eligible(w, rules, players[0], m.Now), wager.Eligible(w, rules, players[1], m.Now))
}

// Start decides to start a match, and to take its stakes.
func (ms *Matches) Start(m feature.Moment, f Fixture) (start Start, err error) {
	version := cmp.Or(f.Rules, ms.world.Rulebook.Current().Version)
	rules := ms.world.Rulebook.Rules(version)
	proposal, err := ms.Propose(m, rules, f.Players, f.Proposal)
	if err == nil && rules.Matches.Mode(proposal.Mode).Arena {
		start.Arena, err = ms.uses.Arenas.Choose(rules.Matches.MaxPerArena, m.Now)
	}
	if err != nil {
		return start, err
	}
	id := "match-" + m.NewID()
	start.Settings = rules.Matches
	start.Started = &Started{
		Match:     id,
		Players:   f.Players,
		Settings:  proposal.Settings,
		Rules:     version,
		Server:    cmp.Or(f.Server, ms.uses.Lobby.ServerOf(f.Players[1]), ms.uses.Lobby.ServerOf(f.Players[0])),
		Arena:     start.Arena.Arena,
		Seed:      ms.seed(m, id),
		Challenge: f.Challenge,
		ExpiresAt: m.Now.Add(rules.Matches.Expiry),
	}
	start.Events = []commit.Event{start.Started}
	if address := ms.address(m, f, 0); address != "" && address == ms.address(m, f, 1) {
		shared := &ladder.AddressShared{Sharing: ladder.Sharing{Match: id, Players: f.Players, Address: address}}
		shared.Again = ms.world.Format > commit.FirstFormat && ms.uses.Ladders.StreakAfter(f.Players, address) > 1
		start.Events = append(start.Events, shared)
	}
	if proposal.Wager == nil {
		return start, nil
	}
	start.Stakes, start.Drawn, err = proposal.Wager.Stake(ms.world, m, rules, f.Choice)
	if err != nil {
		return start, err
	}
	if start.Drawn != nil {
		start.Events = append(start.Events, start.Drawn)
	}
	plan := ms.world.Books.Plan(id, "", m.Now)
	start.Stakes.Place(plan, f.Players)
	start.Events = plan.Events(start.Events...)
	return start, nil
}

// seed has 53 bits, which are exact in every client language.
func (ms *Matches) seed(m feature.Moment, id string) int64 {
	random := m.Secrets.Derive(m.Secrets.Current(), feature.ForSeed, ms.world.UUID, []byte(id))
	return int64(binary.BigEndian.Uint64(random[:]) >> 11)
}

// address returns the hash of one side's address, if that is known.
func (ms *Matches) address(m feature.Moment, f Fixture, side int) string {
	return cmp.Or(ms.world.HashAddress(m, f.IPs[side]), ms.uses.Lobby.Of(f.Players[side]).Address)
}
