package catalogue

import (
	"context"
	"errors"
	"slices"

	"starledger/aggregates/access"
	"starledger/aggregates/job"
	"starledger/aggregates/kernel/calendar"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/player"
	"starledger/aggregates/realm"
	"starledger/aggregates/reprice"
	"starledger/aggregates/rulebook"
)

// ErrOutdated says that what a request had prepared no longer fits the state.
var ErrOutdated = errors.New("the realm's corrections changed while this request was on its way; send it again")

// replayed is the replay that a body has prepared.
type replayed struct {
	replay *reprice.Replay
	scope  string
}

func (r *replayed) prepareReplay(ctx context.Context, history History, scope reprice.Scope) (err error) {
	r.scope = scope.String()
	r.replay, err = history.Replay(ctx, scope)
	return err
}

// left returns the differences, if they are those of a scope and of the state as it is.
func (r *replayed) left(s *realm.State, scope reprice.Scope) (*reprice.Differences, error) {
	if r.replay == nil || r.scope != scope.String() || r.replay.Position != s.Mark.Position {
		return nil, ErrOutdated
	}
	return &r.replay.Differences, nil
}

// versionPair is the two versions of a correction, read from the log.
type versionPair struct {
	paidUnder, asIf *rulebook.Version
	published       calendar.Instant
}

// readVersions reads the versions of some terms, or refuses terms that no correction can have now.
func readVersions(ctx context.Context, history History, terms reprice.Terms) (pair versionPair, err error) {
	facts := history.Facts()
	if err := facts.Corrected.Allows(terms, facts.Rulebook.Current().Version); err != nil {
		return pair, err
	}
	pair.asIf, _, err = PublishedVersion(ctx, history, terms.AsIf)
	if err == nil {
		pair.paidUnder, pair.published, err = PublishedVersion(ctx, history, terms.PaidUnder)
	}
	return pair, err
}

// after returns the correction with some terms that would follow a realm's others, and its scope.
func (p versionPair) after(others reprice.Corrected, terms reprice.Terms) (reprice.Started, reprice.Scope) {
	started := reprice.Started{Terms: terms, Since: others.Since(p.paidUnder, p.asIf, p.published)}
	return started, others.With(reprice.Correction{Started: started}).Scope()
}

// ScopeOf returns the scope that a correction would have. An error may be a *commit.Refusal.
func ScopeOf(ctx context.Context, history History, terms reprice.Terms) (reprice.Scope, error) {
	versions, err := readVersions(ctx, history, terms)
	if err != nil {
		return reprice.Scope{}, err
	}
	_, scope := versions.after(history.Facts().Corrected, terms)
	return scope, nil
}

var correct = define[correctBody, correctResult](Command{
	Name:    "correct",
	Summary: "Open the job that settles what one rule-set version paid, as if another had been in force",
	Example: `{"paid_under": 7, "as_if": 6, "reason": "A win paid 500 stars in place of 5"}`,
	Role:    access.Admin,
	Refusals: []commit.Code{
		rulebook.UnknownVersion, reprice.StillInForce, reprice.AlreadyCorrected, reprice.Unfinished, reprice.NoDifference,
	},
})

type correctBody struct {
	reprice.Terms
	Reason string `json:"reason" maxLength:"1000" doc:"Why the correction is made. It is kept with its movements."`

	versions versionPair
	prepared replayed
}

type correctResult struct {
	Correction string `json:"correction" doc:"The correction's id, which is the cause of its movements."`
	Job        string `json:"job" doc:"The job to take the steps of, with correct-player."`
	Steps      int64  `json:"steps" doc:"How many steps that has."`
}

func (b *correctBody) check() error { return checkReason(b.Reason) }

func (b *correctBody) prepare(ctx context.Context, history History) (err error) {
	b.versions, err = readVersions(ctx, history, b.Terms)
	if _, refused := errors.AsType[*commit.Refusal](err); refused {
		// The decision refuses too, and that is recorded.
		return nil
	} else if err != nil {
		return err
	}
	_, scope := b.versions.after(history.Facts().Corrected, b.Terms)
	return b.prepared.prepareReplay(ctx, history, scope)
}

func (b *correctBody) decide(s *realm.State, _ realm.Moment) (correctResult, Outcome, error) {
	if err := s.Repricing.CanStart(b.Terms); err != nil {
		return correctResult{}, Outcome{}, err
	}
	if b.versions.paidUnder == nil {
		return correctResult{}, Outcome{}, ErrOutdated
	}
	correction, scope := b.versions.after(s.Corrected, b.Terms)
	correction.Reason = b.Reason
	left, err := b.prepared.left(s, scope)
	if err != nil {
		return correctResult{}, Outcome{}, err
	}
	work, started, err := s.Repricing.Start(correction, left)
	if err != nil {
		return correctResult{}, Outcome{}, err
	}
	return correctResult{Correction: started.Correction, Job: work.Job, Steps: work.Steps}, emit(work, started), nil
}

var correctPlayer = define[correctPlayerBody, correctPlayerResult](Command{
	Name:    "correct-player",
	Summary: "Take a step of a correction: settle the next player who has a difference, or finish",
	Example: `{"job": "correct-v7", "step": 1}`,
	Role:    access.Admin,
})

type correctPlayerBody struct {
	JobStep
	Reason string `json:"reason,omitzero" maxLength:"1000" doc:"It is ignored: the correction's own reason is kept."`

	prepared replayed
}

type correctPlayerResult struct {
	Player   player.ID `json:"player,omitzero" doc:"The player whom the step corrected. Absent if none was left."`
	Finished bool      `json:"finished" doc:"True if the correction is finished."`
}

func (b *correctPlayerBody) check() error {
	if b.Job == "" {
		return malformed("correct-player is a step of a job; send the job that correct answered, and the step's number")
	}
	return nil
}

func (b *correctPlayerBody) prepare(ctx context.Context, history History) error {
	corrected := history.Facts().Corrected
	if open := corrected.Unfinished(); open == nil || open.Job != b.Job {
		return nil
	}
	return b.prepared.prepareReplay(ctx, history, corrected.Scope())
}

func (b *correctPlayerBody) decide(s *realm.State, m realm.Moment) (correctPlayerResult, Outcome, error) {
	i := slices.IndexFunc(s.Corrected, func(c reprice.Correction) bool { return c.Job == b.Job })
	if i < 0 {
		return correctPlayerResult{}, Outcome{}, commit.Refuse(job.WrongStep, "job %s was not opened by the command correct", b.Job)
	}
	if s.Corrected[i].Finished {
		// Differences can go away by themselves, as when a duel is voided, and leave steps over.
		return correctPlayerResult{Finished: true}, Outcome{}, nil
	}
	left, err := b.prepared.left(s, s.Corrected.Scope())
	if err != nil {
		return correctPlayerResult{}, Outcome{}, err
	}
	id, events := s.Repricing.Step(m, &s.Corrected[i].Started, left)
	return correctPlayerResult{Player: id, Finished: id == ""}, emit(events...), nil
}
