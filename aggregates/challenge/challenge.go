// Package challenge owns one player's invitation of another to a match.
package challenge

import (
	"fmt"
	"time"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
)

// Challenge is the state of one that stands.
type Challenge struct {
	Sent
	// Draw is set for a random wager.
	Draw *draw.Committed
}

// Players returns sides A and B of the match that it proposes.
func (c Challenge) Players() player.Pair { return player.Pair{c.Challenger, c.Target} }

// End returns the end of the challenge.
func (c Challenge) End(outcome Outcome, cause player.Cause) *Ended {
	return &Ended{Challenge: c.Challenge, Challenger: c.Challenger, Target: c.Target, Outcome: outcome, Cause: cause}
}

// rematchKeptFor is the least time for which a result is kept, in case rematch_within is raised.
const rematchKeptFor = calendar.Duration(24 * time.Hour)

// Memory is what is kept of a player's last result, for a rematch.
type Memory struct {
	Match    string
	Opponent player.ID
	Proposal match.Proposal
	EndedAt  calendar.Instant
}

// Challenges is the feature: the challenges that stand.
type Challenges struct {
	world   *feature.World
	lobby   *presence.Lobby
	matches *match.Matches
	open    table.Table[string, Challenge]
	// held has the id of the one challenge that each target holds.
	held table.Table[player.ID, string]
	// outgoing has the ids of each challenger's challenges together.
	outgoing table.Table[string, string]
	memories table.Table[player.ID, Memory]
	// lastSent is when each player last sent a challenge. Any cooldown may yet be published.
	lastSent table.Packed[player.ID, sentAt]
}

type sentAt calendar.Instant

// Pack implements table.Row.
func (s sentAt) Pack(to table.Writer) table.Writer { return to.Int(int64(s)) }

// Unpack implements table.Row.
func (sentAt) Unpack(from table.Reader) sentAt { return sentAt(from.Int()) }

// expires is the kind of a challenge's deadline.
const expires feature.Kind = "challenge"

// Declare registers the feature. A challenge that is accepted starts one of matches.
func (c *Challenges) Declare(world *feature.World, lobby *presence.Lobby, matches *match.Matches) feature.Declaration {
	c.world, c.lobby, c.matches = world, lobby, matches
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "challenges", ForServers: true, Fold: feature.Checked(c.foldSent)},
			{Topic: "challenges", ForServers: true, Fold: feature.Checked(c.foldEnded)},
		},
		Follows:      []feature.Fold{feature.Checked(c.foldCommitted), feature.On(c.foldMatchEnded)},
		Tables:       []table.Saver{&c.open, &c.held, &c.outgoing, &c.memories, &c.lastSent},
		Tidy:         c.tidy,
		Ends:         feature.Ends{expires: c.cutShort},
		AfterRestore: c.afterRestore,
	}
}

func outgoingKey(challenger player.ID, id string) string { return string(challenger) + " " + id }

func (c *Challenges) foldSent(e *Sent) error {
	if held, holds := c.held.Get(e.Target); holds {
		return fmt.Errorf("%s gets %s while holding %s", e.Target, e.Challenge, held)
	}
	c.open.Set(e.Challenge, Challenge{Sent: *e})
	c.held.Set(e.Target, e.Challenge)
	c.outgoing.Set(outgoingKey(e.Challenger, e.Challenge), e.Challenge)
	c.lastSent.Set(e.Challenger, sentAt(c.world.At))
	c.world.Deadlines.Set(expires, e.Challenge, e.ExpiresAt, e.Rules)
	return nil
}

// foldCommitted keeps the commitment of a random wager, which follows its challenge.
func (c *Challenges) foldCommitted(e *draw.Committed) error {
	if e.Kind != draw.Wager {
		return nil
	}
	held, holds := c.heldBy(e.Player)
	if !holds {
		return fmt.Errorf("%s belongs to no challenge", e.Draw)
	}
	held.Draw = e
	c.open.Set(held.Challenge, held)
	return nil
}

func (c *Challenges) foldEnded(e *Ended) error {
	if _, open := c.open.Get(e.Challenge); !open {
		return fmt.Errorf("%s ends without standing", e.Challenge)
	}
	c.open.Delete(e.Challenge)
	c.held.Delete(e.Target)
	c.world.Deadlines.Remove(expires, e.Challenge)
	c.outgoing.Delete(outgoingKey(e.Challenger, e.Challenge))
	return nil
}

// foldMatchEnded remembers a result, which either player may ask to play again.
func (c *Challenges) foldMatchEnded(e *match.Ended) {
	if e.Ending == match.Cancelled {
		return
	}
	proposal := match.Proposal{Settings: e.Settings}
	if e.Payout != nil {
		proposal.Wager = new(e.Payout.Wager)
	}
	for side, id := range e.Players {
		c.memories.Set(id, Memory{Match: e.Match, Opponent: e.Players[1-side], Proposal: proposal, EndedAt: c.world.At})
	}
}

func (c *Challenges) tidy() {
	keptFor := rematchKeptFor
	if settings := c.world.Rules().Matches; settings != nil {
		keptFor = max(keptFor, settings.RematchWithin)
	}
	c.memories.Prune(func(_ player.ID, last Memory) bool { return last.EndedAt.Add(keptFor) < c.world.At })
}

// afterRestore makes every random wager due for its end.
func (c *Challenges) afterRestore() {
	for id, standing := range c.open.All {
		if standing.Draw != nil {
			c.world.Deadlines.Hasten(expires, id, c.world.At, player.ByRestore)
		}
	}
}

// Of returns the ids of the challenges that a player has sent or holds.
func (c *Challenges) Of(id player.ID) []string {
	ids := c.outgoing.Under(outgoingKey(id, ""))
	if held, holds := c.held.Get(id); holds {
		ids = append(ids, held)
	}
	return ids
}

// heldBy returns the challenge that a target holds.
func (c *Challenges) heldBy(target player.ID) (Challenge, bool) {
	id, _ := c.held.Get(target)
	return c.open.Get(id)
}
