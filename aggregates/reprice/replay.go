package reprice

import (
	"cmp"
	"slices"

	"starledger/aggregates/duel"
	"starledger/aggregates/exchange"
	"starledger/aggregates/kernel/commit"
	"starledger/aggregates/kernel/table"
	"starledger/aggregates/limits"
	"starledger/aggregates/player"
	"starledger/aggregates/prize"
	"starledger/aggregates/reward"
	"starledger/aggregates/rulebook"
)

// Replay follows the log as if some versions had been others, and keeps each player's
// difference. It folds a correction's own events too, which make a difference go away.
// So it gives the same wherever a correction was interrupted, and nothing twice.
type Replay struct {
	Differences
	pricer *pricer
	// mergedInto has the new id of each id that has been merged.
	mergedInto map[player.ID]player.ID
}

// Differences are what is left to correct, as of a commit.
type Differences struct {
	Position int64
	players  table.Table[player.ID, difference]
	// parts is how many steps it takes to settle all of the players.
	parts int64
	// kept counts the exchanges that would have been refused but moved cards, by version.
	kept table.Table[string, int64]
}

// NewReplay starts a replay after a position, at which real was in force. asIf has the
// version to price each corrected one by.
func NewReplay(after int64, real *rulebook.Version, asIf map[int]*rulebook.Version) *Replay {
	var pinned []limits.LiveEvent
	for _, version := range asIf {
		pinned = append(pinned, version.LiveEvents...)
	}
	lookUp := func(version int) *rulebook.Version { return asIf[version] }
	return &Replay{Differences: Differences{Position: after}, pricer: newPricer(real, pinned, lookUp), mergedInto: map[player.ID]player.ID{}}
}

// Reached returns the position of the last commit that was folded.
func (r *Replay) Reached() int64 { return r.Position }

// Fold follows the next commit.
func (r *Replay) Fold(c *commit.Commit) error {
	r.Position = c.Position
	for _, event := range c.Events {
		if published, ok := event.(*rulebook.Published); ok {
			version, err := rulebook.Unpack(published)
			if err != nil {
				return err
			}
			r.pricer.publish(&version)
		}
		if found, isReward := r.pricer.fold(c.At, event); isReward {
			r.add(found)
		}
		r.follow(event)
	}
	return nil
}

// Copy returns, in constant time, differences that another goroutine may read.
func (r *Replay) Copy() *Differences {
	copied := &Differences{Position: r.Position, parts: r.parts}
	r.players.CopyTo(&copied.players)
	r.kept.CopyTo(&copied.kept)
	return copied
}

// change stores a player's difference as edit leaves it, unless nothing is left of it.
func (r *Replay) change(id player.ID, edit func(*difference)) {
	d, _ := r.players.Get(id)
	r.parts -= d.parts()
	edit(&d)
	r.parts += d.parts()
	if d.parts() == 0 {
		r.players.Delete(id)
	} else {
		r.players.Set(id, d)
	}
}

func (r *Replay) add(found priced) {
	if found.kept {
		id := IDOf(r.pricer.real.Version)
		count, _ := r.kept.Get(id)
		r.kept.Set(id, count+1)
	}
	if !found.Was.Equal(found.Now) {
		// A copy of the table sees a shorter slice, so appending in place is safe.
		r.change(found.Player, func(d *difference) { d.add(found.Change) })
	}
}

func (r *Replay) follow(event commit.Event) {
	switch e := event.(type) {
	case *duel.Started:
		r.checkDuel(e.Player, e.Duel)
	case *duel.Repriced:
		r.checkDuel(e.Player, e.Duel)
	case *duel.Ended:
		r.checkDuel(e.Player, e.Duel)
	case *limits.Reset:
		r.checkReset(e)
	case *reward.Repriced:
		r.change(e.Player, func(d *difference) { d.reprice(e.Rewards) })
	case *Settled:
		r.change(e.Player, func(d *difference) {
			r.pricer.gap(e.Player).SubtractAll(d.unsettled)
			d.unsettled = nil
		})
	case *player.Merge:
		r.merge(e)
	case *duel.Voided:
		win := e.Win()
		r.pricer.usage.Undo(r.heir(e.Player), duel.Counted(win, r.void(e.Player, e.Duel, win.Was)))
	case *prize.Voided:
		r.void(e.Player, e.Award, reward.Worth{})
		if key := (awardKey{e.Player, e.Event, e.Prize}); r.pricer.awards[key] == e.AwardedAt {
			delete(r.pricer.awards, key)
		}
	case *exchange.Voided:
		r.pricer.uncount(e.Player, e, r.void(e.Player, e.Receipt, *cmp.Or(e.Repriced, new(e.Worth()))))
	}
}

// merge hands the old id's difference to the new one.
func (r *Replay) merge(e *player.Merge) {
	r.mergedInto[e.From] = e.Into
	old, _ := r.players.Get(e.From)
	r.change(e.From, func(d *difference) { *d = difference{} })
	r.change(e.Into, func(d *difference) {
		d.rewards, d.weight = slices.Concat(d.rewards, old.rewards), d.weight+old.weight
		d.unsettled = reward.Total(d.unsettled, old.unsettled)
	})
}

func (r *Replay) heir(id player.ID) player.ID {
	for r.mergedInto[id] != "" {
		id = r.mergedInto[id]
	}
	return id
}

// checkDuel notes whether a player's duel is open and misprices a win.
func (r *Replay) checkDuel(id player.ID, duelID string) {
	if r.pricer.gaps[id] == nil {
		return
	}
	var due *duel.Repriced
	if open := r.pricer.duels[duelID]; open != nil && open.misprices() {
		due = &open.due
	}
	r.change(id, func(d *difference) { d.duel = due })
}

// void drops a voided reward, and returns what it should have been worth. The void has
// taken back what it was worth, so no difference is left.
func (r *Replay) void(id player.ID, rewardID string, worth reward.Worth) reward.Worth {
	id = r.heir(id)
	r.change(id, func(d *difference) {
		i := slices.IndexFunc(d.rewards, func(change reward.Change) bool { return change.Reward == rewardID })
		if i < 0 {
			return
		}
		voided := d.rewards[i]
		worth = voided.Now
		r.pricer.gap(id).SubtractAll(voided.Difference())
		d.rewards, d.weight = slices.Concat(d.rewards[:i], d.rewards[i+1:]), d.weight-weightOf(voided)
	})
	return worth
}
