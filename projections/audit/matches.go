package audit

import (
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
)

type openMatch struct {
	underWay
	*match.Started
	mode *ruleset.Mode
	// address is set if both players have the same one.
	address string
	series
}

func (r *replay) startMatch() {
	e := peek[*match.Started](r)
	proposal := match.Proposal{Settings: e.Settings}
	if e.Stakes != nil {
		proposal.Wager = &e.Stakes.Wager
	}
	r.kickOff(r.rules, e.Players, proposal, nil)
}

// kickOff replays the start of a match. c is nil for one from a game's own queue.
func (r *replay) kickOff(v *version, players player.Pair, p match.Proposal, c *openChallenge) {
	e, mode := peek[*match.Started](r), r.propose(v, players, p)
	due := &match.Started{
		Match: e.Match, Players: players, Settings: p.Settings, Rules: v.number, Server: e.Server, Seed: e.Seed, ExpiresAt: r.At.Add(v.Matches.Expiry),
	}
	if c != nil {
		due.Challenge = c.id
	}
	if mode.Arena {
		due.Arena = r.chooseArena(v)
	}
	if p.Wager != nil {
		due.Stakes = r.stakes(v, players, *p.Wager, e.Stakes, c)
	}
	emit(r, due)
	m := &openMatch{underWay: underWay{server: due.Server, arena: due.Arena}, Started: due, mode: mode, series: series{timedAt: r.At}}
	if r.begin(m, due.Match, v, due.ExpiresAt, players[:]...); due.Stakes != nil {
		r.placeStakes(m)
	}
	if has[*ladder.AddressShared](r) {
		m.address = peek[*ladder.AddressShared](r).Address
		emit(r, &ladder.AddressShared{Match: m.id, Players: players, Address: m.address})
	}
}

func (r *replay) finishMatch() {
	e := peek[*match.Ended](r)
	m := continued[*openMatch](r, e.Match)
	switch {
	case e.Ending != match.Played && e.Ending != match.Forfeit && e.Ending != match.Inactivity:
		fail("a game cannot report the ending %.64q", e.Ending)
	case e.Ending == match.Played && e.Winner != "" && m.mode.Judge == ruleset.JudgeReaction:
		fail("the game names the winner of %s, whose mode the ledger judges", m.id)
	}
	m.note(match.Progress{Turns: e.Turns, Seconds: match.Optional[int]{Value: e.Seconds, Given: true}, Replay: e.Replay}, r.At)
	r.endMatch(m, &match.Ended{Ending: e.Ending, Winner: e.Winner})
}

func (r *replay) cancelMatch() {
	e := peek[*match.Ended](r)
	r.endMatch(continued[*openMatch](r, e.Match), &match.Ended{Ending: match.Cancelled, Cause: player.ByAdmin, Reason: e.Reason})
}

func (m *openMatch) cutShort(r *replay, cause player.Cause, _ player.ID) {
	r.endMatch(m, &match.Ended{Ending: match.Cancelled, Cause: cause})
}

// endMatch completes an end of which the ending, winner, cause and reason are known.
func (r *replay) endMatch(m *openMatch, due *match.Ended) {
	e := peek[*match.Ended](r)
	if due.Winner != "" {
		sideOf(m.Players, due.Winner)
	}
	due.Match, due.Players, due.Settings, due.Server = m.id, m.Players, m.Settings, m.Server
	due.Turns, due.Replay = m.progress.Turns, m.progress.Replay
	due.Seconds = m.progress.Seconds.Value + int((r.At-m.timedAt)/1000)
	for side := range due.Sides {
		due.Sides[side] = m.sides[side].summary(e.Sides[side])
	}
	board := m.version.Ladder(m.mode.Ladder)
	if due.NotCounted = r.whyNotCounted(m, board, due); due.NotCounted == "" {
		due.Counted = r.enter(m, board, due.Winner, e.Counted)
	}
	if r.cause, r.reason = m.id, due.Reason; m.Stakes != nil {
		due.Payout = r.payOut(m, due.Winner)
	}
	emit(r, due)
	if r.release(&m.underWay); due.Ending != match.Cancelled {
		r.keepResult(m, due)
		r.watchPair(m, board)
	}
	for _, a := range m.players {
		r.snapshotsDue(a)
	}
}

// keepResult counts a result, and keeps what a rematch or a void would need.
func (r *replay) keepResult(m *openMatch, e *match.Ended) {
	result := &match.Voided{
		Players: e.Players, Winner: e.Winner, EndedAt: r.At, Counted: e.Counted, Payout: e.Payout,
		LevelWin: e.Counted != nil && e.Ending == match.Played, Wagered: e.Payout != nil && e.Winner != "",
	}
	r.countResult(result, +1)
	r.claims.add(ends, m.id, r.Position, outcomeOf(r, matchOutcomeOf(result)))
	proposal := match.Proposal{Settings: m.Settings}
	if m.Stakes != nil {
		proposal.Wager = &m.Stakes.Wager
	}
	for side, a := range m.players {
		a.last = &lastResult{match: m.id, opponent: m.Players[1-side], proposal: proposal, at: r.At}
	}
}
