package match

import (
	"cmp"

	"starledger/aggregates/feature"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/player"
	"starledger/aggregates/ruleset"
	"starledger/aggregates/stash"
	"starledger/aggregates/trade"
	"starledger/aggregates/void"
)

// Step is a decided report on a match.
type Step struct {
	// Match is as the step leaves it.
	Match Match
	// Ended is nil while the match goes on.
	Ended *Ended
	// Inventories are to be restored, now that the match has ended.
	Inventories []stash.Inventory
	// Settings are those of the version that the match began with.
	Settings *ruleset.Matches
	Events   []commit.Event
}

// RecordRound decides an attempt, and the end of the match if that follows.
func (ms *Matches) RecordRound(m feature.Moment, id string, report Report) (Step, error) {
	playing, err := ms.Find(id)
	if err != nil {
		return Step{}, err
	}
	settings := ms.world.Rulebook.Rules(playing.Rules).Matches
	attempt, err := playing.Judge(settings, report, m.Now)
	if err != nil {
		return Step{}, err
	}
	playing = playing.With(attempt, m.Now)
	step := Step{Match: playing, Settings: settings}
	if winner := playing.Decided(); winner != "" {
		step = ms.end(m, playing, playing.End(Played, winner, Progress{}, m.Now))
	} else if playing.Stalled() {
		step = ms.cancel(m, playing, player.ByDraws, "")
	}
	step.Events = append([]commit.Event{attempt}, step.Events...)
	return step, nil
}

// Finish decides the result that a game reports for a whole match.
func (ms *Matches) Finish(m feature.Moment, id string, ending Ending, winner player.ID, last Progress) (Step, error) {
	playing, err := ms.Find(id)
	if err := cmp.Or(err, playing.Member(winner)); err != nil {
		return Step{}, err
	}
	judge := ms.world.Rulebook.Rules(playing.Rules).Matches.Mode(playing.Mode).Judge
	if ending == Played && winner != "" && judge == ruleset.JudgeReaction {
		return Step{}, commit.Refuse(WrongJudge,
			"the ledger judges mode %s; send record-round, or the ending forfeit or inactivity", playing.Mode)
	}
	return ms.end(m, playing, playing.End(ending, winner, last, m.Now)), nil
}

// Cancel decides an admin's cancellation.
func (ms *Matches) Cancel(m feature.Moment, id, reason string) (Step, error) {
	playing, err := ms.Find(id)
	if err != nil {
		return Step{}, err
	}
	return ms.cancel(m, playing, player.ByAdmin, reason), nil
}

// Abort decides to cancel a match that its game server failed to start. Once an attempt
// is recorded only an admin can cancel it, so that nobody is spared a loss this way.
func (ms *Matches) Abort(m feature.Moment, id, reason string) (Step, error) {
	playing, err := ms.Find(id)
	if err != nil {
		return Step{}, err
	}
	if len(playing.Attempts) > 0 {
		return Step{}, commit.Refuse(HasBegun, "match %s has a recorded attempt; send finish-match, or have an admin send cancel-match", id)
	}
	return ms.cancel(m, playing, player.ByAbort, reason), nil
}

// cutShort decides the end of a match that is not played out. A player who walks
// out forfeits it, and anything else cancels it.
func (ms *Matches) cutShort(m feature.Moment, due feature.Deadline) []commit.Event {
	playing, _ := ms.open.Get(due.ID)
	if due.Cause == player.ByPlayer {
		return ms.end(m, playing, playing.End(Forfeit, playing.Players.Other(due.By), Progress{}, m.Now)).Events
	}
	return ms.cancel(m, playing, due.Cause, "").Events
}

func (ms *Matches) cancel(m feature.Moment, playing Match, cause player.Cause, reason string) Step {
	ended := playing.End(Cancelled, "", Progress{}, m.Now)
	ended.Cause, ended.Reason = cause, reason
	return ms.end(m, playing, ended)
}

// end completes an end with its place on the ladder and its payout.
func (ms *Matches) end(m feature.Moment, playing Match, ended *Ended) Step {
	rules := ms.world.Rulebook.Rules(playing.Rules)
	board := rules.Ladder(rules.Matches.Mode(playing.Mode).Ladder)
	ended.NotCounted = ms.whyNotCounted(board, rules.Timezone.Day(m.Now), playing, ended)
	if ended.NotCounted == "" {
		// It goes to the season that readers of the ladder see.
		ended.Counted = ms.uses.Ladders.Enter(board, ms.world.Rules().SeasonAt(m.Now), ended.Players, ended.Winner, m.Now)
	}
	endedInPlay := ended.Ending != Cancelled || ended.Cause == player.ByDraws
	if rules.Matches.HoldArena && playing.Arena != "" && endedInPlay {
		ended.ArenaUntil = m.Now.Add(rules.Matches.ResultDelay)
	}
	plan := ms.world.Books.Plan(playing.Match, ended.Reason, m.Now)
	switch {
	case playing.Stakes == nil:
	case ended.Winner == "":
		ended.Payout = playing.Stakes.Return(plan, rules, ended.Players)
	default:
		ended.Payout = playing.Stakes.Award(plan, rules, ended.Players, ended.Winner, trade.HoldEnd(rules, m.Now))
	}
	events := plan.Events(ended)
	streak := ms.uses.Ladders.StreakAfter(ended.Players, playing.Address)
	if ended.Ending != Cancelled && board != nil && board.SameIPStreak > 0 && streak >= board.SameIPStreak {
		shared := ladder.Sharing{Match: playing.Match, Players: playing.Players, Address: playing.Address}
		events = append(events, &ladder.Flagged{Sharing: shared, Ladder: board.ID, Streak: streak})
	}
	return Step{
		Match:       playing,
		Ended:       ended,
		Inventories: ms.uses.Stashes.Pending(ended.Players[:]...),
		Settings:    rules.Matches,
		Events:      append(events, ms.uses.Stashes.Due(ended.Players[:]...)...),
	}
}

func (ms *Matches) whyNotCounted(board *ruleset.Ladder, today calendar.Period, playing Match, ended *Ended) ladder.Why {
	switch {
	case ended.Ending == Cancelled:
		return ladder.Cancelled
	case board == nil:
		return ladder.NoLadder
	case ended.Winner == "" && (!board.RateDraws || ended.Ending != Played):
		return ladder.NoWinner
	}
	id, what := ladder.PairAction(board.ID, ended.Players)
	return ladder.Judge(board, ladder.Candidate{
		Challenged:    playing.Challenge != "",
		Forfeit:       ended.Ending == Forfeit,
		Inactivity:    ended.Ending == Inactivity,
		Turns:         ended.Turns,
		Seconds:       ended.Seconds,
		HasReplay:     ended.Replay != "",
		PairWinsToday: ms.world.Daily.Count(id, what, today),
	})
}

// Void decides to undo the result of a match.
func (ms *Matches) Void(m feature.Moment, id string, order void.Order) (void.Result, error) {
	if _, open := ms.open.Get(id); open {
		return void.Result{}, commit.Refuse(NotFinished, "match %s is still under way; cancel-match ends it", id)
	}
	e, reversal, err := void.Begin[*Ended](ms.world, m, id, order, commit.Refuse(Unknown, "there is no match %q", id))
	switch {
	case err != nil:
		return void.Result{}, err
	case e.Ending == Cancelled:
		return void.Result{}, commit.Refuse(NotFinished, "match %s was cancelled, so it has nothing to undo", id)
	case e.Wagered():
		e.Payout.Reverse(reversal, e.Players, e.Winner)
	}
	voided := &Voided{
		Match: id, Players: e.Players, Winner: e.Winner, EndedAt: m.Past.Ended.At,
		Counted: e.Counted, LevelWin: e.LevelWin(), Wagered: e.Wagered(), Payout: e.Payout,
	}
	return reversal.Finish(voided, &voided.Void, e.Players[:]...)
}
