package challenge

import (
	"cmp"
	"slices"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/draw"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/presence"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/wager"
)

// The refusals about challenges.
const (
	NotOpen     commit.Code = "challenge_not_open"
	NotYours    commit.Code = "not_your_challenge"
	CoolingDown commit.Code = "challenge_cooldown"
	TooMany     commit.Code = "too_many_challenges"
	NoRematch   commit.Code = "no_rematch"
)

// MaxSent is how many of one player's challenges can stand at once. A freeze
// ends them all in one commit.
const MaxSent = 100

// Invitation is a decided challenge.
type Invitation struct {
	*Sent
	// Draw is set for a random wager.
	Draw *draw.Committed
	// Replaced is the id of the challenge that the target held, if any.
	Replaced string
	Events   []commit.Event
}

// Send decides to make a challenge stand. card is the challenger's stake in a wager
// of chosen cards. What the target can stake is checked when they accept.
func (c *Challenges) Send(m feature.Moment, players player.Pair, proposal match.Proposal, card ruleset.CardID) (Invitation, error) {
	current := c.world.Rulebook.Current()
	rules, challenger, target := current.Rules, players[0], players[1]
	proposal, err := c.matches.Propose(m, rules, players, proposal)
	// That a hidden target is busy must not show either.
	if err := cmp.Or(c.world.Roster.AllExist(challenger), c.lobby.Sees(challenger, target), err); err != nil {
		return Invitation{}, err
	}
	err = c.maySend(rules.Matches, challenger, m.Now)
	if proposal.Wager != nil {
		err = cmp.Or(err, proposal.Wager.Covered(rules, challenger, c.world.Books.Book(challenger), card, m.Now))
	}
	if err != nil {
		return Invitation{}, err
	}
	invitation := Invitation{Sent: &Sent{
		Challenge: "challenge-" + m.NewID(), Challenger: challenger, Target: target, Proposal: proposal,
		Rules: current.Version, ExpiresAt: m.Now.Add(rules.Matches.ChallengeExpiry),
	}}
	if older, holds := c.heldBy(target); holds {
		invitation.Replaced = older.Challenge
		invitation.Events = c.end(m, older, Replaced, "")
	}
	invitation.Events = append(invitation.Events, invitation.Sent)
	switch {
	case proposal.Wager == nil:
	case proposal.Wager.Kind == wager.Chosen:
		invitation.Card = card
	case proposal.Wager.Kind == wager.Random:
		// It is the target's, since it is they who may add a seed.
		invitation.Draw = c.world.CommitTo(m, draw.Wager, target)
		invitation.Events = append(invitation.Events, invitation.Draw)
	}
	return invitation, nil
}

// Rematch decides a challenge to the opponent of a player's last match, with its settings.
func (c *Challenges) Rematch(m feature.Moment, id player.ID, matchID string, card ruleset.CardID) (Invitation, error) {
	last, err := c.lastResult(c.world.Rules().Matches, id, matchID, m.Now)
	if err := cmp.Or(c.world.Roster.AllExist(id), err); err != nil {
		return Invitation{}, err
	}
	invitation, err := c.Send(m, player.Pair{id, last.Opponent}, last.Proposal, card)
	if err == nil {
		invitation.RematchOf = last.Match
	}
	return invitation, err
}

// Acceptance is a target's yes.
type Acceptance struct {
	Player     player.ID
	Challenge  string
	Card       ruleset.CardID
	PlayerSeed string
	Server     presence.Server
}

// Accept decides to start the match of a challenge, under the version that the
// challenge began with.
func (c *Challenges) Accept(m feature.Moment, yes Acceptance) (match.Start, error) {
	standing, err := c.find(yes.Challenge, yes.Player, 1)
	if err != nil {
		return match.Start{}, err
	}
	start, err := c.matches.Start(m, match.Fixture{
		Choice: wager.Choice{
			Players:    standing.Players(),
			Cards:      [2]ruleset.CardID{standing.Card, yes.Card},
			PlayerSeed: yes.PlayerSeed,
			Committed:  standing.Draw,
		},
		Proposal:  standing.Proposal,
		Server:    yes.Server,
		Challenge: standing.Challenge,
		Rules:     standing.Rules,
	})
	start.Events = append([]commit.Event{standing.End(Accepted, "")}, start.Events...)
	return start, err
}

// Decline decides that a target says no.
func (c *Challenges) Decline(m feature.Moment, id player.ID, challengeID string) ([]commit.Event, error) {
	standing, err := c.find(challengeID, id, 1)
	return c.end(m, standing, Declined, ""), err
}

// Cancel decides that a challenger takes a challenge back.
func (c *Challenges) Cancel(m feature.Moment, id player.ID, challengeID string) ([]commit.Event, error) {
	standing, err := c.find(challengeID, id, 0)
	return c.end(m, standing, Cancelled, player.ByPlayer), err
}

// CancelAll decides the end of every challenge that a player holds or has sent, except those with some others.
func (c *Challenges) CancelAll(m feature.Moment, id player.ID, cause player.Cause, except ...player.ID) (events []commit.Event) {
	if held, holds := c.heldBy(id); holds && !slices.Contains(except, held.Challenger) {
		events = c.end(m, held, Cancelled, cause)
	}
	for _, sent := range c.outgoing.Under(outgoingKey(id, "")) {
		if standing, _ := c.open.Get(sent); !slices.Contains(except, standing.Target) {
			events = append(events, c.end(m, standing, Cancelled, cause)...)
		}
	}
	return events
}

// cutShort decides the end of a challenge that nobody answered.
func (c *Challenges) cutShort(m feature.Moment, due feature.Deadline) []commit.Event {
	standing, _ := c.open.Get(due.ID)
	if due.Cause == player.ByExpiry {
		return c.end(m, standing, Expired, "")
	}
	return c.end(m, standing, Cancelled, due.Cause)
}

// end decides the end of a challenge that was not accepted.
func (c *Challenges) end(m feature.Moment, standing Challenge, outcome Outcome, cause player.Cause) []commit.Event {
	events := []commit.Event{standing.End(outcome, cause)}
	if standing.Draw != nil {
		events = append(events, c.world.Withdraw(m, standing.Draw))
	}
	return events
}

// find returns a challenge in which a player is on one side, or refuses.
func (c *Challenges) find(id string, member player.ID, side int) (Challenge, error) {
	found, open := c.open.Get(id)
	switch {
	case !open:
		return found, commit.Refuse(NotOpen,
			"challenge %q does not stand: it was answered, replaced or cancelled, has expired, or was never sent", id)
	case found.Players()[side] != member:
		return found, commit.Refuse(NotYours, "challenge %s is from %s to %s, so %s cannot do that",
			id, found.Challenger, found.Target, member)
	}
	return found, nil
}

// maySend refuses a player who cannot send a challenge now.
func (c *Challenges) maySend(rules *ruleset.Matches, id player.ID, now calendar.Instant) error {
	last, sent := c.lastSent.Get(id)
	if rested := calendar.Instant(last).Add(rules.ChallengeCooldown); sent && now < rested {
		return commit.Refuse(CoolingDown, "%s can send the next challenge at %s", id, rested)
	}
	if len(c.outgoing.Under(outgoingKey(id, ""))) >= MaxSent {
		return commit.Refuse(TooMany, "%s has %d challenges standing, which is the most", id, MaxSent)
	}
	return nil
}

// lastResult returns the match that a player may ask to play again, or refuses.
// matchID, unless it is empty, must be that match.
func (c *Challenges) lastResult(rules *ruleset.Matches, id player.ID, matchID string, now calendar.Instant) (Memory, error) {
	if rules == nil {
		return Memory{}, commit.Off("matches")
	}
	memory, _ := c.memories.Get(id)
	switch until := memory.EndedAt.Add(rules.RematchWithin); {
	case memory.Match == "":
		return memory, commit.Refuse(NoRematch, "%s has finished no match lately", id)
	case matchID != "" && matchID != memory.Match:
		return memory, commit.Refuse(NoRematch, "the last match of %s is %s, not %q", id, memory.Match, matchID)
	case now >= until:
		return memory, commit.Refuse(NoRematch, "a rematch of %s could be asked for until %s", memory.Match, until)
	}
	return memory, nil
}
