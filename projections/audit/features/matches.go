package features

import (
	"slices"

	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/projections/audit/replay"
)

// matches replays games between two players.
type matches struct {
	*replay.Engine
	arenas    *arenas
	ladders   *Ladders
	levels    *Levels
	presences *presences
	stashes   *stashes
	wagers    *wagers
	last      replay.ByPlayer[lastResult]
}

func (f *matches) Handlers() []replay.Handler {
	return []replay.Handler{
		replay.Tidy(func(p *replay.Player) { f.wagers.today.Find(p).tidy(f.At) }),
		replay.Command("start-match", replay.ByServer, f.startFromQueue),
		replay.Command("record-round", replay.ByServer, f.recordRound),
		replay.Command("finish-match", replay.ByServer, f.finish),
		replay.Command("abort-match", replay.ByServer, f.abort),
		replay.Command("cancel-match", replay.ByAdmin, f.cancel),
		replay.Command("void-match", replay.ByAdmin, f.void),
		replay.Expiry(func(e *match.Ended) { f.Open.Expire(e.Match) }),
	}
}

type openMatch struct {
	replay.UnderWay
	feature  *matches
	started  *match.Started
	proposal match.Proposal
	mode     *ruleset.Mode
	// address is set if both players have the same one.
	address string
	series
}

// lastResult is what a rematch repeats. It is empty until the player has had a result.
type lastResult struct {
	match    string
	opponent player.ID
	proposal match.Proposal
	at       calendar.Instant
}

// propose checks what a challenge and a start have in common, and returns the mode.
func (f *matches) propose(v *replay.Version, players player.Pair, proposal match.Proposal) *ruleset.Mode {
	mode := replay.Needs(v.Matches, "matches").Mode(proposal.Mode)
	if mode == nil || mode.ID != proposal.Mode || proposal.Ticks < 1 || !slices.Contains(v.Matches.Formats, proposal.BestOf) {
		replay.Fail("there is no mode %.64q with %d ticks and best of %d", proposal.Mode, proposal.Ticks, proposal.BestOf)
	}
	if least, most := v.Matches.MinTicks, v.Matches.MaxTicks; proposal.Ticks < least || most > 0 && proposal.Ticks > most {
		replay.Fail("the speed of %d ticks is outside the rule set's range", proposal.Ticks)
	}
	for _, p := range f.Players.Pair(players) {
		f.presences.needsOnline(f.Players.Free(p.ID))
		if proposal.Wager != nil {
			f.wagers.allow(p, v, mode, *proposal.Wager)
		}
	}
	return mode
}

func (f *matches) startFromQueue() {
	e := replay.Peek[*match.Started](f.Commit)
	proposal := match.Proposal{Settings: e.Settings}
	if e.Stakes != nil {
		proposal.Wager = &e.Stakes.Wager
	}
	f.start(f.Version, e.Players, proposal, nil)
}

// start replays the start of a match. c is nil for one from a game's own queue.
func (f *matches) start(v *replay.Version, players player.Pair, proposal match.Proposal, c *openChallenge) {
	e, mode := replay.Peek[*match.Started](f.Commit), f.propose(v, players, proposal)
	due := &match.Started{
		Match:     e.Match,
		Players:   players,
		Settings:  proposal.Settings,
		Rules:     v.Number,
		Server:    e.Server,
		Seed:      e.Seed,
		ExpiresAt: f.At.Add(v.Matches.Expiry),
	}
	if c != nil {
		due.Challenge = c.ID
	}
	if mode.Arena {
		due.Arena = f.arenas.enter(v)
	}
	if proposal.Wager != nil {
		due.Stakes = f.wagers.stakes(v, players, *proposal.Wager, e.Stakes, c)
	}
	replay.Emit(f.Commit, due)
	m := &openMatch{
		UnderWay: replay.UnderWay{ID: due.Match, Version: v, Server: due.Server, Arena: due.Arena},
		feature:  f,
		started:  due,
		proposal: proposal,
		mode:     mode,
		series:   series{timedAt: f.At},
	}
	f.presences.servers.mustHost(due.Server)
	f.Open.Begin(m, due.ExpiresAt, players[:]...)
	if due.Stakes != nil {
		f.wagers.place(&m.UnderWay, due.Stakes)
	}
	if replay.Has[*ladder.AddressShared](f.Commit) {
		f.ladders.shareAddress(m)
	}
}

func (f *matches) finish() {
	e := replay.Peek[*match.Ended](f.Commit)
	m := replay.Continued[*openMatch](f.Open, e.Match)
	switch {
	case e.Ending != match.Played && e.Ending != match.Forfeit && e.Ending != match.Inactivity:
		replay.Fail("a game cannot report the ending %.64q", e.Ending)
	case e.Ending == match.Played && e.Winner != "" && m.mode.Judge == ruleset.JudgeReaction:
		replay.Fail("the game names the winner of %s, whose mode the ledger judges", m.ID)
	}
	m.note(match.Progress{Turns: e.Turns, Seconds: match.Optional[int]{Value: e.Seconds, Given: true}, Replay: e.Replay}, f.At)
	f.end(m, &match.Ended{Ending: e.Ending, Winner: e.Winner})
}

func (f *matches) abort() {
	e := replay.Peek[*match.Ended](f.Commit)
	m := replay.Continued[*openMatch](f.Open, e.Match)
	if m.attempts > 0 {
		replay.Fail("%s is aborted after it has begun", m.ID)
	}
	f.end(m, &match.Ended{Ending: match.Cancelled, Cause: player.ByAbort, Reason: e.Reason})
}

func (f *matches) cancel() {
	e := replay.Peek[*match.Ended](f.Commit)
	f.end(replay.Continued[*openMatch](f.Open, e.Match), &match.Ended{Ending: match.Cancelled, Cause: player.ByAdmin, Reason: e.Reason})
}

func (m *openMatch) CutShort(cause player.Cause, _ player.ID) {
	m.feature.end(m, &match.Ended{Ending: match.Cancelled, Cause: cause})
}

// leftBy is a forfeit, unless the player's server shut down.
func (m *openMatch) leftBy(id player.ID, cause player.Cause) {
	replay.Continued[*openMatch](m.feature.Open, m.ID)
	if cause == player.ByShutdown {
		m.CutShort(cause, "")
	} else {
		m.feature.end(m, &match.Ended{Ending: match.Forfeit, Winner: m.Players[1-sideOf(m.started.Players, id)].ID})
	}
}

// end completes an end of which the ending, winner, cause and reason are known.
func (f *matches) end(m *openMatch, due *match.Ended) {
	e, s := replay.Peek[*match.Ended](f.Commit), m.started
	if due.Winner != "" {
		sideOf(s.Players, due.Winner)
	}
	due.Match, due.Players, due.Settings, due.Server = s.Match, s.Players, s.Settings, s.Server
	due.Turns, due.Replay = m.progress.Turns, m.progress.Replay
	due.Seconds = m.progress.Seconds.Value + int((f.At-m.timedAt)/1000)
	for side := range due.Sides {
		due.Sides[side] = m.sides[side].summary(e.Sides[side])
	}
	board := m.Version.Ladder(m.mode.Ladder)
	due.NotCounted = f.ladders.whyNotCounted(m, board, due)
	if due.NotCounted == "" {
		due.Counted = f.ladders.enter(m, board, due.Winner, e.Counted)
	}
	if s.Stakes != nil {
		due.Payout = f.wagers.payOut(&m.UnderWay, s.Stakes, due)
	}
	if rules := m.Version.Matches; rules.HoldArena && m.Arena != "" && (due.Cause == "" || due.Cause == player.ByDraws) {
		due.ArenaUntil = f.At.Add(rules.ResultDelay)
		f.arenas.hold(m.Arena, due.ArenaUntil)
	}
	replay.Emit(f.Commit, due)
	f.Open.End(&m.UnderWay)
	f.arenas.leave(m.Arena)
	if due.Ending != match.Cancelled {
		f.keepResult(m, due)
		f.ladders.watchPair(m, board)
	}
	for _, p := range m.Players {
		f.stashes.due(p)
	}
}
