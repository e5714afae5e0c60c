package reprice

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"starledger/aggregates/debt"
	"starledger/aggregates/exchange"
	"starledger/aggregates/feature"
	"starledger/aggregates/job"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/player"
	"starledger/aggregates/reward"
	"starledger/aggregates/void"
)

// Uses are the features that corrections are built on.
type Uses struct {
	Jobs      *job.Jobs
	Exchanges *exchange.Exchanges
	Debts     *debt.Debts
	// Corrected is among the realm's facts, since a replay is made outside the writer's loop.
	Corrected *Corrected
}

// Corrections is the feature. A correction is a job, whose steps each settle one player.
type Corrections struct {
	world *feature.World
	uses  Uses
	// repricedIn has the commits that repriced each player's rewards, in order.
	repricedIn table.Table[player.ID, []int64]
}

// Declare registers the feature.
func (c *Corrections) Declare(world *feature.World, uses Uses) feature.Declaration {
	c.world, c.uses = world, uses
	return feature.Declaration{
		Events: []feature.Event{
			{Topic: "corrections", Fold: feature.On(c.foldStarted)},
			{Topic: "corrections", ForServers: true, Fold: feature.On(c.foldRepriced)},
			{Topic: "corrections", ForServers: true, Fold: feature.Ignored[Settled]()},
			{Topic: "corrections", Fold: feature.Checked(c.foldFinished)},
		},
		Follows: []feature.Fold{feature.On(c.foldMerge)},
		Tables:  []table.Saver{&c.repricedIn},
	}
}

func (c *Corrections) foldStarted(e *Started) {
	*c.uses.Corrected = c.uses.Corrected.With(Correction{Started: *e})
}

func (c *Corrections) foldRepriced(e *reward.Repriced) {
	positions, _ := c.repricedIn.Get(e.Player)
	c.repricedIn.Set(e.Player, append(slices.Clip(positions), c.world.Position))
}

func (c *Corrections) foldMerge(e *player.Merge) {
	if old, found := c.repricedIn.Get(e.From); found {
		own, _ := c.repricedIn.Get(e.Into)
		c.repricedIn.Set(e.Into, slices.Sorted(slices.Values(slices.Concat(own, old))))
		c.repricedIn.Delete(e.From)
	}
}

func (c *Corrections) foldFinished(e *Finished) error {
	open := c.uses.Corrected.Unfinished()
	if open == nil || open.Correction != e.Correction {
		return fmt.Errorf("%s finishes without being under way", e.Correction)
	}
	*c.uses.Corrected = c.uses.Corrected.With(Correction{Started: open.Started, Finished: true})
	return nil
}

// LastRepricing returns the commit that last repriced the reward which a commit ended, or nil.
func (c *Corrections) LastRepricing(ended *commit.Commit, fetch func(position int64) (*commit.Commit, error)) (*commit.Commit, error) {
	for _, event := range ended.Events {
		earned, ok := event.(earning)
		if !ok {
			continue
		}
		positions, _ := c.repricedIn.Get(c.world.Roster.Heir(earned.Earner()))
		for _, position := range slices.Backward(positions) {
			if position < ended.Position {
				break
			}
			repriced, err := fetch(position)
			if err != nil || reward.WorthIn(repriced, earned.Ends()) != nil {
				return repriced, err
			}
		}
	}
	return nil, nil
}

// earning is the event of a reward.
type earning interface {
	void.Ending
	Earner() player.ID
}

// CanStart refuses terms that no correction can have now.
func (c *Corrections) CanStart(terms Terms) error {
	if err := c.uses.Corrected.Allows(terms, c.world.Rulebook.Current().Version); err != nil {
		return err
	}
	if unfinished := c.uses.Corrected.Unfinished(); unfinished != nil && c.uses.Jobs.IsOpen(unfinished.Job) {
		return commit.Refuse(Unfinished, "the correction of version %d is under way; take the steps of job %s, or cancel it",
			unfinished.PaidUnder, unfinished.Job)
	}
	return nil
}

// Start decides to open a correction that has passed CanStart, and whose Terms, Reason and
// Since are given. left has the differences under those terms.
func (c *Corrections) Start(correction Started, left *Differences) (*job.Started, *Started, error) {
	if left.parts == 0 && c.uses.Corrected.Unfinished() == nil {
		return nil, nil, commit.Refuse(NoDifference, "nothing that version %d paid or promised differs under version %d",
			correction.PaidUnder, correction.AsIf)
	}
	correction.Correction = IDOf(correction.PaidUnder)
	source := fmt.Sprintf("paid under version %d, as if version %d", correction.PaidUnder, correction.AsIf)
	// The last step finds no difference, and finishes the correction.
	work := job.Started{Job: correction.Correction, Kind: "correct", Reason: correction.Reason, Source: source, Steps: left.parts + 1}
	work.Digest = commit.Hash(sha256.Sum256([]byte(source))).String()
	for attempt := 2; ; attempt++ {
		if started, err := c.uses.Jobs.Start(work); err == nil {
			correction.Job = work.Job
			return started, &correction, nil
		}
		work.Job = fmt.Sprintf("%s.%d", correction.Correction, attempt)
	}
}
