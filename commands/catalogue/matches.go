package catalogue

import (
	"starledger/aggregates/access"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/ladder"
	"starledger/aggregates/match"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/stash"
)

// SoFar is part of each report on a match.
type SoFar struct {
	Turns   int    `json:"turns,omitzero" minimum:"0" maximum:"1000000000" doc:"The turns of the match so far."`
	Seconds *int   `json:"seconds,omitzero" minimum:"0" maximum:"1000000000" doc:"Its length so far. If no report has it, the ledger's clock gives it."`
	Replay  string `json:"replay,omitzero" maxLength:"2000" doc:"Where the game keeps the replay: an id or a URL."`
}

func (p *SoFar) check() error { return checkText("replay", p.Replay, false) }

func (p *SoFar) progress() match.Progress {
	return match.Progress{Turns: p.Turns, Seconds: match.Maybe(p.Seconds), Replay: p.Replay}
}

func reported(step match.Step) Outcome {
	return Outcome{Events: step.Events, Rules: step.Match.Rules}
}

var recordRound = define[recordRoundBody, recordRoundResult](Command{
	Name:        "record-round",
	Summary:     "Report one attempt at a round; the last one ends the match",
	Example:     `{"match": "match-01a2", "attempt": 1, "winner": "ann", "turns": 9}`,
	Role:        access.Server,
	Refusals:    []commit.Code{match.NotOpen, match.AttemptRecorded, match.AttemptSkipped, match.WrongJudge, match.NotInMatch},
	WhileFrozen: true,
})

type sideFigures struct {
	Player       player.ID `json:"player"`
	FailedAtTick *int      `json:"failed_at_tick,omitzero" minimum:"0" maximum:"1000000000" doc:"When the side failed, if it did."`
	Pops         int       `json:"pops" minimum:"0" maximum:"1000000" doc:"How often the side reacted in time."`
	MeanMS       *float64  `json:"mean_ms,omitzero" minimum:"0" maximum:"1000000000" doc:"Its mean reaction, in milliseconds."`
	BestMS       *float64  `json:"best_ms,omitzero" minimum:"0" maximum:"1000000000" doc:"Its quickest reaction, in milliseconds."`
	Score        float64   `json:"score" minimum:"-1000000000" maximum:"1000000000" doc:"The game's own score. Higher is better."`
}

type recordRoundBody struct {
	Match   string        `json:"match" minLength:"1" maxLength:"128" doc:"The id of the match."`
	Attempt int           `json:"attempt" minimum:"1" maximum:"1000000000" doc:"1, 2, and so on over the match, drawn attempts included."`
	Winner  verdict       `json:"winner,omitzero" doc:"Who won, or null for a draw. Only a reported mode takes it, and needs it."`
	Sides   []sideFigures `json:"sides,omitempty" minItems:"2" maxItems:"2" doc:"Needed in a reaction mode. In a reported one, they only go into the summaries."`
	SoFar
}

type recordRoundResult struct {
	Round       int               `json:"round" doc:"The round that the attempt was for, from 1."`
	RoundWinner *player.ID        `json:"round_winner" doc:"Null for a draw, after which the round is played again."`
	Rounds      [2]int            `json:"rounds" doc:"The rounds that sides A and B have won."`
	Status      string            `json:"status" enum:"playing,finished,cancelled" doc:"Whether the match goes on after this attempt."`
	Delay       calendar.Duration `json:"delay" doc:"The pause to apply: the round delay, or after the end the result delay."`

	Winner     player.ID         `json:"winner,omitzero" doc:"Who won the match. Absent unless it is finished."`
	Counted    *bool             `json:"counted,omitzero" doc:"Whether the match counts for its mode's ladder. Absent until it ends."`
	NotCounted ladder.Why        `json:"not_counted_because,omitzero" doc:"As in finish-match. Absent unless it ended without counting."`
	Summary    *match.Result     `json:"summary,omitzero" doc:"How the match went. Absent until it ends."`
	Snapshots  []stash.Inventory `json:"snapshots,omitempty" doc:"At the end, what to restore to both players, if anything."`
}

func (b *recordRoundBody) check() error {
	switch {
	case !b.Winner.Given && len(b.Sides) == 0:
		return malformed("a round needs winner (null for a draw) or sides")
	case len(b.Sides) > 0 && b.Sides[0].Player == b.Sides[1].Player:
		return malformed("sides: both are for %s", b.Sides[0].Player)
	}
	return b.SoFar.check()
}

func (b *recordRoundBody) decide(s *realm.State, m realm.Moment) (recordRoundResult, Outcome, error) {
	report := match.Report{Attempt: b.Attempt, Judged: b.Winner.Given, Winner: b.Winner.Player, Progress: b.progress()}
	for _, side := range b.Sides {
		report.Sides = append(report.Sides, match.Figures{
			Player: side.Player, FailedAtTick: match.Maybe(side.FailedAtTick), Pops: side.Pops,
			MeanMS: match.Maybe(side.MeanMS), BestMS: match.Maybe(side.BestMS), Score: side.Score,
		})
	}
	step, err := s.Matches.RecordRound(m, b.Match, report)
	if err != nil {
		return recordRoundResult{}, Outcome{}, err
	}
	attempt := step.Match.Attempts[b.Attempt-1]
	result := recordRoundResult{
		Round: attempt.Round, RoundWinner: orNull(attempt.Winner),
		Rounds: step.Match.Rounds(), Status: "playing", Delay: step.Settings.RoundDelay,
	}
	if ended := step.Ended; ended != nil {
		result.Status, result.Delay, result.Winner = ended.Status(), step.Settings.ResultDelay, ended.Winner
		result.Counted, result.NotCounted = new(ended.Counted != nil), ended.NotCounted
		result.Summary = new(ended.Result())
		result.Snapshots = step.Inventories
	}
	return result, reported(step), nil
}

var finishMatch = define[finishMatchBody, finishMatchResult](Command{
	Name:        "finish-match",
	Summary:     "Report the result of a whole match, a forfeit or a win through inactivity",
	Example:     `{"match": "match-01a2", "winner": "ann", "ending": "played", "turns": 14, "seconds": 310}`,
	Role:        access.Server,
	Refusals:    []commit.Code{match.NotOpen, match.NotInMatch, match.WrongJudge},
	WhileFrozen: true,
})

type finishMatchBody struct {
	Match  string       `json:"match" minLength:"1" maxLength:"128" doc:"The id of the match."`
	Winner verdict      `json:"winner" doc:"Who won, or null if nobody did. It cannot be left out."`
	Ending match.Ending `json:"ending" enum:"played,forfeit,inactivity" doc:"Played out, given up, or lost by not playing."`
	SoFar
}

type finishMatchResult struct {
	Winner     *player.ID        `json:"winner" doc:"Who won, or null if nobody did."`
	Counted    bool              `json:"counted" doc:"Whether the match counts for its mode's ladder."`
	NotCounted ladder.Why        `json:"not_counted_because,omitzero" enum:"cancelled,no_ladder,no_winner,not_from_queue,inactivity,too_few_turns,too_short,no_replay,pair_cap" doc:"The first reason that applies. Absent if it counted."`
	Summary    match.Result      `json:"summary" doc:"How the match went."`
	Snapshots  []stash.Inventory `json:"snapshots" doc:"What to restore to both players, each one's newest first."`
	Delay      calendar.Duration `json:"delay" doc:"The result delay, for the game server to apply."`
}

func finished(step match.Step, err error) (finishMatchResult, Outcome, error) {
	if err != nil {
		return finishMatchResult{}, Outcome{}, err
	}
	ended := step.Ended
	return finishMatchResult{
		Winner: orNull(ended.Winner), Counted: ended.Counted != nil, NotCounted: ended.NotCounted,
		Summary: ended.Result(), Snapshots: step.Inventories, Delay: step.Settings.ResultDelay,
	}, reported(step), nil
}

func (b *finishMatchBody) decide(s *realm.State, m realm.Moment) (finishMatchResult, Outcome, error) {
	return finished(s.Matches.Finish(m, b.Match, b.Ending, b.Winner.Player, b.progress()))
}

var abortMatch = define[abortMatchBody, finishMatchResult](Command{
	Name:        "abort-match",
	Summary:     "Cancel a match that the game server failed to start, and return its stakes and fees",
	Example:     `{"match": "match-01a2ad35-fd8a-7392-963f-5c1f0b7e42d9", "reason": "The world did not load"}`,
	Role:        access.Server,
	Refusals:    []commit.Code{match.NotOpen, match.HasBegun},
	WhileFrozen: true,
})

type abortMatchBody struct {
	Match  string `json:"match" minLength:"1" maxLength:"128" doc:"The id of a match that has no recorded attempt."`
	Reason string `json:"reason,omitzero" maxLength:"1000" doc:"What went wrong, for admins to read."`
}

func (b *abortMatchBody) check() error { return checkText("reason", b.Reason, true) }

func (b *abortMatchBody) decide(s *realm.State, m realm.Moment) (finishMatchResult, Outcome, error) {
	result, outcome, err := finished(s.Matches.Abort(m, b.Match, b.Reason))
	// There is no result to show.
	result.Delay = 0
	return result, outcome, err
}

var cancelMatch = define[cancelMatchBody, finishMatchResult](Command{
	Name:     "cancel-match",
	Summary:  "End a match with no result, and return its stakes and fees",
	Example:  `{"match": "match-01a2", "reason": "The engine hung"}`,
	Role:     access.Admin,
	Refusals: []commit.Code{match.NotOpen},
})

type cancelMatchBody struct {
	Match  string `json:"match" minLength:"1" maxLength:"128" doc:"The id of a match that is under way."`
	Reason string `json:"reason" maxLength:"1000" doc:"Why it is cancelled. It is kept with the match."`
}

func (b *cancelMatchBody) check() error { return checkReason(b.Reason) }

func (b *cancelMatchBody) decide(s *realm.State, m realm.Moment) (finishMatchResult, Outcome, error) {
	return finished(s.Matches.Cancel(m, b.Match, b.Reason))
}

var voidMatch = define[voidMatchBody, voidResult](voidCommand(
	"void-match", "Undo a match's result: its stakes, and its part in profiles, level and standings",
	`{"match": "match-01a2", "reason": "Win trading"}`,
	match.Unknown, match.NotFinished,
))

type voidMatchBody struct {
	Match string `json:"match" minLength:"1" maxLength:"128" doc:"The id of a match that has a result."`
	VoidTerms
}

func (b *voidMatchBody) subject() string { return b.Match }

func (b *voidMatchBody) decide(s *realm.State, m realm.Moment) (voidResult, Outcome, error) {
	return undone(s.Matches.Void(m, b.Match, b.order()))
}
